import pytest

from mailbot.reading.prefilter import ruled_out, search_words, worth_fetching


def headers(subject, sender="orders@aldergoods.example", more=""):
    return f"From: {sender}\r\nSubject: {subject}\r\n{more}\r\n".encode()


@pytest.mark.parametrize(
    "block",
    [
        headers("Order #48213 confirmed"),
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
        headers("20% off your next order"),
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
