"""One sum, as people type it in a command."""

import re
from decimal import Decimal

from babel.numbers import is_currency

# Any sign will do to have a bare number read as money.
_STAND_IN = "$"
_WORDS = {"dollar": "USD", "buck": "USD", "pound": "GBP", "quid": "GBP"}
_WORD = re.compile(r"^[a-z]{3,7}(?= ?\d)|(?<=[\d ])[a-z]{3,7}$", re.IGNORECASE)


def typed_money(text: str) -> tuple[Decimal, str | None] | None:
    """The sum and its currency, if the text is a sum and nothing else."""
    from mailbot.reading.language.money import find_money  # slow to import, and few commands name a sum
    from mailbot.reading.language.passage import Passage

    word = match[0] if (match := _WORD.search(text)) else ""
    currency = _WORDS.get(word.lower().removesuffix("s")) or (word.upper() if is_currency(word.upper()) else None)
    text = (text.replace(word, "") if currency else text).strip()
    is_bare = re.fullmatch(r"[\d.,' ]+", text) is not None
    text = _STAND_IN * is_bare + text
    money = next(iter(find_money(Passage(text))), None)
    if not money or money.negative or (money.start, money.end) != (0, len(text)):
        return None
    signed = None if is_bare or money.currency == "kr" else "USD" if money.currency == "$" else money.currency
    return money.amount, currency or signed
