"""What a day's digest holds, given what the owner has already been told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from mailbot.accounts.account import Account
from mailbot.domain.card import Card
from mailbot.domain.reading import Reading
from mailbot.orders.check_in import is_check_in_due
from mailbot.orders.totals import Totals, totals_of
from mailbot.store.health import Problem
from mailbot.store.outbox import SENDING
from mailbot.store.replies import Replies
from mailbot.views.card import by_urgency, closing_day, days_to_close

REFUND_WAIT = timedelta(14)
MAY_HAVE_CLOSED_DAYS = 7
WELCOME = "welcome"

Told = Mapping[str, date]


@dataclass
class Digest:
    """Its lists are in the order of the mail's sections, and no card is in two of them."""

    today: date
    totals: Totals
    is_welcome: bool = False
    is_urgent: bool = False
    found: int = 0  # orders of any age
    open: int = 0
    snoozed: int = 0
    problems: list[Problem] = field(default_factory=list)
    strays: dict[str, date] = field(default_factory=dict)
    expiring: list[Card] = field(default_factory=list)
    check_ins: list[Card] = field(default_factory=list)
    new: list[Card] = field(default_factory=list)
    overdue: list[Card] = field(default_factory=list)
    others: list[Card] = field(default_factory=list)
    lapsed: list[Card] = field(default_factory=list)  # their provisional date has just passed
    undated: list[Card] = field(default_factory=list)  # new, and their check-in is not due
    unreadable: list[Reading] = field(default_factory=list)

    @property
    def is_quiet(self) -> bool:
        is_wrong = self.strays or self.overdue or self.unreadable or any(each.is_fault for each in self.problems)
        return not (self.is_welcome or is_wrong or self.expiring or self.check_ins or self.new or self.undated)

    @property
    def topics(self) -> tuple[str, ...]:
        return (
            *([WELCOME] if self.is_welcome else []),
            *map(_problem_topic, self.problems),
            *map(_stray_topic, self.strays),
            *(warning_topic(card, self.today) for card in self.expiring),
            *map(_order_topic, [*self.expiring, *self.check_ins, *self.new, *self.undated]),
            *map(_refund_topic, self.overdue),
            *(_check_in_topic(card.order_key) for card in self.check_ins),
            *map(_unreadable_topic, self.unreadable),
        )


def gather(account: Account, today: date, told: Told) -> Digest:
    cards = [card for card in account.cards(today) if not card.partial]
    digest = Digest(today, totals_of(cards), is_welcome=WELCOME not in told, found=len(cards))
    for card in by_urgency(card for card in cards if card.is_recent(today)):
        digest.open += card.is_open
        if card.is_open and card.snoozed_until:
            digest.snoozed += 1
        elif (section := _section_for(card, digest, told)) is not None:
            section.append(card)
    digest.expiring.sort(key=lambda card: _warned_day(card, today))
    problems = [each for each in account.health.problems() if each.kind != SENDING]  # it is over if this arrives
    strays = Replies(account.database, account.id).strays()
    digest.problems = [each for each in problems if each.is_fault or _problem_topic(each) not in told]
    digest.strays = {each: account.today(seen) for each, seen in strays.items() if _stray_topic(each) not in told}
    digest.unreadable = [each for each in account.mails.unreadable() if _unreadable_topic(each) not in told]
    return digest


def urgent_digest(cards: list[Card], today: date, closing: list[Card]) -> Digest:
    return Digest(today, totals_of(cards), is_urgent=True, expiring=by_urgency(closing))


def closes_by_tomorrow(card: Card, today: date) -> bool:
    """Whether its window may end today or tomorrow, which is always announced."""
    return days_to_close(card, today) in (0, 1) and (card.is_urgent or not card.preorder)


def warning_topic(card: Card, today: date) -> str:
    """It names the day, so a deadline that moves is news again."""
    return f"warning {card.order_key} {_warned_day(card, today)}"


def _warned_day(card: Card, today: date) -> date:
    return (closing_day(card, today) if closes_by_tomorrow(card, today) else card.return_by_date) or today


def _section_for(card: Card, digest: Digest, told: Told) -> list[Card] | None:
    today, since = digest.today, card.refund.awaited_since
    if card.is_urgent or closes_by_tomorrow(card, today):
        return digest.expiring
    if since and today - since >= REFUND_WAIT and _refund_topic(card) not in told:
        return digest.overdue
    if not card.is_open:
        is_lapsed = card.may_have_closed and (card.days_remaining or 0) >= -MAY_HAVE_CLOSED_DAYS
        return digest.lapsed if is_lapsed else None
    if is_check_in_due(card, today) and not _was_asked_about(card, told):
        return digest.check_ins
    if _order_topic(card) not in told:
        return digest.undated if card.check_in_date else digest.new
    return digest.others if card.return_by_date else None


def _was_asked_about(card: Card, told: Told) -> bool:
    return any(_check_in_topic(key) in told for key in (card.order_key, *card.former_names))


def _order_topic(card: Card) -> str:
    return f"order {card.order_key}"


def _check_in_topic(order_key: str) -> str:
    """It names no day, so a check-in that a late delivery moves is not asked again."""
    return f"check-in {order_key}"


def _refund_topic(card: Card) -> str:
    return f"refund {card.order_key} {card.refund.awaited_since}"


def _problem_topic(problem: Problem) -> str:
    return f"problem {problem.kind} {problem.since.date()}"


def _stray_topic(reply_id: str) -> str:
    return f"stray {reply_id}"


def _unreadable_topic(reading: Reading) -> str:
    return f"unreadable {reading.mail_id}"
