import pytest

from mailbot.domain.card import MailRef
from mailbot.domain.order import ShopMail
from mailbot.domain.policy import ShopTerms
from mailbot.orders.cards import Rules, cards_from
from mailbot.orders.deadlines.catalog import Catalog, ShopPolicy
from tests.orders.readings import SHOP, day, delivered, last_day, ordered, returned, said, shipped, window


def advert(on, *windows, announces=(), shop=SHOP):
    terms = ShopTerms(domain=shop, sent_on=day(on), windows=windows, announcements=announces)
    return ShopMail(terms=terms, mail=MailRef(mail_id=f"advert{on}", message_id=None, type="other", sent_on=day(on)))


def announcement(on=2, until=90, first=0, last=20, **fields):
    period = {"bought_from": first if first is None else day(first), "bought_until": day(last)}
    return advert(on, announces=[last_day(until, **period, **fields)])


def listed(**row):
    return Rules(Catalog({SHOP: ShopPolicy(name="Alder", **row)}))


def card(*shop_mails, mails=None, rules=None, decisions=(), **fields):
    mails = mails or [ordered(1, "1", items=["Laptop"], **fields), delivered(4, "1")]
    (only,) = cards_from(mails, list(decisions), rules or Rules(), day(10), shop_mails)
    return only


def test_the_shortest_window_is_lent_with_its_quote_and_mail():
    found = card(advert(-20, window(30)), advert(-40, window(21)), advert(3, window(7), shop="birch.example"))
    assert (found.deadline_source, found.return_by_date) == ("shop_mail", day(25))
    assert (found.evidence_quote, found.evidence_message_id) == ("Return it within 21 days.", "advert-40")
    assert "19 Jan" in found.basis


@pytest.mark.parametrize(("on", "expected"), [(-365, None), (-364, day(34)), (366, day(34)), (367, None)])
def test_only_mail_within_a_year_of_the_order_counts(on, expected):
    assert card(advert(on, window(30))).return_by_date == expected


def test_of_many_mails_that_repeat_a_window_the_nearest_is_quoted():
    assert card(*(advert(on, window(30)) for on in range(-700, 700, 7))).evidence_message_id == "advert0"


def test_the_orders_own_mail_goes_first_and_the_default_after():
    assert card(advert(0, window(14)), windows=[window(30)]).deadline_source == "email_window"
    assert card(advert(0, window(60)), rules=Rules(default_days=14)).deadline_source == "shop_mail"


@pytest.mark.parametrize(
    ("row", "stated", "source"),
    [
        ({"days": 60}, window(30), "shop_mail"),
        ({"days": 30}, window(30), "catalog"),
        ({"days": 14}, window(30), "catalog"),
        ({"days": 60}, window(14, statutory=True), "catalog"),
        ({"days": 60, "shorter": {"computers": 14}}, window(30), "catalog"),
        ({"days": 30, "holiday": {"bought_from": day(0), "return_by": day(90)}}, window(30), "catalog"),
        ({"kind": "unlimited"}, window(30), "shop_mail"),
        ({"kind": "varies"}, window(30), None),
    ],
)
def test_it_beats_only_a_longer_catalog_row(row, stated, source):
    assert card(advert(0, stated), rules=listed(starts="delivery", **row)).deadline_source == source


@pytest.mark.parametrize("sign", ["private_sellers", "other_seller"])
def test_a_marketplace_lends_nothing(sign):
    assert card(advert(0, window(30)), announcement(), **{sign: True}).return_by_date is None


@pytest.mark.parametrize(
    "usual",
    [
        {},
        {"windows": [window(30, None)]},
        {"last_days": [last_day(30)]},
        {"rules": listed(days=30)},
        {"decisions": [said("policy", shop=SHOP, days=30)]},
    ],
)
def test_an_announcement_extends_any_window(usual):
    found = card(announcement(), **usual)
    assert (found.deadline_source, found.return_by_date, found.earlier_date) == ("shop_mail", day(90), None)
    assert found.evidence_quote == f"Return it by {day(90)}."


@pytest.mark.parametrize(
    ("announced", "usual", "expected"),
    [
        (announcement(first=2), {"windows": [window(30)]}, day(34)),
        (announcement(first=-9, last=0), {"windows": [window(30)]}, day(34)),
        (announcement(on=60, first=None, last=70), {"windows": [window(30)]}, day(34)),
        (announcement(), {"windows": [window(100)]}, day(104)),
        (announcement(on=0), {"last_days": [last_day(30)]}, day(30)),
        (announcement(), {"rules": listed(days=60, shorter={"computers": 14})}, day(15)),
        (announcement(), {"rules": listed(kind="unlimited")}, None),
        (announcement(), {"final_sale_quote": "This order is final sale."}, None),
        (announcement(), {"mails": [ordered(1, "1"), returned(1, "1", last_days=[last_day(20)])]}, day(20)),
        (announcement(), {"mails": [ordered(1, "1"), returned(8, "1", drop_off_windows=[window(7)])]}, day(15)),
        (announcement(), {"mails": [shipped(3, "1", windows=[window(30, "ship")])]}, day(33)),
    ],
)
def test_an_announcements_limits(announced, usual, expected):
    assert card(announced, **usual).return_by_date == expected


def test_an_announcement_never_moves_the_users_date():
    order = ordered(1, "1")
    assert card(announcement(), mails=[order], decisions=[said("deadline", order, day=day(20))]).return_by_date == day(
        20
    )


def test_of_two_announcements_the_earlier_day_counts_unless_the_later_mail_extends_it():
    assert card(announcement(2, 80), announcement(5, 90)).return_by_date == day(80)
    assert card(announcement(2, 80), announcement(5, 90, extends=True)).return_by_date == day(90)
