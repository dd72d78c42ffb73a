"""Items on their way back, and their money."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.domain.decision import ChosenItem
from mailbot.domain.item import LineItem
from mailbot.domain.notice import Charges, RefundTime
from tests.orders.readings import (
    cancelled,
    card,
    cards,
    day,
    delivered,
    last_day,
    ordered,
    refunded,
    returned,
    said,
    shipped,
    window,
)


def item(name, variant=None, amount=None, quantity=1):
    return LineItem(name=name, variant=variant, quantity=quantity, amount=amount)


def order(*items, **fields):
    total = {"amount": sum(each.amount for each in items), "currency": "USD", "windows": [window(30, "order")]}
    return ordered(1, "1", items=items, **total | fields)


def received(on, *items, **fields):
    return returned(on, "1", items=items, handed_over=True, **fields)


def paid(on, amount, *items, **fields):
    return refunded(on, "1", items=items, refund_amount=amount, **fields)


def states(found):
    return [each.status for each in found.items]


def money(found):
    return found.refund_status, found.refund_expected, found.refund_received


MEDIUM, LARGE, PANTS = item("Linen shirt", "Blue / M", 40), item("Linen shirt", "Blue / L", 40), item("Pants", None, 70)
CLOTHES = order(MEDIUM, LARGE, PANTS)
COAT = order(item("Wool coat", None, 320))


@pytest.mark.parametrize(
    "named", [MEDIUM, item("Linen Shirt - Medium"), item("shirt", "size M"), item("Linen shirts", "M", 40)]
)
def test_one_size_goes_back_and_the_other_stays_watched(named):
    found = card(CLOTHES, received(5, named))
    assert (found.status, states(found), found.at_stake) == ("active", ["returned", "open", "open"], 110)
    assert money(found) == ("awaited", 40, None)


def test_an_item_under_another_name_is_found_by_its_amount():
    assert states(card(CLOTHES, received(5, item("SKU 4410", None, 70)))) == ["open", "open", "returned"]


def test_an_unclear_return_closes_nothing_and_the_users_answer_settles_it():
    mail = CLOTHES, received(5, item("Linen shirt")), paid(7, 40)
    found = card(*mail)
    assert (states(found), found.unclear_mail.sent_on) == (["open"] * 3, day(5))
    answer = said("returned", CLOTHES, items=[ChosenItem(name="Linen shirt", variant="Blue / L", index=1)])
    found = card(*mail, decisions=[answer])
    assert (states(found), found.unclear_mail) == (["open", "refunded", "open"], None)
    assert money(found) == ("complete", 40, 40)


def test_one_of_three_like_units_is_one_however_often_it_is_told():
    mugs, one = order(item("Mug", None, 36, 3)), item("Mug")
    found = card(mugs, returned(4, "1", items=[one]), received(5, one), received(7, one), paid(8, 12, one))
    assert (found.status, found.at_stake, money(found)) == ("active", 24, ("complete", 12, 12))


def test_the_refund_of_what_the_user_returned_is_not_short():
    pants = said("returned", CLOTHES, on=5, items=[ChosenItem(name="Pants", index=2)])
    found = card(CLOTHES, paid(9, 70), decisions=[pants])
    assert (found.status, states(found), money(found)) == ("active", ["open", "open", "refunded"], ("complete", 70, 70))


def test_a_chosen_item_is_found_again_after_a_new_reading_moves_and_rewords_it():
    chosen = ChosenItem(name="Linen shirt Blue L", index=0)
    assert states(card(CLOTHES, decisions=[said("dismissed", CLOTHES, items=[chosen])])) == ["open", "kept", "open"]


@pytest.mark.parametrize(
    ("mail", "status", "shortfall"),
    [
        ([paid(9, 245)], "short", 75),
        ([received(5), paid(9, 245)], "short", 75),
        ([received(5), paid(9, 315)], "complete", None),
        ([received(5), paid(9, 245, refund_fee=75)], "complete", None),
        ([received(5, refund_promised=320), paid(9, 312, refund_fee=8)], "complete", None),
        ([received(5, refund_promised=320), received(6, refund_promised=245), paid(9, 245)], "short", 75),
        ([received(5), paid(9, 245, more_follows=True)], "awaited", None),
        ([received(5), paid(8, 245), paid(9, 75)], "complete", None),
    ],
)
def test_a_refund_is_short_unless_something_explains_it(mail, status, shortfall):
    found = card(COAT, *mail)
    assert (found.status, found.refund_status, found.refund.shortfall) == ("refunded", status, shortfall)


def test_a_fee_in_percent_is_taken_from_what_was_paid():
    assert money(card(COAT, received(5, refund_fee_percent=15), paid(9, 272))) == ("complete", 272, 272)


def test_the_promised_sum_completes_a_list_that_was_read_in_part():
    found = card(CLOTHES, received(5, PANTS, refund_promised=150))
    assert (found.status, found.refund_expected) == ("returned", 150)


def test_one_of_two_pairs_is_paid_for():
    boots, loafers = item("Boots", None, 189), item("Loafers", None, 181)
    found = card(order(boots, loafers), received(5, boots, loafers, refund_promised=370), paid(9, 181))
    assert (states(found), found.refund.shortfall) == (["returned", "refunded"], 189)


@pytest.mark.parametrize("is_called_so", [True, False])
def test_goodwill_closes_nothing_and_the_rest_is_awaited(is_called_so):
    lamp = order(item("Lamp", None, 220))
    mail, back = [lamp, paid(4, 20, is_adjustment=is_called_so)], [said("returned", lamp, on=6)]
    assert (card(*mail).status, money(card(*mail))) == ("active", (None, None, None))
    found = card(*mail, decisions=back)
    assert (found.status, money(found), found.refund.awaited) == ("returned", ("awaited", 220, None), 200)
    assert card(*mail, paid(9, 200), decisions=back).refund_status == "complete"


def test_an_item_bears_its_share_of_discount_and_tax_and_postage_stays_with_the_shop():
    taxed = order(MEDIUM, LARGE, PANTS, amount=Decimal(137), charges=Charges(discount=30, tax=12, postage=5))
    assert card(taxed, received(5, MEDIUM, refund_fee=6)).refund_expected == Decimal("29.20")
    assert card(taxed, received(5)).refund_expected == 132


def test_postage_that_was_not_read_raises_no_alarm():
    assert card(order(PANTS, amount=78), received(5), paid(9, 70)).refund_status == "complete"


@pytest.mark.parametrize(
    ("time", "last_quiet_day"), [(None, 20), (RefundTime(days=30), 36), (RefundTime(days=6, business=True), 16)]
)
def test_a_refund_is_overdue_after_the_time_that_the_shop_states(time, last_quiet_day):
    mail = COAT, received(6, refund_time=time)  # a Friday
    found = [card(*mail, today=today).refund_status for today in (last_quiet_day, last_quiet_day + 1)]
    assert found == ["awaited", "overdue"]


@pytest.mark.parametrize(
    ("second", "total"),
    [(paid(9, 40, MEDIUM), 40), (paid(9, 40), 40), (paid(9, 40, LARGE), 80), (paid(9, None), 40)],
)
def test_equal_refunds_count_twice_only_for_different_items(second, total):
    assert card(CLOTHES, paid(7, 40, MEDIUM), second).refund_received == total


def test_store_credit_settles_it_and_keeps_its_expiry():
    found = card(COAT, received(5), paid(7, 320, as_credit=True, credit_expires_on=day(300)), today=60)
    assert (found.refund_status, found.refund.credit, found.refund.credit_expires_on) == ("complete", 320, day(300))


def test_an_exchange_awaits_no_money_and_its_replacement_has_its_own_window():
    mail = [order(MEDIUM, windows=[window(30)]), delivered(3, "1"), received(8, MEDIUM, is_exchange=True)]
    found = card(*mail, shipped(10, "1", items=[LARGE]), delivered(14, "1"), today=20)
    assert (found.status, states(found), found.return_by_date) == ("active", ["returned", "open"], day(44))
    assert found.refund_status is None


def test_a_lapsed_label_goes_back_to_the_window():
    mail = COAT, returned(5, "1", last_days=[last_day(12)])
    assert (card(*mail).return_by_date, states(card(*mail))) == (day(12), ["returning"])
    found = card(*mail, today=13)
    assert (found.status, found.return_by_date, states(found)) == ("active", day(31), ["open"])


def test_a_cancellations_refund_is_watched_only_if_it_is_promised():
    assert money(card(CLOTHES, cancelled(2, "1", items=[PANTS]), today=30)) == (None, None, None)
    promised = CLOTHES, cancelled(2, "1", items=[PANTS], promises_refund=True)
    assert money(card(*promised, today=30)) == ("overdue", 70, None)
    found = card(*promised, paid(5, 50))
    assert (states(found), found.refund.shortfall) == (["open", "open", "cancelled"], 20)


@pytest.mark.parametrize(
    "receipt",
    [
        returned(6, None, carrier=True, handed_over=True, return_tracking_numbers=["1Z770014"]),
        returned(6, None, carrier=True, handed_over=True, return_number="RMA-5512"),
        returned(6, None, handed_over=True, return_number="1"),
        delivered(6, None, "1Z770014", carrier=True),
    ],
)
def test_a_receipt_joins_by_return_number_or_label(receipt):
    approval = returned(5, "1", items=[PANTS], return_number="RMA5512", return_tracking_numbers=["1Z770014"])
    found = card(CLOTHES, approval, receipt)
    assert (states(found), found.delivery_date) == (["open", "open", "returned"], None)


def test_a_label_that_was_only_made_is_no_drop_off():
    approval = returned(5, "1", items=[PANTS], return_tracking_numbers=["1Z770014"])
    assert states(card(CLOTHES, approval, shipped(5, None, "1Z770014", carrier=True)))[2] == "returning"


def test_the_card_is_headed_by_the_parcel_whose_day_comes_next():
    mail = [order(MEDIUM, PANTS, windows=[window(30)])]
    mail += [delivered(3, "1", "A1", items=[PANTS]), delivered(9, "1", "B2", items=[MEDIUM])]
    assert (card(*mail).item_summary, card(*mail).return_by_date) == ("Pants", day(33))
    found = card(*mail, received(10, PANTS))
    assert (found.item_summary, found.return_by_date) == ("Linen shirt", day(39))


def test_refunded_settles_a_part_and_leaves_the_rest_open():
    found = card(CLOTHES, received(5, PANTS), decisions=[said("refunded", CLOTHES, in_part=True)], today=25)
    assert (states(found), money(found)) == (["open", "open", "refunded"], ("complete", 70, 70))


SOME = st.lists(st.sampled_from([MEDIUM, LARGE, PANTS, item("Linen shirt")]), unique=True, max_size=3)
DAYS, SUMS = st.integers(2, 25), st.sampled_from([None, 10, 40, 70, 110, 150])
MAIL = st.one_of(
    st.builds(lambda on, items, part: returned(on, "1", items=items, in_part=part), DAYS, SOME, st.booleans()),
    st.builds(lambda on, items, due: received(on, *items, refund_promised=due), DAYS, SOME, SUMS),
    st.builds(lambda on, items: received(on, *items, is_exchange=True, replacements=[LARGE]), DAYS, SOME),
    st.builds(lambda on, items, amount: paid(on, amount, *items), DAYS, SOME, SUMS),
    st.builds(lambda on, items, due: cancelled(on, "1", items=items, promises_refund=due), DAYS, SOME, st.booleans()),
)
WORDS = st.builds(
    lambda action, on, pants: said(action, CLOTHES, on=on, items=[ChosenItem(name="Pants", index=2)] * pants),
    st.sampled_from(["returning", "returned", "returned_partly", "exchanged", "refunded", "dismissed"]),
    DAYS,
    st.booleans(),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(MAIL, max_size=6), st.lists(WORDS, max_size=3), st.randoms())
def test_any_history_keeps_the_rules(mail, words, random):
    found = card(CLOTHES, *mail, decisions=words, today=26)
    assert cards(*random.sample([CLOTHES, *mail, *mail], 1 + 2 * len(mail)), decisions=words, today=26) == [found]
    assert found.is_open == any(each.is_open for each in found.items) or found.status == "expired"
    if not any(word.action == "refunded" for word in words):
        announced = sum(each.notices[0].refund_amount or 0 for each in mail)
        assert (found.refund_received or 0) + (found.refund.other or 0) <= announced


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(MAIL, max_size=3), SOME, SUMS, st.integers(0, 10))
def test_a_refund_that_is_announced_again_changes_no_sum(before, items, amount, later):
    once = [CLOTHES, *(each for each in before if each.facts.type != "refund"), paid(30, amount, *items)]
    assert money(card(*once, paid(30 + later, amount, *items), today=45)) == money(card(*once, today=45))
