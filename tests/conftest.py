"""Every test gets a home of its own, and settings that cannot reach a real server."""

import gc
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import settings

from mailbot.accounts.registry import Accounts
from mailbot.domain.message import Message
from mailbot.settings import load_settings
from mailbot.store.database import DATABASE_FILE, Database
from tests.household import Household
from tests.in_process import run_in_process

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.servers.fixtures", "tests.courier.stand_in"]

NOWHERE = "http://127.0.0.1:9"
SLOW_FIXTURES = {
    *("sandbox", "outlook", "dovecot", "server", "postgres_url", "uber"),
    *("browser", "port", "mailbot_process", "start_process"),
}


def pytest_collection_modifyitems(items):
    """`make test-fast` leaves out whatever starts a server, a browser or a process."""
    for item in items:
        if not SLOW_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    gc.freeze()  # else every collection walks all that the tests have imported


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying a migrated database is ten times as quick as migrating one."""
    file = tmp_path_factory.mktemp("empty") / DATABASE_FILE
    Database.at(file).close()
    return file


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
        "MICROSOFT_AUTHORITY": "https://127.0.0.1:9/common",
        "OAUTH_TOKEN_URL": f"{NOWHERE}/token",
        "GEMINI_BASE_URL": NOWHERE,
        "UBER_API_URL": NOWHERE,
        "UBER_TOKEN_URL": f"{NOWHERE}/token",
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
def account(open_accounts, home, empty_database):
    if not home.exists():
        home.mkdir(mode=0o700)
        shutil.copy(empty_database, home)
    return open_accounts().choose("sam@example.com", create=True)


@pytest.fixture
def house(account):
    return Household(account)


@pytest.fixture
def receive(account):
    """Puts raw mails into `account`, as the worker or an import would."""

    def receive_(*mails):
        now = datetime.now(UTC)
        account.ingest.record(account.ingest.read([Message(raw, now) for raw in mails]), now)

    return receive_


def _checking_exit(start):
    def run(*args, code=0, env=None, stdin=""):
        done = start(list(map(str, args)), os.environ | (env or {}), stdin)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def mailbot(home):
    """Runs the real command, in this process, and checks its exit code."""
    return _checking_exit(run_in_process)


@pytest.fixture
def mailbot_process(home):
    """The same as a process of its own, for where that is the point."""

    def start(arguments, env, stdin):
        command = [sys.executable, "-m", "mailbot", *arguments]
        return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, timeout=120)

    return _checking_exit(start)
