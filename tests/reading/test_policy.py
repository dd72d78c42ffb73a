from datetime import date

import pytest

from tests.reading.helpers import RECEIPT, notice_of, reading_of, said_in_confirmation, table


@pytest.mark.parametrize(
    ("sentence", "days", "starts"),
    [
        ("30-day returns on everything.", 30, None),
        ("You can return any item within 30 days of delivery.", 30, "delivery"),
        ("Send it back within two weeks of buying it.", 14, "order"),
        ("Returns are accepted for forty-five (45) days from the day your order ships.", 45, "ship"),
        ("Return it within 10 business days of receiving your purchase.", 10, "delivery"),
        ("Returns are free within 30 days of purchase or delivery.", 30, "order"),
        ("Changed your mind? You have 28 days from dispatch.", 28, "ship"),
        ("You have 30 days to return it. The window starts on the day of purchase.", 30, "order"),
        ("From the day you order, you have 60 days to send anything back.", 60, "order"),
        ("Return it within 21 days and we'll refund you within 5 days.", 21, None),
        ("We'll refund any item returned within 30 days of delivery.", 30, "delivery"),
        ("Return it with your receipt within 90 days of purchase with tags on.", 90, "order"),
        ("Members can return within 90 days, and everyone else has 30 days to return.", 30, None),
        ("Store purchases can be returned within 14 days. Online orders can be returned within 45 days.", 45, None),
        ("Return within 30 days for a refund, or within 60 days for store credit.", 30, None),
        ("Furniture must be returned within 7 days. Anything else can be returned within 60 days.", 60, None),
        ("Free shipping in 2 days • 100-day returns • 2-year warranty", 100, None),
        ("Du kannst die Ware innerhalb von vier Wochen ab Kaufdatum zurückschicken.", 28, "order"),
        ("Es gilt unser 30-tägiges Rückgaberecht ab Versand.", 30, "ship"),
        ("Vous avez trente jours à compter de l'expédition pour changer d'avis.", 30, "ship"),
        ("Puedes devolverlo en un plazo de 30 días naturales desde la fecha de compra.", 30, "order"),
        ("Hai due settimane dalla consegna per effettuare il reso.", 14, "delivery"),
        ("Je kunt je aankoop binnen dertig dagen na verzending terugsturen.", 30, "ship"),
    ],
)
def test_a_window_is_read_with_its_anchor_and_a_literal_quote(sentence, days, starts):
    (window,) = said_in_confirmation(sentence).windows
    assert (window.days, window.starts) == (days, starts)
    assert window.quote in sentence


@pytest.mark.parametrize(
    ("sentence", "day"),
    [
        ("Return by January 30, 2027", "2027-01-30"),
        ("It arrives by March 6. Send it back by Friday, April 3.", "2026-04-03"),
        ("Return deadline: 04/03/2026", "2026-04-03"),
        ("Return by Wednesday 04/03/2026", "2026-03-04"),
        ("Return by\nApril 9, 2026", "2026-04-09"),
        ("Returns are extended until April 30 instead of April 1.", "2026-04-30"),
        ("Rückgabe möglich bis zum 03.04.2026.", "2026-04-03"),
        ("Retour possible jusqu'au 05/04/2026.", "2026-04-05"),
        ("Fecha límite de devolución: 1 de abril de 2026", "2026-04-01"),
        ("Puoi restituirlo entro il 7 aprile.", "2026-04-07"),
        ("Retourneren kan uiterlijk op 2 april.", "2026-04-02"),
    ],
)
def test_a_stated_last_day_is_read(sentence, day):
    assert [str(stated.day) for stated in said_in_confirmation(sentence).last_days] == [day]


