"""The sandbox as a test server, with switches for the ways in which Gmail goes wrong."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from mailbot.sandbox.imap import ImapServer
from mailbot.sandbox.mailbox import ALL, DRAFT, INBOX, SENT, SPAM, TRASH, SandboxMailbox
from mailbot.sandbox.session import Session
from mailbot.sandbox.wire import CommandError, words
from tests.mails import OWNER
from tests.servers.base import MailServer, Stored, same_mail

LABEL = "Return soon"
_SYSTEM_LABELS = {"INBOX": INBOX, "Sent": SENT, "Drafts": DRAFT, "Spam": SPAM, "Trash": TRASH, "All Mail": ALL}
_RUSSIAN = {ALL: "Вся почта", SENT: "Отправленные", DRAFT: "Черновики", SPAM: "Спам", TRASH: "Корзина"}
_BODY_ANSWER = re.compile(rb"\* \d+ FETCH \([^{]*BODY\[(TEXT)?\]")

BODY_FETCH = r"UID FETCH .*BODY\.PEEK\[\]"


def drop(_session):
    raise ConnectionResetError


def go_silent(session):
    """Answers nothing more, until the client gives up."""
    session.incoming.read()
    raise ConnectionResetError


def bye(text):
    def say_goodbye(session):
        session.send(f"* BYE {text}")
        raise ConnectionResetError

    return say_goodbye


def refuse(answer):
    def say_no(_session):
        raise CommandError(answer)

    return say_no


over_quota = bye("[OVERQUOTA] Account exceeded command or bandwidth limits.")
session_expired = bye("Session expired, please login again.")
too_many_connections = refuse("NO [ALERT] Too many simultaneous connections. (Failure)")
needs_app_password = refuse(
    "NO [ALERT] Application-specific password required: https://support.google.com/accounts/answer/185833 (Failure)"
)


@dataclass
class Fault:
    pattern: str
    action: Callable
    skip: int
    times: float
    hits: int = 0

    def strike(self, command, session):
        if self.hits < self.times and re.match(self.pattern, command):
            self.skip -= 1
            if self.skip < 0:
                self.hits += 1
                self.action(session)


class _WatchedSession(Session):
    def __init__(self, connection, server):
        super().__init__(connection, server.mailbox, server.credentials)
        self.server, self.is_muted = server, False
        server.sessions.append(self)

    def run(self, name, arguments):
        command = " ".join([name, *words(arguments)])
        self.server.commands.append(command)
        for fault in list(self.server.faults):
            fault.strike(command, self)
        return super().run(name, arguments) + (" [THROTTLED]" if self.server.is_throttled else "")

    def send(self, line):
        if isinstance(line, bytes):
            self.server.bodies_fetched += bool(_BODY_ANSWER.match(line))
            self.server.bytes_fetched += len(line)
        for pattern, replacement in self.server.rewrites:
            line = re.sub(pattern, replacement, line.encode() if isinstance(line, str) else line)
        if not self.is_muted:
            super().send(line)


class Sandbox(MailServer):
    """Mail has no category unless it is given one, as on an account with categories off."""

    def __init__(self, folder, address=OWNER):
        super().__init__(folder, address)
        self.mailbox, self._server = SandboxMailbox(), None
        self.sessions, self.commands, self.faults = [], [], []
        self.bodies_fetched = self.bytes_fetched = 0
        self.is_throttled = False
        self.rewrites = []  # patterns and replacements for what it says, as bytes

    def start_imap(self):
        self._server = ImapServer(self.certificate.server_context, lambda c: _WatchedSession(c, self), self.imap_port)
        self.imap_port = self._server.port

    def stop_imap(self):
        if self._server:
            self._server.stop()
            self._server = None

    def deliver(self, raw, folder="INBOX", received=None, category=None):
        """Gives the mail itself, whose labels, flags and gmail_id can be looked at."""
        labels = [] if folder == "Archive" else [_SYSTEM_LABELS.get(folder, folder)]
        return self.mailbox.add(raw, labels, received=received, categories=[category] if category else [])

    def _file(self, raw, folders):
        self.mailbox.add(raw, [_SYSTEM_LABELS[folder] for folder in folders])

    def _all_mail(self):
        return self.mailbox.contents(self.mailbox.folders[ALL]).values()

    def find(self, raw):
        return next(mail for mail in self._all_mail() if same_mail(mail.raw, raw))

    def mails(self):
        return [Stored(mail.raw, "\\Seen" in mail.flags, LABEL in mail.labels) for mail in self._all_mail()]

    def delete(self, raw):
        self.mailbox.relabel(self.find(raw), {TRASH})

    def categorise(self, raw, category="purchases"):
        self.find(raw).categories.add(category)

    def delete_label(self, label=LABEL):
        with self.mailbox.lock:
            for mail in list(self.mailbox.folders.pop(label).uids):
                mail.labels.discard(label)

    def hide(self, folder="All Mail", hidden=True):
        self.mailbox.folders[_SYSTEM_LABELS.get(folder, folder)].shown_in_imap = not hidden

    def translate_folders(self):
        for label, name in _RUSSIAN.items():
            self.mailbox.folders[label].name = f"[Gmail]/{name}"

    def change_uid_validity(self):
        with self.mailbox.lock:
            self.drop_connections()
            for folder in self.mailbox.folders.values():
                folder.uids = {mail: uid for uid, mail in enumerate(reversed(folder.uids), 1)}
                folder.uid_validity, folder.next_uid = folder.uid_validity + 1, len(folder.uids) + 1

    def before(self, pattern, action, *, skip=0, times=1):
        """Calls `action(session)` before commands that match, such as "IDLE", "LOGIN|AUTH" or BODY_FETCH."""
        self.faults.append(Fault(pattern, action, skip, times))
        return self.faults[-1]

    def speak_plain_imap(self):
        self.rewrites.append((rb" X-GM-EXT-1", b""))

    def drop_connections(self, goodbye=None):
        """`goodbye` is the text of a BYE to send first."""
        for session in list(self.sessions):
            with suppress(OSError):
                if goodbye:
                    session.send(f"* BYE {goodbye}")
                socket.socket.shutdown(session.connection, socket.SHUT_RDWR)

    def mute_connections(self):
        """The open connections stay open and say nothing, as after the machine slept. New ones work."""
        for session in self.sessions:
            session.is_muted = True
