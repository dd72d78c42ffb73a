"""What a day's digest holds, given what the owner has already been told."""

from dataclasses import dataclass, field
from datetime import date

from mailbot.accounts.account import Account
from mailbot.digest.reminders import OLDEST_NEWS, Told, credit_topic, owed_topic, send_back_topic, unclear_topic
from mailbot.domain.card import Card
from mailbot.domain.notice import Notice
from mailbot.domain.reading import Facts, MailType, Reading
from mailbot.orders.check_in import is_check_in_due
from mailbot.orders.status import EXPIRING_DAYS
from mailbot.orders.totals import Totals, totals_of
from mailbot.store.health import Problem
from mailbot.store.outbox import SENDING
from mailbot.store.replies import Replies
from mailbot.views.card import by_urgency, closing_day, days_to_close
from mailbot.views.refund import RefundView

MAY_HAVE_CLOSED_DAYS = 7
WELCOME = "welcome"
_STAGES = (0, 1, 3, EXPIRING_DAYS)


@dataclass
class Digest:
    """Only `nearer`, `owed`, `unclear` and `credits` repeat a card."""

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
    nearer: list[Card] = field(default_factory=list)  # those of them that have reached a new stage
    check_ins: list[Card] = field(default_factory=list)
    new: list[Card] = field(default_factory=list)
    owed: list[Card] = field(default_factory=list)  # their refund is short or overdue
    to_send: list[Card] = field(default_factory=list)  # a return is begun, and its last day is not near
    unclear: list[Card] = field(default_factory=list)  # a mail is about some of their items, but not clearly which
    credits: list[Card] = field(default_factory=list)  # their store credit expires soon
    receipts: list[Reading] = field(default_factory=list)  # of returns that fit no order
    others: list[Card] = field(default_factory=list)
    lapsed: list[Card] = field(default_factory=list)  # their provisional date has just passed
    undated: list[Card] = field(default_factory=list)  # new, and their check-in is not due
    unreadable: list[Reading] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)  # the topics of the returns, refunds and credit that are news

    @property
    def is_quiet(self) -> bool:
        """Whether nothing in it needs the owner."""
        is_wrong = self.strays or self.receipts or self.unreadable or any(each.is_fault for each in self.problems)
        return not (self.is_welcome or is_wrong or self.nearer or self.check_ins or self.reminders)

    @property
    def has_daily_news(self) -> bool:
        return bool(self.expiring or any(not card.is_minor for card in (*self.new, *self.undated)))

    @property
    def topics(self) -> tuple[str, ...]:
        return (
            *([WELCOME] if self.is_welcome else []),
            *map(_problem_topic, self.problems),
            *map(_stray_topic, self.strays),
            *(warning_topic(card, self.today) for card in self.expiring),
            *(_stage_topic(card, self.today) for card in self.expiring),
            *map(_order_topic, [*self.expiring, *self.check_ins, *self.new, *self.to_send, *self.undated]),
            *self.reminders,
            *map(_receipt_topic, self.receipts),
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
    digest.nearer = [card for card in digest.expiring if _stage_topic(card, today) not in told]
    _add_reminders(digest, cards, told)
    digest.receipts = [each for each in _receipts(account, today) if _receipt_topic(each) not in told]
    problems = [each for each in account.problems() if each.kind != SENDING]  # it is over if this arrives
    strays = Replies(account.database, account.id).strays()
    digest.problems = [each for each in problems if each.is_fault or _problem_topic(each) not in told]
    digest.strays = {each: account.today(seen) for each, seen in strays.items() if _stray_topic(each) not in told}
    digest.unreadable = [each for each in account.mails.unreadable() if _unreadable_topic(each) not in told]
    return digest


def urgent_digest(cards: list[Card], today: date, closing: list[Card]) -> Digest:
    return Digest(today, totals_of(cards), is_urgent=True, expiring=by_urgency(closing), nearer=closing)


def closes_by_tomorrow(card: Card, today: date) -> bool:
    """Whether its window may end today or tomorrow, which is always announced."""
    return days_to_close(card, today) in (0, 1) and not card.is_minor and (card.is_urgent or not card.preorder)


def warning_topic(card: Card, today: date) -> str:
    """It names the day, so a deadline that moves is news again."""
    return f"warning {card.order_key} {_warned_day(card, today)}"


def _stage_topic(card: Card, today: date) -> str:
    """A stage that fell into downtime is told late, by the next one."""
    days_left = (_warned_day(card, today) - today).days
    return f"{warning_topic(card, today)} within {next(days for days in _STAGES if days_left <= days)}"


def _warned_day(card: Card, today: date) -> date:
    return (closing_day(card, today) if closes_by_tomorrow(card, today) else card.return_by_date) or today


def _receipts(account: Account, today: date) -> list[Reading]:
    """Of returns that went back lately and joined no order."""
    return [
        reading
        for reading in account.mails.without_order()
        if (facts := reading.facts) and facts.type is MailType.RETURN and today - facts.sent_on <= OLDEST_NEWS
        if not facts.is_unverified and any(_names_a_return(notice, facts) for notice in facts.notices)
    ]


def _names_a_return(notice: Notice, facts: Facts) -> bool:
    """A carrier's bare receipt may be for any parcel that the owner has posted."""
    return notice.handed_over and bool(not facts.from_carrier or notice.order_id or notice.return_number)


def _add_reminders(digest: Digest, cards: list[Card], told: Told) -> None:
    """Money is news whatever the card's status and age."""
    today = digest.today
    for card in (card for card in cards if not (card.snoozed_until or card.is_minor)):
        for section, topic_of in (
            (digest.owed, owed_topic),
            (digest.unclear, unclear_topic),
            (digest.credits, credit_topic),
        ):
            if topic := topic_of(card, today, told):
                section.append(card)
                digest.reminders.append(topic)
    digest.owed.sort(key=lambda card: -(RefundView(card, today).missing or 0))
    digest.reminders += filter(None, (send_back_topic(card, today, told) for card in digest.to_send))


def _section_for(card: Card, digest: Digest, told: Told) -> list[Card] | None:
    today = digest.today
    if card.is_urgent or closes_by_tomorrow(card, today):
        return digest.expiring
    if not card.is_open:
        is_lapsed = card.may_have_closed and (card.days_remaining or 0) >= -MAY_HAVE_CLOSED_DAYS
        return digest.lapsed if is_lapsed else None
    if card.pending_return:
        return digest.to_send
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


def _receipt_topic(reading: Reading) -> str:
    return f"receipt {reading.mail_id}"


def _problem_topic(problem: Problem) -> str:
    return f"problem {problem.kind} {problem.since.date()}"


def _stray_topic(reply_id: str) -> str:
    return f"stray {reply_id}"


def _unreadable_topic(reading: Reading) -> str:
    return f"unreadable {reading.mail_id}"
