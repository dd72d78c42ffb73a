"""The thread that repeats the step for one account, whatever goes wrong."""

import logging
import threading
import time
from contextlib import closing, suppress
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.accounts.logins import login_of
from mailbot.errors import MailbotError
from mailbot.mail.dialects import open_mailbox
from mailbot.mail.faults import MailError
from mailbot.mail.watch import Watch
from mailbot.store.locks import AccountLock
from mailbot.store.outbox import SENDING
from mailbot.worker.context import Progress, ScanContext, real_time, unreported
from mailbot.worker.courier import follow_courier, pause_for_courier
from mailbot.worker.llm_thread import LlmThread
from mailbot.worker.memory import release_memory
from mailbot.worker.reply_thread import ReplyThread
from mailbot.worker.retry import Backoff, log_unexpected, report, sentence_for
from mailbot.worker.step import login_for, scan, write

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5  # between looks at the lock, and at what other processes have changed
# After new mail more tends to follow, such as a reply's copy in Sent, so the looks start close and spread out.
FIRST_PAUSE_SECONDS = 2
LONGEST_PAUSE_SECONDS = 60
LONGEST_PAUSE_WITHOUT_IDLE_SECONDS = 10
# A shorter outage is waited out, since a digest written now would miss the mail that the next scan finds.
OUTAGE_SECONDS = 120
_BIG_STEP_SECONDS = 0.3  # of CPU time
_LONG_SCAN = 50  # mails or shops, from which a reply does not wait for the end


class _StoppedError(Exception):
    """Leaves the step between two batches."""


class Worker(threading.Thread):
    """A daemon, since a call to a silent server must not hold up the exit. Every step is safe to cut off."""

    def __init__(self, account: Account, progress: Progress = unreported) -> None:
        super().__init__(name=f"account {account.mailbox_id}", daemon=True)
        self.account, self._progress = account, progress
        self._stopping, self._ticked = threading.Event(), threading.Event()
        self._lock, self._llm_thread = (
            AccountLock(account.database, account.mailbox_id),
            LlmThread(account, self._stopping),
        )
        self._reading, self._sending = Backoff(), Backoff()
        self._login = login_of(account)
        self._replies = ReplyThread(account, self._login)
        self._is_holder = False
        self._request: datetime | None = None  # the scan request that the current try answers
        self._scanned_at, self._send_at = time.monotonic(), 0.0

    def stop(self) -> None:
        self._stopping.set()

    def tick(self) -> None:
        """A new minute, and perhaps the digest's time or a new day."""
        self._ticked.set()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._take_lock()
                self._serve()
            except _StoppedError:
                break
            except Exception as error:
                self._wait_to_retry(error)
        with suppress(MailbotError):
            if self._is_holder:
                self.account.health.beat(None)
                self.account.health.request_scan()  # while it stays open, nothing has taken over the work
        self._lock.release()

    def _take_lock(self) -> None:
        if not self._holds_lock():
            log.info("%s: another worker has it, and this one stands by", self.name)
            while not self._holds_lock():
                if self._stopping.wait(POLL_SECONDS):
                    raise _StoppedError
        self._note_request()
        self._beat()

    def _holds_lock(self) -> bool:
        self._is_holder = False  # also if asking fails
        self._is_holder = self._lock.acquire()
        return self._is_holder

    def _serve(self) -> None:
        login_for(self.account)
        with open_mailbox(self._login) as mailbox, closing(Watch(self._login)) as watch:
            log.info("%s: connected", self.name)
            context, pause = ScanContext(self.account, mailbox, progress=self._on_progress), FIRST_PAUSE_SECONDS
            while not self._stopping.is_set() and self._holds_lock():
                self._ticked.clear()
                self._note_request()
                busy = time.thread_time()
                revision, folders = self.account.revision.current(), mailbox.folders()
                watch.keep([folder.name for folder in mailbox.to_watch(folders)])
                with self._replies.during_scan():
                    if scan(context, folders):
                        pause = FIRST_PAUSE_SECONDS
                self._scanned_at = time.monotonic()
                self._write(after_scan=True)
                self._beat()
                self.account.health.close_scan_request(self._request)
                if time.thread_time() - busy > _BIG_STEP_SECONDS:
                    release_memory()
                self._llm_thread.start(self._login)
                self._wait_for_news(watch, revision, pause_for_courier(self.account, pause))
                self._reading.reset()  # only now, lest a server that drops every IDLE be called again and again
                pause = min(
                    pause * 2, LONGEST_PAUSE_SECONDS if watch.is_complete else LONGEST_PAUSE_WITHOUT_IDLE_SECONDS
                )

    def _note_request(self) -> None:
        self._request = self.account.health.activity().scan_requested_at
        if self._request:
            self._send_at = 0  # whoever asks may have just mended what kept mail from going

    def _is_asked_anew(self) -> bool:
        return self.account.health.activity().scan_requested_at not in (None, self._request)

    def _wait_for_news(self, watch: Watch, revision: int, pause: float) -> None:
        now = time.monotonic()
        until = min(now + pause, self._send_at) if self._send_at > now else now + pause
        while not watch.wait(POLL_SECONDS):
            if self._stopping.is_set() or self._ticked.is_set() or time.monotonic() >= until:
                return
            if self._is_asked_anew() or self.account.revision.current() != revision:
                return

    def _write(self, *, after_scan: bool) -> None:
        """Sending fails and backs off apart from reading, so that neither stalls the other."""
        follow_courier(self.account, real_time(), at_once=self._request is not None)
        if time.monotonic() < self._send_at:
            return
        try:
            write(self.account, self._login, real_time(), after_scan=after_scan)
            self._sending.reset()
        except MailError as error:
            self._send_at = time.monotonic() + self._failed(error, self._sending, SENDING)

    def _wait_to_retry(self, error: Exception) -> None:
        """Waits for the next try. Meanwhile the digest still goes, to tell of the fault."""
        until = time.monotonic() + self._failed(error, self._reading)
        while not self._stopping.wait(POLL_SECONDS) and time.monotonic() < until:
            with suppress(Exception):  # most likely the same fault, and the next try will say if it is not
                if self._is_holder and self._is_asked_anew():
                    return
                if self._is_holder and self._ticked.is_set():
                    self._ticked.clear()
                    self._beat()
                    if time.monotonic() - self._scanned_at > OUTAGE_SECONDS:
                        self._write(after_scan=False)

    def _failed(self, error: Exception, backoff: Backoff, kind: str | None = None) -> float:
        pause, is_lasting = backoff.pause_after(error), backoff.is_lasting(error)
        if not isinstance(error, MailbotError | OSError):
            log_unexpected(self.account, error)
        level = logging.WARNING if is_lasting else logging.INFO
        log.log(level, "%s: %s Next try in %d s.", self.name, sentence_for(error), pause)
        if is_lasting and not self._stopping.is_set():
            with suppress(Exception):  # the account may have been erased just now
                report(self.account, error, real_time(), kind)
                self.account.health.close_scan_request(self._request)
        return pause

    def _on_progress(self, what: str, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        if done < total >= _LONG_SCAN:
            self._replies.start()
        self._progress(what, done, total)
        self._beat()

    def _beat(self) -> None:
        self.account.health.beat(real_time())
