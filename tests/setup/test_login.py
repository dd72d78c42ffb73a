"""`login` with a password, and `logout`."""

import os
import pty
import select
import subprocess
import sys

import pytest

from mailbot.sandbox.loopback import free_port
from tests import mails
from tests.servers import gmail
from tests.servers.gmail import Sandbox


@pytest.fixture(autouse=True)
def no_zone_variable(monkeypatch, home):
    """It would win over the zone that a login saves."""
    monkeypatch.delenv("MAILBOT_TIMEZONE")


def flags(server):
    return [
        f"--{name.removeprefix('MAILBOT_').lower().replace('_', '-')}={value}"
        for name, value in server.server_env().items()
    ]


def typed(server):
    return f"{server.address}\n{server.credentials.password}\n"


def test_a_login_from_variables_is_saved_encrypted_and_works_without_them(server, mailbot, home):
    done = mailbot("login", env=server.env())
    server.deliver(mails.confirmation(on="2026-03-02"))
    mailbot("run", "--once")
    assert "mailbot service install" in done.stdout
    assert "48213" in mailbot("orders", "--json").stdout
    assert not [
        file for file in home.rglob("*") if file.is_file() and server.credentials.password.encode() in file.read_bytes()
    ]


def test_piped_answers_are_the_address_and_then_the_password(sandbox, mailbot, open_accounts):
    done = mailbot("login", *flags(sandbox), stdin=typed(sandbox))
    assert open_accounts().choose().is_connected
    assert sandbox.credentials.password not in done.stdout + done.stderr


def test_on_a_terminal_the_password_is_not_echoed(sandbox, open_accounts):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "mailbot", "login", *flags(sandbox)]
    shown = b""
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True) as login:
        dialogue = {"Mail address: ": sandbox.address, "App password: ": sandbox.credentials.password, "Connected": ""}
        for prompt, answer in dialogue.items():
            while prompt.encode() not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            os.write(screen, f"{answer}\n".encode())
    os.close(screen)
    os.close(terminal)
    assert login.returncode == 0
    assert sandbox.address.encode() in shown
    assert sandbox.credentials.password.encode() not in shown


def test_for_gmail_an_app_password_is_offered_before_oauth(mailbot, monkeypatch):
    monkeypatch.delenv("MAILBOT_IMAP_HOST")
    said = mailbot("login", stdin="sam@gmail.com\n", code=1).stderr  # with no password, nothing is contacted
    assert said.index("myaccount.google.com/apppasswords") < said.index("--oauth")
    assert "MAILBOT_PASSWORD" in said


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"MAILBOT_PASSWORD": "wrong-password"}, "password"),
        ({"MAILBOT_IMAP_PORT": str(free_port())}, "MAILBOT_IMAP"),
        ({"MAILBOT_SMTP_PORT": str(free_port())}, "MAILBOT_SMTP"),
        ({"MAILBOT_CA_FILE": "missing.pem"}, "missing.pem"),
    ],
    ids=["password", "imap", "smtp", "certificate"],
)
def test_nothing_is_saved_unless_reading_and_sending_both_work(sandbox, mailbot, open_accounts, wrong, named):
    said = mailbot("login", env=sandbox.env() | wrong, code=1).stderr
    assert named in said
    assert len(said.splitlines()) == 1
    assert not any(account.is_connected for account in open_accounts().all())


def test_the_normal_gmail_password_is_told_apart_from_a_wrong_one(sandbox, mailbot):
    sandbox.before("LOGIN|AUTH", gmail.needs_app_password)
    assert "app password" in mailbot("login", env=sandbox.env(), code=1).stderr


@pytest.mark.parametrize("address", ["sam@outlook.com", "Sam@Hotmail.co.uk", "sam@live.de"])
def test_a_microsoft_address_is_told_how_to_register_an_app(mailbot, address):
    said = mailbot("login", stdin=f"{address}\nsecret\n", code=1).stderr
    assert "Allow public client flows" in said
    assert "not a client ID" in said
    assert "secret" not in said


