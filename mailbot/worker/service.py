"""One worker for each connected mailbox, for as long as the process runs."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from mailbot.accounts.account import Account
from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.worker.context import Progress, unreported
from mailbot.worker.loop import Worker

log = logging.getLogger(__name__)

ACCOUNT_CHECK_SECONDS = 2
STOP_SECONDS = 2


def served(accounts: Accounts, address: str | None = None) -> list[Account]:
    """Mailboxes with a login, even one that cannot be decrypted: its owner has to hear of that."""
    known = [each for each in accounts.mailboxes() if each.is_connected or each.login_error]
    return [each for each in known if address in (None, *(mailbox.address for mailbox in each.mailboxes))]


async def work(
    accounts: Accounts,
    stop: asyncio.Event,
    address: str | None = None,
    progress_for: Callable[[Account], Progress] = lambda _: unreported,
) -> None:
    """Runs until `stop` is set, and follows the logins and logouts that happen meanwhile."""
    workers: dict[int, Worker] = {}

    async def tick() -> None:
        for worker in workers.values():
            worker.tick()

    # Every minute rather than at the digest's time, which a night's clock change can skip or repeat.
    scheduler = AsyncIOScheduler(timezone=UTC)
    scheduler.add_job(tick, "cron", second=0, misfire_grace_time=None)
    scheduler.start()
    try:
        while not stop.is_set():
            with suppress(MailbotError):  # the workers tell of a database that fails
                _follow(workers, await asyncio.to_thread(served, accounts, address), progress_for)
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), ACCOUNT_CHECK_SECONDS)
    finally:
        scheduler.shutdown(wait=False)
        await asyncio.to_thread(_stop_all, list(workers.values()))


def _follow(workers: dict[int, Worker], accounts: list[Account], progress_for: Callable[[Account], Progress]) -> None:
    current = {account.mailbox_id: account for account in accounts}
    for account_id, worker in list(workers.items()):
        account = current.get(account_id)
        if not account or _identity(account) != _identity(worker.account):
            log.info("account %d: its login has %s", account_id, "changed" if account else "ended")
            workers.pop(account_id).stop()
    for account_id in current.keys() - workers.keys():
        workers[account_id] = Worker(current[account_id], progress_for(current[account_id]))
        workers[account_id].start()


def _identity(account: Account) -> tuple[object, ...]:
    return account.reply_token, [(each.settings, each.gets_digest) for each in account.mailboxes]


def _stop_all(workers: list[Worker]) -> None:
    give_up = time.monotonic() + STOP_SECONDS
    for worker in workers:
        worker.stop()
    for worker in workers:
        worker.join(give_up - time.monotonic())
