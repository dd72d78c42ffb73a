import tomllib
from datetime import date
from pathlib import Path

import pytest

import mailbot.orders
from mailbot.errors import MailbotError
from mailbot.orders.cards import Rules
from mailbot.orders.deadlines.catalog import load_catalog
from tests.orders.readings import card, day, delivered, ordered, window

SHIPPED = Rules(load_catalog())
NOVEMBER_10 = (date(2026, 11, 10) - day(0)).days


def bought(shop, item, on=1, **fields):
    return card(ordered(on, "1", shop=shop, items=[item], **fields), delivered(on + 3, "1", shop=shop), rules=SHIPPED)


def test_a_card_from_the_catalog_says_so_and_links_to_the_shop():
    found = bought("amazon.com", "Kettle")
    assert (found.deadline_source, found.return_by_date, found.evidence_quote) == ("catalog", day(34), None)
    assert "second-hand" in found.basis
    assert "2026-11-13" in found.basis
    assert found.policy_link.startswith("https://www.amazon.com/")
    assert "Shorter for: apple 15 days." in found.caveats


@pytest.mark.parametrize(
    ("shop", "item", "on", "expected"),
    [
        ("amazon.com", "Kettle", NOVEMBER_10, date(2027, 1, 31)),
        ("amazon.com", "AirPods Pro", NOVEMBER_10, date(2026, 11, 28)),
        ("walmart.com", "Samsung Galaxy A17, unlocked", NOVEMBER_10, date(2026, 11, 24)),
        ("walmart.com", "Bath towel", NOVEMBER_10, date(2027, 2, 8)),
        ("walmart.com", "Bath towel", NOVEMBER_10 - 35, date(2027, 1, 31)),
        ("walmart.com", "Dyson V15", NOVEMBER_10 - 35, date(2027, 1, 4)),
        ("costco.com", "65-inch OLED TV", 1, day(94)),
        ("zalando.nl", "Boots", 1, day(34)),
        ("ikea.com", "Shelf", 1, day(181)),
    ],
)
def test_holidays_categories_and_other_domains(shop, item, on, expected):
    assert bought(shop, item, on).return_by_date == expected


@pytest.mark.parametrize(("shop", "why"), [("nordstrom.com", "sets no time limit"), ("ebay.co.uk", "to each seller")])
def test_a_shop_without_one_window_gives_no_date_and_says_why(shop, why):
    found = bought(shop, "Scarf")
    assert (found.return_by_date, found.deadline_source) == (None, None)
    assert why in found.basis


def test_mail_that_names_no_start_takes_the_catalogs():
    found = bought("sephora.com", "Brush", windows=[window(20, None)])
    assert (found.deadline_source, found.window_starts, found.return_by_date) == ("email_window", "order", day(21))


def test_every_shipped_category_can_be_recognised():
    known = tomllib.loads((Path(mailbot.orders.__file__).parent / "deadlines/data/categories.toml").read_text())
    used = {name for policy in SHIPPED.catalog.by_domain.values() for name in policy.shorter}
    brands = {"burberry", "chanel", "craftsman", "fenty", "glowforge", "lamelo", "nook"}  # recognised by their names
    assert used - set(known) == brands


def test_the_users_rows_add_to_and_replace_the_shipped_ones(tmp_path):
    file = tmp_path / "catalog.toml"
    text = '["www.Alder.example"]\r\nname = "Alder"\r\ndays = 21\r\n["amazon.com"]\r\nname = "Amazon"\r\ndays = 5\r\n'
    file.write_bytes(text.encode("utf-8-sig"))
    catalog = load_catalog(file)
    assert [catalog.policy_of(shop).days for shop in ("alder.example", "amazon.com", "zara.com")] == [21, 5, 30]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("days = = 3", "not valid UTF-8 TOML"),
        ('["a.example"]\nname = "A"\ndays = 0', "a.example days"),
        ('["a.example"]\nname = "A"\ndays = 30\nstart = "ship"', "a.example start"),
        ('[a.example]\nname = "A"\ndays = 30', r'write each shop as \["shop.com"\]'),
    ],
)
def test_a_mistake_in_the_users_file_is_named(tmp_path, text, cause):
    (file := tmp_path / "catalog.toml").write_text(text)
    with pytest.raises(MailbotError, match=cause):
        load_catalog(file)


@pytest.mark.parametrize(
    ("shop", "currency", "days"),
    [
        ("footlocker.com", "USD", 45),
        ("footlocker.com", "GBP", 28),
        ("footlocker.com", "EUR", None),
        ("footlocker.com", None, 28),
        ("dell.com", "GBP", 14),
        ("hp.com", "GBP", None),
        ("ikea.com", "EUR", None),
        ("lego.com", "USD", None),
        ("prettylittlething.com", "EUR", 14),
    ],
)
def test_one_countrys_window_is_not_given_to_another(shop, currency, days):
    assert bought(shop, "Box", amount=20, currency=currency).return_window_days == days


def test_an_order_that_names_no_currency_is_taken_to_be_in_the_users():
    rules = Rules(SHIPPED.catalog, country="GB")
    assert card(ordered(1, "1", shop="hp.com"), rules=rules).return_by_date is None


@pytest.mark.parametrize(("currency", "expected"), [("USD", date(2027, 1, 8)), ("GBP", date(2026, 11, 27))])
def test_one_countrys_holiday_is_not_given_to_another(currency, expected):
    assert bought("apple.com", "Cable", NOVEMBER_10, amount=20, currency=currency).return_by_date == expected


def test_a_shorter_window_can_count_from_another_event():
    assert bought("bloomingdales.com", "Chanel No. 5").return_by_date == day(15)


@pytest.mark.parametrize(
    ("checked", "is_old"),
    [("2025-03-09", True), ("2025-03-10", False), ('"2025-02"', True), ('"2026-01"', False), ('"lately"', False)],
)
def test_a_source_over_a_year_old_says_so(tmp_path, checked, is_old):
    (file := tmp_path / "catalog.toml").write_text(f'["alder.example"]\nname = "A"\ndays = 30\nchecked = {checked}')
    found = card(ordered(1, "1"), rules=Rules(load_catalog(file)))
    assert any("over a year old" in caveat for caveat in found.caveats) == is_old


def test_words_can_be_in_any_letter_case(tmp_path):
    text = '["alder.example"]\nName = "A"\nkind = "DAYS"\ndays = 30\nstarts = "Delivery"\nshorter = { Electronics = 7 }'
    (file := tmp_path / "catalog.toml").write_text(text)
    found = card(ordered(1, "1", items=["Laptop"]), delivered(4, "1"), rules=Rules(load_catalog(file)))
    assert found.return_by_date == day(11)
