"""The stored flags say what the cards say, whatever has changed since they were worked out."""

import pytest

from mailbot.digest.flagging import update_flags, urgent_count
from mailbot.domain.policy import Anchor, ShopTerms, Window
from mailbot.domain.reading import MailType, Outcome, Reading
from mailbot.orders.cards import Rules
from mailbot.orders.coverage import lacks_window
from tests.household import day


def assert_flags_follow_the_cards(account, today):
    cards = account.cards(today)
    urgent = [card for card in cards if card.is_urgent]
    assert urgent_count(account, today) == len(urgent)
    update_flags(account, today)
    assert urgent_count(account, today) == len(urgent)
    assert account.flags.urgent_mail_ids() == {mail_id for card in urgent for mail_id in card.source_email_ids}
    undated = {card.order_key for card in cards if card.merchant_domain and lacks_window(card, today)}
    assert set(account.flags.undated(except_shops=[])) == undated


def urgent(house, offset=0):
    assert_flags_follow_the_cards(house.account, day(offset))
    return urgent_count(house.account, day(offset))


def terms(days, on):
    window = Window(days=days, starts=Anchor.ORDER, quote=f"Return within {days} days of your order.")
    stated = ShopTerms(domain="aldergoods.example", sent_on=day(on), windows=(window,))
    return Reading(mail_id=f"advert {days} {on}", outcome=Outcome.IGNORED, reason="An advert.", terms=stated)


@pytest.mark.parametrize(
    ("command", "left"),
    [("keep {code}", 0), ("ignore Alder Goods", 0), ("deadline {code} in 30 days", 0), ("pause", 1)],
)
def test_they_follow_a_command_and_its_undo(house, command, left):
    code = house.buy(left=3)
    assert urgent(house) == 1
    house.do(command.format(code=code))
    assert urgent(house) == left
    house.do("undo")
    assert urgent(house) == 1


@pytest.mark.parametrize("shop", ["Alder Goods", "default"])
def test_they_follow_a_rule(house, shop):
    house.buy(left=None, on=-10)
    assert urgent(house) == 0
    house.do(f"policy {shop} 14 days from order")
    assert urgent(house) == 1
    house.do("undo")
    assert urgent(house) == 0


def test_they_follow_the_day_in_both_directions(house):
    house.buy(left=10)
    assert [urgent(house, offset) for offset in (0, 5, 11, 5)] == [0, 1, 0, 1]


def test_they_follow_a_setting(house, open_accounts):
    house.hear(MailType.DELIVERY, "48213", on=-10, delivery_date=day(-10))
    assert urgent(house) == 0
    restarted = open_accounts().choose(house.account.address)
    restarted.rules = Rules(default_days=14)
    assert_flags_follow_the_cards(restarted, day(0))
    assert urgent_count(restarted, day(0)) == 1


def test_they_follow_the_shops_other_mail(house):
    house.buy(left=None, on=-10)
    assert urgent(house) == 0
    house.record(terms(60, on=-40))
    assert urgent(house) == 0
    house.record(terms(14, on=-1))
    assert urgent(house) == 1


def test_a_repeat_of_old_terms_brings_them_within_reach_of_a_later_order(house):
    house.buy(left=None, on=-10)
    house.record(terms(14, on=-500))
    assert urgent(house) == 0
    house.record(terms(14, on=-1))
    assert urgent(house) == 1
