"""Money across cards, per currency."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from mailbot.domain.card import Card
from mailbot.wording import money

Sums = dict[str, Decimal]  # by ISO 4217 code; "" when the currency is unknown


@dataclass(frozen=True)
class Totals:
    returnable: Sums  # open orders with a known last day
    refunded: Sums
    awaited: Sums


def totals_of(cards: list[Card]) -> Totals:
    return Totals(
        returnable=per_currency((card.currency, card.amount) for card in cards if card.is_open and card.return_by_date),
        refunded=per_currency((card.currency, card.refund.received) for card in cards),
        awaited=per_currency((card.currency, card.refund.awaited) for card in cards),
    )


def per_currency(amounts: Iterable[tuple[str | None, Decimal | None]]) -> Sums:
    sums: Sums = defaultdict(Decimal)
    for currency, amount in amounts:
        if amount:
            sums[currency or ""] += amount
    return dict(sorted(sums.items(), key=lambda pair: -pair[1]))


def sums_text(sums: Sums) -> str:
    """$240 + €80, or an empty string."""
    return " + ".join(money(amount, currency) for currency, amount in sums.items())
