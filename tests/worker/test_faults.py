"""Servers and disks go wrong. Afterwards the cards, commands and mails are those of an undisturbed run."""

import resource
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from mailbot.commands.run import run_commands
from mailbot.mail.faults import BusyError, LoginRefusedError, MailError, RefusedError
from mailbot.store.database import DATABASE_FILE
from mailbot.worker.once import run_once
from mailbot.worker.retry import Backoff
from tests.household import text_of
from tests.servers import gmail
from tests.worker.helpers import (
    answers,
    asked_over_http,
    at_rest,
    chatter,
    digests,
    eventually,
    expiring,
    logged,
    order,
    problems,
    reply,
    statuses,
)


def catches_up(server, account):
    """New mail makes its card, a reply is obeyed once, and nothing is left to fix."""
    server.deliver(order("2002"))
    eventually(lambda: "2002" in statuses(account))
    server.send_as_owner(reply(server, "returned 2002"))
    eventually(lambda: answers(server))
    at_rest(account)
    assert statuses(account) == {"48213": "active", "2002": "returned"}
    assert (len(digests(server)), len(answers(server)), len(account.decisions.all())) == (1, 1, 1)
    assert problems(account) == {}


@pytest.fixture
def running(connect, start_thread):
    def running_(server, **options):
        server.deliver(order())
        start_thread(account := connect(server, **options))
        at_rest(account)
        return account

    return running_


@pytest.mark.parametrize("command", ["IDLE", "LIST", "UID SEARCH", gmail.BODY_FETCH])
@pytest.mark.parametrize("fault", [gmail.drop, gmail.go_silent, gmail.session_expired], ids=["drop", "silence", "bye"])
def test_a_connection_that_fails_in_a_command_is_made_again(sandbox, impatient, running, command, fault):
    struck = sandbox.before(command, fault)
    catches_up(sandbox, running(sandbox))
    assert struck.hits == 1


@pytest.mark.parametrize("goodbye", [None, "System Error"])
def test_a_connection_that_drops_while_idle_is_noticed_at_once(sandbox, no_pause, running, goodbye):
    account = running(sandbox)
    sandbox.drop_connections(goodbye)
    catches_up(sandbox, account)


def test_after_the_machine_slept_dead_connections_are_given_up(sandbox, impatient, running):
    account = running(sandbox)
    sandbox.mute_connections()
    catches_up(sandbox, account)


def test_a_server_that_stays_down_is_reported_until_it_is_back(server, running):
    account = running(server)
    server.stop_imap()
    eventually(lambda: "imap" in problems(account))
    server.start_imap()
    catches_up(server, account)


def test_an_access_token_that_expires_in_mid_run_is_refreshed(server, running):
    account = running(server, oauth=True)
    server.oauth.expire_access_token()
    server.restart()
    catches_up(server, account)
    assert server.oauth.refreshes == 2


def test_a_revoked_grant_is_told_in_every_way_still_open_and_not_hammered(sandbox, connect, start_process, mailbot):
    account, worker = connect(sandbox, oauth=True), start_process()
    at_rest(account)
    sandbox.oauth.revoke_grant()
    sandbox.drop_connections()
    sentence = eventually(lambda: problems(account).get("login"))
    assert "revoked: run `mailbot login`" in sentence
    assert "WARNING" in logged(worker, sentence)
    assert sentence in mailbot("status").stdout
    assert sentence in mailbot("orders").stderr
    assert asked_over_http(worker, "/api/status", account.api_token).json()["problems"] == [sentence]
    assert asked_over_http(worker, "/healthz").status_code == 503
    assert sandbox.oauth.refreshes == 2


def test_with_no_connection_to_spare_for_idle_the_worker_polls(sandbox, running):
    sandbox.is_throttled = True
    sandbox.before("LOGIN|AUTH", gmail.too_many_connections, skip=1, times=1000)
    catches_up(sandbox, running(sandbox))
    assert "IDLE" not in sandbox.commands


def test_where_idle_is_refused_the_worker_polls(sandbox, running):
    refusal = sandbox.before("IDLE", gmail.refuse("NO Not today"), times=1000)
    catches_up(sandbox, running(sandbox))
    assert refusal.hits == 1


@pytest.mark.parametrize(
    ("error", "first", "ceiling"),
    [(MailError(), 1, 120), (BusyError("Busy."), 4, 900), (LoginRefusedError(), 60, 1800)],
)
def test_pauses_grow_up_to_a_ceiling(error, first, ceiling):
    backoff = Backoff()
    pauses = [backoff.pause_after(error) for _ in range(1000)]
    assert (pauses[0], pauses[1], pauses[-1]) == (first, first * 2, ceiling)


