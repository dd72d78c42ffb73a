"""What the worker fetches of a big mail, and finds in other scripts."""

from mailbot.worker.once import run_once
from tests.mails import mail
from tests.pdf.files import INVOICE, carrying, pdf
from tests.worker.helpers import day, statuses


def test_a_needed_pdf_is_fetched_and_other_attachments_are_not(server, connect):
    server.deliver(carrying(b"\x89PNG" * 500_000, pdf(INVOICE), on=day(-2)))
    run_once(account := connect(server))
    assert list(statuses(account)) == ["AG-30771"]
    assert server.bytes_fetched < 100_000


def test_the_server_finds_a_purchase_by_japanese_words(server, connect):
    server.deliver(mail("青葉堂より", "ご注文ありがとうございます。\n注文番号：48213\n合計：1,980円\n", on=day(-2)))
    run_once(account := connect(server))
    assert list(statuses(account)) == ["48213"]
