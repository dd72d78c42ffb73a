"""The ways of particular servers."""

import math

import pytest

from mailbot.mail.faults import LoginRefusedError
from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.worker.helpers import at_rest, eventually, expiring, order, problems, statuses


def logins(sandbox):
    return sum(command.startswith(("LOGIN", "AUTH")) for command in sandbox.commands)


def test_a_read_only_folder_gets_a_note_and_no_new_login(sandbox, connect, start_thread):
    sandbox.rewrites.append((rb"\[READ-WRITE]", b"[READ-ONLY]"))
    sandbox.deliver(expiring())
    start_thread(account := connect(sandbox))
    for _ in range(3):
        at_rest(account)
    assert (logins(sandbox), list(problems(account)), list(statuses(account))) == (2, ["labels"], ["48213"])


def test_news_before_the_go_ahead_of_idle_is_no_fault(sandbox, connect, start_thread, no_pause):
    sandbox.before("IDLE", lambda session: session.send("* 0 RECENT\r\n* OK Still here"), times=math.inf)
    start_thread(account := connect(sandbox))
    at_rest(account)
    sandbox.deliver(order())
    eventually(lambda: statuses(account))
    assert (logins(sandbox), problems(account), sandbox.commands.count("IDLE") > 1) == (2, {}, True)


def test_an_idle_that_is_refused_only_later_leaves_the_worker_polling(sandbox, connect, start_thread):
    refusal = sandbox.before("IDLE", gmail.refuse("NO Not now"), skip=1, times=math.inf)
    start_thread(account := connect(sandbox))
    at_rest(account)
    sandbox.deliver(order())
    eventually(lambda: refusal.hits and statuses(account))
    assert (logins(sandbox), problems(account)) == (2, {})


def test_a_server_that_offers_plain_and_refuses_it_is_logged_in_to(sandbox, connect):
    sandbox.before("AUTHENTICATE", gmail.refuse("NO [AUTHENTICATIONFAILED] Authentication failed"), times=math.inf)
    sandbox.deliver(order())
    run_once(account := connect(sandbox))
    assert statuses(account)


def test_where_login_is_disabled_plain_is_used(sandbox, connect):
    sandbox.rewrites.append((rb"AUTH=PLAIN", b"AUTH=PLAIN LOGINDISABLED"))
    run_once(connect(sandbox))
    assert not any(command.startswith("LOGIN") for command in sandbox.commands)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ("[ALERT] IMAP access is disabled for your domain. Please contact your domain administrator.", "administrator"),
        ("[ALERT] Please log in via your web browser: https://support.google.com/mail (Failure)", "in a browser"),
    ],
)
def test_gmails_refusals_of_a_right_password_are_not_blamed_on_it(sandbox, connect, answer, advice):
    sandbox.before("LOGIN", gmail.refuse(f"NO {answer}"))
    with pytest.raises(LoginRefusedError, match=advice) as refusal:
        run_once(connect(sandbox))
    assert "password" not in str(refusal.value)


def test_a_folder_cut_to_yahoos_limit_gets_a_note(sandbox, connect):
    sandbox.speak_plain_imap()
    sandbox.rewrites.append((rb"^\* \d+ EXISTS", b"* 10000 EXISTS"))
    run_once(account := connect(sandbox))
    assert "10,000 mails, and Yahoo" in problems(account)["folders"]