def test_a_bridge_with_starttls_and_its_own_certificate_needs_the_ca_file(dovecot, mailbot):
    bridge = dovecot.env() | {"MAILBOT_IMAP_PORT": str(dovecot.starttls_port), "MAILBOT_IMAP_STARTTLS": "true"}
    assert "MAILBOT_CA_FILE" in mailbot("login", env=bridge | {"MAILBOT_CA_FILE": ""}, code=1).stderr
    mailbot("login", env=bridge)


def test_the_login_name_may_differ_from_the_address(sandbox, mailbot):
    sandbox.credentials.username = "sam-1984"
    sandbox.deliver(mails.confirmation(on="2026-03-02"))
    mailbot("login", "--username=sam-1984", *flags(sandbox), stdin=typed(sandbox))
    mailbot("run", "--once")
    assert [envelope.rcpt_tos for envelope in sandbox.smtp.accepted] == [[sandbox.address]]


@pytest.mark.parametrize(
    ("password", "pasted"),
    [("pässwörd", "pässwörd"), ("abcdefghijklmnop", " abcd efgh ijkl mnop "), ("two words", "two words")],
)
def test_passwords_work_as_people_paste_them(server, mailbot, password, pasted):
    server.credentials.password = password
    server.restart()
    done = mailbot("login", *flags(server), stdin=f"{server.address}\r\n{pasted}\r\n")
    assert pasted.strip() not in done.stdout + done.stderr


def test_a_password_typed_in_place_of_the_address_is_not_repeated(mailbot):
    said = mailbot("login", stdin="hunter2\n", code=1).stderr
    assert "not a mail address" in said
    assert "hunter2" not in said


def test_a_wrong_zone_gets_an_example(sandbox, mailbot):
    assert "Asia/Kolkata" in mailbot("login", "--timezone=IST", env=sandbox.env(), code=1).stderr


def test_a_second_login_adds_an_account_with_its_own_servers_and_zone(sandbox, mailbot, open_accounts, tmp_path):
    with Sandbox(tmp_path / "second", "kim@example.com") as second:
        mailbot("login", "--timezone=America/Chicago", env=sandbox.env())
        # The first mailbox's variables are still set, and must not be used for the second.
        arguments = ["--account=kim@example.com", "--timezone=asia/tokyo", *flags(second)]
        mailbot("login", *arguments, env=sandbox.env(), stdin=f"{second.credentials.password}\n")
    saved = [(each.address, each.settings.imap_port, each.settings.timezone) for each in open_accounts().all()]
    assert saved == [
        (sandbox.address, sandbox.imap_port, "America/Chicago"),
        (second.address, second.imap_port, "Asia/Tokyo"),
    ]


def test_after_a_revoked_password_a_new_login_needs_only_the_new_one(sandbox, mailbot, open_accounts):
    mailbot("login", "--timezone=Asia/Tokyo", env=sandbox.env())
    sandbox.credentials.password = "the-new-one"
    assert "mailbot login" in mailbot("run", "--once", code=1).stderr
    mailbot("login", stdin="\nthe-new-one\n")
    account = open_accounts().choose()
    assert (account.settings.timezone, account.health.problems()) == ("Asia/Tokyo", [])


def test_logout_forgets_the_login_and_keeps_the_orders(sandbox, mailbot, open_accounts, receive):
    receive(mails.confirmation(on="2026-03-02"))
    mailbot("login", env=sandbox.env())
    mailbot("logout")
    assert not open_accounts().choose().is_connected
    assert "48213" in mailbot("orders", "--json").stdout
    assert "not logged in" in mailbot("logout").stdout


def test_logout_says_so_when_variables_still_hold_the_credentials(sandbox, mailbot):
    assert "MAILBOT_" in mailbot("logout", env=sandbox.env()).stderr
