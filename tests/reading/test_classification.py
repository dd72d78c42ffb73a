from datetime import date

import pytest

from mailbot.domain.reading import Outcome
from tests.mails import TRACKING
from tests.reading.helpers import RECEIPT, notice_of, reading_of

SENT = date(2026, 3, 2)


@pytest.mark.parametrize(
    ("sentence", "kind", "shipped"),
    [
        ("Your order has shipped and will be delivered on Friday.", "shipping", SENT),
        ("Your parcel is out for delivery. We'll write once it has been delivered.", "shipping", SENT),
        ("Your order is packed and will ship soon.", "shipping", None),
        ("Your order is ready for pickup.", "shipping", None),
        ("Your order is running late.", "shipping", None),
        ("Your parcel was picked up by UPS yesterday.", "shipping", date(2026, 3, 1)),
        ("Your parcel could not be delivered.", "shipping", SENT),
        ("We couldn't get more stock, so we had to cancel your order.", "cancellation", None),
        ("Your return has been approved. You will be refunded once it has arrived.", "return", None),
        ("Your refund is on its way.", "refund", None),
        ("Dein Paket wird heute zugestellt.", "shipping", SENT),
        ("Votre colis sera livré aujourd'hui.", "shipping", SENT),
        ("Votre colis est arrivé dans votre point relais.", "shipping", None),
        ("Tu pedido está en reparto.", "shipping", SENT),
        ("Il tuo ordine è stato spedito.", "shipping", SENT),
        ("Je pakket wordt vandaag bezorgd.", "shipping", SENT),
    ],
)
def test_only_asserted_news_counts(sentence, kind, shipped):
    facts = reading_of("News of order #48213", sentence).facts
    assert (facts.type, facts.notices[0].ship_date, facts.notices[0].delivery_date) == (kind, shipped, None)


@pytest.mark.parametrize(
    ("sentence", "day"),
    [
        ("Your parcel has arrived.", "2026-03-02"),
        ("Your order was delivered yesterday.", "2026-03-01"),
        ("Your order was delivered on Saturday.", "2026-02-28"),
        ("Your order was delivered three days ago.", "2026-02-27"),
        ("Your order from February 20 was delivered on February 26.", "2026-02-26"),
        ("Thanks for picking up your order.", "2026-03-02"),
        ("Ihre Bestellung vom 20.02.2026 wurde am 27.02.2026 zugestellt.", "2026-02-27"),
        ("Votre colis a été livré hier.", "2026-03-01"),
        ("Tu pedido fue entregado el 27 de febrero.", "2026-02-27"),
        ("Il pacco è stato consegnato ieri.", "2026-03-01"),
        ("Je pakket is gisteren bezorgd.", "2026-03-01"),
    ],
)
def test_a_delivery_has_the_day_that_the_mail_states(sentence, day):
    assert str(notice_of("News of order #48213", sentence).delivery_date) == day


def test_a_progress_bar_and_an_estimate_are_no_news():
    facts = reading_of("Your order", "Ordered\nShipped\nDelivered\n\nArriving tomorrow\n\n" + RECEIPT).facts
    assert (facts.type, facts.notices[0].ship_date, facts.notices[0].delivery_date) == ("confirmation", None, None)


def test_a_locker_notice_is_no_delivery_return_refund_or_deadline_and_its_code_is_not_kept():
    text = (
        "Order #48213 is ready for pickup. Your pickup code is 77310492.\n\n"
        "Collect it by Thursday, March 5, or it will be returned for a full refund."
    )
    reading = reading_of("Your parcel is at the locker", text)
    (notice,) = reading.facts.notices
    assert (reading.facts.type, notice.delivery_date, notice.last_days) == ("shipping", None, ())
    assert "77310492" not in reading.model_dump_json()


def test_a_requested_return_keeps_its_drop_off_day_and_a_received_one_is_handed_over():
    requested = notice_of("Your return for order #48213", "We approved your return. Drop it off by March 12.")
    received = notice_of("Your return for order #48213", "We have received your return.")
    assert (requested.handed_over, requested.last_days[0].day) == (False, date(2026, 3, 12))
    assert received.handed_over


