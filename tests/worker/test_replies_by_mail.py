"""Replies and digests through real IMAP and SMTP servers."""

from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest

from mailbot.errors import MailbotError
from mailbot.worker.once import run_once
from tests.household import owner_mail, quoted, text_of
from tests.mails import OWNER, confirmation
from tests.servers.base import parse


@pytest.fixture
def account(server, monkeypatch, open_accounts):
    for name, value in server.env().items():
        monkeypatch.setenv(name, value)
    return open_accounts().choose()


def work(account, later=timedelta()):
    run_once(account, datetime.now(UTC) + later)


def expiring(account, order_id="48213", **options):
    today = account.today()
    policy = f"Return by {today + timedelta(5):%B %d, %Y}."
    return confirmation(order_id, on=today - timedelta(2), policy=policy, **options)


@pytest.fixture
def digest(server, account):
    server.deliver(expiring(account))
    work(account)
    (mail,) = server.sent
    return mail


def test_the_reply_that_the_digest_shows_silences_an_order_and_takes_its_label_off(server, account, digest):
    (card,) = account.cards(account.today())
    assert f'"keep {card.code}"' in text_of(digest)
    assert server.labelled()
    server.send_as_owner(owner_mail(f"keep {card.code}\n\n{quoted(digest)}", to=digest))
    work(account)
    work(account, timedelta(2))
    assert [mail["Subject"] for mail in server.sent[1:]] == [f"Re: {digest['Subject']}"]
    assert server.labelled() == []


def test_the_digest_arrives_unread_and_the_bot_files_no_copy_of_its_own(server, digest):
    with server.imap() as client:
        client.select_folder("INBOX", readonly=True)
        assert len(client.search(["UNSEEN", "HEADER", "Message-ID", digest["Message-ID"]])) == 1
    assert server.seen() == []


def test_own_mail_an_out_of_office_reply_a_forgery_and_a_draft_cause_nothing(server, account, digest):
    server.send_as_owner(
        owner_mail(f"keep 48213\n{quoted(digest)}", to=digest, headers={"Auto-Submitted": "auto-replied"})
    )
    server.send_as_owner(owner_mail("keep 48213", headers={"Subject": f"Re: {digest['Subject']}"}))
    server.deliver(owner_mail("keep 48213", to=digest))
    server.deliver(owner_mail("keep 48213", to=digest), "Drafts")
    work(account)
    work(account)
    (card,) = account.cards(account.today())
    assert (card.is_open, len(server.sent)) == (True, 1)


@pytest.mark.parametrize("server", ["dovecot"], indirect=True)
def test_a_reply_filed_late_and_in_two_sent_folders_is_answered_once(server, account, digest):
    reply = owner_mail("add Birch, Vase", to=digest)
    answers = []
    for folder in ("INBOX", "Sent Messages", "Sent"):
        server.deliver(reply, folder)
        work(account)
        answers.append(len(server.sent) - 1)
    assert answers == [0, 1, 1]
    assert len(account.decisions.all()) == 1


def test_a_receipt_forwarded_to_oneself_is_added(server, account, digest):
    forward = EmailMessage()
    forward["From"], forward["To"], forward["Subject"] = OWNER, OWNER, "Fwd: for the bot"
    forward.set_content("")
    forward.add_attachment(parse(expiring(account, "77001", item="Desk lamp", headers={"To": "sam@work.example"})))
    server.send_as_owner(forward.as_bytes())
    work(account)
    assert {card.order_id for card in account.cards(account.today())} == {"48213", "77001"}


def test_a_refused_digest_goes_once_when_smtp_works_again_with_no_order_left_out(server, account):
    server.deliver(expiring(account))
    server.smtp.refusal = "451 4.3.0 Try again later"
    with pytest.raises(MailbotError):
        work(account)
    server.smtp.refusal = None
    server.deliver(expiring(account, "77001", item="Desk lamp"))
    work(account)
    work(account)
    (digest,) = server.sent
    assert "Wool jacket" in text_of(digest)
    assert "Desk lamp" in text_of(digest)
    assert "NEEDS FIXING" not in text_of(digest)
