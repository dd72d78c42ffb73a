"""When to ask about an order that has no deadline, so that even a 14-day window is still open."""

from datetime import date, timedelta

from mailbot.domain.card import Card
from mailbot.domain.order import Order

_AFTER_DELIVERY = timedelta(5)
_AFTER_SHIPPING = timedelta(9)
_AFTER_ORDER = timedelta(12)
_DUE_FOR = timedelta(21)


def check_in_date(order: Order) -> date | None:
    """For an open order whose shop has a window that nobody knows."""
    if order.partial or order.final_sale or (order.preorder and not order.has_shipped):
        return None
    by_order = order.purchase_date + _AFTER_ORDER
    if delivered := order.delivery_date:
        by_delivery = delivered + _AFTER_DELIVERY
        return min(by_delivery, by_order) if delivered <= by_order else by_delivery
    return order.ship_date + _AFTER_SHIPPING if order.ship_date else by_order


def is_check_in_due(card: Card, today: date) -> bool:
    day = card.check_in_date
    return day is not None and day <= today <= day + _DUE_FOR and not card.snoozed_until and not card.is_minor
