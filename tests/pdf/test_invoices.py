"""Invoices in PDFs, through the real child process."""

import subprocess
from datetime import date

import pytest

from mailbot.domain.message import Message
from mailbot.domain.reading import Outcome
from mailbot.pdf.opening import CHILD, examine_with_pdfs, open_pdf
from tests import mails
from tests.pdf.files import INVOICE, LOCK, carrying, pdf
from tests.reading.helpers import RECEIPT, ZONE

pytestmark = pytest.mark.slow

TERMS = [["Terms and Conditions"], ["Order total", "$500.00"], ["You can return any item within 90 days of delivery."]]
XML = b"""<r:CrossIndustryInvoice xmlns:r="urn:x"><ExchangedDocument><TypeCode>380</TypeCode></ExchangedDocument>
<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Oak stool</Name></SpecifiedTradeProduct>
<BilledQuantity>2.0000</BilledQuantity><LineTotalAmount>100.00</LineTotalAmount></IncludedSupplyChainTradeLineItem>
<BuyerOrderReferencedDocument><IssuerAssignedID>AG-555</IssuerAssignedID></BuyerOrderReferencedDocument>
<ActualDeliverySupplyChainEvent><DateTimeString>20260301</DateTimeString></ActualDeliverySupplyChainEvent>
<InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><SpecifiedTradeSettlementHeaderMonetarySummation>
<GrandTotalAmount>119.00</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation></r:CrossIndustryInvoice>"""


def read(*files, **options):
    return examine_with_pdfs(Message(carrying(*files, **options), mails.noon("2026-03-02")), ZONE).reading


@pytest.mark.parametrize("kind", ["application/octet-stream", "image/png"])
def test_an_invoice_under_any_type_gives_the_order(kind):
    (notice,) = read(pdf([*INVOICE, [], [mails.POLICY]]), kind=kind).notices
    assert (notice.order_id, notice.amount, notice.purchase_date) == ("AG-30771", 118, date(2026, 2, 26))
    assert (notice.item_names, notice.windows[0].days) == (("Brass desk lamp", "Linen cushion"), 30)


@pytest.mark.parametrize("files", [[pdf(TERMS), pdf(INVOICE)], [pdf(INVOICE, TERMS)]], ids=["file", "page"])
def test_terms_give_no_total_and_no_window(files):
    (notice,) = read(*files, subject="Order AG-30771 confirmed", text="Thank you for your order.").notices
    assert (notice.amount, notice.windows) == (118, ())


def test_a_mail_that_says_it_all_has_no_pdf_opened():
    assert "PDF" not in read(b"%PDF-junk", subject="Order #48213 confirmed", text=RECEIPT).reason


def test_the_invoice_of_another_order_adds_nothing():
    assert read(pdf(INVOICE), subject="Order #48213 confirmed", text="Thank you.").notices[0].amount is None


def test_factur_x_gives_its_values_and_no_delivery():
    (notice,) = read(pdf([], xml=XML)).notices
    assert (notice.order_id, notice.amount, notice.currency, notice.items[0].quantity) == ("AG-555", 119, "EUR", 2)
    assert (notice.ship_date, notice.delivery_date) == (date(2026, 3, 1), None)


def test_xml_with_a_dtd_is_refused_and_the_page_is_read():
    assert read(pdf(INVOICE, xml=b'<!DOCTYPE r [<!ENTITY a "b">]>' + XML)).notices[0].amount == 118


@pytest.mark.parametrize(
    "file",
    [pdf([["Credit note"], *INVOICE[2:]]), pdf(INVOICE, xml=XML.replace(b"380", b"381"))],
    ids=["printed", "xml"],
)
def test_a_credit_note_is_no_order(file):
    reading = read(file, subject="Your invoice for order AG-30771")
    assert (reading.outcome, "credit note" in reading.reason) == (Outcome.IGNORED, True)


UNREAD = {
    "scan": pdf([]),
    "password": pdf(INVOICE, trailer=LOCK),
    "damaged": b"%PDF-junk",
    "30 pages": pdf(*[[]] * 31),
    "bytes": pdf(INVOICE, padding=5_000_000),
}


@pytest.mark.parametrize("why", UNREAD)
def test_a_pdf_that_cannot_be_read_is_reported(why):
    reading = read(UNREAD[why])
    assert (reading.outcome, why in reading.reason) == (Outcome.UNREADABLE, True)


def test_status_names_the_unread_pdf_of_a_mail_that_makes_a_card(tmp_path, mailbot):
    file = tmp_path / "order.eml"
    file.write_bytes(carrying(UNREAD["scan"], subject="Order #48213 confirmed", text="Thank you for your order!"))
    mailbot("import", file)
    assert "48213" in mailbot("orders", "--today", "2026-03-03").stdout
    assert "Its PDF was not read. It has no text" in mailbot("status").stdout


def test_the_child_is_stopped_at_the_time_limit():
    assert "seconds" in open_pdf(pdf(INVOICE), seconds=0.001).fault


def test_the_child_ends_without_an_answer_when_its_parents_pipe_closes():
    content = pdf(*[[["word " * 15]] * 55] * 30)
    ended = subprocess.run(CHILD, input=b"%d\n%b" % (len(content), content), capture_output=True, timeout=30)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")
