"""The data of every release opens whole. If a test here fails, mend the code, not the files in releases/."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import time
from importlib.metadata import version

import pytest

from mailbot.digest.schedule import queue_due_mail
from mailbot.domain.message import Message
from mailbot.store.database import DATABASE_FILE
from mailbot.store.secrets import KEY_FILE
from tests.household import Household, owner_mail
from tests.mails import noon
from tests.servers.base import parse
from tests.store.keep_release import PASSWORD, RELEASES, TODAY, story


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir()))
def release(request, home):
    home.mkdir()
    shutil.copy(RELEASES / request.param / KEY_FILE, home)
    return RELEASES / request.param


@pytest.fixture
def upgraded(release, home, open_accounts):
    shutil.copy(release / DATABASE_FILE, home)
    return open_accounts().choose()


def assert_whole(account, release):
    kept = json.loads((release / "cards.json").read_text(encoding="utf-8"))
    cards = {card.order_key: card.public() for card in account.cards(TODAY)}
    assert len(cards) == len(kept)
    assert [{name: cards[card["order_key"]][name] for name in card} for card in kept] == kept
    preferences = account.decisions.preferences()
    rules = {(rule.shop, rule.days, rule.months, rule.starts) for rule in preferences.policies.values()}
    assert rules == {("bramble.example", 30, 1, "order"), ("cobalt.example", 45, None, "delivery")}
    assert [decision.shop for decision in preferences.ignored.values()] == ["elm.example"]
    assert (preferences.digest_time, preferences.paused) == (time(7), False)
    assert account.settings.password.get_secret_value() == PASSWORD
    assert not queue_due_mail(account, noon(TODAY))  # that day's digest has gone


def test_its_database_opens_whole_and_folds_to_the_same_cards(release, upgraded):
    assert_whole(upgraded, release)
    upgraded.ingest.refold_everything()
    assert_whole(upgraded, release)


def test_its_backup_restores_whole(either_database, release, mailbot, open_accounts):
    mailbot("restore", release / "backup.db")
    assert_whole(open_accounts().choose(), release)


def test_its_decisions_and_codes_stand_once_todays_reader_has_read_its_mail_again(upgraded):
    def standing():
        return {card.code: (card.order_id, card.status, card.notes) for card in upgraded.cards(TODAY)}

    before, stored = standing(), upgraded.mails.purchases(upgraded.mails.purchase_ids())
    stored = {(old.facts.type, old.notices[0].order_id): old.mail_id for old in stored}
    for new in upgraded.ingest.read(Message(raw, noon(TODAY)) for raw in story()):
        # Each telling of the story has Message-IDs of its own.
        mail_id = stored.pop((new.facts.type, new.notices[0].order_id))
        upgraded.ingest.record([new.model_copy(update={"mail_id": mail_id})], noon(TODAY))
    assert (standing(), stored) == (before, {})


def test_a_reply_to_its_digest_is_obeyed(release, upgraded):
    house = Household(upgraded)
    house.hand_in(owner_mail("keep 51001", to=parse((release / "digest.eml").read_bytes())))
    assert {card.order_id: card.status for card in house.cards()}["51001"] == "dismissed"


def test_the_first_release_is_kept_with_all_17_kinds_of_decision_that_it_knew(tmp_path):
    with closing(sqlite3.connect(shutil.copy(RELEASES / "0.1.0" / DATABASE_FILE, tmp_path))) as connection:
        assert len({json.loads(row[0])["action"] for row in connection.execute("SELECT decision FROM decisions")}) == 17


def test_this_release_is_among_them():
    assert (RELEASES / version("mailbot")).exists(), "run `python -m tests.store.keep_release`"
