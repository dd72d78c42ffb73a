"""One mail, saved in different ways."""

from email.message import EmailMessage

import pytest

from mailbot.domain.reading import Outcome
from tests import mails
from tests.reading.helpers import SENT, read, table

POLICY = "Not quite right? Anything unworn, with its tags still attached, can be returned within 30 days of purchase."
TEXT = f"Thank you for your order!\n\nOrder #48213\n\nCafé table x 1   £120.00\nTotal   £120.00\n\n{POLICY}\n"
HTML = table(
    ["Thank you for your order!"], ["Order #48213"], ["Café table x 1", "£120.00"], ["Total", "£120.00"], [POLICY]
)


def saved(body=TEXT, subtype="plain", *, message_id="<1@aldergoods.example>", attachment=None, **encoding):
    message = EmailMessage()
    message["From"], message["Subject"] = mails.SHOP, "Order #48213 confirmed"
    message["Date"] = "Mon, 02 Mar 2026 17:00:00 +0000"
    if message_id:
        message["Message-ID"] = message_id
    message.set_content(body, subtype=subtype, **encoding)
    if attachment is not None:
        message.add_attachment(attachment, maintype="application", subtype="pdf", filename="invoice.pdf")
    return message.as_bytes()


WAYS = {
    "CRLF": saved().replace(b"\n", b"\r\n"),
    "CR": saved().replace(b"\n", b"\r"),
    "Latin-1": saved(charset="iso-8859-1", cte="quoted-printable"),
    "8-bit Windows": saved(charset="windows-1252", cte="8bit"),
    "base64": saved(cte="base64"),
    "HTML only": saved(HTML, "html"),
    "wrapped": saved(
        TEXT.replace("returned within", "returned\nwithin").replace("can be returned\n", "can\nbe returned ")
    ),
    "with an attachment": saved(attachment=b"%PDF"),
}


@pytest.mark.parametrize("way", WAYS)
def test_it_gives_the_same_reading(way):
    assert read(saved()).facts.notices[0].windows
    assert read(WAYS[way]) == read(saved())


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_letter_case_changes_only_the_spelling(case):
    assert read(saved(case(TEXT))).model_dump_json().lower() == read(saved()).model_dump_json().lower()


def test_without_a_message_id_the_text_names_the_mail():
    whole, emptied = saved(message_id=None, attachment=b"%PDF"), saved(message_id=None, attachment=b"")
    assert read(whole).mail_id == read(emptied.replace(b"\n", b"\r\n")).mail_id
    assert read(whole).mail_id != read(saved(TEXT + "More.", message_id=None)).mail_id


def test_two_mails_that_share_a_message_id_both_count():
    headers = {"Message-ID": "<same@aldergoods.example>"}
    pair = [read(make(on=SENT, headers=headers)) for make in (mails.shipping, mails.delivery)]
    assert pair[0].mail_id != pair[1].mail_id


@pytest.mark.parametrize("charset", ["unknown-8bit", "x-invented"])
def test_an_unknown_charset_is_still_read(charset):
    raw = saved(cte="8bit").replace(b'"utf-8"', charset.encode())
    reading = read(raw.replace(b"confirmed", f"confirmed =?{charset}?q?caf=E9?=".encode()))
    assert (reading.outcome, reading.facts.notices[0].order_id) == (Outcome.ORDER, "48213")
