import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import MetaData, func, select

from mailbot.domain.decision import Decision
from mailbot.errors import MailbotError
from mailbot.store.backup import opened_backup
from mailbot.store.locks import AccountLock
from mailbot.store.outbox import Outbox, Outgoing, OutgoingKind
from tests.mails import noon
from tests.orders.readings import day, ordered, window
from tests.store.keep_release import RELEASES

pytestmark = pytest.mark.slow

TODAY = day(10)


def shop(account, *order_ids):
    readings = [ordered(1, each, items=[f"Lamp {each}"], windows=[window(30)]) for each in order_ids]
    account.ingest.record(readings, noon(TODAY))
    account.ingest.decide(Decision(action="returned", made_on=TODAY, refs=[readings[0].mail_id]))
    return [card.public() for card in account.cards(TODAY)]


def listed(mailbot, **options):
    return json.loads(mailbot("orders", "--json", "--today", TODAY, **options).stdout)


def test_a_backup_restores_here_and_on_a_new_machine(either_database, account, mailbot, tmp_path, home):
    before, file = shop(account, "1", "2"), tmp_path / "saved.db"
    mailbot("backup", file)
    after = shop(account, "3")
    mailbot("restore", file)
    mailbot("restore", file)
    assert listed(mailbot) == before
    mailbot("restore", home / "before-restore-1.db")
    assert listed(mailbot) == after

    elsewhere = {"MAILBOT_HOME": str(tmp_path / "new"), "DATABASE_URL": ""}
    mailbot("restore", file, env=elsewhere)
    assert listed(mailbot, env=elsewhere) == before


def test_a_restore_does_not_send_again_what_has_gone_out(account, mailbot, tmp_path):
    outbox = Outbox(account.database, account.id)
    outbox.add(Outgoing("first", OutgoingKind.DIGEST, b"mail", 0, noon(TODAY)))
    mailbot("backup", tmp_path / "saved.db")
    outbox.mark_sent("first", noon(TODAY))
    mailbot("restore", tmp_path / "saved.db")
    assert outbox.waiting() == []


def test_beside_a_worker_backup_works_and_restore_and_forget_change_nothing(account, mailbot, tmp_path):
    lock, file = AccountLock(account.database, account.id), tmp_path / "saved.db"
    assert lock.acquire()
    with account.transaction():
        mailbot("backup", file)
    cards = shop(account, "1")
    for command in (["restore", file], ["forget", "--yes"]):
        assert "stop it" in mailbot(*command, code=1).stderr
    lock.release()
    assert listed(mailbot) == cards


@pytest.mark.parametrize("content", [b"", b"shopping list" * 100])
def test_a_file_that_is_no_backup_is_refused(account, mailbot, tmp_path, content):
    cards = shop(account, "1")
    (file := tmp_path / "other.db").write_bytes(content)
    assert "not a Return Watch backup" in mailbot("restore", file, code=1).stderr
    assert "exists already" in mailbot("backup", file, code=1).stderr
    assert listed(mailbot) == cards


def test_forget_erases_one_account_and_no_other(either_database, account, open_accounts, mailbot, home):
    shop(account, "GONE-1")
    kept = shop(open_accounts().choose("kim@example.com", create=True), "2")
    mailbot("forget", "--account", "sam@example.com", stdin="n\n", code=1)
    mailbot("--account", "sam@example.com", "forget", stdin="y\n")
    assert listed(mailbot) == kept
    with account.database.reading() as connection:
        (schema := MetaData()).reflect(connection, only=lambda name, _: name != "alembic_version")
        for table in schema.sorted_tables:
            assert connection.scalar(select(func.count(table.c.account_id)).filter_by(account_id=account.id)) == 0
    assert not any(b"GONE-1" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_newer_database_is_refused_untouched(mailbot, home):
    mailbot("orders")
    with closing(sqlite3.connect(home / "mailbot.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "mailbot.db").read_bytes()
    assert "newer Return Watch" in mailbot("orders", code=1).stderr
    assert (home / "mailbot.db").read_bytes() == before


def test_a_backup_with_any_byte_changed_added_or_lost_is_refused(account, mailbot, tmp_path):
    shop(account, "1")
    mailbot("backup", file := tmp_path / "saved.db")
    whole = file.read_bytes()
    places = [*range(100), whole.index(b"Lamp"), len(whole) - 1, *random.Random(1).sample(range(len(whole)), 30)]
    changed = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for content in [*changed, whole[:-1], whole[:-4096], whole + b"\n"]:
        file.write_bytes(content)
        with pytest.raises(MailbotError, match="damaged"), opened_backup(file, lambda _: None):
            pass


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'{"mail_id"', b'["mail_id"'),
        (b'"action":"', b'"action":"\xff'),
        (b'"made_on":"20', b'"made_on":"2x'),
        (b"reader_version INTEGER", b"reader_versiom INTEGER"),
        (b"America/", b"Amerika/"),
        (b"SQLite format", b"SQLite formal"),
    ],
)
def test_a_damaged_backup_of_the_first_release_is_refused_and_leaves_nothing(mailbot, tmp_path, home, old, new):
    whole = (RELEASES / "0.1.0" / "backup.db").read_bytes()
    (file := tmp_path / "saved.db").write_bytes(whole.replace(old, new))
    assert "damaged" in mailbot("restore", file, code=1).stderr
    assert not home.exists()


@pytest.mark.parametrize("size", [0, 1, 5000])
def test_a_database_that_was_cut_short_is_named_and_the_advice_works(account, mailbot, tmp_path, size):
    cards, env = shop(account, "1"), {"MAILBOT_HOME": str(tmp_path / "other")}
    mailbot("backup", file := tmp_path / "saved.db")
    (database := tmp_path / "other" / "mailbot.db").parent.mkdir()
    database.write_bytes(file.read_bytes()[:size])
    for command in (["orders"], ["restore", file]):
        assert "stop the worker first" in mailbot(*command, env=env, code=1).stderr
    assert database.stat().st_size == size
    database.rename(tmp_path / "aside.db")
    mailbot("restore", file, env=env)
    assert listed(mailbot, env=env) == cards


def test_the_log_of_a_database_that_was_moved_aside_stays_out_of_the_new_one(account, mailbot, tmp_path, home):
    shop(account, "1")
    (other := tmp_path / "other").mkdir()
    shutil.copy(home / "mailbot.db-wal", other)
    assert listed(mailbot, env={"MAILBOT_HOME": str(other)}) == []


def test_restore_refuses_while_a_worker_runs_on_a_database_that_was_moved_aside(account, mailbot, tmp_path, home):
    mailbot("backup", file := tmp_path / "saved.db")
    lock = AccountLock(account.database, account.id)
    assert lock.acquire()
    (home / "mailbot.db").rename(tmp_path / "aside.db")
    before = set(home.iterdir())
    assert "stop it" in mailbot("restore", file, code=1).stderr
    assert set(home.iterdir()) == before
    lock.release()
