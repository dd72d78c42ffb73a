from datetime import date
from email import message_from_bytes, policy

import pytest

from mailbot.domain.reading import Outcome
from tests import mails
from tests.reading.helpers import RECEIPT, SENT, read, reading_of

SUBJECT = "Order #48213 confirmed"


@pytest.mark.parametrize(
    ("sender", "reply_to", "domain"),
    [
        ("Alder Goods <hi@mail.aldergoods.example>", None, "aldergoods.example"),
        ("eBay <ebay@ebay.co.uk>", None, "ebay.co.uk"),
        ("Temu <orders@transaction.temuemail.com>", None, "temu.com"),
        ("Alder Goods <hi@aldergoods-mail.example>", "help@aldergoods.example", "aldergoods.example"),
        ("Alder Goods <store+12@t.shopifyemail.com>", "help@aldergoods.example", "aldergoods.example"),
        ("Alder Goods <store+12@t.shopifyemail.com>", "alder@gmail.com", "aldergoods.shopifyemail.com"),
        ("Alder Goods <hi@some-platform.example>", "help@aldergoods.example", "aldergoods.example"),
        ("Alder <hi_at_mail_aldergoods_co_uk_k7q2_5f3a@icloud.com>", None, "aldergoods.co.uk"),
        ("Alder <hi_at_aldergoods.example_sam@duck.com>", None, "aldergoods.example"),
        ('"Alder - hi at aldergoods.example" <ra+xyz@simplelogin.co>', None, "aldergoods.example"),
    ],
)
def test_the_merchant_is_the_shop_not_whoever_carried_the_mail(sender, reply_to, domain):
    assert reading_of(SUBJECT, RECEIPT, sender=sender, headers={"Reply-To": reply_to}).facts.merchant_domain == domain


@pytest.mark.parametrize("sender", ["Amazon <billing4411@gmail.com>", "Amazon <sam@icloud.com>", "service@paypal.de"])
def test_a_free_mail_sender_or_a_payment_provider_makes_no_card(sender):
    reading = reading_of(SUBJECT, RECEIPT + "Not you? Call 1-800-555-0100.", sender=sender)
    assert (reading.outcome, reading.facts) == (Outcome.IGNORED, None)


@pytest.mark.parametrize(
    "head",
    [
        f"---------- Forwarded message ---------\nFrom: {mails.SHOP}\nDate: Mon, Mar 2, 2026 at 12:00 PM\n",
        f"From: {mails.SHOP}\nSent: Monday, March 2, 2026 12:00 PM\nTo: Sam\n",
        f"Anfang der weitergeleiteten Nachricht:\n\n> Von: {mails.SHOP}\n> Datum: 2. März 2026 um 12:00:00 MEZ\n",
    ],
)
def test_an_inline_forward_is_read_as_its_original(head):
    original = reading_of(SUBJECT, RECEIPT)
    forward = reading_of(f"Fwd: {SUBJECT}", f"Look!\n\n{head}\n{RECEIPT}", on="2026-03-09", sender="sam@gmail.com")
    assert forward.facts == original.facts
    assert forward.mail_id != original.mail_id


def test_an_attached_forward_is_read_as_its_original():
    original = mails.confirmation(on=SENT)
    forward = message_from_bytes(mails.mail("Look", "", on="2026-03-09", sender="sam@gmail.com"), policy=policy.default)
    forward.add_attachment(message_from_bytes(original, policy=policy.default))
    assert read(forward.as_bytes()).facts == read(original).facts


def test_a_reply_that_quotes_a_confirmation_makes_no_card():
    text = f"Has it shipped?\n\nOn March 2, Alder Goods wrote:\n{RECEIPT}"
    assert reading_of(f"Re: {SUBJECT}", text, sender="sam@work.example").outcome is Outcome.IGNORED


def test_the_day_is_the_users_and_a_mail_without_a_date_takes_the_day_it_was_received():
    late = reading_of(SUBJECT, RECEIPT, headers={"Date": "Tue, 03 Mar 2026 02:00:00 +0000"})
    undated = reading_of(SUBJECT, RECEIPT, headers={"Date": None})
    assert (late.facts.sent_on, undated.facts.sent_on) == (date(2026, 3, 2), date(2026, 6, 1))
