"""A filled Dovecot account, and the bot as a process whose time and memory are measured."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mailbot.accounts.registry import Accounts
from mailbot.settings import Settings
from tests.servers.dovecot import Dovecot
from tests.servers.unprivileged import server_folder

MAILBOT = ("-m", "mailbot")


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    target: str
    is_met: bool


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float
    bodies: int
    output: str


class Rig:
    def __init__(self, server):
        self.server = server
        self.forget()

    def fill(self, mails):
        """Straight into the Maildir, and indexed before anything is timed, as on a server that has had the mail."""
        for raw, received in mails:
            size, size_on_the_wire = len(raw), len(raw) + raw.count(b"\n")
            name = f"{received.timestamp():.0f}.{time.monotonic_ns()}.bench,S={size},W={size_on_the_wire}:2,"
            file = self.server.maildir / "cur" / name
            file.write_bytes(raw)
            os.utime(file, (received.timestamp(), received.timestamp()))
        with self.server.imap() as client:
            for folder in ("INBOX", client.find_special_folder(b"\\All")):
                client.select_folder(folder)

    def forget(self):
        """Gives the bot an empty home, and none of the user's settings."""
        home = tempfile.mkdtemp(dir=self.server.folder)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAILBOT_")}
        own = {"MAILBOT_HOME": home, "MAILBOT_PORT": "0", "DATABASE_URL": ""}
        self.env = inherited | self.server.env() | own

    def account(self):
        """The bot's, once it has run. Close its database."""
        return Accounts(Settings.model_construct(home=Path(self.env["MAILBOT_HOME"]))).choose()

    def run(self, *arguments):
        """Runs Python with the arguments, to its end."""
        bodies, start = self.server.bodies_fetched, time.perf_counter()
        with self.started(*arguments) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                raise RuntimeError(f"{' '.join(arguments)} failed")
        return Cost(seconds, usage.ru_maxrss / 1024, self.server.bodies_fetched - bodies, output)

    @contextmanager
    def started(self, *arguments):
        """Its log is shown only if something goes wrong."""
        command = [sys.executable, *arguments]
        with (
            tempfile.TemporaryFile("w+") as log,
            subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True) as process,
        ):
            try:
                yield process
            except Exception:
                log.seek(0)
                sys.stderr.writelines(log.readlines()[-20:])
                raise
            finally:
                process.terminate()


@contextmanager
def rig_with(mails):
    with server_folder("dovecot") as folder, Dovecot(folder) as server:
        with server.imap() as client:
            client.select_folder("INBOX")  # makes the Maildir
        rig = Rig(server)
        rig.fill(mails)
        yield rig


def seconds_until(condition, most=120):
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > most:
            raise TimeoutError("The worker did not react")
        time.sleep(0.03)
    return time.perf_counter() - start


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def resident_megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
