"""Two mailboxes, one list."""

import json

import pytest

from tests.household import owner_mail, quoted, text_of
from tests.mails import confirmation, delivery
from tests.servers.gmail import Sandbox
from tests.servers.outlook import Outlook
from tests.worker.helpers import day, eventually, expiring
from tests.worker.test_several_accounts import log_in


@pytest.fixture
def second(tmp_path):
    with Sandbox(tmp_path / "second", "kim@example.com") as server:
        yield server


@pytest.fixture
def join(sandbox, second, open_accounts, mailbot, monkeypatch):
    def join_(*flags, password=None, code=0):
        log_in(open_accounts(), sandbox, password)
        with monkeypatch.context() as patch:
            for name, value in second.env().items():
                patch.setenv(name, value)
            return mailbot("login", "--into", sandbox.address, *flags, code=code)

    return join_


def cards(mailbot):
    return json.loads(mailbot("orders", "--json").stdout)


def test_an_order_in_two_mailboxes_is_one_card_that_says_where_its_mail_is(join, sandbox, second, mailbot):
    assert "each sees all the orders" in join().stdout
    ordered = confirmation(on=day(-29))
    sandbox.deliver(ordered)
    second.deliver(ordered)
    second.deliver(delivery("48213", on=day(-27)))
    mailbot("run", "--once")
    (card,) = cards(mailbot)
    assert (card["return_by_date"], len(card["source_email_ids"])) == (str(day(3)), 2)
    (digest,) = sandbox.sent + second.sent
    assert (digest["To"], "days left: Wool jacket" in digest["Subject"]) == (sandbox.address, True)
    assert (len(sandbox.labelled()), len(second.labelled())) == (1, 2)
    assert f"in {second.address}" in mailbot("show", "48213").stdout


def test_a_partner_gets_the_digest_and_each_reply_is_obeyed_once_and_answered_there(join, sandbox, second, mailbot):
    join("--digest")
    sandbox.deliver(expiring("1001"))
    second.deliver(expiring("2002"))
    mailbot("run", "--once")
    (digest,) = sandbox.sent
    assert digest["To"] == f"{sandbox.address}, {second.address}"
    theirs = owner_mail(f"returned 1001\n\n{quoted(digest)}", to=digest, headers={"From": second.address})
    second.send_as_owner(theirs)
    sandbox.deliver(theirs)
    sandbox.send_as_owner(owner_mail(f"keep 2002\n\n{quoted(digest)}", to=digest))
    mailbot("run", "--once")
    assert {card["order_id"]: card["status"] for card in cards(mailbot)} == {"1001": "returned", "2002": "dismissed"}
    assert [(mail["To"], "as returned" in text_of(mail)) for mail in second.sent] == [(second.address, True)]
    assert ["as kept" in text_of(mail) for mail in sandbox.sent[1:]] == [True]
    assert "not in your Sent mail" not in mailbot("digest").stdout


def test_a_mailbox_that_fails_is_reported_through_one_that_works(join, sandbox, second, mailbot):
    join(password="wrong")
    second.deliver(expiring("2002"))
    mailbot("run", "--once", code=1)
    (digest,) = second.sent
    assert second.address in digest["To"]
    assert all(words in text_of(digest) for words in (f"{sandbox.address}: The IMAP server", "EXPIRING SOON"))


@pytest.mark.parametrize("leaves", ["first", "second"])
def test_logout_takes_one_mailbox_away_and_keeps_the_cards(join, sandbox, second, mailbot, leaves):
    join()
    gone, staying = (sandbox, second) if leaves == "first" else (second, sandbox)
    gone.deliver(expiring("1001"))
    mailbot("run", "--once")
    assert "--account" in mailbot("logout", code=1).stderr
    mailbot("logout", "--account", gone.address)
    gone.deliver(expiring("3003"))
    staying.deliver(expiring("2002"))
    mailbot("run", "--once")
    assert {card["order_id"] for card in cards(mailbot)} == {"1001", "2002"}
    assert json.loads(mailbot("status", "--json").stdout)["problems"] == []


def test_an_account_with_orders_of_its_own_is_not_swallowed(join, second, open_accounts, mailbot):
    log_in(open_accounts(), second)
    second.deliver(expiring("2002"))
    mailbot("run", "--once")
    assert "forget --account" in join(code=1).stderr


def test_a_backup_brings_both_back_and_forget_erases_both(join, second, mailbot, open_accounts, tmp_path):
    join("--digest")
    mailbot("backup", str(tmp_path / "copy.db"))
    mailbot("forget", "--yes")
    assert open_accounts().mailboxes() == []
    mailbot("restore", str(tmp_path / "copy.db"))
    assert open_accounts().choose().digest_addresses()[1:] == [second.address]


def test_one_running_worker_serves_both(join, sandbox, second, open_accounts, start_process):
    join()
    sandbox.deliver(expiring("1001"))
    second.deliver(expiring("2002"))
    start_process()
    account = open_accounts().choose()
    eventually(lambda: len(account.cards(account.today())) == 2 and sandbox.sent)
    to_self = {"From": second.address, "To": second.address}
    second.send_as_owner(owner_mail(f"keep 1001\n\n{quoted(sandbox.sent[0])}", headers=to_self))
    eventually(lambda: second.sent)
    assert len(sandbox.sent) == 1


@pytest.fixture
def outlook(tmp_path):
    with Outlook(tmp_path / "outlook", "kim@outlook.example") as server:
        yield server


def test_a_gmail_and_an_outlook_mailbox_are_one_list(sandbox, outlook, open_accounts, mailbot, monkeypatch):
    log_in(open_accounts(), sandbox)
    with monkeypatch.context() as patch:
        for name, value in outlook.microsoft_env().items():
            patch.setenv(name, value)
        mailbot("login", "--into", sandbox.address, "--digest")
    sandbox.deliver(expiring("1001"))
    outlook.deliver(expiring("2002"))
    mailbot("run", "--once")
    (digest,) = sandbox.sent
    outlook.send_as_owner(owner_mail(f"keep 1001\n\n{quoted(digest)}", to=digest, headers={"From": outlook.address}))
    sandbox.send_as_owner(owner_mail(f"returned 2002\n\n{quoted(digest)}", to=digest))
    for _ in range(2):
        mailbot("run", "--once")
    assert {card["order_id"]: card["status"] for card in cards(mailbot)} == {"1001": "dismissed", "2002": "returned"}
    assert (len(sandbox.sent), len(outlook.sent)) == (2, 1)
