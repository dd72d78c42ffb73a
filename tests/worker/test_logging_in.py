"""Getting into the mailbox, and the sentence for each way in which that fails."""

import pytest

from mailbot.accounts.logins import login_of
from mailbot.mail.faults import BusyError, LoginRefusedError, MailError
from mailbot.mail.imap import try_imap
from mailbot.mail.smtp import try_smtp
from mailbot.sandbox.loopback import free_port
from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.worker.helpers import order, problems, statuses


@pytest.mark.parametrize(
    ("password", "typed"),
    [
        ("abcdefghijklmnop", "abcd efgh ijkl mnop"),
        ("this that then when", "this that then when"),
        ('größe"\\ß', 'größe"\\ß'),
    ],
)
def test_a_password_works_as_people_paste_it(server, connect, password, typed):
    server.credentials.password = password
    server.restart()
    run_once(connect(server, password=typed))
    assert len(server.sent) == 1


def test_the_login_name_may_differ_from_the_address(server, connect):
    server.credentials.username = "u4711"
    server.restart()
    run_once(connect(server, username="u4711"))
    assert [envelope.rcpt_tos for envelope in server.smtp.accepted] == [[server.address]]


def test_a_bridge_with_starttls_works_and_its_own_certificate_has_to_be_named(dovecot, connect):
    bridge = {"imap_port": dovecot.starttls_port, "imap_starttls": True}
    dovecot.deliver(order())
    run_once(account := connect(dovecot, **bridge))
    assert list(statuses(account)) == ["48213"]
    for attempt in (try_imap, try_smtp):
        with pytest.raises(MailError, match="MAILBOT_CA_FILE"):
            attempt(login_of(connect(dovecot, ca_file="", **bridge)))
    with pytest.raises(MailError, match="MAILBOT_IMAP_STARTTLS=true"):
        try_imap(login_of(connect(dovecot, **bridge | {"imap_starttls": False})))


@pytest.mark.parametrize(
    ("setting", "value", "named"),
    [
        ("password", "not-the-password", "mailbot login"),
        ("imap_port", free_port(), "MAILBOT_IMAP_PORT"),
        ("smtp_port", free_port(), "MAILBOT_SMTP_PORT"),
        ("ca_file", "missing.pem", "MAILBOT_CA_FILE"),
    ],
    ids=["password", "imap", "smtp", "certificate"],
)
def test_run_once_fails_with_one_sentence_and_status_repeats_it(server, connect, mailbot, setting, value, named):
    account = connect(server, **{setting: value})
    (sentence,) = mailbot("run", "--once", code=1).stderr.splitlines()
    assert named in sentence
    assert "not-the-password" not in sentence
    assert list(problems(account).values()) == [sentence]
    run_once(account := connect(server))
    assert (problems(account), len(server.sent)) == ({}, 1)


def test_a_revoked_password_keeps_the_time_of_the_last_good_scan(sandbox, connect):
    run_once(account := connect(sandbox))
    last_good = account.health.activity().last_scan_at
    sandbox.credentials.password = "another"
    with pytest.raises(LoginRefusedError):
        run_once(account)
    assert (account.health.activity().last_scan_at, list(problems(account))) == (last_good, ["login"])


def test_gmails_refusals_at_login_are_told_apart(sandbox, connect):
    login = login_of(connect(sandbox))
    for action, kind, words in (
        (gmail.too_many_connections, BusyError, "busy"),
        (gmail.needs_app_password, LoginRefusedError, "apppasswords"),
        (gmail.drop, MailError, "connection"),
    ):
        sandbox.before("LOGIN|AUTH", action)
        with pytest.raises(MailError, match=words) as caught:
            try_imap(login)
        assert caught.type is kind


def test_an_outage_of_the_token_service_is_not_taken_for_a_revoked_grant(sandbox, connect):
    login = login_of(connect(sandbox, oauth=True))
    sandbox.oauth.outage = 502
    with pytest.raises(MailError, match="MAILBOT_OAUTH_TOKEN_URL"):
        try_imap(login)


def test_after_revoking_the_grant_no_longer_works(sandbox, connect):
    login = login_of(connect(sandbox, oauth=True))
    try_smtp(login)
    assert login.end() == "Its access is revoked."
    with pytest.raises(LoginRefusedError, match="revoked"):
        try_smtp(login)
