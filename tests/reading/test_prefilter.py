import mailbox

import pytest

from benchmarks.accuracy import LABELLED
from mailbot.domain.reading import Outcome
from mailbot.reading.document import mime
from mailbot.reading.prefilter import receipt_words, ruled_out, search_words, sounds_like_an_advert, worth_fetching
from tests.reading.helpers import read


def headers(subject, sender="orders@aldergoods.example", more=""):
    return f"From: {sender}\r\nSubject: {subject}\r\n{more}\r\n".encode()


@pytest.mark.parametrize(
    "block",
    [
        headers("Order #48213 confirmed"),
        headers("Order #48213, and 10% off your next order"),
        headers("Your jeans have landed"),
        headers("Delivered! How did we do?"),
        headers("Ihre Sendung ist unterwegs"),
        headers("Fwd: Your order", "sam@gmail.com"),
        headers("An update", "mcinfo@ups.com"),
    ],
)
def test_headers_of_purchase_mail_are_worth_fetching(block):
    assert worth_fetching(block)
    assert not ruled_out(block)


@pytest.mark.parametrize(
    "block",
    [
        headers("Your receipt", "noreply@uber.com"),
        headers("Re: your order", "friend@gmail.com"),
        headers("2 returns close soon", more="X-Return-Watch: 1\r\n"),
    ],
)
def test_headers_of_mail_that_would_be_ignored_rule_it_out(block):
    assert ruled_out(block)
    assert not worth_fetching(block)


def test_a_playful_subject_is_left_to_the_search_of_bodies():
    assert not worth_fetching(headers("Knock knock"))
    assert not ruled_out(headers("Knock knock"))
    assert "your order" in search_words()


def test_an_adverts_subject_is_left_to_a_narrower_search():
    block = headers("20% off your next order")
    assert (worth_fetching(block), ruled_out(block), sounds_like_an_advert(block)) == (False, False, True)
    assert "your order" not in receipt_words()


def is_fetched(raw):
    block = raw.replace(b"\r\n", b"\n").partition(b"\n\n")[0]
    mail = mime.parse(raw)
    text = f"{mail.subject} {mail.plain} {mail.html} {mail.attached_mails}".lower()
    words = receipt_words() if sounds_like_an_advert(block) else search_words()
    return worth_fetching(block) or (not ruled_out(block) and any(word in text for word in words))


@pytest.mark.slow
def test_all_labelled_mail_that_the_reader_takes_is_fetched():
    raws = [path.read_bytes() for path in LABELLED.glob("*/single/*.eml")]
    for path in LABELLED.glob("*/mailbox/*.mbox"):
        box = mailbox.mbox(path)
        raws += map(box.get_bytes, box.keys())
        box.close()
    assert len(raws) > 100
    lost = [raw for raw in raws if not is_fetched(raw) and read(raw).outcome is not Outcome.IGNORED]
    assert not [mime.parse(raw).subject for raw in lost]
