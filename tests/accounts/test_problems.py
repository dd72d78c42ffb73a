"""What an account says is wrong with it."""

from datetime import UTC, datetime

from mailbot.store.health import LOGGED_OUT


def test_a_logout_is_a_problem_but_a_login_that_only_a_scheduled_step_has_is_not(account, open_accounts):
    now = datetime.now(UTC)
    account.health.scanned(now)
    assert account.problems() == []

    account.health.beat(now)
    account.health.report("imap", "The server does not answer.", now)
    open_accounts().drop_login(account)
    assert [problem.kind for problem in account.problems()] == [LOGGED_OUT]
