import stat

import pytest
from pydantic import SecretStr

from mailbot.errors import MailbotError
from tests.mails import noon
from tests.orders.readings import day, ordered


def log_in(accounts, address, **values):
    values = {"address": address, "password": SecretStr(f"password of {address}")} | values
    return accounts.save_login(accounts.settings.model_copy(update=values))


def test_the_first_login_adopts_what_was_imported(open_accounts):
    accounts = open_accounts()
    accounts.choose().ingest.record([ordered(1, "1")], noon(day(1)))
    first, second = log_in(accounts, "sam@example.com"), log_in(accounts, "kim@example.com")
    assert [len(account.cards(day(2))) for account in (first, second)] == [1, 0]
    assert first.api_token != second.api_token
    assert first.reply_token != second.reply_token


def test_several_accounts_need_a_choice(open_accounts):
    accounts = open_accounts()
    log_in(accounts, "sam@example.com"), log_in(accounts, "kim@example.com")
    assert accounts.choose("KIM@example.com").address == "kim@example.com"
    with pytest.raises(MailbotError, match="--account"):
        accounts.choose()
    with pytest.raises(MailbotError, match="no account lee@example"):
        accounts.choose("lee@example.com")


def test_a_saved_login_is_encrypted_under_a_private_key(open_accounts, home, monkeypatch):
    log_in(open_accounts(), "sam@example.com")
    assert not any(b"password of" in file.read_bytes() for file in home.iterdir())
    assert stat.S_IMODE((home / "secret.key").stat().st_mode) == 0o600
    monkeypatch.setenv("MAILBOT_SECRET_KEY", (home / "secret.key").read_text())
    assert open_accounts().choose().settings.password == SecretStr("password of sam@example.com")
    monkeypatch.setenv("MAILBOT_SECRET_KEY", "another")
    account = open_accounts().choose()
    assert not account.is_connected
    assert "mailbot login" in account.login_error


def test_the_environments_mailbox_settings_reach_only_the_account_it_names(open_accounts, monkeypatch):
    log_in(open_accounts(), "kim@example.com", imap_port=1143, timezone="Europe/Berlin")
    for name, value in {
        "ADDRESS": "sam@example.com",
        "PASSWORD": "sams",
        "IMAP_PORT": "1993",
        "API_TOKEN": "t",
    }.items():
        monkeypatch.setenv(f"MAILBOT_{name}", value)
    seen = [
        (
            each.settings.password.get_secret_value(),
            each.settings.imap_port,
            each.settings.timezone,
            each.api_token == "t",
        )
        for each in open_accounts().all()
    ]
    assert seen == [
        ("password of kim@example.com", 1143, "Europe/Berlin", False),
        ("sams", 1993, "America/New_York", True),
    ]
