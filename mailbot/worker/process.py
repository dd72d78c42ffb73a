"""The worker as a process: signals, progress bars, and the API beside it."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial

from mailbot.accounts.account import Account
from mailbot.accounts.registry import Accounts
from mailbot.errors import MailbotError
from mailbot.worker.context import Progress, unreported
from mailbot.worker.once import run_once
from mailbot.worker.service import served, work

EXIT_SECONDS = 4
_FEWEST_FOR_A_BAR = 20


def step_and_exit(accounts: Accounts, address: str | None) -> None:
    """The accounts take their steps side by side, so that one that hangs keeps no other waiting."""
    chosen = _at_least_one(accounts, address)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # any moment is a safe one to end at
    with progress_bars() as progress_for, ThreadPoolExecutor(len(chosen)) as pool:
        steps = {
            each: pool.submit(run_once, each, None, progress_for(each), with_digest=not each.others) for each in chosen
        }
        # The digest of several mailboxes waits until all are read. They try in turn, so one steps in for another.
        for each in [each for each in chosen if each.others and not steps[each].exception()]:
            steps[each] = pool.submit(run_once, each)
            wait([steps[each]])
    sentences = []
    for account, step in steps.items():
        try:
            step.result()
        except MailbotError as error:
            sentences.append(f"{account.address}: {error}" if len(chosen) > 1 else str(error))
    if sentences:
        raise MailbotError("\n".join(sentences))


def run_until_stopped(accounts: Accounts, address: str | None, on_start: Callable[[], None] = lambda: None) -> None:
    from mailbot.web.server import serving

    _at_least_one(accounts, address)

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, partial(_on_signal, asyncio.get_running_loop(), stop))
        with progress_bars() as progress_for:
            async with serving(accounts):
                on_start()
                await work(accounts, stop, address, progress_for)

    asyncio.run(main())


@contextmanager
def progress_bars() -> Iterator[Callable[[Account], Progress]]:
    """Gives each account its way to report progress. A bar shows only on a terminal, and only for a long job."""
    if not sys.stderr.isatty():
        yield lambda _: unreported
        return
    from rich import console, progress

    bars = progress.Progress(console=console.Console(stderr=True), transient=True, auto_refresh=False)

    def show(task: progress.TaskID, what: str, done: int, total: int) -> None:
        is_shown = done < total >= _FEWEST_FOR_A_BAR
        bars.update(task, description=what, completed=done, total=total, visible=is_shown, refresh=True)

    with bars:
        bars.console.show_cursor()
        yield lambda _: partial(show, bars.add_task("", visible=False))


def _at_least_one(accounts: Accounts, address: str | None) -> list[Account]:
    if not (chosen := served(accounts, address)):
        raise MailbotError("No mailbox is connected: run `mailbot login`, or set MAILBOT_ADDRESS and MAILBOT_PASSWORD.")
    return chosen


def _on_signal(loop: asyncio.AbstractEventLoop, stop: asyncio.Event, *_: object) -> None:
    """Whatever hangs, the process ends in time."""
    last_resort = threading.Timer(EXIT_SECONDS, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()
    if not loop.is_closed():
        loop.call_soon_threadsafe(stop.set)
