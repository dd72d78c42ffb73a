"""Whatever comes in, a reading comes out."""

import logging

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mailbot.domain.reading import Outcome, Reading
from mailbot.reading import limits
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.vocabulary import phrases
from mailbot.reading.reader import examine
from tests import mails
from tests.reading.helpers import RECEIPT, SENT, ZONE, read

pytestmark = pytest.mark.slow

HEAD = b"From: orders@aldergoods.example\nSubject: Order #48213 confirmed\n"
HTML = HEAD + b"Content-Type: text/html\n\n"
FORWARD = "---------- Forwarded message ---------\nFrom: a@aldergoods.example\nSubject: Fwd: Order\n\n"

PAST_A_LIMIT = {
    "bytes in a mail": lambda: HEAD + b"\n" + b"x" * limits.MAX_MAIL_BYTES,
    "characters in a body": lambda: HTML + b" x" * limits.MAX_BODY_CHARACTERS,
    "characters of visible text": lambda: HEAD + b"\n" + b"x " * limits.MAX_VISIBLE_CHARACTERS,
    "HTML tags": lambda: HTML + b"<br>" * (limits.MAX_HTML_TAGS + 1),
    "levels of HTML nesting": lambda: HTML + b"<div></span>" * 20_000,
    "nested too deeply": lambda: (
        HEAD + b"".join(b"Content-Type: multipart/mixed; boundary=b%05d\n\n--b%05d\n" % (n, n) for n in range(2000))
    ),
    "forwards inside each other": lambda: mails.mail("Fwd: Order", FORWARD * 7, on=SENT),
    "orders in a mail": lambda: HEAD + b"\n" + b"".join(b"Order #%d\n" % n for n in range(10_000, 10_200)),
    "no mail at all": lambda: b"\x00\xff\x00",
}


@pytest.mark.parametrize("reason", PAST_A_LIMIT)
def test_mail_past_a_limit_is_unreadable_with_the_reason(reason):
    reading = read(PAST_A_LIMIT[reason]())
    assert reading.outcome is Outcome.UNREADABLE
    assert reason in reading.reason


def test_every_phrase_compiles_and_starts_with_a_word():
    for phrase in phrases():
        assert all(word.strip("*").isalpha() for word in phrase.first_words()), phrase
        assert not phrase.pattern.match(""), phrase


PIECES = [
    *RECEIPT.splitlines(),
    *(
        "return",
        "within 30 days",
        "of delivery",
        "by April 3",
        "until 31/02/2026",
        "9999-12-31",
        "0 days",
        "final sale",
    ),
    *(
        "has shipped",
        "was delivered",
        "yesterday",
        "999 years ago",
        "We have refunded",
        "Gift card",
        "-$5",
        "1.299,90 €",
    ),
    *(
        "Tracking number:",
        mails.TRACKING,
        "Order #48214",
        "Qty 2",
        "https://a.example/?order_id=1234",
        FORWARD,
        "Date:",
    ),
    *("<table><tr><td>", "</td><td>", "</td></tr><tr><td>", "<br>", "<sup>99</sup>", "<pre>", "<a href=x>", "<span>"),
    *('<script type="application/ld+json">{"@type":"Order","price":1e999,"orderNumber":"#"}</script>schema.org', "٣٠"),
    *("\n", "\n\n", "\t", "   ", ". ", ", ", "(", ")", "İ", "ß", "²", "\u202b", "e\u0301"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=40).map(" ".join)
SUBJECTS = st.sampled_from(["Order #48213 confirmed", "Delivered", "Fwd: hi", "Re: hi", "Your refund", "Your return"])
SENDERS = st.sampled_from([mails.SHOP, "ups@ups.com", "a@t.shopifyemail.com", "_at_@duck.com", "x@localhost"])
with_a_log = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def check(raw, caplog):
    found = examine(raw, ZONE, mails.noon(SENT))
    assert not [record.message for record in caplog.records if record.levelno >= logging.ERROR]
    assert Reading.model_validate_json(found.reading.model_dump_json()) == found.reading
    for notice in found.reading.facts.notices if found.reading.facts else ():
        quotes = [each.quote for each in notice.windows + notice.last_days] + [notice.final_sale_quote or ""]
        assert all(quote in collapse(found.document.text) and len(quote) <= 300 for quote in quotes)
        assert not any(ord(character) < 32 for name in notice.item_names for character in name)


@with_a_log
@given(SUBJECTS, SENDERS, TEXTS, st.booleans())
def test_any_text_is_read_without_a_fault_and_every_quote_is_literal(caplog, subject, sender, text, as_html):
    check(mails.mail(subject, text, on=SENT, sender=sender, html=text if as_html else None), caplog)


@with_a_log
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 20), st.binary(max_size=8)), max_size=6))
def test_a_damaged_mail_is_read_without_a_fault(caplog, edits):
    raw = mails.confirmation(on=SENT, html=RECEIPT, headers={"Message-ID": "<1@aldergoods.example>"})
    for place, length, new in edits:
        raw = raw[:place] + new + raw[place + length :]
    check(raw, caplog)
