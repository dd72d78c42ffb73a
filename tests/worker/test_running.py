"""Replies that are heard at once, several accounts, and several workers."""

import pytest
from pydantic import SecretStr
from sqlalchemy import text

from mailbot.accounts import Accounts
from mailbot.settings import Settings, load_settings
from mailbot.store.locks import AccountLock
from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.servers.gmail import Sandbox
from tests.worker.scenes import answers, at_rest, eventually, expiring, order, problems, reply, statuses


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, monkeypatch, home):
    if request.param == "postgresql":
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("postgres_url"))


@pytest.fixture
def other(tmp_path):
    with Sandbox(tmp_path / "other", "kim@example.com") as server:
        yield server


def log_in(accounts: Accounts, server, password=None):
    given = {name.removeprefix("MAILBOT_").lower(): value for name, value in server.env().items()}
    given["password"] = SecretStr(password or given["password"])
    return accounts.save_login(Settings(home=load_settings().home, **given))


@pytest.mark.parametrize("has_all_mail", [True, False])
def test_a_reply_is_heard_in_either_sent_folder_and_answered_once(
    dovecot, connect, start_thread, no_lull, has_all_mail
):
    dovecot.has_all_mail = has_all_mail
    dovecot.restart()
    dovecot.deliver(order("1001"))
    dovecot.deliver(order("1002"))
    with dovecot.imap() as client:
        client.create_folder("Sent Messages")
    start_thread(account := connect(dovecot))
    at_rest(account)
    dovecot.deliver(from_phone := reply(dovecot, "returned 1001"), "Sent Messages")
    eventually(lambda: len(answers(dovecot)) == 1)
    dovecot.deliver(from_desktop := reply(dovecot, "keep 1002"))
    at_rest(account)
    dovecot.deliver(from_desktop, "Sent")
    eventually(lambda: len(answers(dovecot)) == 2)
    dovecot.deliver(from_phone, "Sent")
    at_rest(account)
    assert (statuses(account), len(answers(dovecot))) == ({"1001": "returned", "1002": "dismissed"}, 2)


def test_one_account_that_hangs_stalls_no_other(sandbox, other, open_accounts, start_process):
    stuck, healthy = log_in(open_accounts(), sandbox), log_in(open_accounts(), other)
    sandbox.deliver(order("1001"))
    sandbox.before("LIST", gmail.go_silent, times=1000)
    other.deliver(expiring("2002"))
    start_process()
    eventually(lambda: other.sent)
    assert (statuses(stuck), list(statuses(healthy)), sandbox.sent) == ({}, ["2002"], [])


def test_run_once_serves_every_account_and_names_the_one_that_failed(sandbox, other, open_accounts, mailbot):
    log_in(open_accounts(), sandbox, password="wrong")
    log_in(open_accounts(), other)
    assert f"{sandbox.address}: The IMAP server" in mailbot("run", "--once", code=1).stderr
    assert len(other.sent) == 1
    mailbot("run", "--once", "--account", other.address)


def test_logins_and_logouts_are_noticed_while_running(sandbox, other, open_accounts, start_process):
    accounts = open_accounts()
    first = log_in(accounts, sandbox, password="wrong")
    start_process()
    eventually(lambda: "login" in problems(first))
    log_in(accounts, sandbox)
    log_in(accounts, other)
    eventually(lambda: sandbox.sent and other.sent)
    assert problems(first) == {}
    accounts.drop_login(first)
    eventually((lock := AccountLock(accounts.database, first.id)).acquire)
    lock.release()


def test_workers_that_start_together_send_one_digest(any_database, sandbox, connect, start_process):
    sandbox.deliver(expiring())
    connect(sandbox)
    worker, *steps = start_process(), start_process("--once"), start_process("--once")
    assert [step.wait(60) for step in steps] == [0, 0]
    eventually(lambda: sandbox.sent)
    assert (len(sandbox.sent), worker.poll()) == (1, None)


def test_a_standby_takes_over_from_a_killed_worker(any_database, sandbox, connect, start_process):
    sandbox.deliver(order())
    account, first = connect(sandbox), start_process()
    at_rest(account)
    standby = start_process()
    assert any("stands by" in line for line in standby.stderr)
    first.kill()
    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    eventually(lambda: answers(sandbox))
    at_rest(account)
    assert len(sandbox.sent) == 2


def test_run_once_beside_a_worker_has_that_one_take_the_step(sandbox, connect, start_thread, no_lull):
    sandbox.before("LOGIN|AUTH", gmail.too_many_connections, skip=1, times=1000)  # no IDLE, so it hears of nothing
    start_thread(account := connect(sandbox))
    at_rest(account)
    sandbox.deliver(expiring())
    run_once(account)
    assert sandbox.labelled() == ["Order #48213 confirmed"]


def test_a_worker_outlives_its_connections_to_postgresql(postgres_url, sandbox, connect, start_thread):
    sandbox.deliver(order())
    start_thread(account := connect(sandbox, database_url=postgres_url))
    at_rest(account)
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    with account.database.reading() as connection:
        connection.execute(text(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}"))
    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    eventually(lambda: answers(sandbox))
    lock = AccountLock(account.database, account.id)
    assert not lock.acquire()
    lock.release()
