import html
from decimal import Decimal

import pytest

from mailbot.commands.parsing import MAX_PAGE
from mailbot.domain.decision import Action, Decision
from mailbot.domain.reading import MailType
from tests.household import FROM_DELIVERY, TODAY, day, quoted, text_of

RULE = "You can return any item within 21 days of purchase."
PAGE = f"""Alder Goods
Help
list
keep 48213
----------
From: our workshop to your door
Sam
Returns
Members get 90 days to return their orders.
| Good to know |
{RULE}
Sale items
These must be sent back within 7 days of delivery.
pause
"""


@pytest.fixture
def jacket(house):
    return house.buy(order_id="48213", left=None)


def assert_taught(house, code):
    card = house.card(code)
    assert (card.return_by_date, card.deadline_source, card.evidence_quote) == (day(11), "user_policy", RULE)
    assert [decision.action for decision in house.account.decisions.all()] == [Action.POLICY]


@pytest.mark.parametrize(
    "opening", ["policy alder says ", "Hi,\n\nPolicy for Alder Goods says:\r\n", "list. policy\u00a048213 says\n\n"]
)
def test_a_pasted_page_becomes_the_rule_and_is_never_obeyed(house, jacket, opening):
    answer = house.do(opening + PAGE)
    assert_taught(house, jacket)
    assert RULE in answer.text
    assert "within 7 days" in answer.text


def test_a_page_has_a_limit_of_its_own(house, jacket):
    page = PAGE.rjust(MAX_PAGE, "\n").replace("\n" * 50, "Our story began in a small shed by the river Exe.\n")
    assert "100,000 characters" in house.refused(f"policy alder says {page} and more")
    house.do(f"policy alder says {page}")
    assert_taught(house, jacket)


@pytest.mark.parametrize("as_html", [False, True])
def test_a_page_in_a_reply_ends_only_at_the_quoted_mail(house, jacket, as_html):
    house.buy("Lamp", shop="Birch", left=2)
    digest, other = house.digest(), "Return any item within 10 days of delivery."
    if as_html:
        body = "<hr>".join(f"<div>{html.escape(line)}</div>" for line in PAGE.splitlines())
        house.reply(html=f'policy alder says{body}<div class="gmail_quote">{other}</div>', to=digest)
    else:
        house.reply(f"policy alder says\n{PAGE}\nOn Fri, Sam wrote:\n{quoted(digest)}> {other}\n", to=digest)
    assert_taught(house, jacket)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("policy alder says Refunds take 10 days.\nkeep 48213", "no return window"),
        ("policy alder says", "Paste the text"),
        (f"policy says {PAGE}", "Name the shop"),
        (f"Alder's return policy says {PAGE}", "policy SHOP says"),
        ("policy default forget", "none to forget"),
        ("add Birch, TV, on Blak Friday", "as a date"),
        ("add Birch, TV, on April 2", "not come yet"),
        ("add Birch, TV, 03/04", "two ways"),
        ("add Birch, TV, Aug 20", "purchase or the last day"),
        ("add Birch, TV, on March 18, by March 10", "before the purchase"),
    ],
)
def test_what_cannot_be_taught_changes_nothing(house, jacket, typed, reason):
    assert reason in house.refused(typed)


def test_the_default_dates_only_orders_that_had_no_date(house, jacket):
    stated = house.buy("Lamp", shop="Birch", left=5)
    assert jacket in text_of(house.reply("policy default 30 days", to=house.digest()))
    assert (house.card(jacket).return_by_date, house.card(jacket).deadline_source) == (day(20), "default")
    assert house.card(stated).return_by_date == day(5)
    house.do("policy default forget")
    assert house.card(jacket).return_by_date is None


def test_a_rule_that_release_0_1_0_stored_for_a_shop_called_default_is_the_default(house, jacket):
    house.account.ingest.decide(Decision(action=Action.POLICY, made_on=TODAY, shop="Default", text="Default", days=30))
    assert house.card(jacket).deadline_source == "default"
    house.do("policy default forget")
    assert house.card(jacket).return_by_date is None


def test_the_answer_names_an_order_that_a_rule_moves_past_its_own_mail(house, jacket):
    boots = house.buy("Boots", order_id="48214", left=None, windows=[FROM_DELIVERY])
    house.hear(MailType.DELIVERY, "48214", on=-5, delivery_date=day(-5))
    for days, move in ((60, "14 Apr to 14 May"), (45, "14 May to 29 Apr")):
        (result,) = house.do(f"policy {jacket} {days} days").results
        assert f"{boots} (Boots) from {move}, later than the shop's own mail" in result.message
    assert "own mail" not in house.do("policy alder 20 days").results[0].message


@pytest.mark.parametrize(
    ("typed", "item", "amount", "bought", "last"),
    [
        ("TV, $599, Nov 28", "TV", 599, -112, None),
        ("TV, $599 Nov 28", "TV", 599, -112, None),
        ("TV, $599, 28.11.", "TV", 599, -112, None),
        ("TV, Friday, Nov 28, 2025, 599", "TV", 599, -112, None),
        ("TV, 55 inch, $1,599, on March 2, 2026, by April 2", "TV, 55 inch", 1599, -18, 13),
        ("TV bought yesterday", "TV", None, -1, None),
        ("TV, $599, April 2", "TV", 599, 0, 13),
        ("Jeans, 32/34, on sale", "Jeans, 32/34, on sale", None, 0, None),
        ("Slip on shoes, 9.5, $80", "Slip on shoes, 9.5", 80, 0, None),
        ("Calendar, 2 years", "Calendar, 2 years", None, 0, None),
    ],
)
def test_add_takes_the_day_of_the_purchase(house, typed, item, amount, bought, last):
    house.do(f"add Birch, {typed}")
    (card,) = house.cards()
    assert (card.item_summary, card.amount) == (item, amount and Decimal(amount))
    assert (card.purchase_date, card.return_by_date) == (day(bought), last and day(last))
