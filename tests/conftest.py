"""Every test gets a home of its own, and settings that cannot reach a real server."""

import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import settings

from mailbot.accounts.registry import Accounts
from mailbot.domain.message import Message
from mailbot.ingest import read_for
from mailbot.settings import load_settings
from tests.household import Household

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.servers.fixtures"]

NOWHERE = "http://127.0.0.1:9"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith("MAILBOT_") or name in ("DATABASE_URL", "PORT"):
            monkeypatch.delenv(name)
    safe = {
        "HOME": tmp_path / "home",
        "TIMEZONE": "America/New_York",
        "USE_CATALOG": "false",
        "IMAP_HOST": "127.0.0.1",
        "SMTP_HOST": "127.0.0.1",
        "OAUTH_TOKEN_URL": f"{NOWHERE}/token",
        "GEMINI_BASE_URL": NOWHERE,
        "PORT": 0,
    }
    for name, value in safe.items():
        monkeypatch.setenv(f"MAILBOT_{name}", str(value))
    return tmp_path / "home"


@pytest.fixture
def open_accounts(home):
    """Opens the home's accounts, under the environment as it is at the call."""
    opened = []

    def open_():
        opened.append(Accounts(load_settings()))
        return opened[-1]

    yield open_
    for accounts in opened:
        accounts.database.close()


@pytest.fixture
def account(open_accounts):
    return open_accounts().choose("sam@example.com", create=True)


@pytest.fixture
def house(account):
    return Household(account)


@pytest.fixture
def receive(account):
    """Puts raw mails into `account`, as the worker or an import would."""

    def receive_(*mails):
        now = datetime.now(UTC)
        account.mails.record(read_for(account, [Message(raw, now) for raw in mails]), now)

    return receive_


@pytest.fixture
def mailbot(home):
    """Runs the real command and checks its exit code."""

    def run(*args, code=0, env=None, stdin=""):
        command = [sys.executable, "-m", "mailbot", *map(str, args)]
        environment = os.environ | (env or {})
        done = subprocess.run(command, env=environment, input=stdin, capture_output=True, text=True, timeout=120)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
