"""How many open orders have a date, and which shops' windows would date the most of the rest."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from mailbot.domain.card import Card, DeadlineSource, Status
from mailbot.domain.shop import Shop
from mailbot.orders.totals import Sums, per_currency

_NOT_THE_SHOPS_OWN = (None, DeadlineSource.DEFAULT, DeadlineSource.LAW)


@dataclass(frozen=True)
class UntaughtShop:
    shop: Shop
    orders: int  # open, recent and without a date
    amounts: Sums


@dataclass(frozen=True)
class Coverage:
    open: int
    by_source: dict[DeadlineSource, int]
    worth_teaching: list[UntaughtShop]  # the most orders first, then the most money


def lacks_window(card: Card, today: date) -> bool:
    """Whether to know its shop's window would give it a date, or a better one than the default's or the law's."""
    is_undecided = card.is_open or card.status is Status.EXPIRED  # the shop may well give longer than the law
    return (
        is_undecided and _can_have_date(card) and card.deadline_source in _NOT_THE_SHOPS_OWN and card.is_recent(today)
    )


def coverage_of(cards: list[Card], today: date) -> Coverage:
    counted = [card for card in cards if card.is_open and _can_have_date(card)]
    sources = Counter(card.deadline_source for card in counted if card.return_by_date)
    undated = defaultdict(list)
    for card in counted:
        is_unknown = card.check_in_date or (card.preorder and not card.return_by_date)  # unlike a shop with no limit
        if is_unknown and card.is_recent(today):
            undated[card.shop.key].append(card)
    shops = sorted(map(_untaught, undated.values()), key=lambda each: (-each.orders, -sum(each.amounts.values())))
    return Coverage(len(counted), {source: sources[source] for source in DeadlineSource}, shops)


def _can_have_date(card: Card) -> bool:
    return not (card.partial or card.final_sale)


def _untaught(cards: list[Card]) -> UntaughtShop:
    return UntaughtShop(cards[0].shop, len(cards), per_currency((card.currency, card.amount) for card in cards))
