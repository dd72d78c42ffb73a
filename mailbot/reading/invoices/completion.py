"""A mail's reading, completed from its PDFs. The body gives the news, and what it states is never replaced."""

from dataclasses import replace

from mailbot.domain.notice import Notice
from mailbot.domain.reading import Facts, MailType, Outcome
from mailbot.reading import identity
from mailbot.reading.extraction import REVERSALS, Extraction
from mailbot.reading.invoices.attachments import Pdf, speaks_of_a_purchase
from mailbot.reading.invoices.invoice import Invoice, is_credit, is_for_no_goods, read_invoice
from mailbot.reading.language.cues import Cue
from mailbot.reading.limits import UnreadableError
from mailbot.reading.reader import Examination, facts_of, log_failure

_LEAST_TEXT = 20  # characters; a scanner may stamp a date or a page number on its picture


def with_invoices(examined: Examination, pdfs: list[Pdf]) -> Examination:
    """Never raises."""
    if not (mail := examined.found):
        return examined
    try:
        return _completed(examined, mail, pdfs)
    except UnreadableError as error:
        return _with_unread(examined, mail, str(error))
    except Exception as error:
        log_failure(error)
        return _with_unread(examined, mail, "The reader failed on it.")


def _completed(examined: Examination, mail: Extraction, pdfs: list[Pdf]) -> Examination:
    facts, others = examined.reading.facts, [pdf for pdf in pdfs if not is_credit(pdf)]
    invoices = [invoice for pdf in others if (invoice := read_invoice(pdf, mail))]
    only_announces = not facts or mail.classification.cue in (None, Cue.BILLED, Cue.THANKED) or _is_a_bill(mail)
    if not invoices:
        if len(others) < len(pdfs) and only_announces:
            return _judged(examined, Outcome.IGNORED, "Its PDF is a credit note, not an order.")
        fault = next(filter(None, map(_fault, others)), None)
        return _with_unread(examined, mail, fault) if fault else examined
    if only_announces and all(map(is_for_no_goods, invoices)):
        return _judged(examined, Outcome.IGNORED, "Its PDF is an invoice, but not for goods that can be sent back.")
    if facts and facts.type is not MailType.OTHER:
        notices = tuple(_filled(notice, invoices, facts) for notice in facts.notices)
        if notices == facts.notices:
            return examined
        facts = _with_notices(facts, notices, mail)
        is_order = facts.type not in REVERSALS and any(notice.order_id for notice in notices)
        outcome = Outcome.ORDER if is_order else examined.reading.outcome
        return _judged(examined, outcome, f"A {facts.type}, completed from the invoice in its PDF.", facts)
    if not (orders := [invoice for invoice in invoices if invoice.verdict.outcome is Outcome.ORDER]):
        return examined
    facts = facts or facts_of(mail, ())
    facts = facts.model_copy(update={"type": MailType.CONFIRMATION})
    own = facts.notices or tuple({each.notice.order_id: each.notice for each in orders}.values())
    facts = _with_notices(facts, tuple(_filled(notice, orders, facts) for notice in own), mail)
    return _judged(examined, Outcome.ORDER, "Its PDF is an invoice for goods.", facts)


def _is_a_bill(mail: Extraction) -> bool:
    return mail.classification.type is MailType.CONFIRMATION and not mail.classification.saying(Cue.CONFIRMED)


def _filled(notice: Notice, invoices: list[Invoice], facts: Facts) -> Notice:
    own = [each.notice for each in invoices if _is_about(each, notice, is_alone=len(facts.notices) == 1)]
    if not own or len({each.order_id for each in own} - {None}) > 1:
        return notice
    invoice = own[0]
    update: dict[str, object] = {"order_id": notice.order_id or invoice.order_id}
    if facts.type in REVERSALS:
        return notice.model_copy(update=update)  # the invoice's items are not those that go back
    # Of several invoices for one order, each may bill only a part.
    if len({each.amount for each in own}) == 1:
        if not notice.amount:
            update |= {"amount": invoice.amount, "currency": invoice.currency}
        if invoice.items and not (notice.items and notice.amount):
            update |= {"items": invoice.items, "charges": invoice.charges}
    update |= {
        "purchase_date": min(filter(None, (notice.purchase_date, invoice.purchase_date)), default=None),
        "ship_date": notice.ship_date or invoice.ship_date,
        "windows": tuple(dict.fromkeys(notice.windows + invoice.windows)),
        "last_days": tuple(dict.fromkeys(notice.last_days + invoice.last_days)),
        "final_sale_quote": notice.final_sale_quote or invoice.final_sale_quote,
        "custom_made": notice.custom_made or invoice.custom_made,
        "bought_in_store": notice.bought_in_store or invoice.bought_in_store,
    }
    return notice.model_copy(update=update)


def _is_about(invoice: Invoice, notice: Notice, *, is_alone: bool) -> bool:
    if notice.order_id and (notice.order_id == invoice.notice.order_id or notice.order_id in invoice.text):
        return True
    return is_alone and not (notice.order_id and invoice.notice.order_id)


def _with_notices(facts: Facts, notices: tuple[Notice, ...], mail: Extraction) -> Facts:
    fingerprint = identity.fingerprint(mail.document, mail.sender.domain, notices)
    return facts.model_copy(update={"notices": notices, "fingerprint": fingerprint})


def _fault(pdf: Pdf) -> str | None:
    has_text = any(len(page) >= _LEAST_TEXT for page in pdf.pages)
    return pdf.fault or (None if has_text else "It has no text, so it may be a scan.")


def _with_unread(examined: Examination, mail: Extraction, fault: str) -> Examination:
    reading, unread = examined.reading, f"Its PDF was not read. {fault}"
    if reading.facts and (reading.facts.type is not MailType.OTHER):
        update = {"reason": f"{reading.reason} {unread}", "has_unread_pdf": True}
        return replace(examined, reading=reading.model_copy(update=update))
    return _judged(examined, Outcome.UNREADABLE, unread) if speaks_of_a_purchase(mail.document) else examined


def _judged(examined: Examination, outcome: Outcome, reason: str, facts: Facts | None = None) -> Examination:
    reading = examined.reading.model_copy(update={"outcome": outcome, "reason": reason, "facts": facts})
    return replace(examined, reading=reading, undecided=None, open_passage=examined.open_passage if facts else None)
