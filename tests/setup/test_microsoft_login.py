"""`login --microsoft`, with the real msal against a loopback authority."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mailbot.accounts.logins import login_of
from mailbot.mail.faults import LoginRefusedError, MailError
from mailbot.mail.imap import try_imap
from tests.servers.microsoft import CLIENT_ID, USER_CODE, refusal
from tests.servers.outlook import Outlook, not_connected
from tests.worker.helpers import digests, expiring, problems

SHORT_LIFE = 60  # msal renews such a token at every use


@pytest.fixture
def log_in(outlook, mailbot, monkeypatch):
    monkeypatch.setenv("MAILBOT_MICROSOFT_AUTHORITY", outlook.authority.url)

    def run(*options, client_id=CLIENT_ID, env=None, **more):
        variables = outlook.server_env() | (env or {})
        return mailbot("login", "--account", outlook.address, "--microsoft", client_id, *options, env=variables, **more)

    return run


def test_the_code_is_shown_and_the_saved_login_reads_and_sends(outlook, log_in, mailbot, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "/nowhere.pem")  # MAILBOT_CA_FILE wins
    outlook.authority.polls_before_consent = 1
    outlook.deliver(expiring())
    assert USER_CODE in log_in().stdout
    mailbot("run", "--once")
    assert (len(digests(outlook)), outlook.authority.refreshes) == (1, 0)
    assert "Microsoft's OAuth" in mailbot("doctor").stdout


def test_a_microsoft_address_is_asked_for_its_app_only_once(tmp_path, mailbot, monkeypatch):
    with Outlook(tmp_path / "hotmail", "sam@hotmail.co.uk") as hotmail:
        monkeypatch.setenv("MAILBOT_MICROSOFT_AUTHORITY", hotmail.authority.url)
        mailbot("login", stdin=f"Sam@Hotmail.co.uk\nApplication (client) ID : {CLIENT_ID} \n", env=hotmail.server_env())
        assert USER_CODE in mailbot("login", stdin="\n").stdout


@pytest.mark.parametrize("mailbox", ["own account", "joined"])
def test_each_new_refresh_token_is_saved_encrypted(outlook, log_in, mailbot, open_accounts, home, mailbox):
    outlook.authority.lifetime = SHORT_LIFE
    first = open_accounts().choose("first@example.org", create=True)
    log_in(*(["--into", first.address] if mailbox == "joined" else []))
    settings, before = open_accounts().choose(outlook.address).settings, outlook.authority.refreshes
    for _ in range(3):
        try_imap(login_of(open_accounts().choose(outlook.address)))
    assert outlook.authority.refreshes == before + 3
    assert open_accounts().choose(outlook.address).settings == settings  # else a running worker would restart
    token = outlook.authority.refresh_token.encode()
    assert not any(token in file.read_bytes() for file in home.iterdir() if file.is_file())


def test_processes_that_renew_at_once_each_start_from_the_newest(either_database, outlook, log_in, open_accounts):
    outlook.authority.lifetime = SHORT_LIFE
    log_in()
    outlook.authority.before_refresh, before = lambda: time.sleep(0.2), outlook.authority.refreshes
    logins = [login_of(open_accounts().choose()) for _ in range(3)]  # each with its own connection and lock
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(try_imap, logins))
    assert outlook.authority.refreshes == before + 3


def test_a_renewal_does_not_undo_a_logout(outlook, log_in, open_accounts):
    outlook.authority.lifetime = SHORT_LIFE
    log_in()
    accounts = open_accounts()
    outlook.authority.before_refresh = lambda: accounts.drop_login(accounts.choose())
    try_imap(login_of(open_accounts().choose()))
    assert not accounts.choose().is_connected


def test_a_token_that_dies_early_is_renewed_and_a_revoked_one_asks_for_a_login(outlook, log_in, mailbot, open_accounts):
    log_in()
    outlook.authority.expire_access_token()
    mailbot("run", "--once")
    outlook.authority.revoke_grant()
    assert "revoked (AADSTS70000)" in mailbot("run", "--once", code=1).stderr
    assert "login" in problems(open_accounts().choose())
    log_in()
    mailbot("run", "--once")


@pytest.mark.parametrize("answer", [(503, "<html>down"), (200, "<html>a portal"), refusal("temporarily_unavailable")])
def test_an_outage_is_not_taken_for_a_revoked_login(outlook, log_in, open_accounts, answer):
    outlook.authority.lifetime = SHORT_LIFE
    log_in()
    outlook.authority.answer = answer
    with pytest.raises(MailError, match="no usable answer") as caught:
        try_imap(login_of(open_accounts().choose()))
    assert caught.type is not LoginRefusedError
    outlook.authority.answer = None
    try_imap(login_of(open_accounts().choose()))


def test_a_silent_authority_is_given_up(outlook, log_in, open_accounts, monkeypatch):
    outlook.authority.lifetime = SHORT_LIFE
    log_in()
    monkeypatch.setattr("mailbot.mail.logins.microsoft.CONNECT_SECONDS", 0.5)
    outlook.authority.before_refresh = lambda: time.sleep(3)
    with pytest.raises(MailError, match="no usable answer"):
        try_imap(login_of(open_accounts().choose()))


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda server: vars(server.authority).update(answer=refusal("authorization_declined")), "declined"),
        (lambda server: vars(server.authority).update(answer=refusal("expired_token")), "ran out"),
        (lambda server: vars(server.authority).update(answer=refusal("invalid_client")), "public client flows"),
        (lambda server: vars(server.authority).update(signed_in_as="kim@example.org"), "another address"),
        (lambda server: server.switch_imap_off(), "granted: turn on IMAP"),
        (lambda server: server.before("LIST", not_connected), "If it lasts, turn on IMAP"),
        (lambda server: vars(server.smtp).update(is_forbidden=True), "Authenticated SMTP"),
    ],
)
def test_a_login_that_fails_has_its_own_advice_and_saves_nothing(outlook, log_in, open_accounts, spoil, advice):
    spoil(outlook)
    assert advice in log_in(code=1).stderr
    assert open_accounts().all() == []


def test_a_wrong_app_authority_or_certificate_is_named(log_in):
    assert "check the client ID" in log_in(client_id="another", code=1).stderr
    assert "MAILBOT_CA_FILE" in log_in(env={"MAILBOT_CA_FILE": ""}, code=1).stderr
    assert "https" in log_in(env={"MAILBOT_MICROSOFT_AUTHORITY": "http://127.0.0.1:9/common"}, code=1).stderr


def test_logout_forgets_the_tokens_and_says_where_to_remove_the_app(outlook, mailbot, open_accounts, monkeypatch):
    monkeypatch.setenv("MAILBOT_MICROSOFT_CLIENT_ID", CLIENT_ID)
    mailbot("login", env=outlook.microsoft_env())
    assert "account.live.com" in mailbot("logout").stdout
    assert not open_accounts().choose().is_connected
