"""The watch list, all purchases, and the windows that the user has taught."""

from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.shop_names import shop_in
from mailbot.digest.contents import MAY_HAVE_CLOSED_DAYS, closes_by_tomorrow
from mailbot.domain.card import Card, Status
from mailbot.domain.decision import Decision, preferences_from
from mailbot.domain.shop import shop_handle
from mailbot.orders.check_in import is_check_in_due
from mailbot.orders.deadlines.counting import EVENT_NAMES
from mailbot.orders.totals import sums_text, totals_of
from mailbot.views.card import Button, CardView, by_urgency
from mailbot.views.check_in import UNKNOWN_WINDOW, CheckInView
from mailbot.web.search import searchable
from mailbot.wording import count, short_day

_HEADINGS = ("Expiring soon", "Are you keeping it?", "Active", "May have closed", "Refund awaited")
_EXPIRING, _CHECK_IN, _ACTIVE, _LAPSED, _AWAITED = _HEADINGS
_LEADS = {_CHECK_IN: f"{UNKNOWN_WINDOW} The days apply to all orders from that shop."}


@dataclass(frozen=True)
class ListRow:
    key: str
    title: str
    shop: str
    price: str | None
    bought: str
    when: str
    time_left: str | None
    tone: str
    remarks: list[str]
    is_open: bool
    answers: list[Button]  # to its check-in, while that is due
    words: str  # what a search looks through


@dataclass(frozen=True)
class ListSection:
    heading: str
    keys: list[str]
    lead: str | None


@dataclass(frozen=True)
class Rule:
    shop: str
    window: str
    forget: str  # the command that removes it


@dataclass(frozen=True)
class Lists:
    returnable: str
    sections: list[ListSection]
    rows: list[ListRow]  # newest purchase first
    rules: list[Rule]
    decisions: int  # when it changes, an Undo on offer would take back something else


def lists_of(account: Account, today: date) -> Lists:
    cards, decisions = account.cards(today), account.decisions.all()
    keys: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for card in by_urgency(cards):
        if heading := _heading_for(card, today):
            keys[heading].append(card.order_key)
    return Lists(
        returnable=sums_text(totals_of(cards).returnable),
        sections=[ListSection(heading, own, _LEADS.get(heading)) for heading, own in keys.items() if own],
        rows=[row_of(card, today) for card in cards],
        rules=[_rule(decision) for decision in preferences_from(decisions).policies.values()],
        decisions=len(decisions),
    )


def row_of(card: Card, today: date) -> ListRow:
    view, check_in = CardView(None, card, today), CheckInView(card, today)
    return ListRow(
        key=card.order_key,
        title=view.title,
        shop=view.shop,
        price=view.price,
        bought=short_day(card.purchase_date, today),
        when=view.when,
        time_left=view.time_left,
        tone=view.tone,
        remarks=view.remarks,
        is_open=card.is_open,
        answers=[check_in.keep, *check_in.windows] if check_in.is_due else [],
        words=searchable(card),
    )


def _heading_for(card: Card, today: date) -> str | None:
    if card.status is Status.EXPIRING_SOON or closes_by_tomorrow(card, today):
        return _EXPIRING
    if is_check_in_due(card, today):
        return _CHECK_IN
    if card.is_open and card.return_by_date:
        return _ACTIVE
    if card.refund.awaited_since and card.is_recent(today):
        return _AWAITED
    return _LAPSED if card.may_have_closed and (card.days_remaining or 0) >= -MAY_HAVE_CLOSED_DAYS else None


def _rule(decision: Decision) -> Rule:
    shop = shop_in(decision)
    length = count(decision.months, "month") if decision.months else count(decision.days or 0, "day")
    start = f" from {EVENT_NAMES[decision.starts]}" if decision.starts else ""
    # A shop chooses its own name, which could hold a second command. Its handle is a single word.
    return Rule(shop.name, length + start, f"policy {shop.domain or shop_handle(shop.name)} forget")
