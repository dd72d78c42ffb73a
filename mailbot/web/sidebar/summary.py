"""The little that an open sidebar asks for every few seconds."""

from dataclasses import dataclass
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.store.health import Activity
from mailbot.web.worker_state import WorkerState, faults_of, worker_state
from mailbot.wording import ago


@dataclass(frozen=True)
class Banner:
    title: str
    text: str
    is_fault: bool = True


@dataclass(frozen=True)
class Summary:
    version: str  # changes whenever the lists may have
    account: str | None
    urgent: int
    scan: str
    can_scan: bool
    banner: Banner | None
    when_empty: str


_WHEN_EMPTY = {
    WorkerState.NOT_CONNECTED: "Connect your mailbox with `mailbot login`, or read saved mail with `mailbot import`.",
    WorkerState.STARTING: "Your mailbox is being read for the first time. Orders appear here as they are found.",
}


def summary_at(account: Account, now: datetime) -> Summary:
    today, state, activity = account.today(now), worker_state(account, now), account.health.activity()
    is_due = not activity.last_scan_at or activity.is_stale(now) or activity.scan_requested
    return Summary(
        version=f"{today}/{account.revision.current()}",
        account=account.address,
        urgent=sum(card.is_urgent for card in account.cards(today)),
        scan=_scan(activity, state, now),
        can_scan=state is not WorkerState.NOT_CONNECTED,
        banner=_banner(state, " ".join(faults_of(account)), is_scan_due=is_due),
        when_empty=_WHEN_EMPTY.get(state, "The next order confirmation in your mailbox will appear here."),
    )


def _scan(activity: Activity, state: WorkerState, now: datetime) -> str:
    if state is WorkerState.STARTING or (state is WorkerState.RUNNING and activity.scan_requested):
        return "Scanning…"
    if activity.last_scan_at:
        return f"Scanned {ago(now - activity.last_scan_at)}"
    return "No mailbox connected" if state is WorkerState.NOT_CONNECTED else "Not scanned yet"


def _banner(state: WorkerState, faults: str, *, is_scan_due: bool) -> Banner | None:
    match state:
        case WorkerState.NEEDS_LOGIN:
            return Banner("Log in again", faults)
        case WorkerState.STALLED:
            advice = "The worker has fallen behind. If this lasts, restart `mailbot run` and try `mailbot doctor`."
            return Banner("New mail is not being read", faults or advice)
        case WorkerState.STOPPED if is_scan_due and not faults:  # else `run --once` may be doing the work
            return Banner("The worker is stopped", "Start `mailbot run` to read new mail.", is_fault=False)
    return Banner("Something needs fixing", faults) if faults else None
