"""Firm deadlines as calendar events."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING

from mailbot.domain.card import Card, DeadlineSource
from mailbot.views.links import https_host
from mailbot.wording import money, one_line

if TYPE_CHECKING:
    from icalendar import Event

_NINE_ON_THE_DAY_BEFORE = timedelta(hours=-15)
_SEQUENCE_START = datetime(2025, 1, 1, tzinfo=UTC)  # seconds from here fit its 31 bits for over 60 years


def firm_day(card: Card) -> date | None:
    return card.return_by_date if card.is_open and not card.provisional else None


def calendar_of(cards: Iterable[Card], revision: int) -> bytes:
    """An event's UID is its order's key, so importing again moves the event and adds no second one.

    A calendar takes the move only with a higher SEQUENCE. A setting, the catalog or a restore can move a date too, so
    it follows the clock. The account's revision is added, for a change within the same second.
    """
    from icalendar import Calendar  # large, and most workers never need it

    now = datetime.now(UTC)
    sequence = max(0, (now - _SEQUENCE_START) // timedelta(seconds=1)) + revision
    calendar = Calendar()
    calendar.add("prodid", "-//Return Watch//mailbot//EN")
    calendar.add("version", "2.0")
    for card in cards:
        if day := firm_day(card):
            calendar.add_component(_event(card, day, now, sequence))
    return bytes(calendar.to_ical())


def _event(card: Card, day: date, now: datetime, sequence: int) -> "Event":
    from icalendar import Alarm, Event

    what = (
        "At least until today to tell the shop" if card.deadline_source is DeadlineSource.LAW else "Last day to return"
    )
    summary = one_line(f"{what}: {card.title} ({card.merchant_display_name})")
    price = card.amount is not None and money(card.amount, card.currency)
    details = [price, card.evidence_quote, card.date_sum, card.basis, *card.caveats, f"Return Watch code: {card.code}"]
    event = Event()
    event.add("uid", f"{card.order_key}@return-watch")
    event.add("dtstamp", now)
    event.add("sequence", sequence)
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
