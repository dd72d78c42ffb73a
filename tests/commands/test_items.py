from decimal import Decimal
from urllib.parse import unquote

import pytest

from mailbot.cli.spreadsheet import cards_csv
from mailbot.domain.item import LineItem
from mailbot.domain.reading import MailType
from mailbot.orders.totals import year_totals
from tests.household import day


def item(name, variant, amount, quantity=1):
    return LineItem(name=name, variant=variant, amount=Decimal(amount), quantity=quantity)


ITEMS = [item("Linen shirt", "Blue / M", 40), item("Linen shirt", "Blue / L", 40), item("Wide pants", "32", 70)]


@pytest.fixture
def code(house):
    house.buy("Desk lamp", order_id="99004567")
    portal = "https://returns.hm.example/start"
    return house.buy(shop="H&M", order_id="55012", price="150", items=ITEMS, return_portal_link=portal)


def places(house, code, status):
    return [place for place, each in enumerate(house.card(code).items, 1) if each.status == status]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("{} item 2", [2]),
        ("item 2 of {}", [2]),
        ("{}, item #3", [3]),
        ("{} items 1 and 3", [1, 3]),
        ("{} items 1,2", [1, 2]),
        ("{} size M", [1]),
        ("{} size 32 yesterday", [3]),
        ("#55012 the large shirt", [2]),
        ("the h&m pants", [3]),
        ("the shirt in M", [1]),
        ("only the pants from H&M", [3]),
        ("the H&M pants and the medium shirt", [1, 3]),
        ("{} size M and L", [1, 2]),
        ("both shirts", [1, 2]),
        ("2 shirts", [1, 2]),
        ("h&m", [1, 2, 3]),
        ("all of {}", [1, 2, 3]),
        ("Linen shirt and 2 more", [1, 2, 3]),
    ],
)
def test_only_the_named_items_are_returned(house, code, typed, expected):
    before = house.cards()
    (result,) = house.do(f"returned {typed.format(code)}").results
    assert places(house, code, "returned") == expected
    assert house.card(code).is_open == (len(expected) < 3)
    house.do(result.undo)
    assert house.cards() == before


@pytest.mark.parametrize(
    "typed",
    ["the h&m shirt", "{} blue", "{} item 4", "{} size XL", "one of the shirts", "{} not the hat", "3 shirts"],
)
def test_doubt_changes_nothing_and_lists_the_choices(house, code, typed):
    answer = house.refused(f"returned {typed.format(code)}")
    assert "2. Linen shirt (Blue / L), $40" in answer
    assert f'"returned {code} item 2"' in answer


def test_sizes_that_begin_alike_stay_apart(house):
    rows = [item("Boots", "10", 90), item("Boots", "10.5", 90), item("Tee", "Large", 9), item("Tee", "X-Large", 9)]
    code = house.buy(items=rows, price="198")
    house.do(f"returned {code} size 10\nkeep {code} size 10,5\nreturn {code} tee XL")
    assert [each.status for each in house.card(code).items] == ["returned", "kept", "open", "returning"]


def test_keep_means_the_shirt_that_is_still_here(house, code):
    house.do(f"returned {code} size M\nkeep {code} shirt")
    assert places(house, code, "kept") == [2]


def test_a_part_of_a_row_leaves_the_card_open(house):
    code = house.buy(items=[item("Wool socks", None, 30, quantity=3)], price="30")
    house.do("returned 2 of the socks")
    assert (house.card(code).is_open, house.card(code).refund_expected) == (True, 20)


def test_saying_an_item_twice_is_one_decision(house, code):
    house.do(f"returned {code} pants yesterday")
    assert "Already" in house.do(f"returned {code} item 3").text
    assert len(house.account.decisions.all()) == 1


def test_an_exchange_awaits_no_money(house, code):
    house.do(f"exchanged {code} size M")
    assert (places(house, code, "returned"), house.card(code, 30).refund_status) == ([1], None)
    assert "No refund is awaited" in house.refused(f"chase {code}")


@pytest.mark.parametrize("typed", ["$45", "45", "45.00", "45,00", "45 dollars", "for $45 yesterday"])
def test_a_refund_with_no_mail_is_checked_like_any_other(house, code, typed):
    house.do(f"returned {code} pants 3 days ago")
    assert "$25 short" in house.do(f"refunded {code} {typed}").text
    assert house.card(code).refund_received == 45


@pytest.mark.parametrize("typed", ["refunded 4567", "refunded alder 4567", "refunded lamp, 4567"])
def test_a_bare_number_that_fits_an_order_names_it(house, code, typed):
    house.do(typed)
    lamp = next(card for card in house.cards() if card.code != code)
    assert (lamp.status, lamp.refund_received) == ("refunded", 120)


@pytest.mark.parametrize("typed", ["refunded {} €45", "refunded {}, lamp $45", "refunded {} $0", "refunded {} $4500"])
def test_a_doubtful_sum_is_refused(house, code, typed):
    house.refused(typed.format(code))


def test_return_says_how_and_keeps_the_card_open(house, code):
    answer = house.do(f"return {code} pants").text
    for known in ("https://returns.hm.example/start", "Order number: 55012", "Last day Thu 9 Apr", "Wide pants"):
        assert known in answer
    assert (places(house, code, "returning"), house.card(code).is_open) == ([3], True)


def test_the_bots_own_name_is_no_command(house):
    house.buy("Watch")
    house.refused("Return Watch")


def test_chase_drafts_the_facts_and_changes_nothing(house, code):
    house.hear(MailType.SHIPPING, "55012", on=-9, shop="H&M", support_address="help@hm.example")
    house.do(f"returned {code} pants 5 days ago\nrefunded {code} $45")
    house.hear(MailType.RETURN, "55012", on=-6, shop="H&M", items=ITEMS[2:], return_tracking_numbers=["1Z999"])
    before = house.account.decisions.all()
    (result,) = house.do(f"chase {code}").results
    draft = unquote(result.draft)
    assert draft.startswith("mailto:help@hm.example?")
    for fact in ("55012", "Wide pants (32)", "Missing: $25", f"{day(-5).day} March 2026", "1Z999"):
        assert fact in draft
    assert "shirt" not in draft
    assert (house.account.decisions.all(), house.send()) == (before, [])


def test_the_years_totals_count_what_went_back_and_what_came(house, code):
    house.do(f"returned {code} pants\nrefunded {code} $45")
    assert year_totals(house.cards(), 2026) == {"returned": {"USD": 70}, "refunded": {"USD": 45}}
    assert year_totals(house.cards(), 2025) == {"returned": {}, "refunded": {}}


def test_csv_has_each_items_state_and_the_refund_last(house, code):
    house.do(f"returned {code} pants\nrefunded {code} $45")
    heading, row = cards_csv([house.card(code)]).splitlines()
    assert ",items,refund_expected,refund_received,refund_status," in heading
    *_, items, expected, received, status, _, _ = row.split(",")
    assert items.endswith("Linen shirt (Blue / L); Wide pants (32) [refunded]")
    assert (Decimal(expected), Decimal(received), status) == (70, 45, "short")
