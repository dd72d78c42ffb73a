from datetime import time
from decimal import Decimal

import pytest

from mailbot.commands.parsing import MAX_CHARACTERS, MAX_COMMANDS
from mailbot.commands.verbs import COURIER_VERBS, Verb
from mailbot.domain.card import Status
from mailbot.domain.policy import Anchor
from mailbot.domain.reading import MailType
from tests.household import FROM_DELIVERY, day


@pytest.fixture
def shoes(house):
    return house.buy("Pegasus running shoes", shop="Nike", order_id="112-4455667-1234567")


@pytest.fixture
def jacket(house):
    return house.buy("Wool jacket", order_id="48213")


@pytest.mark.parametrize(
    "typed",
    [
        "returned {code}",
        "RETURNED {lower}.",
        "Returned: {code}!",
        "returned {key}",
        "returned #112-4455667-1234567",
        "returned 11244556671234567",
        "returned order 112–4455667—1234567",
        "returned 4567",
        "returned nike 4567",
        "I returned the Nike shoes, thanks",
        "Hi! I’ve just returned my running shoe. Thank you 😊",
        "returned “{code}”",
        "“returned {code}”",
        "- returned\u00a0{code}\u200b",
        "sent back the pegasus",
        "Hello\n\nreturned nike.example\n\nThanks,\nSam Miller\n+1 555 0100",
    ],
)
def test_understands_what_people_type_on_phones(house, shoes, jacket, typed):
    house.do(typed.format(code=shoes, lower=shoes.lower(), key=house.card(shoes).order_key))
    assert (house.card(shoes).status, house.card(jacket).status) == (Status.RETURNED, Status.ACTIVE)


@pytest.mark.parametrize(
    "typed",
    [
        "Not returned yet",
        "I haven’t returned {code}",
        "returned {code} not yet",
        "I will have returned {code} by Monday",
        "Returned {code}. Just kidding",
        "returned {code}, but not the jacket",
        "returned {code} tomorrow",
        "don't keep {code}",
        "returned it",
        "returned 567",
        "returned the nike jacket",
        "returned {code}, Z9Z9Z",
        "pause for a second and think",
        "Ignore my last mail",
        "ignore {code}",
        "policy nike is not 30 days",
        "",
    ],
)
def test_doubtful_lines_change_nothing(house, shoes, jacket, typed):
    house.refused(typed.format(code=shoes))


@pytest.mark.parametrize(
    ("typed", "suggestion"),
    [
        ("snuze K7Q 3 days", "snooze K7Q 3 days"),
        ("lsit", "list"),
        ("the weather is fine", "help"),
    ],
)
def test_suggests_the_nearest_command(house, typed, suggestion):
    assert f'Did you mean "{suggestion}"?' in house.refused(typed)


def test_a_command_with_words_that_fit_nothing_is_only_suggested(house, jacket):
    assert f'Did you mean "keep {jacket}"?' in house.refused("keep 48213 blorp")


@pytest.mark.parametrize(("shop", "typed"), [("H&M", "h&m"), ("Levi’s", "levis"), ("Décathlon", "DECATHLON")])
def test_a_shops_name_fits_however_it_is_spelled(house, jacket, shop, typed):
    code = house.buy("Shirt", shop=shop, domain="shop.example")
    house.do(f"keep {typed}")
    assert not house.card(code).is_open


def test_lists_the_candidates_when_several_fit(house, shoes):
    other = house.buy("Court shoes", shop="Nike")
    answer = house.refused("returned the nike shoes")
    assert shoes in answer
    assert other in answer


def test_an_order_of_long_ago_does_not_make_a_name_ambiguous(house, shoes):
    old = house.buy("Court shoes", shop="Nike", on=-400, left=-370)
    house.do("returned the nike shoes")
    assert (house.card(shoes).status, house.card(old).status) == (Status.RETURNED, Status.EXPIRED)


@pytest.mark.parametrize("joined", ["{}, {}", "{} {}", "{} and {}", "the shoes and the jacket"])
def test_several_orders_are_one_command_and_one_undo(house, shoes, jacket, joined):
    house.do(f"refunded {joined.format(shoes, jacket)}")
    assert {card.status for card in house.cards()} == {Status.REFUNDED}
    house.do("undo")
    assert {card.status for card in house.cards()} == {Status.ACTIVE}


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", ". ", " and "])
def test_several_commands_in_one_text(house, shoes, jacket, between):
    house.do(f"Returned {shoes}{between}I'll keep the jacket")
    assert (house.card(shoes).status, house.card(jacket).status) == (Status.RETURNED, Status.DISMISSED)


def test_a_bad_line_does_not_stop_the_others(house, shoes):
    answer = house.say(f"frobnicate\ndismiss {shoes}")
    assert [result.done for result in answer.results] == [False, True]
    assert house.card(shoes).status is Status.DISMISSED


