"""Dates, money and counts as every page, mail and terminal words them."""

import unicodedata
from datetime import date, timedelta
from decimal import Decimal

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def short_day(day: date, today: date) -> str:
    """3 Mar, with the year only when it is not this one."""
    return f"{day.day} {day:%b}" + ("" if day.year == today.year else f" {day.year}")


def full_day(day: date, today: date) -> str:
    """Tue 3 Mar."""
    return f"{day:%a} {short_day(day, today)}"


def money(amount: Decimal, currency: str | None) -> str:
    """$120, €1,299.50 or 80 CHF."""
    figure = f"{amount:,.2f}".removesuffix(".00")
    return _SYMBOLS[currency] + figure if currency in _SYMBOLS else f"{figure} {currency or ''}".strip()


def count(number: int, noun: str) -> str:
    """1 day, 2 days."""
    return f"{number} {noun}" + ("" if number == 1 else "s")


def first_and_more(names: tuple[str, ...]) -> str | None:
    """Wool jacket and 2 more."""
    return f"{names[0]} and {len(names) - 1} more" if len(names) > 1 else next(iter(names), None)


def ago(age: timedelta) -> str:
    """3 minutes ago, 2 days ago."""
    for unit, length in (("day", timedelta(days=1)), ("hour", timedelta(hours=1)), ("minute", timedelta(minutes=1))):
        if age >= length:
            return f"{count(age // length, unit)} ago"
    return "just now"


def one_line(text: str) -> str:
    """Untrusted text without line breaks, terminal escapes or marks that reverse what follows."""
    if not text.isprintable():
        text = "".join(
            " " if unicodedata.category(sign) == "Cc" else sign for sign in text if sign not in _DIRECTION_MARKS
        )
    return " ".join(text.split())
