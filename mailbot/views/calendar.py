"""Firm deadlines as calendar events."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from icalendar import Alarm, Calendar, Event

from mailbot.domain.card import Card, DeadlineSource
from mailbot.views.links import https_host
from mailbot.wording import money, one_line

_NINE_ON_THE_DAY_BEFORE = timedelta(hours=-15)


def firm_day(card: Card) -> date | None:
    return card.return_by_date if card.is_open and not card.provisional else None


def calendar_of(cards: Iterable[Card]) -> bytes:
    """An event's UID is its order's key, so importing again moves the event and adds no second one."""
    calendar = Calendar()
    calendar.add("prodid", "-//Return Watch//mailbot//EN")
    calendar.add("version", "2.0")
    for card in cards:
        if day := firm_day(card):
            calendar.add_component(_event(card, day))
    return bytes(calendar.to_ical())


def _event(card: Card, day: date) -> Event:
    what = (
        "At least until today to tell the shop" if card.deadline_source is DeadlineSource.LAW else "Last day to return"
    )
    summary = one_line(f"{what}: {card.title} ({card.merchant_display_name})")
    price = card.amount is not None and money(card.amount, card.currency)
    details = [price, card.evidence_quote, card.date_sum, card.basis, *card.caveats, f"Return Watch code: {card.code}"]
    event = Event()
    event.add("uid", f"{card.order_key}@return-watch")
    event.add("dtstamp", datetime.now(UTC))
    event.add("dtstart", day)
    event.add("dtend", day + timedelta(1))
    event.add("summary", summary)
    event.add("description", "\n".join(one_line(detail) for detail in details if detail))
    event.add("transp", "TRANSPARENT")
    if https_host(card.return_portal_link):
        event.add("url", card.return_portal_link)
    alarm = Alarm()
    alarm.add("action", "DISPLAY")
    alarm.add("description", summary)
    alarm.add("trigger", _NINE_ON_THE_DAY_BEFORE)
    event.add_component(alarm)
    return event
