"""The running worker: how soon it reacts, and what it costs while nothing happens."""

import statistics
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.rig import MAILBOT, Row, resident_megabytes, seconds_until
from benchmarks.synthetic import order_id, usual
from tests.household import owner_mail

SAMPLES = 10
IDLE_SECONDS = 20  # right after news, when the worker looks most often


def running_worker(rig):
    """Call it after a first scan."""
    account, started = rig.account(), datetime.now(UTC)
    with closing(account.database), rig.started(*MAILBOT, "run") as worker:
        seconds_until(lambda: account.health.activity().last_scan_at > started)
        yield _latency("New mail to card", [_mail_to_card(rig, account, 50_000 + n) for n in range(SAMPLES)])
        yield _latency("Reply to answer", [_reply_to_answer(rig, order_id(50_000 + n)) for n in range(SAMPLES)])
        busy = _cpu_seconds(worker.pid)
        time.sleep(IDLE_SECONDS)
        share, memory = (_cpu_seconds(worker.pid) - busy) / IDLE_SECONDS, resident_megabytes(worker.pid)
        yield Row("Idle worker with its API: memory", f"{memory:.0f} MB", "120 MB", memory <= 120)
        yield Row("Idle worker with its API: CPU", f"{share:.1%}", "near 0% (under 2%)", share < 0.02)


def reply_during_scan(rig):
    """Call it after a first scan. All mail is read again, as then, but there is a digest to reply to."""
    with closing((account := rig.account()).database):
        account.mails.outdate_all()
        with rig.started(*MAILBOT, "run"):
            seconds_until(lambda: len(account.mails.outdated()) < len(account.mails.purchase_ids()))
            seconds = _reply_to_answer(rig, order_id(1))
            is_early = bool(account.mails.outdated())
    figure = f"{seconds:.1f} s" + ("" if is_early else ", after its end")
    yield Row("Reply to answer during a scan of all mail", figure, "3 s", seconds <= 3)


def _mail_to_card(rig, account, order):
    raw = usual(order, "confirmation", datetime.now(UTC))
    known = len(account.orders.keys())
    rig.server.deliver(raw)
    return seconds_until(lambda: len(account.orders.keys()) > known)


def _reply_to_answer(rig, order_id):
    accepted = rig.server.smtp.accepted
    sent = len(accepted)
    rig.server.send_as_owner(owner_mail(f"keep {order_id}", to=rig.server.sent[-1]))
    return seconds_until(lambda: len(accepted) > sent)


def _latency(measure, seconds):
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return Row(
        measure, f"{slow:.2f} s (median {statistics.median(seconds):.2f} s)", "3 s at the 95th percentile", slow <= 3
    )


def _cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
