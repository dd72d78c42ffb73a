from datetime import date

import pytest

from mailbot.orders.cards import Rules
from tests.orders.readings import SHOP, card, day, delivered, last_day, ordered, returned, said, shipped, window


@pytest.mark.parametrize(
    ("starts", "mails", "expected", "provisional", "alertable"),
    [
        ("delivery", 1, 31, True, False),
        ("delivery", 2, 33, True, True),
        ("delivery", 3, 36, False, True),
        ("ship", 1, 31, True, False),
        ("ship", 3, 33, False, True),
        ("order", 1, 31, False, True),
        ("order", 3, 31, False, True),
    ],
)
def test_a_window_counts_from_its_event_or_the_latest_earlier_one(starts, mails, expected, provisional, alertable):
    found = card(*[ordered(1, "1", windows=[window(30, starts)]), shipped(3, "1"), delivered(6, "1")][:mails])
    assert (found.return_by_date, found.provisional, found.alertable) == (day(expected), provisional, alertable)


def test_the_sum_is_shown():
    assert card(delivered(3, "1", windows=[window(30)])).date_sum == "delivered 3 Mar + 30 days = 2 Apr"


def test_a_month_never_runs_past_the_calendars_nor_past_thirty_days():
    month = [window(30, "order", months=1)]
    assert card(ordered(-18, "1", windows=month)).date_sum == "ordered 10 Feb + 1 month = 10 Mar"
    assert card(ordered(10, "1", windows=month)).return_by_date == date(2026, 4, 9)


def test_out_for_delivery_never_moves_a_ship_date_and_never_starts_a_window_from_shipment():
    order, on_the_van = ordered(1, "1", windows=[window(30, "ship")]), shipped(6, "1", in_transit=True)
    assert card(order, shipped(3, "1"), on_the_van).ship_date == day(3)
    found = card(order, on_the_van)
    assert (found.ship_date, found.return_by_date, found.provisional) == (day(6), day(31), True)


def test_an_assumed_start_is_said_and_leaves_an_earlier_date_to_warn_of():
    found = card(ordered(1, "1", windows=[window(30, None)]), delivered(6, "1"))
    assert (found.window_starts, found.return_by_date, found.earlier_date) == ("delivery", day(36), day(31))
    assert "delivery is assumed. Counted from the order, the last day is 31 Mar." in found.caveats[0]


@pytest.mark.parametrize(
    ("windows", "days", "starts"),
    [
        ([window(14, statutory=True), window(100)], 100, "delivery"),
        ([window(14, statutory=True), window(7)], 7, "delivery"),
        ([window(60), window(30)], 30, "delivery"),
        ([window(30), window(30, "order")], 30, "order"),
        ([window(30, None), window(30, "ship")], 30, "ship"),
        ([window(10, by_model=True), window(30)], 30, "delivery"),
    ],
)
def test_of_several_windows(windows, days, starts):
    found = card(ordered(1, "1", windows=windows), shipped(2, "1"), delivered(5, "1"))
    assert (found.return_window_days, found.window_starts) == (days, starts)


def test_of_two_stated_days_the_earlier_counts_unless_a_later_mail_extends_it():
    first = ordered(1, "1", last_days=[last_day(30)])
    assert card(first, shipped(2, "1", last_days=[last_day(40)])).return_by_date == day(30)
    extension = shipped(2, "1", last_days=[last_day(40, extends=True)])
    assert card(first, extension).return_by_date == day(40)
    assert card(first, extension, delivered(5, "1", last_days=[last_day(35)])).return_by_date == day(35)


def test_a_stated_day_tied_to_a_purchase_period_applies_only_within_it():
    policy = {"last_days": [last_day(60, bought_from=day(5), bought_until=day(9))], "windows": [window(10, "order")]}
    assert [card(ordered(on, "1", **policy)).return_by_date for on in (4, 5, 10)] == [day(14), day(60), day(20)]


def test_sources_take_their_turn():
    order = ordered(1, "1", windows=[window(30, "order")])
    stated, default = shipped(2, "1", last_days=[last_day(20)]), Rules(default_days=10)
    rule, own = said("policy", shop=SHOP, days=45, starts="order"), said("deadline", order, day=day(50))
    found = [
        card(order, stated, decisions=[rule, own]),
        card(order, stated, decisions=[rule]),
        card(order, decisions=[rule]),
        card(order, rules=default),
        card(ordered(1, "1"), rules=default),
        card(ordered(1, "1")),
    ]
    assert [(each.deadline_source, each.deadline_confidence, each.return_by_date) for each in found] == [
        ("user", "exact", day(50)),
        ("email_date", "exact", day(20)),
        ("user_policy", "estimated", day(46)),
        ("email_window", "estimated", day(31)),
        ("default", "estimated", day(11)),
        (None, "unknown", None),
    ]


def test_where_rule_and_mail_disagree_the_card_shows_both():
    rule = said("policy", shop="Alder", days=45, starts="order")
    found = card(ordered(1, "1", windows=[window(30, "order")]), decisions=[rule])
    assert found.caveats == ("This order's mail says 30 days, which gives 31 Mar.",)
    assert (found.earlier_date, found.evidence_quote) == (day(31), "Return it within 30 days.")


def test_final_sale_has_its_quote_and_no_deadline():
    found = card(ordered(1, "1", windows=[window(30)], final_sale_quote="This order is final sale."))
    assert (found.final_sale, found.return_by_date, found.evidence_quote) == (True, None, "This order is final sale.")


