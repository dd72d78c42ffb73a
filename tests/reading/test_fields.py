import json
from datetime import date
from decimal import Decimal

import pytest

from tests.mails import TRACKING
from tests.reading.helpers import RECEIPT, notice_of, reading_of, table

THANKS = "Thank you for your order!\n\n"


@pytest.mark.parametrize(
    ("text", "order_id"),
    [
        ("Order #1042", "1042"),
        ("Order number:\n\u202b113-2114175-0259464", "113-2114175-0259464"),
        ("Your order number is W-20/2026.", "W-20/2026"),
        ("Bestellnummer:48213Bestelldatum:02.03.2026", "48213"),
        ("Commande n° XKBKNABJK", "XKBKNABJK"),
        ("Order placed 03/02/2026. Customer number 991204. Total: $5.00", None),
        ("View your order: https://aldergoods.example/account?order_id=77120", "77120"),
        ("View your order: https://aldergoods.example/t/AB12-CD34-EF56", None),
    ],
)
def test_an_order_id_needs_its_label(text, order_id):
    assert notice_of("Thank you for your order", THANKS + text).order_id == order_id


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Tracking: 9234 6903 2260 0815 5429 40", ("9234690322600815542940",)),
        ("It goes by FedEx: 776087728902", ("776087728902",)),
        ("Tracking numbers: 776087728902, 776087728903", ("776087728902", "776087728903")),
        (f"Track it: https://www.ups.com/track?tracknum={TRACKING}", (TRACKING,)),
        ("Sent with FedEx.\n\nItem number: 999995842377", ()),
        ("For tracking help, call 8005550142.", ()),
    ],
)
def test_a_number_is_a_tracking_number_only_beside_a_label_or_a_carrier(text, numbers):
    assert notice_of("Order #482130991204 has shipped", text).tracking_numbers == numbers


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("Subtotal $1,028.00\nTotal tax $91.24\nTotal $1,119.24\nTotal savings $5.00", "1119.24", "USD"),
        ("Gesamtbetrag inkl. 19 % MwSt.: 1.299,90 €", "1299.90", "EUR"),
        ("Total TTC : 1\u202f299,90 €", "1299.90", "EUR"),
        ("Total CHF 1'299.00", "1299.00", "CHF"),
        ("Totaal € 45,-", "45.00", "EUR"),
        ("Total\n$80.00 CAD", "80.00", "CAD"),
        ("Subtotal $84.00\nGift card -$84.00\nTotal $0.00", "84.00", "USD"),
        ("Total £84.00\nGift card -£50.00\nAmount paid £34.00", "84.00", "GBP"),
        ("Subtotal $84.00\nTotal $84.00\nPaid with gift card $84.00", "84.00", "USD"),
    ],
)
def test_the_amount_is_the_total_before_gift_cards(text, amount, currency):
    notice = notice_of("Order #48213 confirmed", THANKS + text)
    assert (notice.amount, notice.currency) == (Decimal(amount), currency)


def test_items_are_what_was_bought_not_variants_hidden_text_or_adverts():
    html = '<div style="display:none">Silk tie $9.00</div>' + table(
        ["Item", "Qty", "Price"],
        ["<p>Alpspitz 3L</p><p>Moss / M</p>", "1", "$88<sup>50</sup>"],
        ["Camp Socks × 2<br>Oat", "$28.00"],
        ["Total", "$116<sup>50</sup>"],
        ["You might also like"],
        ["Canvas tote", "$19.00"],
    )
    notice = notice_of("Order #48213 confirmed", "View this mail in a browser.", html=html)
    assert (notice.item_names, notice.amount) == (("Alpspitz 3L", "Camp Socks"), Decimal("116.50"))


def test_a_value_under_its_column_heading_is_found():
    html = table(["Order date", "Order number"], ["February 27, 2026", "48213"])
    notice = notice_of("Your order has shipped", "", html=html)
    assert (notice.order_id, notice.purchase_date) == ("48213", date(2026, 2, 27))


def test_each_order_of_a_mail_has_its_own_items_and_total():
    text = THANKS + "Order #1041\nDesk lamp x 1  $30.00\nTotal: $30.00\n\nOrder #1042\nMug x 1  $9.00\nTotal: $9.00"
    notices = reading_of("Your orders are confirmed", text).facts.notices
    assert [(each.order_id, each.item_names, each.amount) for each in notices] == [
        ("1041", ("Desk lamp",), 30),
        ("1042", ("Mug",), 9),
    ]


def test_schema_org_markup_is_read():
    order = {
        "@context": "http://schema.org",
        "@type": "Order",
        "orderNumber": "A-77",
        "price": "59.5",
        "priceCurrency": "EUR",
        "acceptedOffer": {"@type": "Offer", "itemOffered": {"@type": "Product", "name": "Alpspitz"}},
    }
    html = f'<script type="application/ld+json">{json.dumps(order)}</script><p>Thanks for your order!</p>'
    notice = notice_of("All set", "", html=html)
    assert (notice.order_id, notice.item_names, notice.amount) == ("A-77", ("Alpspitz",), Decimal("59.50"))


@pytest.mark.parametrize(("scheme", "is_kept"), [("https://", True), ("http://", False), ("javascript://", False)])
def test_only_https_links_are_kept(scheme, is_kept):
    returns, tracking = f"{scheme}aldergoods.example/returns", f"{scheme}aldergoods.example/t/1"
    html = f'<p><a href="{tracking}">Track your parcel</a></p><p><a href="{returns}">Start a return</a></p>'
    notice = notice_of("Order #48213 has shipped", "", html=html)
    assert (notice.return_portal_link, notice.tracking_link) == ((returns, tracking) if is_kept else (None, None))


def test_a_carriers_notice_has_one_mention_for_each_parcel():
    text = f"{TRACKING} was delivered.\n\n1Z999AA10123456795 is out for delivery."
    facts = reading_of("Your packages", text, sender="UPS <mcinfo@ups.com>").facts
    assert facts.from_carrier
    assert [bool(notice.delivery_date) for notice in facts.notices] == [True, False]


def test_a_preorder_is_marked():
    assert notice_of("Pre-order #48213 confirmed", RECEIPT).preorder


@pytest.mark.parametrize(
    ("rows", "item"),
    [
        ("Trail 41 x 1\t$90.00", "Trail 41"),
        ("Print 5 x 7\t$9.00", "Print 5 x 7"),
        ("Track jacket\nQty 1\n$60.00", "Track jacket"),
        ("1 x ($7.99) Thermal paste\t$7.99", "Thermal paste"),
        ("Fleet 41\t$90.00\nRoad running shoes\nSize 10", "Fleet 41 Road running shoes"),
        ("Part\tKind\tQty\tTotal\nBR-1539\tBrake pad\t1\t$38.79", "Brake pad"),
        ("Membership number: 111904482731\nPatio heater\nQuantity 1\t$179.99", "Patio heater"),
        ("Contents: Atlas of birds", "Atlas of birds"),
    ],
)
def test_an_item_is_named_without_its_count_code_or_price(rows, item):
    assert notice_of("Order #48213 confirmed", f"Thank you for your order!\n\n{rows}\n").item_names == (item,)


def test_a_progress_bar_gives_the_order_date():
    text = "Your order has shipped.\n\nOrdered\non Feb 26\nShipped\non Mar 2\nDelivered\n\nOrder #48213"
    assert str(notice_of("On its way", text).purchase_date) == "2026-02-26"
