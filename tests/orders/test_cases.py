"""The twelve defining cases, from raw mail to stored cards, with the catalog off."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mailbot.orders.cards import Rules, cards_from
from mailbot.reading.reader import read_mail
from tests.mails import TRACKING, confirmation, delivery, mail, refund, shipping

TODAY = date(2026, 1, 20)
CONFIRMED = confirmation(on="2026-01-05", policy="Enjoy free 30-day returns on all orders.")
SHIPPED = shipping(on="2026-01-07")
DELIVERED = delivery(on="2026-01-10")


@pytest.fixture
def cards_after(account, receive):
    def cards(*mails):
        receive(*mails)
        return account.cards(TODAY)

    return cards


def test_1_a_confirmation_with_a_window(cards_after):
    (card,) = cards_after(CONFIRMED)
    assert (card.order_id, card.return_window_days, card.deadline_confidence) == ("48213", 30, "estimated")
    assert "30-day returns" in card.evidence_quote


def test_2_shipping_joins_the_card(cards_after):
    (first,) = cards_after(CONFIRMED)
    (card,) = cards_after(SHIPPED)
    assert (card.order_key, card.ship_date, card.tracking_numbers) == (first.order_key, date(2026, 1, 7), (TRACKING,))


def test_3_the_deadline_counts_from_delivery(cards_after):
    (card,) = cards_after(CONFIRMED, SHIPPED, DELIVERED)
    assert (card.return_by_date, card.provisional) == (date(2026, 2, 9), False)


def test_4_a_promotion_is_no_order(cards_after):
    text = "Order today and save 30% on all jackets, now $84.00! Free 30-day returns. Shop now."
    assert cards_after(mail("Our winter sale starts now", text, on="2026-01-05")) == []


def test_5_groceries_are_no_order(cards_after):
    text = "Thanks for your order #114-5550123-7654321.\n\nBananas x 6  $2.10\nWhole milk x 1  $4.50\nTotal: $6.60"
    sender = "Whole Foods Market <orders@wholefoodsmarket.com>"
    assert cards_after(mail("Your Whole Foods Market order", text, on="2026-01-05", sender=sender)) == []


def test_6_a_second_confirmation_without_an_id_is_a_separate_card(cards_after):
    assert len(cards_after(confirmation(None, on="2026-01-05"), confirmation(None, on="2026-01-06"))) == 2


def test_7_a_mail_with_both_keys_joins_the_parcel_to_the_order(cards_after):
    (card,) = cards_after(shipping(None, on="2026-01-07"), delivery(on="2026-01-10", tracking=TRACKING))
    assert (card.order_id, card.ship_date, card.delivery_date) == ("48213", date(2026, 1, 7), date(2026, 1, 10))


def test_8_a_stated_last_day_is_exact(cards_after):
    (card,) = cards_after(confirmation(on="2026-01-05", policy="Return by January 30, 2026"))
    assert (card.return_by_date, card.deadline_confidence) == (date(2026, 1, 30), "exact")


def test_9_a_renewal_is_no_order(cards_after):
    text = "Your Netflix membership has renewed.\n\nStandard plan  $17.99\nTotal: $17.99"
    assert cards_after(mail("Your receipt", text, on="2026-01-05", sender="Netflix <info@account.netflix.com>")) == []


def test_10_no_policy_text_is_unknown_unless_the_catalog_knows(cards_after, open_accounts, monkeypatch):
    sender = "Amazon.com <auto-confirm@amazon.com>"
    (card,) = cards_after(confirmation("112-5550123-7654321", on="2026-01-05", policy="", sender=sender))
    assert (card.return_by_date, card.deadline_confidence, card.alertable) == (None, "unknown", False)
    monkeypatch.setenv("MAILBOT_USE_CATALOG", "true")
    (card,) = open_accounts().choose().cards(TODAY)
    assert (card.deadline_confidence, card.deadline_source) == ("estimated", "catalog")


def test_11_a_hinted_delivery_does_not_move_a_known_one(cards_after):
    (before,) = cards_after(CONFIRMED, DELIVERED)
    (card,) = cards_after(delivery(None, on="2026-01-14"))
    assert (card.delivery_date, card.return_by_date) == (before.delivery_date, before.return_by_date)


def test_12_a_hinted_shipment_gives_no_delivery_date(cards_after):
    hint = shipping(None, on="2026-01-07", tracking=None, more="It will be delivered on January 12, 2026.")
    (card,) = cards_after(CONFIRMED, hint)
    assert (card.ship_date, card.delivery_date) == (date(2026, 1, 7), None)


MAILBOX = [
    *(CONFIRMED, SHIPPED, DELIVERED, refund(on="2026-01-18")),
    *(confirmation(None, on="2026-01-06"), delivery(None, on="2026-01-09")),
    delivery(None, on="2026-01-09", tracking=TRACKING, sender="UPS <pkginfo@ups.com>"),
]


def cards_of(mails):
    readings = [read_mail(raw, UTC, datetime(2026, 1, 20, tzinfo=UTC)) for raw in mails]
    return cards_from(readings, [], Rules(), TODAY)


@pytest.mark.slow
@given(st.lists(st.sampled_from(MAILBOX), max_size=4).flatmap(lambda again: st.permutations(MAILBOX + again)))
def test_any_order_or_repetition_of_the_same_mail_gives_the_same_cards(mails):
    assert cards_of(mails) == cards_of(MAILBOX)
    assert len(cards_of(mails)) == 2
