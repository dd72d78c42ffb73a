"""One row of an order."""

import re
from decimal import Decimal

from pydantic import model_validator

from mailbot.domain.value import Value

_SIZE = re.compile(r"\b(?:(?:extra|(x+))[ -]?)?(?:(s)mall|(m)edium|(l)arge)\b", re.IGNORECASE)
_HALF_SIZE = re.compile(r"\b(\d\d?)[.,]5\b")


class LineItem(Value):
    """Two sizes of one shirt are two items, and so are two like rows. What cannot be read is None."""

    name: str
    variant: str | None = None  # size, colour
    quantity: int | None = None
    amount: Decimal | None = None  # the line's total, after its own discount but not the order's
    final_sale: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        """Release 0.1.0 stored an item as its name."""
        return {"name": value} if isinstance(value, str) else value

    @property
    def description(self) -> str:
        """As in "2 × Linen shirt (Blue / M)"."""
        count = f"{self.quantity} × " if self.quantity and self.quantity > 1 else ""
        return count + self.name + (f" ({self.variant})" if self.variant else "")


def with_plain_sizes(text: str) -> str:
    """Each size as one word, so that Large fits L, but 10 does not fit 10.5, nor L fit X-Large."""

    def short(size: re.Match[str]) -> str:
        extra = size[1] or ("x" if size[0].lower().startswith("extra") else "")
        return extra + (size[2] or size[3] or size[4])

    return _HALF_SIZE.sub(r"\1half", _SIZE.sub(short, text))
