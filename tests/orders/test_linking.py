from mailbot.domain.notice import Notice
from tests.orders.readings import card, cards, day, delivered, ordered, reading, refunded, said, shipped, window


def by_id(found):
    return {each.order_id: each for each in found}


def test_an_order_id_links_however_it_is_punctuated():
    assert card(ordered(1, "AB-1001"), shipped(2, "ab1001")).order_id == "AB-1001"


def test_equal_ids_at_two_shops_are_two_orders():
    assert len(cards(ordered(1, "1001"), ordered(1, "1001", shop="birch.example"))) == 2


def test_like_confirmations_without_keys_stay_apart_unless_one_is_a_copy():
    first = ordered(1, items=["Lamp"], amount=40)
    assert len(cards(first, ordered(1, items=["Lamp"], amount=40))) == 2
    assert len(cards(first, ordered(1, items=["Lamp"], amount=40, copy_of=first))) == 1


def test_a_carrier_notice_joins_by_tracking_number_and_the_shop_stays_the_merchant():
    found = card(delivered(5, None, "P1", carrier=True), shipped(2, "1001", "P1"))
    assert (found.merchant_domain, found.delivery_date, found.partial) == ("alder.example", day(5), False)


def test_two_orders_in_one_parcel_stay_two_cards():
    found = cards(shipped(2, "1", "P1"), shipped(2, "2", "P1"), delivered(5, None, "P1", carrier=True))
    assert [each.delivery_date for each in found] == [day(5), day(5)]


def test_one_carrier_mail_about_three_parcels_of_two_shops():
    notice = reading("delivery", 6, *(Notice(tracking_numbers=[p], delivery_date=day(6)) for p in "ABC"), carrier=True)
    found = by_id(cards(shipped(2, "1", "A", "B"), shipped(3, "2", "C", shop="birch.example"), notice))
    assert (found["1"].tracking_numbers, found["2"].tracking_numbers) == (("A", "B"), ("C",))
    assert found["1"].delivery_date == found["2"].delivery_date == day(6)


def test_a_shops_mail_about_the_parcels_of_two_orders_gives_each_only_its_own():
    found = by_id(cards(shipped(2, "1", "A"), shipped(2, "2", "B"), delivered(5, None, "A", "B")))
    assert (found["1"].tracking_numbers, found["2"].tracking_numbers) == (("A",), ("B",))


def test_carrier_notices_that_link_to_nothing_are_one_partial_card_without_a_deadline():
    notices = shipped(2, None, "P1", carrier=True), delivered(4, None, "P1", carrier=True, windows=[window(30)])
    found = card(*notices)
    assert (found.partial, found.return_by_date, found.alertable) == (True, None, False)


def test_a_delivered_return_label_is_neither_a_delivery_nor_a_card():
    outbound = shipped(2, "1", "OUT", return_tracking_numbers=["BACK"], windows=[window(30)])
    found = card(outbound, delivered(25, None, "BACK", carrier=True))
    assert (found.delivery_date, found.return_by_date, found.tracking_numbers) == (None, day(32), ("OUT",))


def test_updates_alone_make_no_card():
    assert cards(refunded(3, "1001"), delivered(4), shipped(2)) == []


def test_a_hint_fills_its_date_and_keeps_its_tracking_number_but_changes_nothing_else():
    hint = shipped(3, None, "P1", items=["Other"], amount=5, delivery_date=day(6))
    found = card(ordered(1, "1001", items=["Lamp"], amount=40), hint)
    assert (found.ship_date, found.delivery_date, found.tracking_numbers) == (day(3), None, ("P1",))
    assert (found.item_summary, found.amount) == ("Lamp", 40)


def test_the_earlier_of_two_hints_counts_and_keyed_mail_beats_both():
    mail = ordered(1, "1001"), delivered(7), delivered(5)
    assert card(*mail).delivery_date == day(5)
    assert card(*mail, delivered(8, "1001")).delivery_date == day(8)


def test_a_hint_reaches_back_thirty_days_and_never_forward():
    assert card(ordered(1, "1"), delivered(31)).delivery_date == day(31)
    assert card(ordered(1, "1"), delivered(32)).delivery_date is None
    assert card(ordered(5, "1"), delivered(4)).delivery_date is None


def test_a_parcel_that_could_belong_to_two_orders_is_partial():
    found = by_id(cards(ordered(1, "1"), ordered(2, "2"), shipped(3, None, "P1")))
    assert found[None].partial
    assert found["1"].ship_date is found["2"].ship_date is None


def test_a_shops_parcel_with_no_candidate_starts_a_full_order():
    found = card(shipped(3, None, "P1", windows=[window(30)]), delivered(6))
    assert (found.partial, found.purchase_date, found.return_by_date) == (False, day(3), day(36))


def test_merging_a_partial_card_gives_the_order_its_dates():
    order, parcel = ordered(1, "1", windows=[window(30)]), delivered(5, None, "P1", carrier=True)
    merge = said("merge").model_copy(update={"refs": (parcel.mail_id, order.mail_id)})
    found = card(order, parcel, decisions=[merge])
    assert (found.merchant_domain, found.return_by_date, found.partial) == ("alder.example", day(35), False)
