"""Mail that approves a return, and the time that it gives to hand it over. It is sent on 2 March."""

import pytest

from tests.reading.helpers import notice_of, reading_of

APPROVED = "Your return is approved"


def approval(text, subject=APPROVED):
    return notice_of(subject, f"Order #48213\n{text}")


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("Please drop it off within 7 days. We refund you within 14 days.", 7),
        ("Post it within 10 days of receiving this email.", 10),
        ("Your label is valid for 21 days.", 21),
        ("You have two weeks, so do not wait.", 14),
        ("Shipping window: 10 calendar days from approval", 10),
        ("Take it to a DPD Pickup shop within 72 hours.", 3),
        ("Take it to the post office within 5 days, and keep your receipt for 30 days.", 5),
        ("Der QR-Code ist 10 Tage gültig.", 10),
        ("Délai de dépôt : 7 jours\nDélai de remboursement : 10 jours après réception", 7),
        ("La etiqueta caduca a los 20 días de su emisión.", 20),
        ("Spedisci il pacco entro quindici giorni dalla data di approvazione.", 15),
        ("Je hebt twee weken om het pakket af te geven.", 14),
    ],
)
def test_the_days_to_hand_it_over_are_no_window_of_the_order(text, days):
    notice = approval(text)
    assert ([window.days for window in notice.drop_off_windows], notice.windows) == ([days], ())


@pytest.mark.parametrize(
    "text",
    [
        "Take it to the post office and keep your receipt for 28 days.",
        "Parcels get back to us within 7 days of drop-off.",
        "We aim to refund within 14 days of its arrival.",
        "Your store credit is valid for 90 days.",
        "Spring sale: 20% off until March 15!",
        "Your label is valid from March 3.",
    ],
)
def test_other_times_in_an_approval_limit_nothing(text):
    notice = approval(text)
    assert (notice.drop_off_windows, notice.windows, notice.last_days) == ((), (), ())


def test_the_shops_own_window_stays_one():
    notice = approval("Items must be returned within 30 days of delivery.")
    assert (notice.drop_off_windows, [(w.days, w.starts) for w in notice.windows]) == ((), [(30, "delivery")])


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        (APPROVED, "Send it within 10 business days, by March 16."),
        ("Return confirmed", "Your label is valid from March 2 to March 16."),
        ("RMA 5519 authorized", "Item: Monitor\nShip by: 03/16/2026"),
        ("Here is your QR code", "Show the code at the post office by March 16."),
        ("Three steps to your refund", "Pack it.\nShow your QR code at FedEx by March 16."),
        (APPROVED, "Resolution: $32.00 gift card\nDrop it off by March 16."),
    ],
)
def test_a_named_day_is_read_however_the_approval_is_headed(subject, text):
    facts = reading_of(subject, f"Order #48213\n{text}").facts
    (notice,) = facts.notices
    assert (facts.type, notice.drop_off_windows) == ("return", ())
    assert [str(stated.day) for stated in notice.last_days] == ["2026-03-16"]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("A gift for you", "Take 10% off your next order. Your code is valid for 14 days."),
        ("Ready for pickup", "Your parcel is ready for pickup. Your locker code is valid for 3 days."),
    ],
)
def test_a_coupon_or_a_pickup_code_is_no_return_label(subject, text):
    facts = reading_of(subject, f"Order #48213\n{text}").facts
    assert not facts or (facts.type != "return" and not facts.notices[0].drop_off_windows)


PERSON = "Maria <maria@aldergoods.example>"


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Re: order 48213", "Sorry they pinch! Happy to take them back. Just pop them in the post by March 16."),
        ("Re: boots, order 48213", "That's fine. Please get them to us by 16 March and I'll sort the rest."),
        ("Re: Bestellung 48213", "Kein Problem. Schicken Sie die Stiefel bitte bis zum 16. März an uns."),
        ("Label created", "Order 48213\nUPS 1Z999AA10123456784\nPrint the label and drop it off by March 16."),
        ("Thanks for returning with us", "Order 48213\nTake your parcel to the post office by March 16."),
        (
            "Your return request is confirmed",
            "We accepted your return request, order 48213.\nReturn by: Mar 16",
        ),
        ("Action needed", "Order 48213\nIf it's not scanned by March 16, 2026 your request will be closed."),
        ("Collection booked", "Your collection for order #48213 is booked for Monday 16 March. Have the parcel ready."),
        ("We got your request", "Request for order #48213 approved. We need to have the item back by March 16."),
        (
            "Return started",
            "Your return for #48213 is started. To get a refund, get it in the mail by Monday, March 16.",
        ),
        ("Good to go", "Order 48213 was delivered. We approved your request. Send the boots to us by March 16."),
        ("Next steps", "Order 48213\nBox it up and take it to any UPS Store by March 16."),
        ("Collection confirmed", "Order 48213\nPlease have the chair packed by March 16."),
        (
            "All set",
            "Thanks for shopping with us.\nOrder 48213\nEstimated refund total $40.00\nDrop it off by March 16.",
        ),
        ("We have your return request", "Order 48213\nYour return label is on its way. Post it by March 16."),
    ],
)
def test_an_approval_is_known_by_what_it_asks_the_buyer_to_do(subject, text):
    facts = reading_of(subject, text, sender=PERSON).facts
    (notice,) = facts.notices
    assert (facts.type, notice.order_id, notice.handed_over, notice.tracking_numbers) == ("return", "48213", False, ())
    assert [str(stated.day) for stated in notice.last_days] == ["2026-03-16"]


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Label created", "Order 48213\nUPS will have it by March 4.\nNot right? Print a label and drop it off."),
        ("Re: order 48213", "Our policy is 30 days. Just send it back, and we refund you once it reaches us."),
        ("Re: order 48213", "Sorry, we cannot accept this return. You had to send it back by February 16."),
        ("Re: order 48213", "No problem, we will send a new one by March 16. No need to send it back."),
    ],
)
def test_advice_a_refusal_and_the_shops_own_label_approve_nothing(subject, text):
    facts = reading_of(subject, text).facts
    assert not facts or facts.type != "return"


GRANT = "Of course, happy to take it back. Please post it by 12 March 2026.\n\n"
QUOTATIONS = [
    "On 1 March 2026 at 09:12, Sam <sam@example.org> wrote:\n> Can I return the jacket from order #48213?",
    "From: Sam <sam@example.org>\nSent: 1 March 2026\nSubject: Order 48213\n\nThe jacket is too small.",
]


@pytest.mark.parametrize("quotation", QUOTATIONS)
@pytest.mark.parametrize("subject", ["Re: Too small", "Re: Too small [#771204]"])
def test_an_answer_is_about_the_order_in_its_quotation(subject, quotation):
    facts = reading_of(subject, GRANT + quotation).facts
    (notice,) = facts.notices
    assert (facts.type, notice.order_id, len(notice.last_days)) == ("return", "48213", 1)


def test_an_answers_own_order_wins_over_the_quoted_one():
    assert notice_of("Re: Too small", "That is order #48977. " + GRANT + QUOTATIONS[0]).order_id == "48977"


def test_a_quotation_with_two_orders_names_none():
    reading = reading_of("Re: Too small", GRANT + QUOTATIONS[0] + "\n> I am keeping order #48977.")
    assert not any(notice.order_id for notice in reading.notices)
