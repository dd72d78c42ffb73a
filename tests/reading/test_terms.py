from datetime import date

import pytest

from tests.mails import POLICY
from tests.reading.helpers import RECEIPT, notice_of, reading_of, said_in_confirmation

ADVERT = "New arrivals are here\n\nShop now and take 20% off everything.\n\nOutlet\n\nUnsubscribe\n\n"
SUPPORT = "Alder Goods <maria@aldergoods.example>"


def days_lent(text, subject="New arrivals", **options):
    terms = reading_of(subject, text, **options).terms
    return [window.days for window in terms.windows] if terms else []


@pytest.mark.parametrize(
    ("footer", "days"),
    [
        (POLICY, [30]),
        ("Free shipping over $50 | Free 60-day returns | Members earn points", [60]),
        ("Returns are accepted within 30 days, except sale items.", [30]),
        ("Return most items within 45 days. Electronics must be returned within 15 days.", [45]),
        ("Members get 90 days to return.", []),
        ("This weekend only: 60-day returns.", []),
        ("Our Aria lamp can be returned within 100 days.", []),
        ("This item can be returned within 60 days.", []),
        ("Purchases made in a store can be returned within 60 days.", []),
        ("Return it within 60 days for store credit.", []),
        ("Once we have received your return, your refund will be issued within 5 business days.", []),
        ("Return by April 30, 2026.", []),
    ],
)
def test_an_advert_lends_only_a_general_window(footer, days):
    assert days_lent(ADVERT + footer) == days


@pytest.mark.parametrize("sender", ["ebay@ebay.co.uk", "orders@amazon.de", "info@ups.com", "alder@gmail.com"])
def test_a_marketplace_a_carrier_and_free_mail_lend_nothing(sender):
    assert days_lent(RECEIPT + POLICY, "Order #48213 confirmed") == [30]
    assert days_lent(RECEIPT + POLICY, "Order #48213 confirmed", sender=sender) == []


@pytest.mark.parametrize("subject", ["Re: Question about order #48213", "[Ticket 77] Your order #48213"])
@pytest.mark.parametrize("quoting", ["On Monday, Sam wrote:\n", "> ", "Your message:\n"])
def test_an_answer_is_read_without_the_question_that_it_quotes(subject, quoting):
    text = f"Hi Sam,\n\n{POLICY}\n\n{quoting}Returns are accepted within 10 days at other shops.\n"
    reading = reading_of(subject, text, sender=SUPPORT)
    assert [window.days for window in reading.terms.windows] == [30]
    assert all(window.days == 30 for notice in reading.notices for window in notice.windows)


def test_a_favour_to_one_buyer_is_not_general():
    assert days_lent("As an exception, you can return it within 60 days.", "Re: Hello", sender=SUPPORT) == []


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Orders from 1 November to 24 December can be returned until 31 January.", 1),
        ("Ordered between Nov 1 and Dec 24? You can return it until Jan 31.", 1),
        ("Returns are extended until 31 January. This applies to orders placed from 1 November to 24 December.", 1),
        ("Anything you buy between now and 24 December can be returned until 31 January.", 10),
        ("Bestellungen vom 1. November bis 24. Dezember können bis zum 31. Januar zurückgegeben werden.", 1),
        ("Purchases made Nov 1 - Dec 24 may be returned through Jan 31.", 1),
        ("Furniture bought from 1 November to 24 December can be returned until 31 January.", None),
        ("Your order from 3 November can be returned until 31 January.", None),
    ],
)
def test_an_announcement_needs_a_purchase_period(text, start):
    terms = reading_of("News", ADVERT + text, on="2025-11-10").terms
    found = [(each.bought_from, each.bought_until, each.day) for each in terms.announcements] if terms else []
    assert found == ([(date(2025, 11, start), date(2025, 12, 24), date(2026, 1, 31))] if start else [])


def test_a_footer_gives_the_policy_link_and_the_support_address():
    links = '<a href="https://t.example/1">Privacy policy</a> <a href="https://t.example/2">Refund policy</a>'
    page = f"<pre>{RECEIPT}</pre><p>Sent to sam@example.com by no-reply@aldergoods.example</p><p>{links}</p>"
    notice = notice_of("Order #48213 confirmed", "", html=page + '<a href="mailto:care@aldergoods.example">Write</a>')
    assert (notice.policy_link, notice.support_address) == ("https://t.example/2", "care@aldergoods.example")
    plain = said_in_confirmation("Privacy policy (https://t.example/1) Refund policy (https://t.example/2)")
    assert (plain.policy_link, plain.support_address) == ("https://t.example/2", None)


@pytest.mark.parametrize(
    ("sentence", "field"),
    [
        ("Your order is made to measure.", "custom_made"),
        ("Engraving: SAM", "custom_made"),
        ("Sold by: Birch Direct", "other_seller"),
        ("Cashier: Dana", "bought_in_store"),
        ("You bought from a private seller.", "private_sellers"),
        ("Personalised items cannot be returned. In-store purchases need a receipt.", None),
    ],
)
def test_the_kind_of_sale(sentence, field):
    notice = said_in_confirmation(sentence)
    found = [
        name for name in ("custom_made", "bought_in_store", "other_seller", "private_sellers") if getattr(notice, name)
    ]
    assert found == ([field] if field else [])
