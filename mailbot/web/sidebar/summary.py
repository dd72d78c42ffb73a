"""The little that an open sidebar asks for every few seconds."""

from dataclasses import dataclass
from datetime import datetime

from mailbot.accounts.account import Account
from mailbot.digest.flagging import urgent_count
from mailbot.store.health import LOGGED_OUT, Activity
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
    return Summary(
        version=f"{today}/{account.revision.current()}",
        account=account.address,
        urgent=urgent_count(account, today),
        scan=_scan(activity, state, now),
        can_scan=state is not WorkerState.NOT_CONNECTED,
        banner=_banner(account, activity, state, now),
        when_empty=_WHEN_EMPTY.get(state, "The next order confirmation in your mailbox will appear here."),
    )


def _scan(activity: Activity, state: WorkerState, now: datetime) -> str:
    if state is WorkerState.NOT_CONNECTED:
        return "No mailbox connected"
    if state is WorkerState.STARTING or (state is WorkerState.RUNNING and activity.scan_requested):
        return "Scanning…"
    return f"Scanned {ago(now - activity.last_scan_at)}" if activity.last_scan_at else "Not scanned yet"


def _banner(account: Account, activity: Activity, state: WorkerState, now: datetime) -> Banner | None:
    faults = " ".join(faults_of(account))
    if any(problem.kind == LOGGED_OUT for problem in account.problems()):
        return Banner("No mailbox is connected", "New orders are not being read. Run `mailbot login`.")
    if _is_worker_missed(account, activity, now):
        cause = " It last met a fault, which `mailbot status` names." if faults else ""
        return Banner("The worker is stopped", f"Start `mailbot run` to read new mail.{cause}", is_fault=bool(faults))
    if state is WorkerState.NEEDS_LOGIN:
        return Banner("Log in again", faults)
    if state is WorkerState.STALLED:
        advice = "The worker has fallen behind. If this lasts, restart `mailbot run` and try `mailbot doctor`."
        return Banner("New mail is not being read", faults or advice)
    return Banner("Something needs fixing", faults) if faults else None


def _is_worker_missed(account: Account, activity: Activity, now: datetime) -> bool:
    """While no scan is due, `run --once` may be doing its work."""
    if activity.heartbeat_at:
        return account.health.was_killed()
    return account.is_connected and (not activity.last_scan_at or activity.is_stale(now) or activity.scan_requested)
