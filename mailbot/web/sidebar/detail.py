"""One order, with its evidence and all that can be done about it."""

from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.domain.card import Card
from mailbot.domain.decision import Action
from mailbot.views.card import Button, CardView
from mailbot.views.check_in import CheckInView
from mailbot.web.sidebar.highlight import QuotePart, highlighted
from mailbot.web.sidebar.lists import ListRow, row_of
from mailbot.wording import full_day

_LINK_LABELS = {"Original mail": "View email"}
_UNDO_LABELS = {
    Action.RETURNED_PARTLY: "partly returned",
    Action.DISMISSED: "keep",
    Action.DEADLINE: "your date",
    Action.ADD: "adding this order",
}


@dataclass(frozen=True)
class Step:
    day: str
    what: str
    is_ahead: bool


@dataclass(frozen=True)
class DetailLink:
    label: str
    url: str | None
    host: str | None = None


@dataclass(frozen=True)
class Detail:
    row: ListRow
    code: str
    today: date
    last_day: date | None
    quote: list[QuotePart]
    date_sum: str | None
    reasons: list[str]
    timeline: list[Step]
    facts: dict[str, tuple[str, ...]]
    links: list[DetailLink]
    mails: list[DetailLink]
    note: str | None
    buttons: list[Button]
    undo: Button | None
    check_in: str | None
    windows: list[Button]
    ask: Button
    takes_policy: bool
    asks_delivery: bool
    asks_window: bool
    is_being_checked: bool


def detail_of(account: Account, card: Card, today: date) -> Detail:
    view, check_in = CardView(account, card, today), CheckInView(card, today)
    asks_window = card.is_open and not (card.return_by_date or card.final_sale or card.partial)
    # Such a card's own basis explains a reply command, where the sidebar has a form.
    is_listed = account.rules.catalog and account.rules.catalog.policy_of(card.merchant_domain)
    basis = "No mail states a return window." if asks_window and not is_listed else card.basis
    by_model = ["Read by Gemini, and checked against the mail."] if card.read_by_model else []
    return Detail(
        row=row_of(card, today),
        code=card.code,
        today=today,
        last_day=card.return_by_date,
        quote=highlighted(card),
        date_sum=card.date_sum,
        reasons=[basis, *by_model, *card.caveats],
        timeline=[Step(full_day(event.day, today), event.what, event.day > today) for event in card.timeline],
        facts=_facts(card),
        links=[DetailLink(_LINK_LABELS.get(link.label, link.label), link.url, link.host) for link in view.links],
        mails=[DetailLink(*mail) for mail in view.mails],
        note=card.notes,
        buttons=view.replies,
        undo=_undo(account, card),
        check_in=check_in.sentence,
        windows=check_in.windows,
        ask=check_in.ask,
        takes_policy=(card.is_open or card.may_have_closed) and not (card.final_sale or card.partial),
        asks_delivery=view.delivered_reply is not None,
        asks_window=asks_window,
        is_being_checked=asks_window and not account.mails.checks_requested().isdisjoint(card.source_email_ids),
    )


def _facts(card: Card) -> dict[str, tuple[str, ...]]:
    facts = {
        "Order number": tuple(filter(None, (card.order_id, *card.other_order_ids))),
        "Items": card.item_descriptions if len(card.items) > 1 else (),
        "Tracking": card.tracking_numbers,
    }
    return {label: values for label, values in facts.items() if values}


def _undo(account: Account, card: Card) -> Button | None:
    refs = card.all_refs
    actions = [decision.action for decision in account.decisions.all() if not refs.isdisjoint(decision.refs)]
    return Button(f"Undo “{_UNDO_LABELS.get(actions[-1], actions[-1])}”", f"undo {card.code}") if actions else None
