"""The account on a test server, and its worker as a thread or as a process."""

import os
import subprocess
import sys
import threading

import pytest

from mailbot.worker.loop import Worker


class LoggingProcess(subprocess.Popen):
    """Its log is a pipe, which works on a full disk too, and is read all the time, so that it never fills."""

    def __init__(self, command, env):
        super().__init__(command, env=env, stderr=subprocess.PIPE, text=True)
        self.log = []
        self._reader = threading.Thread(target=self._read_log)
        self._reader.start()

    def whole_log(self):
        self.wait()
        self._reader.join()
        return "".join(self.log)

    def _read_log(self):
        with self.stderr:
            for line in self.stderr:
                self.log.append(line)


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
    processes = []

    def start(*arguments, env=None, command=(sys.executable, "-m", "mailbot", "run")):
        processes.append(LoggingProcess([*command, *arguments], os.environ | (env or {})))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        print(process.whole_log())  # shown if the test fails


@pytest.fixture
def no_pause(monkeypatch):
    """The worker looks only when it is told of news, so a test proves that it was."""
    for name in ("FIRST_PAUSE_SECONDS", "LONGEST_PAUSE_SECONDS"):
        monkeypatch.setattr(f"mailbot.worker.loop.{name}", 3600)


@pytest.fixture
def impatient(monkeypatch):
    """A silent server is given up after seconds rather than half a minute."""
    monkeypatch.setattr("mailbot.mail.imap.ANSWER_SECONDS", 2)
