"""Shops' return policies: the shipped table, and the user's own rows on top of it."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from mailbot.domain.policy import Anchor
from mailbot.domain.value import Value
from mailbot.errors import MailbotError

USER_CATALOG_FILE = "catalog.toml"
_DATA = Path(__file__).parent / "data"


def _lower(word: object) -> object:
    return " ".join(word.lower().split()) if isinstance(word, str) else word


Days = Annotated[int, Field(ge=1, le=3650)]
Category = Annotated[str, BeforeValidator(_lower)]
Currency = Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z]{3}$")]


class _Table(Value):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, table: object) -> object:
        if not isinstance(table, dict):
            return table
        lowered = {_lower(key): value for key, value in table.items()}
        if len(lowered) < len(table):
            raise ValueError("a line is given twice")
        return lowered


class Holiday(_Table):
    bought_from: date
    bought_until: date = date.max
    return_by: date
    except_for: tuple[Category, ...] = ()
    currencies: tuple[Currency, ...] = ()  # the only ones that it is known for


class ShopPolicy(_Table):
    name: str
    other_domains: tuple[str, ...] = ()
    kind: Annotated[Literal["days", "unlimited", "varies"], BeforeValidator(_lower)] = "days"
    days: Days | None = None
    starts: Annotated[Anchor, BeforeValidator(_lower)] = Anchor.ORDER  # the earliest reading, if none is named
    shorter: dict[Category, Days] = Field(default_factory=dict)
    shorter_starts: Annotated[Anchor | None, BeforeValidator(_lower)] = None
    holiday: Holiday | None = None
    currencies: tuple[Currency, ...] = ()  # the only ones that `days` is known for
    days_in: dict[Currency, Days] = Field(default_factory=dict)  # other countries' windows
    link: str | None = Field(None, pattern=r"^https://\S+$")
    checked: date | str | None = None
    note: str | None = None
    sources: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _days_match_kind(self) -> Self:
        if (self.kind == "days") != (self.days is not None):
            raise ValueError('give either days, or kind = "unlimited" or "varies"')
        return self

    def for_currency(self, currency: str | None) -> Self | None:
        """The row as it holds for an order in that currency, if it does. With none known, its shortest window."""
        row = self
        if self.holiday and self.holiday.currencies and currency not in self.holiday.currencies:
            row = row.model_copy(update={"holiday": None})
        days = self.days_in.get(currency) if currency else min(self.days_in.values(), default=None)
        if days and (currency or not self.days or days < self.days):
            shorter = {name: length for name, length in self.shorter.items() if length < days}
            return row.model_copy(update={"kind": "days", "days": days, "shorter": shorter, "holiday": None})
        return None if currency and self.currencies and currency not in self.currencies else row

    def shorter_window(self, items: tuple[str, ...]) -> tuple[int, str] | None:
        """The days and name of the shortest category that any item looks like."""
        return min(((days, name) for name, days in self.shorter.items() if _looks_like(name, items)), default=None)

    def can_extend(self, items: tuple[str, ...]) -> bool:
        """Whether a holiday extension may cover these goods."""
        left_out = (*self.shorter, *(self.holiday.except_for if self.holiday else ()))
        return not any(_looks_like(name, items) for name in left_out)

    def is_old(self, today: date) -> bool:
        """Whether it was checked over a year ago. A month or a year counts from its first day."""
        written = re.match(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?", str(self.checked))
        return bool(written and tuple(map(int, written.groups("1"))) < (today.year - 1, today.month, today.day))


@dataclass(frozen=True)
class Catalog:
    by_domain: dict[str, ShopPolicy]

    def policy_of(self, domain: str | None) -> ShopPolicy | None:
        return self.by_domain.get(domain or "")


def load_catalog(user_file: Path | None = None) -> Catalog:
    own = _read(user_file) if user_file and user_file.exists() else {}
    return Catalog(_shipped() | own)


@cache
def _shipped() -> dict[str, ShopPolicy]:
    return _read(_DATA / "catalog.toml")


def _read(path: Path) -> dict[str, ShopPolicy]:
    example = 'write each shop as ["shop.com"] followed by lines such as name = "Shop" and days = 30'
    try:
        shops = TypeAdapter(dict[str, ShopPolicy]).validate_python(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise MailbotError(f"{path} is not valid UTF-8 TOML ({error}): {example}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(map(str, first["loc"]))
        raise MailbotError(f"{path} is wrong at {place} ({first['msg']}): {example}.") from error
    aliases = {domain: policy for policy in shops.values() for domain in policy.other_domains}
    return {domain.lower().removeprefix("www."): policy for domain, policy in (aliases | shops).items()}


def _looks_like(category: str, items: tuple[str, ...]) -> bool:
    return any(map(_category(category).search, items))


@cache
def _categories() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((_DATA / "categories.toml").read_text("utf-8"))


def _words(category: str) -> list[str]:
    entry = _categories().get(category, {})
    return [category, *entry.get("words", []), *(word for part in entry.get("includes", []) for word in _words(part))]


@cache
def _category(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, _words(name)))})(?:s|es|\d+)?\b", re.IGNORECASE)
