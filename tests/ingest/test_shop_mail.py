"""A shop's terms, from the mail that states them to the cards of its orders."""

from datetime import UTC, date, datetime
from itertools import permutations

import pytest

from mailbot.domain.message import Message
from mailbot.domain.reading import Outcome
from tests.mails import confirmation, mail

TODAY = date(2026, 3, 10)
UNDATED = confirmation("48213", on="2026-03-02", policy="")
OTHER_ORDER = confirmation("1001", on="2026-01-05", policy="You can return any item within 60 days of delivery.")
ADVERT = mail("20% off everything", "Shop now!\n\nFree returns within 45 days on all orders.\n", on="2026-02-20")


def window(account):
    (card,) = account.cards(TODAY, account.orders.named("48213"))
    return card.deadline_source, card.return_window_days


@pytest.mark.parametrize("mails", list(permutations([UNDATED, OTHER_ORDER, ADVERT])), ids=range(6))
def test_any_order_of_arrival_gives_the_shortest_window(account, receive, mails):
    for raw in (*mails, *mails):
        receive(raw)
    assert window(account) == ("shop_mail", 45)


def test_a_new_reading_replaces_the_terms_but_a_failed_one_leaves_them(account, receive):
    now = datetime.now(UTC)
    receive(UNDATED, ADVERT)
    (reading,) = account.ingest.read([Message(ADVERT, now)])
    account.ingest.record([reading.model_copy(update={"terms": None, "outcome": Outcome.UNREADABLE})], now)
    assert window(account) == ("shop_mail", 45)
    account.ingest.record([reading.model_copy(update={"terms": None})], now)
    assert window(account) == (None, None)


def test_terms_that_an_older_reader_missed_count_once_the_mail_is_read_again(account, receive):
    now = datetime.now(UTC)
    readings = account.ingest.read([Message(UNDATED, now), Message(OTHER_ORDER, now)])
    account.ingest.record([reading.model_copy(update={"terms": None}) for reading in readings], now)
    before = account.revision.current()
    assert window(account) == (None, None)
    receive(OTHER_ORDER)
    assert window(account) == ("shop_mail", 60)
    assert account.revision.current() > before


def test_imported_terms_are_backed_up_forgotten_and_restored(account, mailbot, open_accounts, tmp_path):
    for name, raw in (("order", UNDATED), ("advert", ADVERT)):
        (tmp_path / f"{name}.eml").write_bytes(raw)
    mailbot("import", *tmp_path.glob("*.eml"))
    mailbot("backup", tmp_path / "saved.db")
    mailbot("forget", "--yes")
    assert account.shop_mails.of_shops(["aldergoods.example"]) == []
    mailbot("restore", tmp_path / "saved.db")
    assert window(open_accounts().choose()) == ("shop_mail", 45)
