"""Which mail makes a card: an order is not lost to its small talk, and a receipt for no goods makes none."""

import pytest

from mailbot.domain.reading import Outcome
from tests.mails import TRACKING
from tests.reading.helpers import reading_of

# No list of products knows this one, so only the mail's structure speaks for it.
ORDER = (
    "Order #48213\n\nThe Larkin x 1  $120.00\nSubtotal  $120.00\nShipping  $6.00\nTotal  $126.00\n\n"
    "Shipping address\nSam Example\n1 Example St\n\n"
)
ASIDES = [
    "E-gift cards, flower delivery and groceries, all in one place. Your subscription can be paused in the app.",
    "Download our app on the App Store. The charge will appear on your statement as ALDER.",
    "How likely are you to recommend us? Take our survey. Your feedback matters.",
    "Where is my order? Write to us.",
    "Unpaid orders are cancelled after 5 days. Returns are refunded to your card.",
    "A return authorization is required. Return request forms are online.",
]


@pytest.mark.parametrize("aside", ASIDES)
@pytest.mark.parametrize("subject", ["Thanks for your order", "Great taste, Sam"])
def test_small_print_does_not_lose_an_order(subject, aside):
    reading = reading_of(subject, ORDER + aside, sender="Alder <mail@aldergoods.example>")
    assert (reading.outcome, reading.facts and reading.facts.type) == (Outcome.ORDER, "confirmation")


@pytest.mark.parametrize(
    ("subject", "opening"),
    [
        ("You did it", "Your journey starts here. We hope it is with you for your trip, your flight and your stay."),
        ("Nice one! Here is 10% off your next order", "Good things ahead."),
        ("Welcome to the family", "With your membership you saved $12."),
        ("Your receipt. How did we do?", "Good to see you."),
        ("Thanks for your order", "Pick up your order at your store, or wait for the van."),
    ],
)
def test_a_chatty_opening_does_not_lose_an_order(subject, opening):
    assert reading_of(subject, f"{opening}\n\n{ORDER}").outcome is Outcome.ORDER


def test_prices_and_an_address_need_no_total():
    text = "Order #48213\n\nThe Larkin x 1  $120.00\n\nShip to\nSam Example"
    assert reading_of("Great taste, Sam", text).outcome is Outcome.ORDER


def test_an_advert_under_the_total_does_not_make_a_promotion():
    text = "Your confirmation number is 55120983.\nThe Larkin x 1  $8.00\nTotal: $8.00\nGet 20% off your next order."
    assert reading_of("Your Alder order", text).outcome is Outcome.ORDER


def test_a_colour_is_no_food():
    text = ORDER.replace("The Larkin x 1  $120.00", "The Larkin, Wine x 1  $120.00\nSize: M")
    assert reading_of("Order #48213 confirmed", text).outcome is Outcome.ORDER


def test_adverts_do_not_lose_a_parcel():
    text = f"Order #48213 has shipped.\nUPS {TRACKING}\nPlanning your trip? Your membership has e-gift cards and more."
    assert reading_of("On its way", text).outcome is Outcome.ORDER


