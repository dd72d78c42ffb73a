"""One PDF, read as a Document like any other, with its Factur-X values in place of the printed ones."""

from dataclasses import dataclass
from datetime import date, timedelta

from mailbot.domain.notice import Notice
from mailbot.domain.reading import MailType
from mailbot.reading import verdict
from mailbot.reading.document.document import open_document
from mailbot.reading.document.mime import ParsedMessage
from mailbot.reading.extraction import Extraction
from mailbot.reading.goods import is_not_goods
from mailbot.reading.invoices.attachments import Pdf
from mailbot.reading.invoices.factur_x import read_factur_x
from mailbot.reading.invoices.pages import invoice_text, is_a_credit_note
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.notices import notices_of
from mailbot.reading.reader import with_proven_quotes

_LONGEST_AGO = timedelta(days=300)


@dataclass(frozen=True)
class Invoice:
    notice: Notice
    verdict: verdict.Verdict
    text: str


def is_credit(pdf: Pdf) -> bool:
    embedded = read_factur_x(pdf.factur_x)
    return embedded.is_credit_note if embedded else is_a_credit_note(pdf.pages)


def read_invoice(pdf: Pdf, mail: Extraction) -> Invoice | None:
    """None if it is no invoice for one order."""
    text, embedded, body = invoice_text(pdf.pages), read_factur_x(pdf.factur_x), mail.document
    if embedded and not text:
        text = "\n".join(["Order", *(f"{name} x 1" for name in embedded.notice.item_names)])
    # The mail's own subject is left out: its news is not the invoice's.
    page = ParsedMessage({"subject": "Invoice"}, body.sender_name, body.sender, body.reply_to, text, "", ())
    found = Extraction(open_document(page, body.zone, body.sent_at), mail.sender)
    notices, _ = with_proven_quotes(notices_of(found), found)
    if len(notices) != 1 or found.classification.type is not MailType.CONFIRMATION:
        return None
    notice = _with_exact_values(notices[0], embedded.notice, body.sent_on) if embedded else notices[0]
    if not notice.amount and not (notice.order_id and notice.items):
        return None
    return Invoice(notice, verdict.by_content(found, (notice,)), text)


def is_for_no_goods(invoice: Invoice) -> bool:
    names = invoice.notice.item_names
    return bool(names) and all(is_not_goods(Passage(name)) for name in names)


def _with_exact_values(printed: Notice, exact: Notice, sent_on: date) -> Notice:
    def recent(day: date | None) -> date | None:
        return day if day and sent_on - _LONGEST_AGO <= day <= sent_on else None

    days = (printed.purchase_date, recent(exact.purchase_date), recent(exact.ship_date))
    update: dict[str, object] = {
        "order_id": printed.order_id or exact.order_id,  # the XML may hold the buyer's own reference
        "purchase_date": min(filter(None, days), default=None),
        "ship_date": recent(exact.ship_date),
    }
    if exact.amount:
        update |= {"amount": exact.amount, "currency": exact.currency or printed.currency}
    if goods := tuple(item for item in exact.items if not _is_a_charge(Passage(item.name))):
        update |= {"items": goods, "charges": exact.charges}
    return printed.model_copy(update=update)


def _is_a_charge(name: Passage) -> bool:
    return bool(name.starts_with(Cue.CHARGE_ROW)) and not name.has(Cue.PRODUCT)
