"""The little that an open sidebar asks for every few seconds."""

from dataclasses import dataclass
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.store.health import Pulse
from mailbot.web.worker_state import WorkerState, faults_of, worker_state
from mailbot.wording import ago


@dataclass(frozen=True)
class Notice:
    title: str
    text: str
    is_fault: bool = True


@dataclass(frozen=True)
class Glance:
    version: str  # changes whenever the lists may have
    account: str | None
    urgent: int
    scan: str
    can_scan: bool
    notice: Notice | None
    when_empty: str


_WHEN_EMPTY = {
    WorkerState.NOT_CONNECTED: "Connect your mailbox with `mailbot login`, or read saved mail with `mailbot import`.",
    WorkerState.STARTING: "Your mailbox is being read for the first time. Orders appear here as they are found.",
}


def glance_at(account: Account, now: datetime) -> Glance:
    today, state, pulse = account.today(now), worker_state(account, now), account.health.pulse()
    is_due = not pulse.last_scan_at or pulse.is_stale(now) or pulse.scan_requested
    return Glance(
        version=f"{today}/{account.ledger.revision()}",
        account=account.address,
        urgent=sum(card.is_urgent for card in account.ledger.cards(today)),
        scan=_scan(pulse, state, now),
        can_scan=state is not WorkerState.NOT_CONNECTED,
        notice=_notice(state, " ".join(faults_of(account)), is_scan_due=is_due),
        when_empty=_WHEN_EMPTY.get(state, "The next order confirmation in your mailbox will appear here."),
    )


def _scan(pulse: Pulse, state: WorkerState, now: datetime) -> str:
    if state is WorkerState.STARTING or (state is WorkerState.RUNNING and pulse.scan_requested):
        return "Scanning…"
    if pulse.last_scan_at:
        return f"Scanned {ago(now - pulse.last_scan_at)}"
    return "No mailbox connected" if state is WorkerState.NOT_CONNECTED else "Not scanned yet"


def _notice(state: WorkerState, faults: str, *, is_scan_due: bool) -> Notice | None:
    match state:
        case WorkerState.NEEDS_LOGIN:
            return Notice("Log in again", faults)
        case WorkerState.STALLED:
            advice = "The worker has fallen behind. If this lasts, restart `mailbot run` and try `mailbot doctor`."
            return Notice("New mail is not being read", faults or advice)
        case WorkerState.STOPPED if is_scan_due and not faults:  # else `run --once` may be doing the work
            return Notice("The worker is stopped", "Start `mailbot run` to read new mail.", is_fault=False)
    return Notice("Something needs fixing", faults) if faults else None
