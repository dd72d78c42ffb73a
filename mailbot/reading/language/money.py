"""Sums of money, in any common number format."""

import re
from dataclasses import dataclass
from decimal import Decimal

from mailbot.reading.language.passage import Passage, Span

# A plain "$" or "kr" is left to the mail's other signs.
_SIGNS = {
    "EUR": ("€", "euro", "euros"),
    "GBP": ("£",),
    "USD": ("us$", "us $"),
    "CAD": ("ca$", "c$", "c $", "cdn$"),
    "AUD": ("a$", "au$", "au $"),
    "NZD": ("nz$",),
    "HKD": ("hk$",),
    "SGD": ("s$",),
    "MXN": ("mx$",),
    "BRL": ("r$",),
    "JPY": ("¥", "円", "(円)"),
    "INR": ("₹", "rs."),
    "PLN": ("zl",),
    "CZK": ("kc",),
    "$": ("$",),
    "kr": ("kr", "kr.", "kronor"),
} | dict.fromkeys(("CHF", "SEK", "NOK", "DKK", "HUF", "CNY", "ZAR", "AED", "KRW"), ())
_CURRENCIES = {sign: code for code, signs in _SIGNS.items() for sign in (code.lower(), *signs)}

_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_NUMBER = re.compile(
    r"(?<![\d.,])(?P<whole>\d{1,3}(?:[.,' ]\d{3}(?!\d)){1,3}|\d{1,9})"
    r"(?:(?:[.,]|(?P<euro>€)(?=\d\d(?!\d)))(?P<cents>\d\d?|-{1,2}))?(?![.,]?\d)"
)
_BEFORE = re.compile(
    rf"(?P<minus>[-–(]|(?<![^:] )(?<!^ )[-–] )?(?P<sign>(?<![a-z])(?:{_CURRENCY})|[$€£]) ?(?P<late_minus>-)?$"
)
_SIGNS_BEFORE = tuple(_CURRENCIES)  # a quick test, since most numbers follow none
_CURRENCIES[":-"] = "kr"  # only after a sum that ends its cell
_AFTER = re.compile(rf" ?({_CURRENCY}|(?<=\d\d):-(?=\t|$))(?![a-z])(?!\d)")
_NAMED = re.compile(rf"\b({'|'.join(filter(str.isupper, _SIGNS))})\b|\bU\.?S\.? [Dd]ollars")
# After a word, a dash with a space on each side only parts a label from its sum.
_MINUS = re.compile(r"(?:^|[\s:])[-–]$|(?<![^:] )(?<!^ )[-–] $")
_NO_DIGIT = re.compile(r"[^0-9]")
_ENDS_A_CELL = re.compile(r"(?: [a-z])?(?:\t|$)")  # till receipts add a letter for the tax class


@dataclass(frozen=True)
class WrittenMoney(Span):
    amount: Decimal
    currency: str | None  # an ISO code, "$" or "kr"
    negative: bool


def find_money(passage: Passage) -> list[WrittenMoney]:
    """Numbers with a currency beside them, and numbers with two decimals that end a cell."""
    normalized = passage.normalized
    found: list[WrittenMoney] = []
    if not passage.has_digit:
        return []
    for number in _NUMBER.finditer(normalized):
        start, end = number.span()
        floor = max(start - 8, found[-1].end if found else 0)
        follows_a_sign = normalized[floor:start].rstrip(" -\n").endswith(_SIGNS_BEFORE)
        before = _BEFORE.search(normalized, floor, start) if follows_a_sign else None
        after = _AFTER.match(normalized, end)
        if not (before or after or number["cents"]):
            continue
        signs = [_CURRENCIES[sign] for sign in (before and before["sign"], after and after[1], number["euro"]) if sign]
        cents = (number["cents"] or "").strip("-")
        if not signs and not (len(cents) == 2 and _ENDS_A_CELL.match(normalized, end)):
            continue
        negative = (
            bool(before["minus"] or before["late_minus"]) if before else bool(_MINUS.search(normalized[floor:start]))
        )
        amount = Decimal(f"{_NO_DIGIT.sub('', number['whole']) or 0}.{cents.ljust(2, '0')}")
        currency = max(signs, key=len, default=None)
        found.append(
            WrittenMoney(before.start() if before else start, after.end() if after else end, amount, currency, negative)
        )
    return found


def currency_named(text: str) -> str | None:
    """As in "All prices in EUR"."""
    named = _NAMED.search(text)
    return named and (named[1] or "USD")
