import json
from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from tests import mails
from tests.reading.helpers import RECEIPT, SENT, notice_of, reading_of, table

FEDEX, OTHER_FEDEX, USPS = "776087728902", "776087728913", "9400111899223197428490"
USPS_PAGE = f"https://tools.usps.com/go/TrackConfirmAction?lang=en&tLabels={USPS}"


def shipped(html, subject="Your order has shipped"):
    return notice_of(subject, "", html=f"<h1>Your order has shipped.</h1>{html}")


def marked_up(**order):
    data = {"@context": "http://schema.org", "@type": "Order"} | order
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("html", "order_id"),
    [
        ("Order number<br>0048213", "0048213"),
        ("Order number(s): [AB-48213]", "AB-48213"),
        ("Order (#48213)", "48213"),
        ("Order US#48213", "US#48213"),
        ("Order no: AB 482130", "AB 482130"),
        ("Order #57", "57"),
        ("Your order number for this purchase is 48213.", "48213"),
        ("Membership number: 111904482731<br>PO number: 77001<br>Order number: 48213", "48213"),
        (table(["Order number<br>48213", "View order"]), "48213"),
        (table(["Thanks for shopping with us.", "Order #<br>VB1-48213"]), "VB1-48213"),
        (table(["Customer number:<br>Order number:", "991204<br>48213"]), "48213"),
        (table(["Order number:<br>Order date:", "48213<br>March 1, 2026"]), "48213"),
        ("113-2114175-0259464", "113-2114175-0259464"),
        (f'<a href="https://c.example/r?u={quote("https://a.example/?orderId=48213", safe="")}">View</a>', "48213"),
        (marked_up(orderNumber="48213") + "Reference 48213<br>Order 2026-SPRING1", "48213"),
        (marked_up(orderNumber="5500190021") + "Order #48213", "48213"),
        ("To order: 800-555-0142", None),
        ("Invoice number: 20260114", None),
        ("Take 10% off your next order: SAVE2026", None),
        ("Customer number<br>#991204", None),
        ("Please have your order number ready when you write or call:<br>800-555-0142", None),
    ],
)
def test_an_order_id_as_shops_write_it(html, order_id):
    assert shipped(html).order_id == order_id


@pytest.mark.parametrize("subject", ["Your purchase from Alder (2041875)", "Your order is on its way - 2041875"])
def test_an_order_id_with_no_label_in_the_subject(subject):
    assert shipped("", subject).order_id == "2041875"


def test_a_confirmation_number_is_an_orders_id_even_beside_an_advert():
    text = "Your confirmation number is 55120983.\n\nAtlas x 1  $8.95\nTotal: $8.95\n\nGet 20% off your next visit!"
    assert notice_of("Your Alder Goods order", text).order_id == "55120983"


@pytest.mark.parametrize(
    ("html", "numbers"),
    [
        (f"Tracking numbers:<br>{FEDEX}<br>{OTHER_FEDEX}", (FEDEX, OTHER_FEDEX)),
        (table(["Box", "Tracking number"], ["One", FEDEX], ["Two", OTHER_FEDEX]), (FEDEX, OTHER_FEDEX)),
        (table(["Customer number:<br>Tracking number:", f"9912045512<br>{FEDEX}"]), (FEDEX,)),
        (f"FedEx Ground<br>Arriving Friday<br>{FEDEX}", (FEDEX,)),
        ("FedEx Ground<br>Arriving Friday<br>776087728903", ()),  # its check digit is wrong
        (f"FedEx Ground<br>SKU<br>{FEDEX}", ()),
        ('<a href="https://alder.example/track/5512004411">5512004411</a>', ("5512004411",)),
        ("Questions? Ring DHL on 0344 248 0012.", ()),
        (f"Tracking number: {FEDEX} SKU 99120455", (FEDEX,)),
    ],
)
def test_a_tracking_number_as_shops_write_it(html, numbers):
    assert shipped(f"<p>Order #48213</p>{html}").tracking_numbers == numbers


