"""Shops' return policies: the shipped table, and the user's own rows on top of it."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from mailbot.domain.policy import Anchor
from mailbot.domain.value import Value
from mailbot.errors import MailbotError

USER_CATALOG_FILE = "catalog.toml"
_DATA = Path(__file__).parent / "data"

Days = Annotated[int, Field(ge=1, le=3650)]


class Holiday(Value):
    model_config = ConfigDict(extra="forbid")

    bought_from: date
    bought_until: date = date.max
    return_by: date
    except_for: tuple[str, ...] = ()

    def covers(self, bought: date, items: tuple[str, ...]) -> bool:
        is_left_out = any(_looks_like(name, items) for name in self.except_for)
        return self.bought_from <= bought <= self.bought_until and not is_left_out


class ShopPolicy(Value):
    model_config = ConfigDict(extra="forbid")

    name: str
    other_domains: tuple[str, ...] = ()
    kind: Literal["days", "unlimited", "varies"] = "days"
    days: Days | None = None
    starts: Anchor = Anchor.ORDER  # the earliest reading, for a policy that names no event
    shorter: dict[str, Days] = Field(default_factory=dict)
    holiday: Holiday | None = None
    link: str | None = Field(None, pattern=r"^https://\S+$")
    checked: date | str | None = None
    note: str | None = None
    sources: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _days_match_kind(self) -> Self:
        if (self.kind == "days") != (self.days is not None):
            raise ValueError('give either days, or kind = "unlimited" or "varies"')
        return self

    def shorter_window(self, items: tuple[str, ...]) -> tuple[int, str] | None:
        """The days and name of the shortest category that any item looks like."""
        return min(((days, name) for name, days in self.shorter.items() if _looks_like(name, items)), default=None)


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
