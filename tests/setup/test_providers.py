"""A password goes only to its own provider. These tests look at the chosen hosts, and connect to none."""

import pytest

from mailbot.setup.login import login_settings

pytestmark = pytest.mark.slow

GMAIL = ("imap.gmail.com", "smtp.gmail.com")
YAHOO = ("imap.mail.yahoo.com", "smtp.mail.yahoo.com")
FASTMAIL = ("imap.fastmail.com", "smtp.fastmail.com")


@pytest.fixture(autouse=True)
def no_host_and_no_connection(home, monkeypatch):
    for name in ("socket.getaddrinfo", "socket.socket.connect"):
        monkeypatch.setattr(name, lambda *_, **__: pytest.fail("it tried to connect"))
    for protocol in ("IMAP", "SMTP"):
        monkeypatch.delenv(f"MAILBOT_{protocol}_HOST")


def hosts(settings):
    return settings.imap_host, settings.smtp_host


@pytest.mark.parametrize(
    ("domain", "given", "expected"),
    [
        ("gmail.com", {}, GMAIL),
        ("iCloud.com", {}, ("imap.mail.me.com", "smtp.mail.me.com")),
        ("fastmail.fm", {}, FASTMAIL),
        *((domain, {}, YAHOO) for domain in ("yahoo.com", "yahoo.de", "yahoo.co.uk", "yahoo.com.br", "rocketmail.com")),
        ("yahoo.co.jp", {}, ("imap.mail.yahoo.co.jp", "smtp.mail.yahoo.co.jp")),
        ("yahoo.example.org", {}, GMAIL),
        ("yahoo.fr", {"IMAP": "127.0.0.1"}, ("127.0.0.1", YAHOO[1])),
        ("example.org", {"IMAP": "imap.fastmail.com"}, FASTMAIL),
        ("example.org", {"IMAP": "imap.example.org"}, ("imap.example.org", "smtp.example.org")),
        ("example.org", {"SMTP": "mail.example.org"}, ("mail.example.org", "mail.example.org")),
        ("example.org", {"IMAP": "imap.example"}, ("imap.example", "imap.example")),
    ],
)
def test_the_variables_alone_and_login_choose_the_same_hosts(open_accounts, monkeypatch, domain, given, expected):
    monkeypatch.setenv("MAILBOT_ADDRESS", f"sam@{domain}")
    monkeypatch.setenv("MAILBOT_PASSWORD", "secret")
    for protocol, host in given.items():
        monkeypatch.setenv(f"MAILBOT_{protocol}_HOST", host)
    account = (accounts := open_accounts()).choose()
    assert hosts(account.settings) == expected
    assert hosts(login_settings(accounts, account.address, {}, None, use_browser=False)) == expected


def test_a_hotmail_password_does_not_go_to_gmail(open_accounts, monkeypatch):
    monkeypatch.setenv("MAILBOT_ADDRESS", "sam@hotmail.co.uk")
    assert hosts(open_accounts().choose().settings) == ("outlook.office365.com", "smtp-mail.outlook.com")


@pytest.mark.parametrize(
    ("address", "smtp_host"), [("sam@live.de", "smtp-mail.outlook.com"), ("sam@example.org", "smtp.office365.com")]
)
def test_a_microsoft_token_goes_to_microsoft_wherever_the_last_login_went(open_accounts, address, smtp_host):
    accounts, before = open_accounts(), {"password": "secret", "imap_host": FASTMAIL[0], "smtp_host": FASTMAIL[1]}
    accounts.save_login(login_settings(accounts, address, before, None, use_browser=False))
    settings = login_settings(accounts, address, {"microsoft_client_id": "app"}, None, use_browser=False)
    assert hosts(settings) == ("outlook.office365.com", smtp_host)


def test_a_login_at_a_new_imap_host_leaves_the_old_smtp_host(open_accounts, monkeypatch):
    monkeypatch.setenv("MAILBOT_PASSWORD", "secret")
    accounts = open_accounts()
    accounts.save_login(login_settings(accounts, "sam@example.org", {}, None, use_browser=False))
    moved = login_settings(accounts, "sam@example.org", {"imap_host": FASTMAIL[0]}, None, use_browser=False)
    assert hosts(moved) == FASTMAIL
