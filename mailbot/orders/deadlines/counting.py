"""Counting a window from its event."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto

from mailbot.domain.order import Order, Parcel
from mailbot.domain.policy import Anchor

EVENT_NAMES = {Anchor.ORDER: "the order", Anchor.SHIP: "shipment", Anchor.DELIVERY: "delivery"}
DAYS_BEFORE_FIRST_MAIL = 7


class Start(Enum):
    """The day that a sum was in fact counted from."""

    ORDERED = auto()
    ASSUMED_ORDER = auto()
    SHIPPED = auto()
    UNDER_WAY = auto()
    DELIVERED = auto()
    RETURN_APPROVED = auto()


@dataclass(frozen=True)
class Sum:
    """A last day, and how it was reached."""

    event: Start
    start: date
    days: int
    months: int | None
    provisional: bool

    @property
    def last_day(self) -> date:
        by_days = self.start + timedelta(self.days)
        return min(by_days, _months_later(self.start, self.months)) if self.months else by_days


def count_from(anchor: Anchor, order: Order, parcel: Parcel, days: int, months: int | None = None) -> Sum:
    """While the anchor's date is unknown, the latest earlier one stands in and the sum is provisional."""
    if anchor is Anchor.DELIVERY and parcel.delivery_date:
        return Sum(Start.DELIVERED, parcel.delivery_date, days, months, provisional=False)
    if anchor is not Anchor.ORDER and parcel.ship_date:
        return Sum(Start.SHIPPED, parcel.ship_date, days, months, provisional=anchor is not Anchor.SHIP)
    if anchor is Anchor.DELIVERY and parcel.in_transit_on:
        # Later than the true ship date, so it can stand in for a delivery but never for a shipment.
        return Sum(Start.UNDER_WAY, parcel.in_transit_on, days, months, provisional=True)
    has_happened = anchor is Anchor.ORDER or (anchor is Anchor.SHIP and (parcel.in_transit_on or parcel.delivery_date))
    if has_happened and not order.purchase_date_is_stated:
        return Sum(Start.ASSUMED_ORDER, earliest_purchase(order), days, months, provisional=True)
    return Sum(Start.ORDERED, order.purchase_date, days, months, provisional=anchor is not Anchor.ORDER)


def earliest_purchase(order: Order) -> date:
    """Where no mail gives the order's date, `purchase_date` is only that of the first mail."""
    return order.purchase_date - timedelta(0 if order.purchase_date_is_stated else DAYS_BEFORE_FIRST_MAIL)


def bought_within(order: Order, first: date | None, last: date | None) -> bool:
    """Whether every day on which it may have been bought lies in the period."""
    return (first or date.min) <= earliest_purchase(order) and order.purchase_date <= (last or date.max)


def _months_later(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
