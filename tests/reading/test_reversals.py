"""Cancellations, returns and refunds, as many shops word them."""

from datetime import date
from decimal import Decimal

import pytest

from mailbot.domain.notice import RefundTime
from mailbot.reading.prefilter import worth_fetching
from tests import mails
from tests.reading.helpers import notice_of, reading_of, table

BACK, PAID = "We received your return for order #48213", "Your refund for order #48213"
APPROVED, CANCELLED = "Your return for order #48213 is approved", "Order #48213 has been cancelled"
NEUTRAL = "An update on order #48213"


def described(items):
    return [item.description for item in items]


@pytest.mark.parametrize(
    ("subject", "text", "expected"),
    [
        (BACK, "Total refund: $58.00", {"refund_promised": 58, "refund_amount": None, "handed_over": True}),
        (BACK, "We will refund $51, less a $7 label fee.", {"refund_promised": 51, "refund_fee": 7}),
        (BACK, "Items: $80.00\nReturn postage: -$6.00\nRefund due: $74.00", {"refund_promised": 74, "refund_fee": 6}),
        (BACK, "Your return has been processed.\nGift card: $110.00", {"refund_amount": 110, "credit_amount": 110}),
        (BACK, "Your return has been processed. We will refund $110.", {"refund_promised": 110, "refund_amount": None}),
        (PAID, "To Visa ending 1009\n$144.40\nTo eGift card\n$50.00", {"refund_amount": Decimal("194.40")}),
        (PAID, "Your card has been credited $72.00.", {"refund_amount": 72}),
        (NEUTRAL, "Your return is complete. A credit of $19 has been applied to your Visa.", {"refund_amount": 19}),
        (CANCELLED, "We have cancelled it and refunded $36.00 to your card.", {"refund_amount": 36}),
        (CANCELLED, "You'll get your $320.00 back within 5 days.", {"refund_promised": 320}),
        (
            "Your gift card is here",
            "Here is your $32.00 e-gift card for your return from order #48213. Valid until March 8, 2027.",
            {"credit_amount": 32, "credit_expires_on": date(2027, 3, 8), "last_days": ()},
        ),
        (
            "Sorry about the delay",
            "As an apology we've put $20 back on your card for order #48213.",
            {"is_adjustment": True},
        ),
        (BACK, "Estimated refund\n$46.00", {"refund_promised": 46}),
        (
            PAID,
            "Refunded to Visa 1142: $50.00\nRefunded to gift card: $30.00",
            {"refund_amount": 80, "credit_amount": 30},
        ),
        (PAID, "We refunded $50 to your Visa and $30 to your gift card.", {"refund_amount": 80, "credit_amount": 30}),
        (PAID, "We refunded $245.00 of the $320.00 you paid.", {"refund_amount": 245, "refund_fee": None}),
        (PAID, "We refunded $272.00 after a 15% restocking fee.", {"refund_amount": 272, "refund_fee": 48}),
        (PAID, "We refunded $181. The remaining $189 will follow.", {"refund_amount": 181, "more_follows": True}),
        (PAID, "We refunded $9. If you sent more, it may be refunded separately.", {"more_follows": False}),
        (PAID, "As a goodwill gesture we have refunded $20.", {"refund_amount": 20, "is_adjustment": True}),
        (PAID, "Sorry for the inconvenience. We have refunded $20.", {"is_adjustment": False}),
        (
            PAID,
            "We have issued $74.00 in store credit. It is valid for 12 months.",
            {"credit_amount": 74, "credit_expires_on": date(2027, 3, 2), "windows": ()},
        ),
        (CANCELLED, "You will be refunded $42.00 within 5 days.", {"refund_promised": 42, "refund_amount": None}),
        (BACK, "You'll get $88.00 back within 15 working days.", {"refund_promised": 88}),
        (NEUTRAL, "We processed your return and issued a $64.00 gift card.", {"credit_amount": 64}),
        (PAID, "Your refund of $80 has been issued: $50 to Visa and $30 to your gift card.", {"credit_amount": 30}),
        (NEUTRAL, "We are exchanging your Oxford shirt in size S for a size M.", {"is_exchange": True}),
        (CANCELLED, "You have not been charged.", {"promises_refund": False}),
        (CANCELLED, "If you were charged, we will refund you.", {"promises_refund": False}),
        (BACK, "Refunds take 5-7 business days.", {"refund_time": RefundTime(days=7, business=True)}),
        (
            BACK,
            "Expect your money back within 21 days of receipt.",
            {"refund_time": RefundTime(days=21), "windows": ()},
        ),
        (APPROVED, "Send it back within 14 days for a full refund.", {"refund_time": None}),
        (
            APPROVED,
            "Return number: R-20418\nDrop it off at any UPS Store by March 20.",
            {"return_number": "R-20418", "drop_off_place": "any UPS Store", "handed_over": False},
        ),
        (BACK, "See our returns and exchanges page.", {"is_exchange": False}),
        (NEUTRAL, "We received your Oxford shirt and will refund you soon.", {"handed_over": True}),
        ("Your exchange has shipped", "Order #48213 is on its way.", {"is_replacement": True}),
        (
            "Ihre Retoure ist eingegangen",
            "Bestellnummer: 48213\nErstattungsbetrag: 49,90 €\nWir erstatten den Betrag innerhalb von 5 Werktagen.",
            {
                "refund_promised": Decimal("49.90"),
                "refund_amount": None,
                "refund_time": RefundTime(days=5, business=True),
            },
        ),
        (
            "Nous avons reçu votre retour",
            "Commande n° 48213\nVous serez remboursé de 35,00 € sous 10 jours ouvrés.",
            {"refund_promised": 35, "refund_time": RefundTime(days=10, business=True)},
        ),
    ],
)
def test_what_a_mail_says(subject, text, expected):
    notice = notice_of(subject, text)
    assert {field: getattr(notice, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("We received your Oxford shirt, size M.", ["Oxford shirt (M)"]),
        ("We received the Linen Trousers (Navy, 32) and the wool scarf.", ["Linen Trousers (Navy, 32)", "wool scarf"]),
        ("Your Trail Runner in size 9 has arrived at our warehouse.", ["Trail Runner (9)"]),
        ("We received two of the three towels.", ["2 × towels"]),
        ("We received your jacket, but not the boots.", ["jacket"]),
        ("We received your parcel and will refund your card.", []),
    ],
)
def test_items_in_a_sentence(text, items):
    assert described(notice_of(BACK, text).items) == items


