"""An order as a row of a list."""

from dataclasses import dataclass, replace
from datetime import date

from mailbot.domain.card import Card
from mailbot.views.card import Button, CardView
from mailbot.views.check_in import CheckInView
from mailbot.views.refund import RefundView
from mailbot.views.sending import SendingView
from mailbot.web.search import card_words, searchable
from mailbot.wording import money, short_day


@dataclass(frozen=True)
class ListRow:
    id: str  # on the page, where an order may have several rows
    key: str
    title: str
    shop: str
    price: str | None
    bought: str
    when: str
    pill: str | None  # the time left, or what is wrong with the money
    tone: str
    remarks: list[str]
    courier: str | None  # how its pickup stands
    is_open: bool
    buttons: list[Button]
    words: str  # what a search looks through
    note: str | None
    note_words: str


def row_of(card: Card, today: date) -> ListRow:
    view, missing = CardView(None, card, today), RefundView(card, today).headline
    remarks = (*view.remarks, SendingView(card, today).sentence, missing and f"{missing}.")
    return ListRow(
        id=card.order_key,
        key=card.order_key,
        title=view.title,
        shop=view.shop,
        price=view.price,
        bought=short_day(card.purchase_date, today),
        when=view.when,
        pill=view.time_left,
        tone=view.tone,
        remarks=[remark for remark in remarks if remark and remark != f"{view.courier}."],
        courier=view.courier,
        is_open=card.is_open,
        buttons=[Button("Chase", f"chase {card.code}")] if missing else [],
        words=card_words(card),
        note=card.notes,
        note_words=searchable(card.notes),
    )


def check_in_row(row: ListRow, card: Card, today: date) -> ListRow:
    check_in = CheckInView(card, today)
    return replace(row, buttons=[check_in.keep, check_in.send_back, *check_in.windows])


def owed_row(row: ListRow, refund: RefundView) -> ListRow:
    """It is about what went back, and its price is the sum still to come."""
    price = money(refund.missing, refund.card.currency) if refund.missing else None
    pill, tone = ("Short" if refund.is_short else "Overdue", "now") if refund.headline else ("Awaited", "calm")
    return replace(_money_row("owed", row, refund, refund.sentence), price=price, pill=pill, tone=tone)


def credit_row(row: ListRow, refund: RefundView) -> ListRow:
    return replace(_money_row("credit", row, refund, refund.credit), price=None, pill=None, buttons=[])


def _money_row(kind: str, row: ListRow, refund: RefundView, sentence: str | None) -> ListRow:
    return replace(row, id=f"{kind}-{row.key}", title=refund.what, when=sentence or "", remarks=[], is_open=True)
