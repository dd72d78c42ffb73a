"""One step for an account, from taking its lock to giving it back."""

import logging
import time
from contextlib import suppress
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.mail.dialects import open_mailbox
from mailbot.mail.faults import MailError
from mailbot.mail.login import Login
from mailbot.store.health import READING
from mailbot.store.locks import AccountLock
from mailbot.store.outbox import SENDING
from mailbot.worker.context import Clock, Progress, ScanContext, real_time, unreported
from mailbot.worker.courier import follow_courier
from mailbot.worker.llm_thread import LlmThread
from mailbot.worker.retry import report
from mailbot.worker.step import login_for, scan, write

log = logging.getLogger(__name__)

_HANDOVER_SECONDS = 10


def run_once(
    account: Account, now: datetime | None = None, progress: Progress = unreported, *, with_digest: bool = True
) -> None:
    """Raises `MailError` if reading or sending fails. Beside a running worker, it has that one take the step."""
    clock: Clock = (lambda: now) if now else real_time
    login, lock = login_for(account), AccountLock(account.database, account.mailbox_id)
    try:
        if lock.acquire() or _take_over_or_hand_over(account, lock):
            account.health.beat(None)  # any beat is that of a worker that was killed
            request = account.health.activity().scan_requested_at
            _step(account, login, clock, progress, with_digest=with_digest)
            account.health.close_scan_request(request)
            revision, llm_thread = account.revision.current(), LlmThread(account)
            llm_thread.start(login)
            llm_thread.join()
            if account.revision.current() != revision:  # the model's answers may move a label or call for a notice
                _step(account, login, clock, progress, with_digest=with_digest)
    finally:
        lock.release()


def _step(account: Account, login: Login, clock: Clock, progress: Progress, *, with_digest: bool) -> None:
    try:
        with open_mailbox(login) as mailbox:
            context = ScanContext(account, mailbox, clock, progress)
            scan(context, mailbox.folders())
            decided = account.decisions.last_number()
            follow_courier(account, clock(), at_once=True)
            if account.decisions.last_number() != decided:  # a delivery takes the label off
                scan(context, mailbox.folders())
    except MailError as error:
        report(account, error, clock())
        with suppress(MailError):  # the digest may still get through, and tell of the fault
            write(account, login, clock(), after_scan=False, with_digest=with_digest)
        raise
    try:
        write(account, login, clock(), after_scan=True, with_digest=with_digest)
    except MailError as error:
        report(account, error, clock(), SENDING)
        raise


def _take_over_or_hand_over(account: Account, lock: AccountLock) -> bool:
    """Asks the lock's holder for a step and waits a while for it. Returns whether the lock fell free instead."""
    give_up = time.monotonic() + _HANDOVER_SECONDS
    account.health.request_scan()
    while account.health.activity().scan_requested and time.monotonic() < give_up:
        if lock.acquire():
            return True
        time.sleep(0.1)
    for problem in account.health.problems():
        if problem.kind in (*READING, SENDING):
            raise MailError(problem.message)
    log.info("account %d: another worker is running, and was asked to look for new mail", account.id)
    return False
