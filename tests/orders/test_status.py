from decimal import Decimal

import pytest

from mailbot.orders.totals import totals_of
from tests.orders.readings import cancelled, card, cards, day, delivered, last_day, ordered, refunded, returned, said

ORDER = ordered(1, "1", items=["Lamp", "Rug", "Vase"], amount=100, currency="USD", last_days=[last_day(30)])


@pytest.mark.parametrize(
    ("today", "status"), [(22, "active"), (23, "expiring_soon"), (30, "expiring_soon"), (31, "expired")]
)
def test_the_last_week(today, status):
    assert card(ORDER, today=today).status == status


@pytest.mark.parametrize(
    ("mail", "status"),
    [
        ([cancelled(2, "1")], "cancelled"),
        ([cancelled(2, "1"), refunded(3, "1", refund_amount=100)], "cancelled"),
        ([cancelled(2, "1", items=["Rug"])], "active"),
        ([cancelled(2, "1", in_part=True)], "active"),
        ([cancelled(2, "1", items=["Rug"], in_part=True), cancelled(3, "1", items=["Lamp", "Vase"])], "cancelled"),
        ([returned(5, "1")], "active"),
        ([returned(5, "1", handed_over=True)], "returned"),
        ([returned(5, "1", handed_over=True, items=["Rug"])], "active"),
        ([returned(5, "1", handed_over=True), refunded(8, "1", refund_amount=60)], "refunded"),
        ([refunded(8, "1", refund_amount=100)], "refunded"),
        ([refunded(8, "1", refund_amount=94, items=["Lamp", "Rug", "Vase"])], "refunded"),
        ([refunded(8, "1", refund_amount=10, items=["Lamp", "Rug", "Vase"])], "active"),
        ([refunded(8, "1", refund_amount=80)], "active"),
        ([refunded(7, "1", refund_amount=50), refunded(8, "1", refund_amount=50)], "active"),
        ([refunded(7, "1", refund_amount=40), refunded(8, "1", refund_amount=60)], "refunded"),
    ],
)
def test_only_mail_about_the_whole_order_closes_the_card(mail, status):
    found = card(ORDER, *mail)
    assert (found.status, found.return_by_date) == (status, day(30))


def test_the_user_wins_over_mail():
    assert card(ORDER, refunded(8, "1", refund_amount=100), decisions=[said("dismissed", ORDER)]).status == "dismissed"


def test_any_refund_follows_the_users_returned_and_shows_its_shortfall():
    back = [said("returned", ORDER, on=6)]
    waiting = card(ORDER, decisions=back)
    assert (waiting.status, waiting.refund.awaited, waiting.refund.awaited_since) == ("returned", 100, day(6))
    found = card(ORDER, refunded(9, "1", refund_amount=Decimal("92.50")), decisions=back)
    assert (found.status, found.refund.shortfall) == ("refunded", Decimal("7.50"))


def test_a_refund_from_before_the_delivery_does_not_stop_the_second_clock():
    mail = ORDER, refunded(2, "1", refund_amount=5), delivered(4, "1")
    found = card(*mail, decisions=[said("returned", ORDER)])
    assert (found.status, found.refund.awaited) == ("returned", 95)


def test_a_partial_return_stays_open_and_awaits_its_refund():
    partly = [said("returned_partly", ORDER, on=6)]
    assert card(ORDER, decisions=partly).refund.awaited_since == day(6)
    paid = card(ORDER, refunded(9, "1", refund_amount=30), decisions=partly)
    assert (paid.status, paid.refund.awaited_since, paid.refund.received) == ("active", None, 30)


def test_a_snooze_ends_on_the_eve_of_the_last_day_at_the_latest():
    snooze = [said("snooze", ORDER, day=day(40))]
    assert [card(ORDER, decisions=snooze, today=today).snoozed_until for today in (10, 29)] == [day(29), None]


def test_an_ignored_shop_has_no_cards_until_unignored():
    ignore = said("ignore", shop="alder.example")
    assert cards(ORDER, decisions=[ignore]) == []
    assert len(cards(ORDER, decisions=[ignore, said("unignore", shop="alder.example")])) == 1


def test_totals_keep_currencies_apart():
    euros = ordered(1, "2", amount=80, currency="EUR")
    totals = totals_of(cards(ORDER, euros, decisions=[said("returned", euros)]))
    assert (totals.returnable, totals.awaited, totals.refunded) == ({"USD": 100}, {"EUR": 80}, {})
