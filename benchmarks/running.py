"""The running worker: how soon it reacts, and what it costs while nothing happens."""

import statistics
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.rig import MAILBOT, Row, resident_megabytes
from benchmarks.synthetic import order_id, usual
from mailbot.accounts.registry import Accounts
from mailbot.settings import Settings
from mailbot.worker.loop import LONGEST_PAUSE_SECONDS
from tests.household import owner_mail

SAMPLES = 20
IDLE_SECONDS = 60


def running_worker(rig):
    """Call it after a first scan."""
    accounts = Accounts(Settings.model_construct(home=Path(rig.env["MAILBOT_HOME"])))
    account, started = accounts.choose(), datetime.now(UTC)
    with closing(accounts.database), rig.started(*MAILBOT, "run") as worker:
        _seconds_until(lambda: account.health.activity().last_scan_at > started)
        yield _latency("New mail to card", [_mail_to_card(rig, account, 50_000 + n) for n in range(SAMPLES)])
        yield _latency("Reply to answer", [_reply_to_answer(rig, order_id(50_000 + n)) for n in range(SAMPLES)])
        time.sleep(LONGEST_PAUSE_SECONDS)  # after news the worker looks more often for a while
        busy = _cpu_seconds(worker.pid)
        time.sleep(IDLE_SECONDS)
        share, memory = (_cpu_seconds(worker.pid) - busy) / IDLE_SECONDS, resident_megabytes(worker.pid)
        yield Row("Idle worker with its API: memory", f"{memory:.0f} MB", "under 160 MB", memory < 160)
        yield Row("Idle worker with its API: CPU", f"{share:.1%}", "near 0% (under 2%)", share < 0.02)


def _mail_to_card(rig, account, order):
    raw = usual(order, "confirmation", datetime.now(UTC))
    known = len(account.cards(account.today()))
    rig.server.deliver(raw)
    return _seconds_until(lambda: len(account.cards(account.today())) > known)


def _reply_to_answer(rig, order_id):
    accepted = rig.server.smtp.accepted
    sent = len(accepted)
    rig.server.send_as_owner(owner_mail(f"keep {order_id}", to=rig.server.sent[-1]))
    return _seconds_until(lambda: len(accepted) > sent)


def _seconds_until(condition):
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > 120:
            raise TimeoutError("The worker did not react")
        time.sleep(0.03)
    return time.perf_counter() - start


def _latency(measure, seconds):
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return Row(
        measure, f"{slow:.2f} s (median {statistics.median(seconds):.2f} s)", "3 s at the 95th percentile", slow <= 3
    )


def _cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
