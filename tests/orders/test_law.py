import pytest
from pydantic import ValidationError

from mailbot.accounts.account import rules_from
from mailbot.domain.decision import AddedPurchase
from mailbot.orders.cards import Rules
from mailbot.settings import Settings
from mailbot.views.calendar import calendar_of
from tests.orders.readings import card, day, delivered, ordered, said, window


def bought(country="DE", shop="alder.example", currency="EUR", today=10, default_days=None, **fields):
    mails = ordered(1, "1", shop=shop, amount=40, currency=currency, **fields), delivered(4, "1", shop=shop)
    return card(*mails, today=today, rules=Rules(default_days=default_days, country=country))


@pytest.mark.parametrize(
    ("country", "shop", "currency", "days"),
    [
        ("DE", "alder.example", "EUR", 14),
        ("DE", "alder.se", "SEK", 14),
        ("NO", "alder.example", "NOK", 14),
        ("GB", "alder.co.uk", None, 14),
        ("BR", "alder.example", "BRL", 7),
        ("CO", "alder.com.co", None, 5),
        ("CO", "alder.co", "USD", None),
        ("DE", "alder.co.uk", "GBP", None),
        ("GB", "alder.de", "EUR", None),
        ("DE", "alder.example", None, None),
        ("US", "alder.de", "EUR", None),
        ("CH", "alder.ch", "CHF", None),
        ("JP", "alder.jp", "JPY", None),
        ("MX", "alder.mx", "MXN", None),
    ],
)
def test_the_law_applies_where_the_shop_sells_to_the_users_country(country, shop, currency, days):
    found = bought(country, shop, currency)
    assert (found.deadline_source, found.return_by_date) == (("law", day(4 + days)) if days else (None, None))


@pytest.mark.parametrize("kind", ["custom_made", "bought_in_store", "private_sellers"])
def test_some_purchases_are_outside_it(kind):
    assert bought(**{kind: True}).return_by_date is None


def test_an_added_purchase_is_outside_it():
    purchase = AddedPurchase(merchant_name="Alder", merchant_domain="alder.de", item="Lamp")
    added = said("add", purchase=purchase).model_copy(update={"refs": ("added",)})
    assert card(decisions=[added], rules=Rules(country="DE")).return_by_date is None


def test_the_card_names_the_law_and_its_exceptions_and_never_says_closed():
    found = bought()
    assert "Consumer Rights Directive" in found.basis
    assert "tell the shop" in found.basis
    assert "custom-made" in found.caveats[0]
    assert (found.provisional, found.alertable, found.deadline_confidence) == (False, True, "estimated")
    assert b"SUMMARY:At least until today to tell the shop" in calendar_of([found], 0)
    assert bought(today=19).may_have_closed


def test_the_users_default_goes_before_it():
    assert bought(default_days=30).deadline_source == "default"


@pytest.mark.parametrize(
    ("fields", "expected", "is_named"),
    [
        ({"windows": [window(7)]}, day(11), True),
        ({"windows": [window(14, "order")]}, day(15), True),
        ({"final_sale_quote": "This order is final sale."}, None, True),
        ({"windows": [window(14)]}, day(18), False),
        ({"windows": [window(7)], "custom_made": True}, day(11), False),
    ],
)
def test_a_shop_that_states_less_keeps_its_date_and_the_right_is_named(fields, expected, is_named):
    found = bought(**fields)
    assert found.return_by_date == expected
    assert any("at least until 18 Mar" in caveat for caveat in found.caveats) == is_named


@pytest.mark.parametrize(
    ("given", "country"),
    [
        ({"timezone": "Europe/Berlin"}, "DE"),
        ({"timezone": "Europe/Oslo"}, "NO"),
        ({"timezone": "Europe/Zurich"}, "CH"),
        ({"timezone": "Asia/Kolkata"}, "IN"),
        ({"timezone": "Asia/Istanbul"}, "TR"),
        ({"timezone": "UTC"}, None),
        ({"timezone": "Europe/Berlin", "country": " uk"}, "GB"),
        ({"timezone": "Europe/Berlin", "use_catalog": False}, None),
    ],
)
def test_the_country_is_the_setting_or_else_the_time_zones(tmp_path, given, country):
    assert rules_from(Settings(home=tmp_path, **{"use_catalog": True} | given)).country == country


@pytest.mark.parametrize("text", ["Germany", "EU", "001"])
def test_what_is_no_countrys_code_is_refused(tmp_path, text):
    with pytest.raises(ValidationError, match="two-letter code"):
        Settings(home=tmp_path, country=text)