def test_a_free_replacement_is_neither_a_return_nor_a_refund():
    text = "A replacement is on its way. There is no need to return the broken lamp, and you won't be charged."
    assert reading_of("About order #48213", text).facts.type == "shipping"


def test_a_prepaid_return_label_is_not_the_orders_parcel():
    text = f"Tracking number: {TRACKING}\nPrepaid return label: 1Z999AA10123456999"
    notice = notice_of("Order #48213 has shipped", text)
    assert (notice.tracking_numbers, notice.return_tracking_numbers) == ((TRACKING,), ("1Z999AA10123456999",))


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Order #48213 confirmed", "Thanks for your order! Your tickets are attached. Total: $80.00"),
        ("Order #48213 confirmed", "Thanks for your order!\n\nPepperoni pizza x 1  $18.00\nTotal: $18.00"),
        ("Order #48213 confirmed", "Thanks for your order!\n\nGift card x 1  $50.00\nTotal: $50.00"),
        ("Your receipt", "Your subscription has renewed. Total: $9.99"),
        ("Invoice 2026-114", "Consulting, 3 hours\nTotal: $300.00"),
        ("Delivered: eggs, butter, rice", "Your order was delivered."),
        ("You left something behind", "Wool jacket x 1  $120.00\nTotal: $120.00\nComplete your purchase"),
        ("How was your order #48213?", "Your order was delivered last week. Write a review."),
        ("Take 20% off your next order", "Shop now. Free 30-day returns."),
        ("Deine Buchung ist bestätigt", "Vielen Dank für deine Bestellung. Bestellnummer 48213. Hinfahrt, Gleis 4."),
        ("Confirmation de commande 48213", "Vos billets sont en pièce jointe. Total : 40,00 €"),
    ],
)
def test_what_is_no_purchase_of_goods_is_ignored(subject, text):
    assert reading_of(subject, text).outcome is Outcome.IGNORED


@pytest.mark.parametrize("item", ["Flight jacket", "Pizza oven", "Gift card holder", "Coffee beans grinder"])
def test_a_word_in_a_products_name_does_not_rule_it_out(item):
    assert notice_of("Order #48213 confirmed", RECEIPT.replace("Wool jacket", item)).item_names == (item,)


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Potvrzení objednávky 48213", "Děkujeme za objednávku. Celkem: 120,00 Kč"),
        ("Takk for din bestilling", "Din bestilling 48213 er mottatt og betalt. Totalt 499 kr"),
        ("感谢您的订单", "订单号 48213 合计 ¥3,200"),
    ],
)
def test_a_purchase_in_another_language_is_unreadable_not_ignored(subject, text):
    assert reading_of(subject, text).outcome is Outcome.UNREADABLE


def test_the_bots_own_mail_is_ignored():
    assert reading_of("Order #48213 confirmed", RECEIPT, headers={"X-Return-Watch": "1"}).outcome is Outcome.IGNORED


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Yes, send it back", "Happy to take the hat from order 48213.\nYour deadline at FedEx is March 14."),
        ("Sorry about that", "We've okayed your return (order 48213).\nYour label expires on March 14."),
        ("RMA 6620194 issued", "Original order\t48213\nResolution\tRefund\nShip item by\t03/14/2026"),
        ("Return booked", "Order no: 48213\nYou have until 14th March to leave it at a ParcelShop."),
        ("Return approved", "Order 48213\nDrop off your return by March 14. Expect your refund by March 10."),
        ("Rückgabe genehmigt", "Bestellung 48213\nSpäteste Abgabe bei der Post: Samstag, 14. März"),
    ],
)
def test_an_approved_return_has_its_drop_off_date_however_it_is_worded(subject, text):
    notice = notice_of(subject, text)
    assert ([str(stated.day) for stated in notice.last_days], notice.handed_over) == (["2026-03-14"], False)


def test_a_reminder_of_the_window_is_no_return():
    facts = reading_of("Your return window closes soon", "Order #48213 can be returned until March 14.").facts
    assert (facts.type, str(facts.notices[0].last_days[0].day)) == ("other", "2026-03-14")