@pytest.mark.parametrize(
    ("sender", "subject", "text"),
    [
        ("Alder <messenger@messaging.squareup.com>", "Receipt from Alder", "Mug x 1  $18.00\nTotal  $18.00\n#Ab3x"),
        ("SumUp <no-reply@sumup.co.uk>", "Receipt from Alder", "Receipt no. 48213\nCandle  £9.00\nTotal  £9.00"),
        ("pay@tillo.example", "Your receipt", "Order #4821\nCustom Amount  $18.00\nTotal  $18.00"),
        ("play@apps.example", "Your Google Play order receipt", "Order number: GPA.3312-4\nGems  $4.99\nTotal  $4.99"),
        ("pay@tillo.example", "Your receipt", "Receipt no. 4821\nSkin fade  £22.00\nTotal  £22.00\nOrder status"),
        ("hi@games.example", "Thanks for your purchase", "Added to your library:\nIron Lantern  $9.00\nTotal  $9.00"),
        ("hi@dart.example", "Order confirmed", "Order #4821\nPad See Ew x 1  $13.00\nDriver tip  $5.00\nTotal  $18.00"),
        ("info@zug.example", "Ihr Fahrkartenkauf", "Auftragsnummer: 48213\nSparpreis  39,90 €\nGesamtpreis  39,90 €"),
        ("bills@nimbus.example", "Order 48213 confirmed", "Cloud storage 2 TB  $9.99\nTotal  $9.99"),
        (
            "hi@boxes.example",
            "Order #48213 confirmed",
            "Your meal kit is coming.\n" + ORDER.replace("The Larkin", "Tacos"),
        ),
        (
            "hi@stems.example",
            "Order #48213 confirmed",
            "Your flowers are booked.\n" + ORDER.replace("Larkin", "bouquet"),
        ),
        ("hi@films.example", "Your subscription has been cancelled", "Order #48213. Your plan ends on March 9."),
    ],
)
def test_a_receipt_for_no_returnable_goods_is_ignored(sender, subject, text):
    assert reading_of(subject, text, sender=sender).outcome is Outcome.IGNORED


def test_a_web_shop_on_a_terminal_makers_platform_makes_a_card():
    sender = "Alder <noreply@messaging.squareup.com>"
    assert reading_of("Order #48213 confirmed", ORDER, sender=sender).outcome is Outcome.ORDER


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Tilauksesi on lähetetty", "Hei Sam, tilauksesi 48213 on matkalla."),
        ("Vaša narudžba je poslana", "Pozdrav, narudžba 48213 je predana dostavnoj službi."),
        ("Mae eich archeb ar ei ffordd", "Helo Sam, rydym wedi anfon eich nwyddau heddiw.\nRhif archeb: 48213"),
        ("Sifarişiniz #48213 göndərildi", "Salam Sam, bağlamanız bu gün kuryerə təhvil verildi və tezliklə çatacaq."),
        ("您的订单已发货", "订单号 48213"),
    ],
)
def test_a_shipping_mail_in_a_language_with_no_file_is_unreadable(subject, text):
    assert reading_of(subject, text).outcome is Outcome.UNREADABLE


def test_other_mail_in_such_a_language_is_ignored():
    text = "Helo Sam, dyma ein newyddion diweddaraf am ddigwyddiadau yr wythnos hon yng Nghaerdydd."
    assert reading_of("Newyddion mis Mawrth", text).outcome is Outcome.IGNORED


@pytest.mark.parametrize(
    "menu", ["New in | Best sellers | Sale | Gift cards", "Shop · E-gift cards · Help", "Gift cards"]
)
def test_a_menu_is_not_what_was_delivered(menu):
    text = f"{menu}\n\nYour package for order 700-31958 was delivered today.\nTracking: 1Z999AA10123456784\n\n{menu}"
    (notice,) = reading_of("Delivered: your order", text).notices
    assert (notice.order_id, notice.items) == ("700-31958", ())


def test_a_menus_order_link_does_not_make_an_invoice_a_purchase():
    text = "Pricing | Track order | Help\n\nInstances  $15.00\nBackups  $3.00\nTotal: $18.00\n\nInvoice number 441882."
    assert reading_of("Your invoice is available", text).outcome == "ignored"


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Your order receipt", "Order number: 4418-8207\n\nChest of Coins (Dragon Farm)  $4.99\nTotal: $4.99"),
        (
            "Your box has shipped",
            "Order #48213\nTracking: 1Z999AA10123456784\n\nBeef Rice Bowls\n4 servings\n\nUnpack your ingredients.",
        ),
    ],
)
def test_game_money_and_meal_kits_make_no_card(subject, text):
    assert reading_of(subject, text).outcome == "ignored"
