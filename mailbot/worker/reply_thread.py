"""Answering new replies while a long scan runs, on a connection of its own.

It saves no place in any folder. The ordinary step meets each reply again, and finds it obeyed.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from mailbot.accounts.account import Account
from mailbot.commands.replies import handle_own_mail, is_to_self
from mailbot.errors import MailbotError
from mailbot.mail.bodies import download
from mailbot.mail.dialects import open_mailbox
from mailbot.mail.folders import Folder, Role
from mailbot.mail.login import Login
from mailbot.mail.mailbox import Mailbox
from mailbot.store.locations import Task
from mailbot.worker.context import HEADERS, real_time
from mailbot.worker.courier import follow_courier
from mailbot.worker.retry import log_unexpected
from mailbot.worker.sending import send_waiting

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.7
_FIRST_LOOK = 20  # UIDs of each folder
_CLOCK_SLACK = timedelta(seconds=5)


class ReplyThread:
    def __init__(self, account: Account, login: Login) -> None:
        self._account, self._login = account, login
        self._since, self._scan_ended, self._is_started = real_time(), threading.Event(), False

    @contextmanager
    def during_scan(self) -> Iterator[None]:
        self._since, self._scan_ended, self._is_started = real_time() - _CLOCK_SLACK, threading.Event(), False
        try:
            yield
        finally:
            self._scan_ended.set()

    def start(self) -> None:
        """For when the scan turns out to be long. Calling it again does nothing."""
        if not self._is_started:
            self._is_started = True
            threading.Thread(target=self._run, args=[self._scan_ended], daemon=True).start()

    def _run(self, scan_ended: threading.Event) -> None:
        try:
            with open_mailbox(self._login) as mailbox:
                folders = [each for each in mailbox.to_watch(mailbox.folders()) if each.role in (Role.SENT, Role.ALL)]
                next_uids: dict[str, int] = {}
                while not scan_ended.is_set():
                    for folder in folders:
                        stop = mailbox.open(folder.name).next_uid
                        if uids := mailbox.uids(next_uids.get(folder.name, max(stop - _FIRST_LOOK, 1)), stop):
                            self._answer(mailbox, folder, uids)
                        next_uids[folder.name] = stop
                    scan_ended.wait(_POLL_SECONDS)
        except MailbotError as error:
            log.info("account %d: replies have to wait for the end of the scan. %s", self._account.id, error)
        except Exception as error:
            log_unexpected(self._account, error)

    def _answer(self, mailbox: Mailbox, folder: Folder, uids: list[int]) -> None:
        sizes = {
            envelope.uid: envelope.size
            for envelope in mailbox.envelopes(uids, HEADERS)[0]
            if (envelope.is_sent or folder.role is Role.SENT) and not envelope.is_discarded
            if envelope.received >= self._since and is_to_self(self._account, envelope.header)
        }
        if sizes and self._is_an_older_one_waiting():
            raise MailbotError("An older one comes first.")
        if sizes:
            for _, content in sorted(download(mailbox, sizes)[0].items()):
                handle_own_mail(self._account, content, in_sent=True, now=real_time())
            follow_courier(self._account, real_time())
            send_waiting(self._account, real_time(), self._login)

    def _is_an_older_one_waiting(self) -> bool:
        """It may be about mail that is still unread, and commands must keep their order."""
        waiting = self._account.locations.waiting()
        return any(location.task == Task.OBEY and location.received < self._since for location in waiting)
