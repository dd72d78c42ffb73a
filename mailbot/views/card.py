"""A card in words, ready for the text and the HTML templates alike."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from mailbot.accounts.account import Account
from mailbot.domain.card import Card, DeadlineSource, RefundStatus, Status
from mailbot.domain.pickup import CANCELED, COLLECTED, DELIVERED, QUOTED, SENT_BACK, JobState
from mailbot.domain.policy import Anchor
from mailbot.views.links import card_mail_link, holder_of, https_host, mail_link
from mailbot.wording import count, first_and_more, full_day, money

_CLOSED = {
    Status.RETURNED: "Returned",
    Status.REFUNDED: "Refunded",
    Status.CANCELLED: "Cancelled",
    Status.DISMISSED: "Kept",
}
_COURIER = {
    QUOTED: "Courier quoted, not booked",
    "pickup": "Courier on the way",
    **dict.fromkeys(COLLECTED, "Collected by courier"),
    DELIVERED: "Delivered by courier",
    CANCELED: "Courier cancelled",
    SENT_BACK: "Brought back by courier",
}


@dataclass(frozen=True)
class Link:
    label: str
    url: str

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or "").removeprefix("www.")


@dataclass(frozen=True)
class Button:
    """A ready command, offered as a button."""

    label: str
    command: str


@dataclass(frozen=True)
class CardView:
    account: Account | None  # without one there are no links to mail
    card: Card
    today: date

    @property
    def title(self) -> str:
        """While the card is open, by the items that are."""
        names = tuple(item.name for item in self.card.items if item.is_open)
        return clipped((len(names) < len(self.card.items) and first_and_more(names)) or self.card.title, 80)

    @property
    def shop(self) -> str:
        return clipped(self.card.merchant_display_name, 40)

    @property
    def price(self) -> str | None:
        amount = self.card.at_stake if any(item.is_open for item in self.card.items) else self.card.amount
        return None if amount is None else money(amount, self.card.currency)

    @property
    def when(self) -> str:
        """Where the card stands: its last day, or how it was closed."""
        card = self.card
        if card.status in _CLOSED:
            return _CLOSED[card.status] + (", refund awaited" if card.refund.awaited_since else "")
        if not card.return_by_date:
            return "Final sale" if card.final_sale else "No known deadline"
        day = full_day(card.return_by_date, self.today)
        if card.is_open and card.deadline_source is DeadlineSource.LAW:
            return f"You have at least until {day} to tell the shop"
        if card.is_open:
            return f"Last day no earlier than {day}" if card.provisional else f"Last day {day}"
        return f"The window may have closed on {day}" if card.may_have_closed else f"The window closed on {day}"

    @property
    def time_left(self) -> str | None:
        days = self.card.days_remaining
        if days is None or not self.card.is_open:
            return None
        return {0: "Today", 1: "Tomorrow, 1 day left"}.get(days, f"{count(days, 'day')} left")

    @property
    def early_warning(self) -> str | None:
        earlier, days = self.card.earlier_date, days_to_close(self.card, self.today)
        if not earlier or days not in (0, 1) or earlier < self.today:
            return None
        return f"It may close as early as {'tomorrow' if days else 'today'}, {full_day(earlier, self.today)}."

    @property
    def remarks(self) -> list[str]:
        """What a one-line entry must not leave out."""
        card = self.card
        snooze = card.is_open and card.snoozed_until and f"Snoozed until {full_day(card.snoozed_until, self.today)}."
        courier = self.courier and f"{self.courier}."
        return [remark for remark in (self.early_warning, card.preorder and "Pre-order.", snooze, courier) if remark]

    @property
    def courier(self) -> str | None:
        if not (pickup := self.card.pickup):
            return None
        if pickup.state is JobState.BOOKING:
            return "Courier being booked"
        return _COURIER.get(pickup.status, "Courier booked")

    @property
    def tone(self) -> str:
        if days_to_close(self.card, self.today) in (0, 1):
            return "now"
        return "soon" if self.card.is_urgent else "calm"

    @property
    def links(self) -> list[Link]:
        card = self.card
        offered = {
            "Start a return": card.return_portal_link,
            "Return policy": card.policy_link,
            "Track": None if card.delivery_date else card.tracking_link,
            "Original mail": card_mail_link(self.account, card),
        }
        if card.status in _CLOSED:
            offered = {"Original mail": offered["Original mail"]}
        return [Link(label, url) for label, url in offered.items() if url and https_host(url)]

    @property
    def mails(self) -> list[tuple[str, str | None]]:
        """What each of its mails is and, among several mailboxes, where, with the link to it."""
        found = []
        for mail in self.card.mails:
            holder = holder_of(self.account, mail)
            where = f", in {holder.address}" if holder and holder.others else ""
            what = f"{mail.type.capitalize()}, {full_day(mail.sent_on, self.today)}{where}"
            found.append((what, mail_link(holder, mail.message_id)))
        return found

    @property
    def replies(self) -> list[Button]:
        card, replies = self.card, []
        if card.is_open and not card.final_sale:
            scope = " all" if sum(item.is_open for item in card.items) > 1 else ""
            labels = {"returned": f"Returned{scope}", "keep": f"Keep{scope}"}
            labels["return"] = "How to return" if card.pending_return else f"Return{scope}"
            replies += [Button(label, f"{verb} {card.code}") for verb, label in labels.items()]
        if (days_to_close(card, self.today) or 0) > 1:  # a snooze ends on the day before the last day
            replies.append(Button("Snooze", f"snooze {card.code}"))
        return replies + refund_buttons(card)

    @property
    def delivered_reply(self) -> str | None:
        """Makes a provisional date firm. It spells out "today", so that the owner sees the day and can change it."""
        card = self.card
        awaits_delivery = card.provisional and card.window_starts is not Anchor.ORDER
        return f"delivered {card.code} today" if awaits_delivery and (card.is_open or card.may_have_closed) else None


def refund_buttons(card: Card) -> list[Button]:
    refunded = Button("Refunded", f"refunded {card.code}")
    if card.refund_status in (RefundStatus.SHORT, RefundStatus.OVERDUE):
        return [Button("Chase", f"chase {card.code}"), refunded]
    return [refunded] if card.refund_status is RefundStatus.AWAITED and not card.is_open else []


def closing_day(card: Card, today: date) -> date | None:
    """The first day on which an open card's window may end."""
    days = [day for day in (card.earlier_date, card.return_by_date) if day and day >= today]
    return min(days) if days and card.is_open else None


def days_to_close(card: Card, today: date) -> int | None:
    day = closing_day(card, today)
    return (day - today).days if day else None


def by_urgency(cards: Iterable[Card]) -> list[Card]:
    """The earliest last day first, and within a day the most money."""
    return sorted(cards, key=lambda card: (card.return_by_date or date.max, -(card.at_stake or 0)))


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