def test_a_sellers_notice_makes_no_card():
    text = "Erin placed a new order with your store.\n\nAmber candle x 3  $54.00\nTotal  $54.00"
    assert reading_of("Order #1442 placed", text).outcome is Outcome.IGNORED


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("The driver is arriving soon", "Your driver has arrived in your neighborhood."),
        ("Your order is being delivered", "Keep an eye on the door."),
        ("Your order is on the way", "Delivered"),
        ("News of your order", "Shipped\nWool jacket, in a box of its own\nDelivered\nYour order has shipped."),
        ("Your order has arrived at your local store", "Bring some ID."),
        ("Your package was delivered", "It was delivered back to the sender on March 1."),
        ("A problem with your order", "Your package was damaged on the way."),
    ],
)
def test_a_parcel_that_the_buyer_does_not_have_is_not_delivered(subject, text):
    facts = reading_of(subject, f"Order #48213\n{text}").facts
    assert (facts.type, facts.notices[0].delivery_date) == ("shipping", None)


@pytest.mark.parametrize(
    ("subject", "text", "kind"),
    [
        ("About your order", "We received your order. Sadly we have to cancel it.", "cancellation"),
        ("An update", "The jacket is no longer available and has been canceled.", "cancellation"),
        ("Sorry, Sam", "Thanks for your order. We are unable to fulfill it. You will not be charged.", "cancellation"),
        ("One item has sold out", "The money goes back to your card.", "cancellation"),
        ("Good news", "Your cancellation request has been approved.", "cancellation"),
        ("Order canceled", "Paid by e-gift card? Your statement shows it. Your membership is safe.", "cancellation"),
        ("One item has sold out", "Would you like to wait, or have a refund?", "confirmation"),
        ("Your order update", "Thanks for your order. Sadly we must cancel the following item.", "cancellation"),
        ("Thanks for your order", "Delivered on or before Friday", "confirmation"),
        ("Thanks for your order", "Delivered on Friday 6 March", "confirmation"),
        ("We got it", "Keep an eye out for your shipping confirmation.", "confirmation"),
        ("Order confirmed", "If an item is out of stock, you will not be charged.", "confirmation"),
        ("Cancellation unsuccessful", "It was too late to stop it.", "confirmation"),
    ],
)
def test_news_is_told_from_talk_of_it(subject, text, kind):
    assert reading_of(subject, f"{text}\nOrder #48213\nWool jacket x 1  $120.00\nTotal: $120.00").facts.type == kind


@pytest.mark.parametrize(
    ("subject", "text", "kind"),
    [
        (
            "Your refund",
            "Refunded to Visa  $50.00\nRefunded to gift card  $30.00",
            "refund",
        ),
        ("A refund has been issued", "We have refunded the difference.\nYou paid  $219.00\nRefund  $35.00", "refund"),
        ("You have $88.00 to spend", "We checked the lamp and issued its value as store credit.", "refund"),
        ("Return received", "We received your return. Each item is refunded as it passes inspection.", "return"),
        ("Return RMA-5512 received", "It made it back.", "return"),
        ("Your exchange", "We have set up your exchange.", "return"),
    ],
)
def test_money_and_goods_that_go_back_keep_their_type_and_order(subject, text, kind):
    facts = reading_of(subject, f"Order #48213\n{text}").facts
    assert (facts.type, facts.notices[0].order_id) == (kind, "48213")


@pytest.mark.parametrize(
    ("subject", "opening", "kind"),
    [
        ("Thanks for your order", "Adventure is on its way.", "confirmation"),
        ("Cosy nights are on their way", "We got your order, Sam.", "confirmation"),
        ("Je bestelling komt eraan", "Bedankt voor je bestelling.", "confirmation"),
        ("Your order is on its way", "Thanks for your order.", "shipping"),
        ("Cosy nights are on their way", "We got your order, and it has shipped.", "shipping"),
    ],
)
def test_a_figure_of_speech_ships_nothing(subject, opening, kind):
    text = f"{opening}\n\nOrder #48213\n\nWool jacket x 1  $120.00\nTotal: $120.00"
    assert reading_of(subject, text).facts.type == kind
