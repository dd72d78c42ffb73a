"""Several workers, one mailbox."""

from sqlalchemy import text

from mailbot.store.locks import AccountLock
from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.worker.helpers import answers, at_rest, eventually, expiring, logged, order, problems, reply


def test_workers_that_start_together_send_one_digest(either_database, sandbox, connect, start_process):
    sandbox.deliver(expiring())
    account = connect(sandbox)
    worker, *steps = start_process(), start_process("--once"), start_process("--once")
    assert [step.wait(60) for step in steps] == [0, 0]
    at_rest(account)
    assert (len(sandbox.sent), worker.poll()) == (1, None)


def test_a_standby_takes_over_from_a_killed_worker(either_database, sandbox, connect, start_process):
    sandbox.deliver(order())
    account, first = connect(sandbox), start_process()
    at_rest(account)
    standby = start_process()
    logged(standby, "stands by")
    first.kill()
    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    eventually(lambda: answers(sandbox))
    at_rest(account)
    assert len(sandbox.sent) == 2


def test_run_once_beside_a_worker_has_that_one_take_the_step(sandbox, connect, start_thread, no_pause):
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
    at_rest(account)
    lock = AccountLock(account.database, account.id)
    assert not lock.acquire()
    lock.release()


def test_run_once_beside_a_worker_that_cannot_log_in_fails_too(sandbox, connect, start_thread, mailbot):
    start_thread(account := connect(sandbox, password="revoked"))
    eventually(lambda: problems(account))
    assert "mailbot login" in mailbot("run", "--once", code=1).stderr


def test_workers_that_start_together_on_an_empty_database_create_it_once(
    either_database, sandbox, start_process, open_accounts
):
    steps = [start_process("--once", env=sandbox.env()) for _ in range(3)]
    assert [step.wait(120) for step in steps] == [0, 0, 0]
    assert (len(open_accounts().all()), len(sandbox.sent)) == (1, 1)
