"""Telling the user of a fault, and how long to wait before trying again."""

import logging
import traceback
from contextlib import suppress
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.errors import MailbotError
from mailbot.mail.faults import BusyError, LoginRefusedError, MailError, RefusedError, SetupError
from mailbot.store.database import StorageError
from mailbot.store.health import NEEDS_LOGIN, READING

log = logging.getLogger(__name__)

# Seconds: the first pause, and the ceiling that it doubles up to.
_PAUSES = {LoginRefusedError: (60, 1800), BusyError: (4, 900), RefusedError: (4, 300), Exception: (1, 120)}
_FAILURES_TO_LAST = 3


class Backoff:
    """A run of failures. Connections drop all the time, so the user hears only of one that lasts."""

    def __init__(self) -> None:
        self._failures = 0

    def pause_after(self, error: Exception) -> float:
        first, ceiling = next(pauses for kind, pauses in _PAUSES.items() if isinstance(error, kind))
        self._failures += 1
        asked_for = error.wait_seconds if isinstance(error, BusyError) else 0
        return min(max(first << (self._failures - 1), asked_for), ceiling)

    def is_lasting(self, error: Exception) -> bool:
        return isinstance(error, SetupError | RefusedError) or self._failures >= _FAILURES_TO_LAST

    def reset(self) -> None:
        self._failures = 0


def report(account: Account, error: Exception, now: datetime, kind: str | None = None) -> None:
    """To the digest, `status`, the health check and the sidebar, unless the database is what fails."""
    kind = kind or _kind_of(error)
    with suppress(StorageError):
        if kind in READING:
            account.health.clear(*(other for other in READING if other != kind))
        account.health.report(kind, sentence_for(error), now)


def sentence_for(error: Exception) -> str:
    if isinstance(error, MailbotError):
        return str(error)
    if isinstance(error, OSError):
        return f"The worker cannot use its files ({error.strerror}): check the disk and the rights on MAILBOT_HOME."
    return f"The worker ran into a bug ({type(error).__name__}): see its log, and upgrade mailbot."


def log_unexpected(account: Account, error: Exception) -> None:
    """Where it happened but not its message, which may quote a mail."""
    place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("account %d: unexpected %s at\n%s", account.id, type(error).__name__, place)


def _kind_of(error: Exception) -> str:
    if isinstance(error, LoginRefusedError):
        return NEEDS_LOGIN
    return "imap" if isinstance(error, MailError) else "worker"
