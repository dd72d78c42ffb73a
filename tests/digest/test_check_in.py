"""When an order with no deadline is asked about, and what the question offers."""

from urllib.parse import parse_qs, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from mailbot.accounts.account import rules_from
from mailbot.domain.reading import MailType
from mailbot.views.templates import card_text
from tests.household import day, html_of, text_of


def asked(house, days):
    return {offset: mail["Subject"] for offset in days for mail in house.tick(offset) if "Keeping" in mail["Subject"]}


def taps(mail):
    targets = {anchor.text(): anchor.attributes["href"] for anchor in LexborHTMLParser(html_of(mail)).css("a.button")}
    return {label: parse_qs(urlsplit(url).query)["body"][0].splitlines()[0] for label, url in targets.items()}


@pytest.mark.parametrize(
    ("shipped", "delivered", "expected"),
    [(None, None, 12), (1, None, 10), (8, None, 17), (1, 3, 8), (1, 9, 12), (1, 12, 12), (1, 13, 18), (None, 0, 5)],
)
def test_its_day_follows_the_parcel(house, shipped, delivered, expected):
    code = house.buy(left=None, on=0, order_id="48213")
    if shipped is not None:
        house.hear(MailType.SHIPPING, "48213", on=shipped, ship_date=day(shipped))
    if delivered is not None:
        house.hear(MailType.DELIVERY, "48213", on=delivered, delivery_date=day(delivered))
    card = house.card(code, expected)
    assert card.public()["check_in_date"] == str(day(expected))
    assert (card.return_by_date, card.status, card.alertable, card.is_urgent) == (None, "active", False, False)


def test_only_an_open_order_with_an_unknown_window_has_one(house, home):
    (home / "catalog.toml").write_text('["oak.example"]\nname = "Oak"\nkind = "unlimited"\n')
    house.account.rules = rules_from(house.account.settings.model_copy(update={"use_catalog": True}))
    house.buy("Dated")
    house.buy("Pre-order", left=None, preorder=True)
    house.buy("No limit", left=None, shop="Oak")
    house.buy("Final", left=None, final_sale_quote="This order is final sale.")
    house.do(f"keep {house.buy('Kept', left=None)}")
    house.buy("Unknown", left=None)
    assert [card.title for card in house.cards() if card.check_in_date] == ["Unknown"]


def test_it_is_asked_once_even_if_a_late_delivery_moves_its_day(house):
    house.buy("Desk lamp", left=None, on=0, order_id="48213", price="45")
    assert asked(house, range(15)) == {12: "Keeping Desk lamp ($45)?"}
    house.hear(MailType.DELIVERY, "48213", on=15, delivery_date=day(15))
    assert asked(house, range(15, 23)) == {}


def test_it_is_asked_late_for_21_days_and_no_longer(house):
    house.buy("Desk lamp", left=None, on=-33)
    house.buy("Old rug", left=None, on=-34)
    assert asked(house, [0, 1]) == {0: "Welcome to Return Watch · Keeping Desk lamp ($120)?"}


def test_a_snooze_puts_it_off(house):
    house.tick(-1)
    house.do(f"snooze {house.buy(left=None, on=-12)} 3 days")
    assert list(asked(house, range(5))) == [3]


def test_several_make_one_list_and_a_deadline_does_not_push_them_out_of_the_subject(house):
    house.buy("Boots", left=1)
    codes = [house.buy(item, left=None, on=-12, price=price) for item, price in (("Mug", "9"), ("Rug", "300"))]
    mail = house.digest()
    assert mail["Subject"] == "Last day tomorrow: Boots ($120) · Keeping Rug ($300), and 1 more?"
    _, listed = text_of(mail).split("ARE YOU KEEPING THESE?")
    assert all(f"keep {code}" in listed for code in codes)
    assert "$120 at stake" in text_of(mail)


def test_it_says_what_is_unknown_links_the_policy_and_each_tap_works(house):
    link = "https://aldergoods.example/policies/refund-policy"
    code = house.buy(left=None, on=-12, policy_link=link)
    mail = house.digest()
    for part in (text_of(mail), html_of(mail), card_text(house.card(code), day(0))):
        assert "window is unknown, and some are as short as 14 days" in part
        assert link in part
    offered = taps(mail)
    assert list(offered) == ["Keep", "Return", "Ask the shop", "14 days", "30 days", "60 days"]
    for days in (14, 30, 60):
        house.do(offered[f"{days} days"])
        assert (house.card(code).return_by_date, house.card(code).check_in_date) == (day(days - 12), None)
        house.do("undo")
    house.do(offered["Ask the shop"])
    house.do(offered["Keep"])
    assert house.card(code).status == "dismissed"


def test_a_shop_with_no_domain_is_taught_through_its_order(house):
    house.do("add Corner & Sons, Kettle", -12)
    house.do(taps(house.digest())["30 days"])
    assert [card.return_window_days for card in house.cards()] == [30]