def test_neither_the_replacement_nor_what_is_kept_goes_back():
    parts = {"Returning": "Rain jacket M", "Your new item": "Rain jacket L", "You're keeping": "Wool hat"}
    html = "".join(f"<h3>{heading}</h3>{table((name, 'Qty: 1', '$60.00'))}" for heading, name in parts.items())
    notice = notice_of(APPROVED, "", html=html)
    assert (described(notice.items), described(notice.replacements)) == (["Rain jacket M"], ["Rain jacket L"])


def test_a_refund_that_lists_the_whole_order_is_for_the_items_that_come_to_its_sum():
    rows = [("Wool hat × 1", "$30.00"), ("Rain jacket × 1", "$90.00"), ("Subtotal", "$120.00"), ("Total", "$120.00")]
    notice = notice_of(PAID, "", html=f"<p>Total amount refunded: $30.00</p>{table(*rows)}")
    assert (described(notice.items), notice.refund_amount) == (["Wool hat"], 30)


@pytest.mark.parametrize(
    ("sender", "subject", "text"),
    [
        ("Happy Returns <a@happyreturns.com>", "Your return was dropped off", "Retailer: Alder Goods"),
        ("Evri <a@evri.com>", "Thanks for dropping off your Alder Goods return", "It is on its way."),
        ("BoxBack <a@boxback.example>", "Drop-off receipt", "We have your return to Alder Goods."),
    ],
)
def test_a_drop_off_receipt_is_for_the_shop_that_it_names(sender, subject, text):
    facts = reading_of(subject, f"{text}\nOrder number: 48213", sender=sender).facts
    assert (facts.merchant_name, facts.is_known_by_name) == ("Alder Goods", True)
    assert [(notice.order_id, notice.handed_over) for notice in facts.notices] == [("48213", True)]
    assert worth_fetching(f"From: {sender}\r\nSubject: {subject}".encode())


def test_a_resent_invoice_keeps_the_total_as_placed():
    rows = [("Wool hat × 1", "$30.00"), ("Rain jacket × 1", "$90.00"), ("Subtotal:", "$120.00")]
    html = table(*rows, ("Refund:", "-$30.00"), ("Total:", "<del>$120.00</del> $90.00"))
    assert notice_of("Invoice for order #48213", "", html=html).amount == 120


def test_a_carriers_receipt_names_only_the_label():
    text = f"Tracking number: {mails.TRACKING}"
    notice = notice_of("Your drop-off receipt", text, sender="The UPS Store <store12@theupsstore.com>")
    assert (notice.return_tracking_numbers, notice.handed_over) == ((mails.TRACKING,), True)


def test_a_parcel_that_the_driver_dropped_off_is_delivered():
    notice = notice_of("Order #48213 was delivered", "Your parcel was dropped off today. Returns are free.")
    assert (notice.delivery_date, notice.handed_over) == (date(2026, 3, 2), False)
