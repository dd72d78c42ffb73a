"""A shop: its layout, language, wording and goods, each drawn apart from the others."""

import random
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path


def _load(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


HERE = Path(__file__).parent
NAMES = _load(HERE / "names.toml")
LANGUAGES = {path.stem: _load(path) for path in sorted((HERE / "wording").glob("*.toml"))}
FEATURES = {name: values for group in _load(HERE / "layouts.toml").values() for name, values in group.items()}
FEATURES["language"] = {code: language["weight"] for code, language in LANGUAGES.items()}
FEATURES["goods"] = dict.fromkeys(NAMES["sizes"], 1)


@dataclass(frozen=True)
class Money:
    """How a shop writes sums. The generator counts in the smallest coin."""

    currency: str
    form: str
    separators: str = ",."  # of thousands, then of decimals
    decimals: int = 2
    adds_tax: bool = False

    def value(self, coins):
        return Decimal(coins).scaleb(-self.decimals)

    def __call__(self, coins):
        digits = f"{self.value(abs(coins)):,}".translate(str.maketrans(",.", self.separators))
        return ("-" if coins < 0 else "") + self.form.format(digits)


@dataclass(frozen=True)
class Shop:
    name: str
    domain: str
    mail_domain: str
    features: dict  # one value of each of FEATURES
    says: dict
    money: Money

    @property
    def language(self):
        return LANGUAGES[self.features["language"]]


def invent_shop(number, **fixed):
    """The same shop for the same number. `fixed` sets features, and leaves the rest as they would be."""
    chance = random.Random(f"shop {number}")
    features = {name: chance.choices(list(values), values.values())[0] for name, values in FEATURES.items()} | fixed
    language = LANGUAGES[features["language"]]
    starts, ends = NAMES["shop_starts"], NAMES["shop_ends"]
    name = f"{starts[number % len(starts)]} {ends[number // len(starts) % len(ends)]}"
    label = name.replace(" ", "").lower()
    mail_domains = {
        "shop": f"{label}.example",
        "subdomain": f"e.{label}.example",
        "mail_domain": f"{label}-mail.example",
        "platform": chance.choice(NAMES["platforms"]),
    }
    says = {key: chance.choice(ways) for key, ways in language["says"].items()}
    money = Money(**chance.choice(language["money"]))
    return Shop(name, f"{label}.example", mail_domains[features["sender"]], features, says, money)