def test_new_uids_double_no_card_repeat_no_command_and_misplace_no_label(server, connect):
    for raw in (expiring("1001"), chatter(1), order("1002"), chatter(2)):
        server.deliver(raw)
    run_once(account := connect(server))
    server.send_as_owner(reply(server, "returned 1002"))
    run_once(account)
    run_commands(account, "undo", account.today())
    server.change_uid_validity()
    server.deliver(order("1003"))
    run_once(account)
    assert statuses(account) == {"1001": "expiring_soon", "1002": "active", "1003": "active"}
    assert (server.labelled(), len(answers(server))) == (["Order #1001 confirmed"], 1)


@pytest.mark.parametrize("command", ["UID FETCH .*HEADER", gmail.BODY_FETCH], ids=["headers", "bodies"])
def test_mail_deleted_between_search_and_fetch_is_all_that_is_skipped(sandbox, connect, command):
    mails = [order(order_id) for order_id in ("1001", "1002", "1003")]
    flagged, *_ = [sandbox.deliver(raw) for raw in mails]
    sandbox.before(command, lambda _: (flagged.flags.add("\\Flagged"), sandbox.delete(mails[1])))
    run_once(account := connect(sandbox))
    assert (set(statuses(account)), problems(account), sandbox.seen()) == ({"1001", "1003"}, {}, [])


def test_a_first_scan_cut_off_by_the_quota_resumes_where_it_stopped(sandbox, connect):
    for number in range(250):
        sandbox.deliver(order(str(10_000 + number)))
    sandbox.before(gmail.BODY_FETCH, gmail.over_quota, skip=1)
    with pytest.raises(BusyError):
        run_once(account := connect(sandbox))
    assert 0 < len(statuses(account)) < 250
    assert sandbox.sent == []
    run_once(account)
    assert (len(statuses(account)), sandbox.bodies_fetched, len(sandbox.sent)) == (250, 250, 1)


@pytest.mark.parametrize("refusal", ["451 4.3.0 Try again later", "550 5.4.5 Daily user sending limit exceeded"])
def test_a_refused_digest_goes_once_when_it_can_with_nothing_left_out(server, connect, refusal):
    server.deliver(order("1001"))
    server.smtp.refusal = refusal
    with pytest.raises(RefusedError, match=refusal[:3]):
        run_once(account := connect(server))
    assert list(problems(account)) == ["smtp"]
    server.deliver(order("1002", item="Desk lamp"))
    server.smtp.refusal = None
    run_once(account)
    run_once(account)
    (digest,) = server.sent
    assert "Desk lamp" in text_of(digest)
    assert problems(account) == {}


def test_while_sending_fails_the_running_worker_reads_on_and_tries_again(sandbox, running):
    sandbox.smtp.refusal = "451 4.3.0 Try again later"
    account = running(sandbox)
    sandbox.deliver(expiring("1001"))
    eventually(sandbox.labelled)
    assert list(problems(account)) == ["smtp"]
    sandbox.smtp.refusal = None
    eventually(lambda: sandbox.sent and not problems(account))


def test_after_three_days_off_there_is_one_digest(sandbox, connect):
    sandbox.deliver(order(left=9))
    run_once(account := connect(sandbox))
    for _ in range(2):
        run_once(account, datetime.now(UTC) + timedelta(4))
    assert len(sandbox.sent) == 2


def test_when_only_imap_is_down_the_digest_tells_of_it(sandbox, connect):
    run_once(account := connect(sandbox))
    sandbox.stop_imap()
    with pytest.raises(MailError):
        run_once(account, datetime.now(UTC) + timedelta(2))
    assert "MAILBOT_IMAP_HOST" in text_of(sandbox.sent[1])


def test_a_running_worker_sends_that_digest_at_the_next_tick(sandbox, connect, start_thread, monkeypatch):
    monkeypatch.setattr("mailbot.worker.loop.OUTAGE_SECONDS", 0)
    run_once(account := connect(sandbox), datetime.now(UTC) - timedelta(2))
    sandbox.before("LOGIN|AUTH", gmail.needs_app_password, times=1000)
    worker = start_thread(account)
    eventually(lambda: problems(account))
    worker.tick()
    eventually(lambda: len(sandbox.sent) == 2)
    assert "app password" in text_of(sandbox.sent[1])


def test_a_locked_database_is_waited_out(sandbox, running, home, caplog):
    caplog.set_level("INFO", "mailbot")
    account = running(sandbox)
    with closing(sqlite3.connect(home / DATABASE_FILE, isolation_level=None)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        sandbox.deliver(chatter(1))
        eventually(lambda: "is locked" in caplog.text)
    catches_up(sandbox, account)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the files of a running process")
def test_a_full_disk_is_waited_out(sandbox, connect, start_process):
    sandbox.deliver(order())
    account, worker = connect(sandbox), start_process()
    at_rest(account)
    resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    sandbox.deliver(chatter(1))
    logged(worker, "the disk has room")
    resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    catches_up(sandbox, account)
