"""Putting the waiting questions to the model, where it is turned on."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache

from mailbot.accounts.account import Account
from mailbot.domain.message import Message
from mailbot.errors import MailbotError
from mailbot.llm.queue import PROBLEM
from mailbot.mail.dialects import open_mailbox
from mailbot.mail.login import Login
from mailbot.store.locations import Locations
from mailbot.worker.context import ScanContext
from mailbot.worker.fetching import fetch_again
from mailbot.worker.retry import log_unexpected

log = logging.getLogger(__name__)


class LlmThread:
    """On a thread and a connection of its own, so that a slow model delays no reply and no digest."""

    def __init__(self, account: Account, stop: threading.Event | None = None) -> None:
        self._account, self._queue, self._stop = account, account.ingest.question_queue(), stop
        self._thread: threading.Thread | None = None

    def start(self, login: Login) -> None:
        """Does nothing while the last round goes on."""
        if not self._account.settings.gemini_api_key:
            self._account.health.clear(PROBLEM)
        elif not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._ask, args=[login], daemon=True)
            self._thread.start()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _ask(self, login: Login) -> None:
        try:
            with ExitStack() as stack:
                context = cache(lambda: ScanContext(self._account, stack.enter_context(open_mailbox(login))))
                self._queue.ask_waiting(lambda mail_id: self._fetch(context, mail_id), self._stop)
        except MailbotError as error:
            log.warning("account %d: the model's questions have to wait. %s", self._account.id, error)
        except Exception as error:
            log_unexpected(self._account, error)

    def _fetch(self, context: Callable[[], ScanContext], mail_id: str) -> Message | None:
        """Imported mail was never seen on the server, and is not worth a connection."""
        is_seen = Locations(self._account.database, self._account.id).of_mails([mail_id])
        return fetch_again(context(), mail_id) if is_seen else None