@pytest.mark.parametrize(
    "typed",
    [
        "returned 48213, nike",
        "returned 48213 partly",
        "keep 48213",
        "snooze 48213",
        "deadline 48213 Apr 30",
        "delivered 48213",
        "note 48213 too small",
        "merge 48213 nike",
        "policy alder 45 days",
        "ignore nike",
        "add Birch, Lamp",
    ],
)
def test_the_undo_that_an_answer_offers_restores_the_cards(house, shoes, jacket, typed):
    before = house.cards()
    (result,) = house.do(typed).results
    assert house.cards() != before
    house.do(result.undo)
    assert house.cards() == before


def test_undo_with_an_order_leaves_later_commands_on_others(house, shoes, jacket):
    house.do(f"keep {shoes}\nkeep {jacket}\nundo {shoes}")
    assert (house.card(shoes).status, house.card(jacket).status) == (Status.ACTIVE, Status.DISMISSED)
    assert "no command to take back" in house.refused(f"undo {shoes}")


def test_saying_returned_twice_does_not_restart_the_refund_clock(house, shoes):
    house.do(f"returned {shoes} yesterday")
    house.do(f"returned {shoes}", 5)
    assert house.card(shoes, 5).refund.awaited_since == day(-1)


@pytest.mark.parametrize("typed", ["returned {} partly", "I partially returned {}"])
def test_a_partial_return_awaits_a_refund_and_stays_open(house, shoes, typed):
    house.do(typed.format(shoes))
    assert house.card(shoes).is_open
    assert house.card(shoes).refund.awaited_since == day(0)


@pytest.mark.parametrize(
    ("until", "expected"), [("", 3), ("5 days", 5), ("for a week", 7), ("until Monday", 3), ("Dec 1", 19)]
)
def test_snooze_ends_on_the_day_before_the_last_at_the_latest(house, jacket, until, expected):
    house.do(f"snooze 48213 {until}")
    assert house.card(jacket).snoozed_until == day(expected)


def test_deadline_and_delivered_set_their_dates(house):
    code = house.buy(left=None, windows=[FROM_DELIVERY])
    house.do("delivered the wool jacket on Tuesday")
    assert (house.card(code).delivery_date, house.card(code).return_by_date) == (day(-3), day(27))
    house.do(f"Deadline {code} April 2, 2026.")
    assert (house.card(code).return_by_date, house.card(code).deadline_source) == (day(13), "user")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("deadline 48213", "deadline ORDER DATE"),
        ("deadline 48213 04/05", "two ways"),
        ("deadline 48213 Feb 30", "no such day"),
        ("delivered 48213 Mar 25", "still to come"),
        ("delivered 48213 Jan 5", "only ordered on"),
        ("snooze 48213 yesterday", "not in the future"),
        ("policy alder", "policy SHOP 45 days"),
        ("policy alder 0 days", "1 to 3,650"),
        ("policy alder forget", "no rule"),
        ("unignore alder", "not ignored"),
        ("merge 48213 48213", "two different"),
        ("note 48213", "note ORDER TEXT"),
        ("note 48213 " + "x" * 1001, "1,000 characters"),
        ("add Birch", "add SHOP, ITEM"),
        ("add Birch, Lamp, by whenever", "as a date"),
        ("digest 25:00", "digest 7am"),
    ],
)
def test_a_refusal_names_the_next_step(house, jacket, typed, advice):
    assert advice in house.refused(typed)


def test_policy_recomputes_past_and_future_orders_until_it_is_forgotten(house):
    past, other = house.buy(left=None), house.buy(left=None, shop="Nike")
    assert past in house.do("policy Alder Goods 45 days from order").text
    future = house.buy("Scarf", left=None, on=0)
    assert [house.card(code).return_by_date for code in (past, future, other)] == [day(35), day(45), None]
    assert house.card(past).window_starts is Anchor.ORDER
    house.do("policy aldergoods.example forget")
    assert house.card(past).return_by_date is None


def test_a_rule_can_be_taught_before_the_first_order_and_forgotten_after(house):
    assert "no order from it" in house.do("policy Birch & Co 2 weeks from shipping").text
    code = house.buy(left=None, shop="Birch & Co")
    assert house.card(code).return_window_days == 14
    house.do("policy birch forget")
    assert house.card(code).return_window_days is None


def test_a_rule_in_months_never_runs_past_the_calendars(house):
    code = house.buy(left=None, on=-38)  # 10 February
    house.do("policy alder 1 month from order")
    assert str(house.card(code).return_by_date) == "2026-03-10"


def test_a_name_that_fits_two_shops_is_refused(house):
    house.buy(shop="Nike", domain="nike.example")
    house.buy(shop="Nike", domain="nike.test")
    assert "nike.example, nike.test" in house.refused("policy nike 60 days")


def test_ignore_hides_a_shop_until_unignore(house, shoes, jacket):
    house.do("ignore alder")
    assert [card.code for card in house.cards()] == [shoes]
    house.do("unignore Alder")
    assert len(house.cards()) == 2


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("note 48213 Is the “zip” broken? Keep the box, thanks.", "Is the “zip” broken? Keep the box, thanks."),
        ("note wool jacket: wool itches", "wool itches"),
        ("Note the jacket the zip is broken", "the zip is broken"),
        ("note 48213 - call at 10:30", "call at 10:30"),
        ("note 48213 old\nnote 48213 forget", None),
    ],
)
def test_a_note_is_kept_as_typed(house, jacket, typed, note):
    house.do(typed)
    assert house.card(jacket).notes == note


