"""One worker, several mailboxes."""

from datetime import UTC, datetime, timedelta

import pytest
from pydantic import SecretStr

from mailbot.accounts.registry import Accounts
from mailbot.settings import Settings, load_settings
from mailbot.store.locks import AccountLock
from mailbot.worker.once import run_once
from tests.household import owner_mail, text_of
from tests.servers import gmail
from tests.servers.gmail import Sandbox
from tests.worker.helpers import eventually, expiring, order, problems, reply, statuses


@pytest.fixture
def other(tmp_path):
    with Sandbox(tmp_path / "other", "kim@example.com") as server:
        yield server


def log_in(accounts: Accounts, server, password=None, **more):
    given = {name.removeprefix("MAILBOT_").lower(): value for name, value in server.env().items()}
    given["password"] = SecretStr(password or given["password"])
    return accounts.save_login(Settings(home=load_settings().home, **given, **more))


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


def test_each_account_has_its_own_cards_digest_and_reply_token(either_database, sandbox, other, open_accounts, mailbot):
    sams, kims = log_in(open_accounts(), sandbox), log_in(open_accounts(), other)
    sandbox.deliver(expiring("1001", item="Wool jacket"))
    other.deliver(expiring("1001", item="Desk lamp"))
    mailbot("run", "--once")
    assert "Desk lamp" not in text_of(sandbox.sent[0])
    assert "Wool jacket" not in text_of(other.sent[0])

    other.send_as_owner(owner_mail("keep 1001", to=sandbox.sent[0], headers={"From": kims.address, "To": kims.address}))
    sandbox.send_as_owner(reply(sandbox, "returned 1001"))
    mailbot("run", "--once")
    assert (statuses(sams), statuses(kims)) == ({"1001": "returned"}, {"1001": "expiring_soon"})
    assert (len(sandbox.sent), len(other.sent)) == (2, 1)
    assert (sandbox.labelled(), other.labelled()) == ([], ["Order #1001 confirmed"])


def test_each_digest_goes_at_its_time_in_its_own_zone(sandbox, other, open_accounts):
    log_in(open_accounts(), sandbox, timezone="Asia/Tokyo")
    log_in(open_accounts(), other, timezone="Pacific/Honolulu")
    midnight = datetime.now(UTC).replace(hour=0, minute=0)

    def digests_at(hours):
        for account in open_accounts().all():
            run_once(account, midnight + timedelta(hours=hours))
        return len(sandbox.sent), len(other.sent)

    assert digests_at(0) == (1, 1)
    for server in (sandbox, other):
        server.deliver(expiring())
    assert [digests_at(hours) for hours in (17, 18, 22, 23)] == [(1, 1), (1, 2), (1, 2), (2, 2)]
