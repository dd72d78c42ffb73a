import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import MetaData, func, select

from mailbot.domain.decision import Decision
from mailbot.store.locks import AccountLock
from mailbot.store.outbox import Outbox, Outgoing, OutgoingKind
from tests.mails import noon
from tests.orders.readings import day, ordered, window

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
