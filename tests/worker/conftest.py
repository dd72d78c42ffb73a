"""The account on a test server, and its worker as a thread or as a process."""

import os
import subprocess
import sys

import pytest

from mailbot.worker.loop import Worker


@pytest.fixture
def connect(monkeypatch, open_accounts):
    """Points the environment at a server, and gives the account there."""

    def connect_(server, *, oauth=False, **settings):
        more = {f"MAILBOT_{name.upper()}": str(value) for name, value in settings.items()}
        for name, value in ((server.oauth_env() if oauth else server.env()) | more).items():
            monkeypatch.setenv(name, value)
        return open_accounts().choose()

    return connect_


@pytest.fixture
def start_thread():
    workers = []

    def start(account):
        workers.append(Worker(account))
        workers[-1].start()
        return workers[-1]

    yield start
    for worker in workers:
        worker.stop()
        worker.join(10)


@pytest.fixture
def start_process(home):
    """Starts `mailbot run`. Its log is a pipe, so that it works on a full disk too."""
    processes = []

    def start(*arguments, env=None):
        command = [sys.executable, "-m", "mailbot", "run", *arguments]
        processes.append(subprocess.Popen(command, env=os.environ | (env or {}), stderr=subprocess.PIPE, text=True))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def no_lull(monkeypatch):
    """The worker looks only when it is told of news, so a test proves that it was."""
    for name in ("FIRST_LULL_SECONDS", "LONGEST_LULL_SECONDS"):
        monkeypatch.setattr(f"mailbot.worker.loop.{name}", 3600)


@pytest.fixture
def impatient(monkeypatch):
    """A silent server is given up after seconds rather than half a minute."""
    monkeypatch.setattr("mailbot.mail.imap.ANSWER_SECONDS", 2)
