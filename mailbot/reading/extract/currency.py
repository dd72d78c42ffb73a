"""The currency of a mail's sums."""

import re

from mailbot.reading.document.document import Document
from mailbot.reading.language.money import WrittenMoney, currency_named
from mailbot.reading.senders import known


def currency_of(money: WrittenMoney | None, document: Document, domain: str) -> str | None:
    """A bare number, "$" or "kr" takes its meaning from the mail's other sums, or else from the shop's country."""
    written = [each.currency for line in document.main for each in line.money if each.currency]
    sign = (money and money.currency) or next(iter(written), None)
    if not sign:
        return currency_named(document.text)
    if sign not in ("$", "kr"):
        return sign
    possible = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN") if sign == "$" else ("SEK", "NOK", "DKK")
    named = re.search(rf"\b(?:{'|'.join(possible)})\b", document.text.upper())
    by_country = known()["currencies"].get(domain.rpartition(".")[2])
    codes = [*written, named and named[0], by_country, document.language.currency]
    return next((code for code in codes if code in possible), "USD" if sign == "$" else None)
