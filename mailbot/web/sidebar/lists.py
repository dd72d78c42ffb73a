"""The watch list, the money owed, all purchases, and the windows that the user has taught."""

from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.shop_names import shop_in
from mailbot.digest.contents import MAY_HAVE_CLOSED_DAYS, closes_by_tomorrow
from mailbot.domain.card import Card, Status
from mailbot.domain.decision import Decision, preferences_from
from mailbot.domain.shop import shop_handle
from mailbot.orders.check_in import is_check_in_due
from mailbot.orders.coverage import coverage_of
from mailbot.orders.deadlines.counting import EVENT_NAMES
from mailbot.orders.totals import per_currency, sums_text, totals_of
from mailbot.views.card import by_urgency
from mailbot.views.check_in import UNKNOWN_WINDOW
from mailbot.views.refund import RefundView
from mailbot.web.search import SEARCH_RULES, SearchRules
from mailbot.web.sidebar.courier import PlaceRow, place_rows
from mailbot.web.sidebar.refunds import is_owed
from mailbot.web.sidebar.rows import ListRow, check_in_row, credit_row, owed_row, row_of
from mailbot.wording import count

_HEADINGS = (
    "Expiring soon",
    "Money owed",
    "Which items went back?",
    "To send back",
    "Are you keeping it?",
    "Active",
    "May have closed",
    "Store credit",
)
_EXPIRING, _OWED, _UNCLEAR, _TO_SEND, _CHECK_IN, _ACTIVE, _LAPSED, _CREDIT = _HEADINGS


@dataclass(frozen=True)
class ListSection:
    heading: str
    rows: list[ListRow]
    lead: str | None


@dataclass(frozen=True)
class Rule:
    shop: str
    window: str
    forget: str  # the command that removes it


@dataclass(frozen=True)
class Lists:
    returnable: str
    undated: str | None  # how many open orders have no date
    sections: list[ListSection]
    rows: list[ListRow]  # newest purchase first
    search: SearchRules
    rules: list[Rule]
    places: list[PlaceRow] | None
    decisions: int  # when it changes, an Undo on offer would take back something else


def lists_of(account: Account, today: date) -> Lists:
    cards, decisions = account.cards(today), account.decisions.all()
    rows = {card.order_key: row_of(card, today) for card in cards}
    return Lists(
        returnable=sums_text(totals_of(cards).returnable),
        undated=_undated(cards, today),
        sections=_sections(cards, rows, today),
        rows=list(rows.values()),
        search=SEARCH_RULES,
        rules=[_rule(decision) for decision in preferences_from(decisions).policies.values()],
        places=place_rows(account),
        decisions=len(decisions),
    )


def _sections(cards: list[Card], rows: dict[str, ListRow], today: date) -> list[ListSection]:
    """An order is in one section for its window, and may be in others for its money."""
    listed: dict[str, list[ListRow]] = {heading: [] for heading in _HEADINGS}
    for card in by_urgency(cards):
        if heading := _heading_for(card, today):
            row = rows[card.order_key]
            listed[heading].append(check_in_row(row, card, today) if heading == _CHECK_IN else row)
    owed = [RefundView(card, today) for card in cards if is_owed(card) and card.is_recent(today)]
    owed.sort(key=lambda refund: (not refund.headline, -(refund.missing or 0)))
    listed[_OWED] = [owed_row(rows[refund.card.order_key], refund) for refund in owed]
    credited = [RefundView(card, today) for card in cards if _has_credit(card, today)]
    listed[_CREDIT] = [credit_row(rows[refund.card.order_key], refund) for refund in credited]
    leads = {_CHECK_IN: f"{UNKNOWN_WINDOW} The days apply to all orders from that shop.", _OWED: _total_owed(owed)}
    return [ListSection(heading, own, leads.get(heading)) for heading, own in listed.items() if own]


def _total_owed(owed: list[RefundView]) -> str | None:
    total = sums_text(per_currency((refund.card.currency, refund.missing) for refund in owed))
    if len(owed) < 2 or not total:
        return None
    return f"{total} in all." if all(refund.missing for refund in owed) else f"More than {total} in all."


def _has_credit(card: Card, today: date) -> bool:
    expiry = card.refund.credit_expires_on
    return bool(card.refund.credit) and (expiry >= today if expiry else card.is_recent(today))


def _undated(cards: list[Card], today: date) -> str | None:
    coverage = coverage_of([card for card in cards if card.is_recent(today)], today)
    number = coverage.open - sum(coverage.by_source.values())
    return f"{count(number, 'open order')} {'has' if number == 1 else 'have'} no date" if number else None


def _heading_for(card: Card, today: date) -> str | None:
    if card.status is Status.EXPIRING_SOON or closes_by_tomorrow(card, today):
        return _EXPIRING
    if card.is_open and card.unclear_mail:
        return _UNCLEAR
    if card.is_open and card.pending_return:
        return _TO_SEND
    if is_check_in_due(card, today):
        return _CHECK_IN
    if card.is_open and card.return_by_date:
        return _ACTIVE
    return _LAPSED if card.may_have_closed and (card.days_remaining or 0) >= -MAY_HAVE_CLOSED_DAYS else None


def _rule(decision: Decision) -> Rule:
    shop = shop_in(decision)
    length = count(decision.months, "month") if decision.months else count(decision.days or 0, "day")
    start = f" from {EVENT_NAMES[decision.starts]}" if decision.starts else ""
    # A shop chooses its own name, which could hold a second command. Its handle is a single word.
    return Rule(shop.name, length + start, f"policy {shop.domain or shop_handle(shop.name)} forget")
