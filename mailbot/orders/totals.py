"""Money across cards, per currency."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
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
        returnable=per_currency(
            (card.currency, card.at_stake) for card in cards if card.is_open and card.return_by_date
        ),
        refunded=per_currency((card.currency, card.refund.received) for card in cards),
        awaited=per_currency((card.currency, card.refund.awaited or card.refund.shortfall) for card in cards),
    )


def year_totals(cards: list[Card], year: int) -> dict[str, Sums]:
    """What went back, by each order's latest drop-off, and what came back, by its latest refund."""

    def is_in_year(day: date | None) -> bool:
        return day is not None and day.year == year

    returned = [card for card in cards if is_in_year(card.refund.returned_on or card.refund.paid_on)]
    paid = [card for card in cards if is_in_year(card.refund.paid_on)]
    return {
        "returned": per_currency((card.currency, card.refund_expected) for card in returned),
        "refunded": per_currency((card.currency, card.refund_received) for card in paid),
    }


def per_currency(amounts: Iterable[tuple[str | None, Decimal | None]]) -> Sums:
    sums: Sums = defaultdict(Decimal)
    for currency, amount in amounts:
        if amount:
            sums[currency or ""] += amount
    return dict(sorted(sums.items(), key=lambda pair: -pair[1]))


def sums_text(sums: Sums) -> str:
    """$240 + €80, or an empty string."""
    return " + ".join(money(amount, currency) for currency, amount in sums.items())