def test_split_parcels_each_have_a_deadline():
    mail = [ordered(1, "1", windows=[window(14)]), shipped(2, "1", "A"), shipped(6, "1", "B")]
    mail += [delivered(4, None, "A", carrier=True), delivered(9, None, "B", carrier=True)]
    assert [card(*mail, today=today).return_by_date for today in (18, 19, 30)] == [day(18), day(23), day(23)]
    found = card(*mail, today=19)
    assert found.delivery_date == day(4)
    assert found.caveats == (
        "This date is for parcel B, delivered 9 Mar.",
        "The window for parcel A, delivered 4 Mar closed on 18 Mar.",
    )


def test_parcels_without_tracking_numbers_are_told_apart_by_their_items():
    mail = ordered(1, "1", windows=[window(14)]), delivered(4, "1", items=["Lamp"]), delivered(9, "1", items=["Rug"])
    assert card(*mail, today=19).return_by_date == day(23)


def test_a_second_notice_of_one_delivery_never_gives_a_later_date():
    mail = shipped(2, "1", "A", windows=[window(14)]), delivered(4, None, "A", carrier=True), delivered(6, "1")
    assert card(*mail, today=19).return_by_date == day(18)


def test_each_parcels_mail_can_state_its_own_last_day():
    mail = delivered(4, "1", "A", last_days=[last_day(18)]), delivered(9, "1", "B", last_days=[last_day(23)])
    assert [card(*mail, today=today).return_by_date for today in (10, 19)] == [day(18), day(23)]


def test_a_drop_off_date_holds_until_that_part_has_gone_back():
    mail = [ordered(1, "1", items=["Lamp", "Rug"], windows=[window(60, "order")])]
    mail.append(returned(5, "1", items=["Rug"], last_days=[last_day(12)]))
    found = card(*mail)
    assert (found.status, found.return_by_date) == ("expiring_soon", day(12))
    found = card(*mail, returned(9, "1", handed_over=True))
    assert (found.status, found.return_by_date) == ("active", day(61))


def test_a_late_drop_off_date_for_one_item_gives_the_others_no_more_time():
    order = ordered(1, "1", items=["Lamp", "Rug"], windows=[window(14, "order")])
    found = card(order, returned(5, "1", items=["Rug"], last_days=[last_day(40)]))
    assert found.return_by_date == day(15)
    assert card(order, returned(5, "1", items=["Rug"], last_days=[last_day(40)]), today=16).return_by_date == day(40)


@pytest.mark.parametrize(("days", "expected"), [(7, 12), (60, 31)])
def test_days_to_drop_off_bring_the_date_forward_but_never_put_it_off(days, expected):
    order = ordered(1, "1", windows=[window(30, "order")])
    assert card(order, returned(5, "1", drop_off_windows=[window(days, None)])).return_by_date == day(expected)


def test_days_to_drop_off_show_their_sum_and_warn_of_the_other_reading():
    found = card(ordered(1, "1"), returned(5, "1", drop_off_windows=[window(14, None)]))
    assert (found.date_sum, found.earlier_date) == ("return approved 5 Mar + 14 days = 19 Mar", day(15))


def test_days_to_drop_off_end_with_a_later_named_day_or_the_hand_over():
    mail = [ordered(1, "1", items=["Lamp", "Rug"], windows=[window(60, "order")])]
    mail.append(returned(5, "1", items=["Rug"], drop_off_windows=[window(7, None)]))
    assert card(*mail, returned(8, "1", last_days=[last_day(20)])).return_by_date == day(20)
    assert card(*mail, returned(9, "1", handed_over=True)).return_by_date == day(61)


def test_a_passed_provisional_date_may_have_closed_and_delivered_opens_it_again():
    order = shipped(1, "1", windows=[window(14)])
    assert card(order, today=16).may_have_closed
    found = card(order, today=16, decisions=[said("delivered", order, day=day(5))])
    assert (found.status, found.return_by_date, found.provisional) == ("expiring_soon", day(19), False)


@pytest.mark.parametrize(("mail", "starts"), [(shipped, "order"), (delivered, "order"), (delivered, "ship")])
def test_an_unknown_order_date_is_taken_as_a_week_before_the_first_mail(mail, starts):
    found = card(mail(9, "1", windows=[window(30, starts)]))
    assert (found.return_by_date, found.provisional, found.alertable) == (day(32), True, True)
    assert any("7 days before the first mail" in caveat for caveat in found.caveats)


def test_an_order_date_in_shipping_mail_needs_no_assumption():
    found = card(shipped(9, "1", purchase_date=day(7), windows=[window(30, "order")]))
    assert (found.return_by_date, found.provisional) == (day(37), False)


def test_the_accounts_default_goes_before_the_configured_one_until_it_is_forgotten():
    order, own, rules = ordered(1, "1"), said("default_window", days=20, starts="order"), Rules(default_days=30)
    found = card(order, decisions=[own], rules=rules)
    assert (found.deadline_source, found.return_by_date, found.provisional) == ("default", day(21), False)
    assert card(order, decisions=[own, said("default_window")], rules=rules).return_by_date == day(31)


def test_a_rule_from_a_pasted_page_shows_its_quote():
    rule = said("policy", shop=SHOP, text="Alder", days=20, quote="You have 20 days.")
    assert card(ordered(1, "1"), decisions=[rule]).evidence_quote == "You have 20 days."


def test_a_lapsed_label_gives_way_to_a_window_that_is_still_open():
    mails = ordered(1, "1", windows=[window(30, "order")]), returned(5, "1", last_days=[last_day(12)])
    assert card(*mails, today=12).return_by_date == day(12)
    found = card(*mails, today=13)
    assert (found.return_by_date, found.status) == (day(31), "active")
    assert "label lapsed on 12 Mar" in found.caveats[0]