@pytest.mark.parametrize("names", ["{} {}", "{} and {}", "the nike shoes the wool jacket"])
def test_both_codes_and_both_ids_work_after_a_merge(house, shoes, jacket, names):
    house.do(f"merge {names.format(shoes, jacket)}")
    (card,) = house.cards()
    for name in (shoes, jacket, "48213", "1234567"):
        assert house.do(f"show {name}").results[0].cards == (card,)


@pytest.mark.parametrize(
    ("typed", "item", "amount", "currency", "last_day"),
    [
        ("add Birch, Desk lamp", "Desk lamp", None, None, None),
        ("Add Birch, Desk lamp, $1,299.50, by April 2, 2026.", "Desk lamp", "1299.50", "USD", day(13)),
        ("add Birch,Desk lamp,12,50 €", "Desk lamp", "12.50", "EUR", None),
        ("add Birch, Lamp, brass, 80 CHF by monday", "Lamp, brass", "80", "CHF", day(3)),
        ("add Birch, Stand by Me, 2 pcs", "Stand by Me, 2 pcs", None, None, None),
        ("add Birch, Lamp (brass), 40", "Lamp (brass)", "40", None, None),
        ("add Birch, Lamp (brass)", "Lamp (brass)", None, None, None),
    ],
)
def test_add_makes_a_card(house, typed, item, amount, currency, last_day):
    house.do(typed)
    (card,) = house.cards()
    assert (card.merchant_display_name, card.item_summary, card.return_by_date) == ("Birch", item, last_day)
    assert (card.amount, card.currency) == (amount and Decimal(amount), currency)


def test_an_added_purchase_gets_the_catalogs_window(monkeypatch, open_accounts, house):
    monkeypatch.setenv("MAILBOT_USE_CATALOG", "true")
    house.account = open_accounts().choose()
    house.do("add amazon, Kettle")
    (card,) = house.cards()
    assert (card.merchant_domain, card.deadline_source) == ("amazon.com", "catalog")


def test_check_asks_the_worker_to_read_the_mail_again(house, jacket):
    house.do(f"check {jacket}")
    assert house.account.mails.checks_requested() == set(house.card(jacket).source_email_ids)
    assert house.account.health.activity().scan_requested


def test_show_list_and_help_only_answer(house, shoes):
    code = house.buy(left=None, windows=[FROM_DELIVERY], order_id="48213")
    house.hear(MailType.DELIVERY, "48213", on=-5, delivery_date=day(-5))
    shown = house.do(f"why {code}?").text
    assert FROM_DELIVERY.quote in shown
    assert "delivered 15 Mar + 30 days = 14 Apr" in shown
    listed = house.do("List.").text
    assert listed.index(shoes) < listed.index(code)
    assert all(f"→ {verb}" in house.do("help").text for verb in Verb if verb not in COURIER_VERBS)
    assert house.account.decisions.all() == []


def test_the_schedule_commands_are_stored(house):
    house.do("Digest at 7:30 a.m.\npause")
    preferences = house.account.decisions.preferences()
    assert (preferences.digest_time, preferences.paused) == (time(7, 30), True)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("keep 48213\n" * (MAX_COMMANDS + 1), "50 commands"),
        ("keep 48213\n" + "x" * MAX_CHARACTERS, "20,000 characters"),
    ],
    ids=["commands", "characters"],
)
def test_text_past_a_limit_is_refused_whole(house, jacket, text, limit):
    assert limit in house.refused(text)


def test_a_merge_across_shops_warns_of_the_order_and_the_day_that_it_hides(house):
    dress = house.buy("Dress", left=None, windows=[FROM_DELIVERY], order_id="1")
    house.hear(MailType.DELIVERY, "1", on=-9, delivery_date=day(-9))
    coat = house.buy("Coat", shop="Borel", left=60)
    text = house.do(f"merge {dress} {coat}").text
    assert "they are from Alder Goods and Borel" in text
    assert f"{dress} had the earlier last day" in text


def test_a_rule_shows_the_order_that_it_has_just_closed(house):
    old, new = house.buy("Old hat", left=None, on=-40), house.buy("New hat", left=None, on=-1)
    (result,) = house.do("policy Alder Goods 30 days from order").results
    assert {card.code: card.status for card in result.cards} == {old: Status.EXPIRED, new: Status.ACTIVE}


def test_a_rule_for_a_shop_with_no_orders_says_what_may_be_wrong(house, jacket):
    assert "Did you mean Alder Goods?" in house.do("policy Alder Godds 30 days").text
    assert "Its orders are hidden" in house.do("ignore Alder Goods\npolicy Alder Goods 30 days").text


def test_a_snooze_with_no_effect_does_not_use_up_the_undo(house, jacket):
    urgent = house.buy("Hat", left=0)
    assert 'Took back "keep"' in house.do(f"keep {jacket}\nsnooze {urgent}\nundo").text
