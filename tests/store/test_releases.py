"""The database of every release opens whole. If a test here fails, mend the code, not the files in releases/."""

import json
import sqlite3
from contextlib import closing
from datetime import time
from importlib.metadata import version

import pytest
from sqlalchemy import update

from mailbot.digest.schedule import queue_due_mail
from mailbot.store.database import DATABASE_FILE
from mailbot.store.tables import accounts
from tests.mails import noon
from tests.store.keep_release import KEY, PASSWORD, RELEASES, TODAY


@pytest.fixture(params=sorted(path.stem for path in RELEASES.glob("*.sql")))
def release(request, monkeypatch):
    monkeypatch.setenv("MAILBOT_SECRET_KEY", KEY)
    return request.param


def write_database(release, file):
    file.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((RELEASES / f"{release}.sql").read_text(encoding="utf-8"))
    return file


def assert_whole(account, release):
    kept = json.loads((RELEASES / f"{release}.json").read_text(encoding="utf-8"))
    cards = {card.order_key: card.public() for card in account.ledger.cards(TODAY)}
    assert len(cards) == len(kept)
    assert [{name: cards[card["order_key"]][name] for name in card} for card in kept] == kept
    preferences = account.ledger.preferences()
    rules = {(rule.shop, rule.days, rule.months, rule.starts) for rule in preferences.policies.values()}
    assert rules == {("bramble.example", 30, 1, "order"), ("cobalt.example", 45, None, "delivery")}
    assert preferences.digest_time == time(7)
    assert account.settings.password.get_secret_value() == PASSWORD
    assert not queue_due_mail(account, noon(TODAY))  # that day's digest has gone


def test_its_database_opens_whole_and_folds_to_the_same_cards(release, home, open_accounts):
    write_database(release, home / DATABASE_FILE)
    assert_whole(account := open_accounts().choose(), release)
    with account.database.transaction() as connection:
        connection.execute(update(accounts).values(fold_version=None))
    assert_whole(open_accounts().choose(), release)


def test_its_backup_restores_whole(either_database, release, tmp_path, mailbot, open_accounts):
    mailbot("restore", write_database(release, tmp_path / "backup.db"))
    assert_whole(open_accounts().choose(), release)


def test_this_release_is_among_them():
    assert (RELEASES / f"{version('mailbot')}.sql").exists(), "run `python -m tests.store.keep_release`"
