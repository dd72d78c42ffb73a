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
from mailbot.worker.context import ScanContext
from mailbot.worker.fetching import fetch_again
from mailbot.worker.retry import log_unexpected
from mailbot.worker.step import login_for

log = logging.getLogger(__name__)


class LlmThread:
    """On a thread and a connection of its own, so that a slow model delays no reply and no digest."""

    def __init__(self, account: Account, stop: threading.Event | None = None) -> None:
        self._account, self._queue, self._stop = account, account.ingest.question_queue(), stop
        self._thread: threading.Thread | None = None

    def start(self, login: Login) -> None:
        """Does nothing while the last round goes on."""
        if not self._account.settings.uses_model:
            self._account.health.clear(PROBLEM)
        elif self._account.sends_digest() and not (self._thread and self._thread.is_alive()):  # one asks for all
            self._thread = threading.Thread(target=self._ask, args=[login], daemon=True)
            self._thread.start()

    def join(self) -> None:
        if self._thread:
            self._thread.join()

    def _ask(self, login: Login) -> None:
        try:
            with ExitStack() as stack:

                @cache
                def context(holder: Account) -> ScanContext:
                    own = login if holder is self._account else login_for(holder)
                    return ScanContext(holder, stack.enter_context(open_mailbox(own)))

                self._queue.ask_waiting(lambda mail_id: self._fetch(context, mail_id), self._stop)
        except MailbotError as error:
            log.warning("account %d: the model's questions have to wait. %s", self._account.id, error)
        except Exception as error:
            log_unexpected(self._account, error)

    def _fetch(self, context: Callable[[Account], ScanContext], mail_id: str) -> Message | None:
        """Imported mail was never seen on a server, and is not worth a connection."""
        holders = [each for each in self._account.holders_of(mail_id) if each.is_connected]
        return fetch_again(context(holders[0]), mail_id) if holders else None
