"""One order, with its evidence and all that can be done about it."""

from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.context import CommandContext
from mailbot.commands.how_to_return import how_to_return
from mailbot.commands.typed_dates import Dates
from mailbot.domain.card import Card, Status
from mailbot.views.card import Button, CardView, Link
from mailbot.views.check_in import CheckInView
from mailbot.views.sending import SendingView
from mailbot.web.sidebar.changes import Change, changes_to
from mailbot.web.sidebar.courier import CourierBox, courier_box
from mailbot.web.sidebar.highlight import QuotePart, highlighted
from mailbot.web.sidebar.items import ItemRow, item_rows, order_buttons
from mailbot.web.sidebar.refunds import RefundBox, refund_box
from mailbot.web.sidebar.rows import ListRow, row_of
from mailbot.wording import full_day

_LINK_LABELS = {"Original mail": "View email"}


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
class Instructions:
    """The answer of `return`, which stays until the parcel is dropped off."""

    lines: list[str]
    links: list[DetailLink]


@dataclass(frozen=True)
class Detail:
    row: ListRow
    code: str
    today: date
    last_day: date | None
    delivered_on: date | None
    quote: list[QuotePart]
    date_sum: str | None
    reasons: list[str]
    timeline: list[Step]
    facts: dict[str, tuple[str, ...]]
    links: list[DetailLink]
    mails: list[DetailLink]
    note: str | None
    buttons: list[Button]
    items: list[ItemRow]
    question: str | None  # which items a mail means
    instructions: Instructions | None
    courier: CourierBox | None
    refund: RefundBox | None
    changes: list[Change]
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
    by_model = ["Read by a model, and checked against the mail."] if card.read_by_model else []
    instructions = _instructions(account, view)
    return Detail(
        row=row_of(card, today),
        code=card.code,
        today=today,
        last_day=card.return_by_date,
        delivered_on=card.delivery_date,
        quote=highlighted(card),
        date_sum=card.date_sum,
        reasons=[basis, *by_model, *card.caveats],
        timeline=[Step(full_day(event.day, today), event.what, event.day > today) for event in card.timeline],
        facts=_facts(card),
        links=[link for link in map(_link, view.links) if not (instructions and link in instructions.links)],
        mails=[DetailLink(*mail) for mail in view.mails],
        note=card.notes,
        buttons=order_buttons(card, today),
        items=item_rows(card),
        question=SendingView(card, today).question if card.is_open else None,
        instructions=instructions,
        courier=courier_box(account, card),
        refund=refund_box(card, today),
        changes=changes_to(account, card),
        check_in=check_in.sentence,
        windows=check_in.windows,
        ask=check_in.ask,
        takes_policy=(card.is_open or card.may_have_closed) and not (card.final_sale or card.partial),
        asks_delivery=card.is_open or card.status is Status.EXPIRED,
        asks_window=asks_window,
        is_being_checked=asks_window and not account.mails.checks_requested().isdisjoint(card.source_email_ids),
    )


def _facts(card: Card) -> dict[str, tuple[str, ...]]:
    facts = {
        "Order number": tuple(filter(None, (card.order_id, *card.other_order_ids))),
        "Tracking": card.tracking_numbers,
        "Return tracking": card.refund.tracking_numbers,
    }
    return {label: values for label, values in facts.items() if values}


def _instructions(account: Account, view: CardView) -> Instructions | None:
    card, today = view.card, view.today
    if not card.pending_return:
        return None
    lines, links = how_to_return(CommandContext(account, today, Dates(today)), card)
    on_the_card = (f"{view.when}.", *card.caveats)
    return Instructions([line for line in lines if line not in on_the_card], list(map(_link, links)))


def _link(link: Link) -> DetailLink:
    return DetailLink(_LINK_LABELS.get(link.label, link.label), link.url, link.host)
