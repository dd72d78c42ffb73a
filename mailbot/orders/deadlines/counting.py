"""Counting a window from its event."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

from mailbot.domain.order import Parcel
from mailbot.domain.policy import Anchor
from mailbot.wording import count, short_day

EVENT_NAMES = {Anchor.ORDER: "the order", Anchor.SHIP: "shipment", Anchor.DELIVERY: "delivery"}


@dataclass(frozen=True)
class Sum:
    """A last day, and how it was reached."""

    event: str
    start: date
    days: int
    months: int | None
    provisional: bool

    @property
    def last_day(self) -> date:
        by_days = self.start + timedelta(self.days)
        return min(by_days, _months_later(self.start, self.months)) if self.months else by_days

    def text(self, today: date) -> str:
        is_cut_short = self.last_day < self.start + timedelta(self.days)
        length = count(self.months, "month") if self.months and is_cut_short else count(self.days, "day")
        return f"{self.event} {short_day(self.start, today)} + {length} = {short_day(self.last_day, today)}"


def count_from(anchor: Anchor, parcel: Parcel, purchased: date, days: int, months: int | None = None) -> Sum:
    """While the anchor's date is unknown, the latest earlier one stands in and the sum is provisional."""
    events = [(Anchor.ORDER, "ordered", purchased)]
    if anchor is not Anchor.ORDER and parcel.ship_date:
        events.append((Anchor.SHIP, "shipped", parcel.ship_date))
    elif anchor is Anchor.DELIVERY and parcel.in_transit_on:
        # Later than the true ship date, so it can stand in for a delivery but never for a shipment.
        events.append((Anchor.SHIP, "under way", parcel.in_transit_on))
    if anchor is Anchor.DELIVERY and parcel.delivery_date:
        events.append((Anchor.DELIVERY, "delivered", parcel.delivery_date))
    reached, event, start = events[-1]
    return Sum(event, start, days, months, provisional=reached is not anchor)


def _months_later(start: date, months: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