@pytest.mark.parametrize(
    "sentence",
    [
        "Refunds are issued within 10 days of receiving your return.",
        "Returns take 5-7 business days to process.",
        "Faulty goods can be returned within 6 months.",
        "Return it for repair within the 2-year warranty.",
        "Try it with our 100-day trial.",
        "If the price drops within 14 days, we'll refund the difference.",
        "Parcels not collected within 7 days are returned to the sender.",
        "This colour will return to stock by April 10.",
        "Returning customers save 10% until March 31.",
        "Sale items marked final sale cannot be returned.",
        "If this order contains final sale items, they cannot be returned.",
        "This order is not final sale.",
        "Wir erstatten den Betrag innerhalb von 14 Tagen nach Eingang der Retoure.",
        "Le remboursement sera effectué sous 14 jours après le retour.",
        "El reembolso de una devolución puede tardar 10 días.",
        "Il pacco resterà in giacenza 10 giorni, poi verrà restituito al mittente.",
        "We storten het bedrag binnen 14 dagen na je retour terug.",
    ],
)
def test_a_lookalike_gives_nothing(sentence):
    notice = said_in_confirmation(sentence)
    assert (notice.windows, notice.last_days, notice.final_sale_quote) == ((), (), None)


@pytest.mark.parametrize(
    "sentence",
    [
        "This order is final sale.",
        "All sales are final.",
        "Your Wool jacket is final sale and cannot be returned.",
        "Diese Bestellung ist vom Umtausch ausgeschlossen.",
        "Este pedido no admite devoluciones.",
    ],
)
def test_final_sale_said_of_this_order_is_quoted(sentence):
    assert said_in_confirmation(sentence).final_sale_quote == sentence


def test_one_final_sale_item_of_two_leaves_the_order_returnable():
    rows = [["Wool jacket<br>Final sale item", "$90.00"], ["Silk scarf", "$30.00"], ["Total", "$120.00"]]
    assert not notice_of("Order #48213 confirmed", "", html=table(*rows)).final_sale_quote
    assert notice_of("Order #48213 confirmed", "", html=table(rows[0], rows[2])).final_sale_quote


def test_a_shorter_window_for_the_kind_of_item_bought_is_kept():
    policy = "Electronics must be returned within 15 days. Everything else can be returned within 90 days."
    notice = notice_of("Order #48213 confirmed", RECEIPT.replace("Wool jacket", "Wireless headphones") + policy)
    assert [window.days for window in notice.windows] == [15, 90]


def test_the_legal_minimum_is_told_from_the_shops_own_window():
    windows = said_in_confirmation("Beyond your statutory 14 days, we accept returns for 60 days.").windows
    assert [(window.days, window.statutory) for window in windows] == [(14, True), (60, False)]


def test_a_last_day_keeps_its_purchase_period():
    (stated,) = said_in_confirmation("Orders placed between Feb 1 and March 15 can be returned until May 1.").last_days
    assert (stated.bought_from, stated.bought_until) == (date(2026, 2, 1), date(2026, 3, 15))


def test_with_no_sign_of_the_order_of_day_and_month_the_earlier_reading_counts():
    (stated,) = notice_of("Order #48213 confirmed", "Thank you for your order!\nReturn by 04/05/2026.").last_days
    assert stated.day == date(2026, 4, 5)


def test_a_quote_leaves_out_the_name_the_address_and_what_does_not_fit():
    sentence = f"Hi Sam, {'really ' * 60}return it within 30 days by writing to returns@aldergoods.example today."
    (window,) = said_in_confirmation(sentence).windows
    assert window.quote in sentence
    assert len(window.quote) <= 300
    assert window.quote.endswith("within 30 days by writing to")


def test_days_to_post_an_approved_return_are_no_window():
    reading = reading_of("Your return is approved", "Order #48213: please send it back within 7 days.")
    assert reading.facts.notices[0].windows == ()


def test_a_comma_between_adjectives_does_not_hand_the_policy_to_a_guarantee():
    notice = said_in_confirmation("We have a 30-day, easy return policy, and a one-year no-scratch guarantee.")
    assert [window.days for window in notice.windows] == [30]