@pytest.mark.parametrize(
    "url",
    [
        f"https://click.alder.example/r?c=81&url={quote(USPS_PAGE, safe='')}&s=1",
        f"https://click.alder.example/r?url={quote(USPS_PAGE)}",
        f"https://x1.r.awstrack.me/L0/{quote(USPS_PAGE, safe=':=')}/1/0100-ab",
        f"https://click.pstmrk.it/3s/{quote(USPS_PAGE[8:], safe='')}/Ab/cd",
        f"https://urldefense.com/v3/__{USPS_PAGE}__;!!Ab$",
        f"https://safe.example/?url={quote('https://c.example/r?u=' + quote(USPS_PAGE, safe=''), safe='')}",
        f"https://c.example/click?p={urlsafe_b64encode(json.dumps({'url': USPS_PAGE}).encode()).decode()}",
        f"https://alder.narvar.com/alder/tracking/usps?tracking_numbers={USPS}&back=https://alder.example",
    ],
)
def test_a_tracking_number_only_in_a_wrapped_link(url):
    assert shipped(f'<p>Order #48213</p><a href="{url}">Track your package</a>').tracking_numbers == (USPS,)


def test_a_carriers_delivery_finds_the_order_whose_button_held_its_number(account, receive):
    button = f'<a href="https://c.example/r?u={quote(USPS_PAGE, safe="")}">Track it</a>'
    receive(
        mails.mail("Order #48213 has shipped", "", html=f"<p>It has shipped.</p>{button}", on=SENT),
        mails.mail("Delivered", f"Your item was delivered.\n\n{USPS}", on="2026-03-06", sender="auto@usps.com"),
    )
    (card,) = account.cards(mails.noon("2026-03-10").date())
    assert (card.order_id, str(card.delivery_date)) == ("48213", "2026-03-06")


def test_the_carriers_page_stands_in_for_a_link_only_when_the_carrier_is_certain():
    assert shipped(f"FedEx tracking number: {FEDEX}").tracking_link.startswith("https://www.fedex.com/")
    assert shipped(f"Tracking number: {FEDEX}").tracking_link is None


@pytest.mark.parametrize(
    ("html", "day"),
    [
        (table(["Order number:<br>Order date:", "48213<br>February 27, 2026"]), "2026-02-27"),
        (table(["Hello Sam", "Order date<br>February 27, 2026"]), "2026-02-27"),
        ("Order time: 10:15:02 AM PST on Feb-27-2026", "2026-02-27"),
        ("Order #48213 on 27/Feb/2026", "2026-02-27"),
        ("Thanks for your order on February 27.", "2026-02-27"),
        (marked_up(orderDate="2026-01-02") + "Order date: 02/01/2026", "2026-01-02"),
        (marked_up(orderDate="2026-02-28T02:00:00Z") + "Order date: February 27, 2026", "2026-02-27"),
        ("Order placed<br>Arriving March 3", "None"),
    ],
)
def test_the_day_of_the_order_as_shops_write_it(html, day):
    assert str(shipped(html, "Order #48213 has shipped").purchase_date) == day


@pytest.mark.parametrize(
    "head",
    [
        f"Begin forwarded message:\n\nOn Monday, March 2, 2026, 12:00 PM, {mails.SHOP} wrote:\n",
        f"From: bounce@esp.example <bounce@esp.example> on behalf of {mails.SHOP}\nSent: March 2, 2026 12:00 PM\n",
        "From: Alder Goods <\norders@aldergoods.example>\nDate: Mon, Mar 2, 2026 at 12:00 PM\n",
        f"Date: \tMon, 2 Mar 2026 17:00:00 +0000\nOrganization: \tAlder\nFrom: \t{mails.SHOP}\n",
        f"-------- Original message --------\nFrom: {mails.SHOP}\nDate: 3/2/26 12:00 PM (GMT-05:00)\n",
        "From: Alder Goods\nSent: Monday, March 2, 2026 12:00 PM\nTo: Sam\n",
    ],
)
def test_a_forward_as_mail_programs_write_it(head):
    text = f"{head}\n{RECEIPT}\nhttps://aldergoods.example/help"
    facts = reading_of("FW: Order #48213 confirmed", text, on="2026-03-09", sender="sam@gmail.com").facts
    assert (facts.merchant_domain, facts.merchant_name) == ("aldergoods.example", "Alder Goods")
    assert facts.sent_at == mails.noon(SENT)
