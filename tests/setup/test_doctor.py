"""`doctor` names each fix."""

import resource
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from tests import mails

pytestmark = pytest.mark.slow


def verdicts(done):
    return {line[5:16].strip(): line[:3].strip() for line in done.stdout.splitlines()}


def fixes(done):
    return [line for line in done.stdout.splitlines() if line.startswith("FIX")]


def test_a_sound_set_up_passes_every_check_and_is_left_as_it_was(server, mailbot):
    server.deliver(mails.confirmation(on="2026-03-02"))
    done = mailbot("doctor", env=server.oauth_env())
    checks = ["Settings", "Disk", "Database", "Account", "IMAP login", "Folders", "Clock", "SMTP"]
    assert verdicts(done) == dict.fromkeys(checks, "ok")
    assert (server.sent, server.seen()) == ([], [])


def test_with_no_login_it_names_login(mailbot):
    (fix,) = fixes(mailbot("doctor", code=1))
    assert "mailbot login" in fix


def test_a_bad_setting_is_named(mailbot):
    (fix,) = fixes(mailbot("doctor", env={"MAILBOT_DIGEST_TIME": "breakfast"}, code=1))
    assert "MAILBOT_DIGEST_TIME" in fix


def test_a_damaged_database_is_named(mailbot, home):
    home.mkdir()
    (home / "mailbot.db").write_text("not a database" * 100)
    assert verdicts(mailbot("doctor", code=1)) == {"Settings": "ok", "Disk": "ok", "Database": "FIX"}


def test_smtp_is_tried_although_imap_is_down(sandbox, mailbot):
    sandbox.stop_imap()
    found = verdicts(mailbot("doctor", env=sandbox.env(), code=1))
    assert (found["IMAP login"], found["SMTP"]) == ("FIX", "ok")


def test_a_full_disk_is_named(mailbot):
    mailbot("doctor", code=1)
    done = subprocess.run(
        [sys.executable, "-m", "mailbot", "doctor"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20)),
        capture_output=True,
        text=True,
    )
    assert "make room" in fixes(done)[0]


def test_smtp_that_refuses_the_address_is_found_without_sending(sandbox, mailbot):
    sandbox.smtp.recipient_refusal = "550 5.7.1 Sending is blocked"
    (fix,) = fixes(mailbot("doctor", env=sandbox.env(), code=1))
    assert ("code 550" in fix, sandbox.smtp.attempts) == (True, 0)


def test_smtp_that_refuses_each_whole_mail_is_a_fault_until_one_goes(sandbox, mailbot):
    sandbox.smtp.refusal = "550 5.4.5 Daily user sending limit exceeded"
    mailbot("run", "--once", env=sandbox.env(), code=1)
    (fix,) = fixes(mailbot("doctor", env=sandbox.env(), code=1))
    assert "sending limits" in fix
    sandbox.smtp.refusal = None
    mailbot("run", "--once", env=sandbox.env())
    assert fixes(mailbot("doctor", env=sandbox.env())) == []


def test_hidden_all_mail_and_a_slow_clock_are_both_found(sandbox, mailbot):
    sandbox.hide("All Mail")
    sandbox.deliver(mails.confirmation(on="2026-03-02"), received=datetime.now(UTC) + timedelta(days=2))
    folders, clock = fixes(mailbot("doctor", env=sandbox.env(), code=1))
    assert "Show in IMAP" in folders
    assert "automatic time" in clock


def test_on_postgresql_the_database_check_passes(sandbox, mailbot, postgres_url):
    assert "PostgreSQL answers" in mailbot("doctor", env=sandbox.env() | {"DATABASE_URL": postgres_url}).stdout


def test_a_misspelt_setting_is_named(mailbot, home):
    home.mkdir(parents=True, exist_ok=True)
    (home / "settings.env").write_text("MAILBOT_DIGEST_TIM=7am\nMAILBOT_BACKFILL_DAYS=30\n")
    printed = mailbot("doctor", code=1).stdout
    assert "MAILBOT_DIGEST_TIM is no setting" in printed
    assert "BACKFILL" not in printed


def test_a_missing_courier_credential_is_named(mailbot):
    some = {"MAILBOT_UBER_CLIENT_ID": "id", "MAILBOT_UBER_CLIENT_SECRET": "secret"}
    assert "set MAILBOT_UBER_CUSTOMER_ID." in fixes(mailbot("doctor", env=some, code=1))[0]
    assert verdicts(mailbot("doctor", env=some | {"MAILBOT_UBER_CUSTOMER_ID": "shop"}, code=1))["Courier"] == "ok"
