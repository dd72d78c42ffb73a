from decimal import Decimal

import pytest

from mailbot.digest.reminders import credit_topic
from mailbot.domain.card import Refund
from mailbot.domain.policy import LastDay
from mailbot.domain.reading import MailType, Outcome
from tests.commands.test_items import ITEMS
from tests.household import day, html_of, text_of


@pytest.fixture
def welcomed(house):
    house.digest(-1)
    return house


def days_with(house, words, days):
    return [offset for offset in days for mail in house.tick(offset) if words in mail["Subject"]]


def refund_short(house, **order):
    code = house.buy("Wool coat", price="320", order_id="48213", **order)
    house.hear(MailType.RETURN, "48213", on=-4, handed_over=True, in_full=True)
    house.hear(MailType.REFUND, "48213", on=0, refund_amount=Decimal(245))
    return code


def test_a_short_refund_is_told_twice_however_old_the_order(welcomed):
    refund_short(welcomed, on=-300, left=-200)
    assert days_with(welcomed, "$75 short from Alder Goods", range(16)) == [0, 7]


def test_a_last_day_does_not_push_missing_money_out_of_the_subject(welcomed):
    code = refund_short(welcomed)
    welcomed.buy("Lamp", left=1, price="45")
    mail = welcomed.digest()
    assert mail["Subject"] == "Last day tomorrow: Lamp ($45) · $75 short from Alder Goods"
    assert f"chase%20{code}" in html_of(mail)


def test_refunded_ends_the_reminders(welcomed):
    code = refund_short(welcomed)
    welcomed.digest()
    welcomed.do(f"refunded {code}")
    assert days_with(welcomed, "short", range(1, 9)) == []


def test_items_have_their_own_buttons_and_only_open_ones_are_at_stake(welcomed):
    code = welcomed.buy(items=ITEMS, price="150", left=2)
    welcomed.do(f"returned {code} pants")
    mail = welcomed.digest()
    assert "$80 at stake" in text_of(mail)
    assert mail["Subject"] == "2 days left: Linen shirt and 1 more ($80)"
    assert f"keep%20{code}%20item%202" in html_of(mail)
    assert f"keep%20{code}%20item%203" not in html_of(mail)


def test_a_labels_last_day_names_what_to_send(welcomed):
    welcomed.buy(items=ITEMS, price="150", order_id="48213")
    last_day = LastDay(day=day(1), quote="Drop it off by March 21.")
    welcomed.hear(MailType.RETURN, "48213", on=-2, items=ITEMS[2:], last_days=[last_day])
    assert welcomed.digest()["Subject"] == "Last day tomorrow: send back Wide pants (32) ($70)"


def test_a_begun_return_is_brought_up_until_it_is_dropped_off(welcomed):
    code = welcomed.buy(left=None, on=0)
    welcomed.do(f"return {code}")
    assert days_with(welcomed, "Still to send back: Wool jacket", range(7)) == [0, 3, 6]
    welcomed.do(f"returned {code}", 7)
    assert days_with(welcomed, "send back", range(7, 13)) == []


def test_a_receipt_that_fits_no_order_is_told_once(welcomed):
    receipt = welcomed.reading(MailType.RETURN, "70707", on=0, shop="Birch", handed_over=True)
    welcomed.record(receipt.model_copy(update={"outcome": Outcome.UPDATE}))
    mail = welcomed.digest()
    assert mail["Subject"] == "A return fits no order (20 Mar)"
    assert "70707" in text_of(mail)
    assert welcomed.tick(1) == []


def test_store_credit_is_told_30_and_7_days_before_it_expires(house):
    card = house.card(house.buy())
    card = card.model_copy(update={"refund": Refund(credit=Decimal(40), credit_expires_on=day(40))})
    told = {}
    for offset in range(50):
        if topic := credit_topic(card, day(offset), told):
            told[topic] = day(offset)
    assert list(told.values()) == [day(10), day(33)]


def test_a_first_scan_raises_no_alarm_for_an_old_return(house):
    house.buy(order_id="48213", on=-100)
    house.hear(MailType.RETURN, "48213", on=-61, handed_over=True)
    assert "overdue" not in house.preview().subject
    assert "overdue" in house.preview(-1).subject


def test_a_mail_about_unknown_items_is_asked_about_once(welcomed):
    welcomed.buy(items=ITEMS, price="150", order_id="48213")
    welcomed.hear(MailType.RETURN, "48213", on=0, handed_over=True, in_part=True)
    assert days_with(welcomed, "Which items went back to Alder Goods?", range(4)) == [0]
