"""What `doctor` looks at. Nothing here sends mail or changes the mailbox."""

import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from mailbot.accounts.account import Account
from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.llm.backends import notes_on
from mailbot.llm.queue import PROBLEM as MODEL
from mailbot.mail.dialects import open_mailbox
from mailbot.mail.folders import Folder, Role, having, to_read
from mailbot.mail.login import Login
from mailbot.mail.mailbox import Mailbox
from mailbot.mail.smtp import try_smtp
from mailbot.settings import Settings, load_settings, unknown_settings
from mailbot.setup.model_check import try_model
from mailbot.store.database import damage_advice
from mailbot.store.health import READING
from mailbot.store.outbox import SENDING
from mailbot.wording import count
from mailbot.worker.step import login_for

_ROOM_MB = 5  # a batch of mail, with its copy in the write-ahead log
_CLOCK_TOLERANCE = timedelta(minutes=10)


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str  # for a fault, its cause and its fix
    is_fault: bool = False


def examine(address: str | None) -> Iterator[Finding]:
    """Every account, or the one named. A check that depends on one that failed is left out."""
    subject = "Settings"
    try:
        settings = load_settings()
        yield Finding(subject, f"The data folder is {settings.home}.")
        for name in unknown_settings(settings):
            yield Finding(subject, f"{name} is no setting, so it does nothing: check its spelling.", is_fault=True)
        if any(settings.courier_credentials_set.values()):
            yield _check("Courier", lambda: _courier(settings))
        yield _check("Disk", lambda: _disk(settings.home))
        subject = "Database"
        accounts = Accounts(settings)
        yield _check(subject, lambda: _database(accounts))
        yield from (Finding("Model", note) for note in notes_on(settings))
        if settings.uses_model:
            yield _check("Model", lambda: try_model(settings))
        subject = "Account"
        for account in (not address and accounts.mailboxes()) or [accounts.choose(address)]:
            yield from _examine_account(account)
    except MailbotError as error:
        yield Finding(subject, str(error), is_fault=True)


def _check(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, check())
    except MailbotError as error:
        return Finding(subject, str(error), is_fault=True)


def _courier(settings: Settings) -> str:
    if missing := [name for name, is_set in settings.courier_credentials_set.items() if not is_set]:
        raise MailbotError(f"It stays off until all three credentials are there: set {' and '.join(missing)}.")
    return "Its credentials are set. The first quote tries them."


def _disk(home: Path) -> str:
    """By writing, since a quota does not show in the free space."""
    try:
        with tempfile.TemporaryFile(dir=next(folder for folder in (home, *home.parents) if folder.exists())) as probe:
            probe.write(os.urandom(_ROOM_MB * 2**20))
            probe.flush()
            os.fsync(probe.fileno())
    except OSError as error:
        raise MailbotError(
            f"{_ROOM_MB} MB cannot be written to the data folder ({error.strerror}): make room, and check its rights."
        ) from error
    return "The data folder has room."


def _database(accounts: Accounts) -> str:
    with accounts.database.transaction() as connection:
        if not accounts.database.is_sqlite:
            return "PostgreSQL answers, and its tables are up to date."
        if connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
            raise MailbotError(damage_advice(accounts.database.engine.url.database))
    return "SQLite is sound, writable and up to date."


def _examine_account(account: Account) -> Iterator[Finding]:
    try:
        login = login_for(account)
    except MailbotError as error:
        yield Finding("Account", f"{account.address}: {error}" if account.address else str(error), is_fault=True)
        return
    yield Finding("Account", f"{account.address}, by {login.name}.")
    yield from _examine_mailbox(login)
    yield _check("SMTP", lambda: _smtp(account, login))
    tried_afresh = (*READING, SENDING, *([MODEL] if account.settings.llm_base_url else []))
    for problem in account.health.problems():
        if problem.is_fault and problem.kind not in tried_afresh:
            yield Finding("Worker", problem.message, is_fault=True)


def _examine_mailbox(login: Login) -> Iterator[Finding]:
    try:
        with open_mailbox(login) as mailbox:
            folders = mailbox.folders()
            yield Finding("IMAP login", f"{login.settings.imap_host} accepts it.")
            yield _check("Folders", lambda: _folders(mailbox, folders))
            yield _check("Clock", lambda: _clock(login.settings, _last_arrival(mailbox)))
    except MailbotError as error:
        yield Finding("IMAP login", str(error), is_fault=True)


def _folders(mailbox: Mailbox, folders: list[Folder]) -> str:
    advice = mailbox.folder_advice(folders)
    for folder in having(folders, Role.ALL)[:1] or having(folders, Role.INBOX):
        advice = advice or mailbox.size_advice(folder, mailbox.open(folder.name))
    if advice:
        raise MailbotError(advice)
    names = [folder.name for folder in to_read(folders)]
    listed = ", ".join(names) if len(names) <= 4 else count(len(names), "folder")
    has_label = mailbox.open("INBOX", to_label=True).takes_label
    return f"It reads {listed}." + ("" if has_label else " The server takes no labels, so none is set.")


def _last_arrival(mailbox: Mailbox) -> datetime | None:
    """IMAP has no way to ask the time, but the server dates each mail by its own clock."""
    next_uid = mailbox.open("INBOX").next_uid
    newest, _ = mailbox.envelopes(mailbox.uids(max(next_uid - 20, 1), next_uid), ["Date"])
    return max((envelope.received for envelope in newest), default=None)


def _clock(settings: Settings, last_arrival: datetime | None) -> str:
    now = datetime.now(UTC)
    reading = f"{now.astimezone(settings.zone):%a %d %b %Y %H:%M} in {settings.zone}"
    if last_arrival and last_arrival - now > _CLOCK_TOLERANCE:
        raise MailbotError(f"It shows {reading}, which is before the newest mail arrived: turn on automatic time.")
    return f"It shows {reading}. If your own does not, set the clock or MAILBOT_TIMEZONE."


def _smtp(account: Account, login: Login) -> str:
    """A server may refuse a mail only once it has all of it, which just the worker gets to see."""
    try_smtp(login)
    for problem in account.health.problems():
        if problem.kind == SENDING:
            raise MailbotError(f"The last mail did not go. {problem.message} `mailbot run --once` tries again.")
    return f"{account.settings.smtp_host} accepts the login and the address."
