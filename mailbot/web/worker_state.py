"""How an account's worker is doing, in one word."""

from datetime import datetime
from enum import StrEnum

from mailbot.accounts.account import Account
from mailbot.store.health import NEEDS_LOGIN


class WorkerState(StrEnum):
    """The worst first."""

    NEEDS_LOGIN = "needs_login"
    STALLED = "stalled"
    STOPPED = "stopped"
    STARTING = "starting"
    RUNNING = "running"
    NOT_CONNECTED = "not_connected"

    @property
    def is_healthy(self) -> bool:
        """A worker that was stopped on purpose, or never wanted, is no fault."""
        return self not in (WorkerState.NEEDS_LOGIN, WorkerState.STALLED)


def worker_state(account: Account, now: datetime) -> WorkerState:
    activity, faults = account.health.activity(), [each.kind for each in account.health.problems() if each.is_fault]
    is_running = account.health.is_running(now)
    # The login may be known only to another process, through its variables.
    if not account.is_connected and not is_running:
        return WorkerState.NEEDS_LOGIN if account.login_error else WorkerState.NOT_CONNECTED
    if NEEDS_LOGIN in faults:
        return WorkerState.NEEDS_LOGIN
    # A worker that was killed counts as stalled once it has been away for long, which a monitor should hear of.
    if activity.heartbeat_at is None or (activity.is_beating(now) and not is_running):
        return WorkerState.STOPPED
    if not is_running or activity.is_stale(now) or (faults and not activity.last_scan_at):
        return WorkerState.STALLED
    return WorkerState.RUNNING if activity.last_scan_at else WorkerState.STARTING


def faults_of(account: Account) -> list[str]:
    """Each names its cause and the next step."""
    faults = [problem.message for problem in account.problems() if problem.is_fault]
    unusable_login = [account.login_error] if account.login_error and not account.is_connected else []
    return list(dict.fromkeys(faults + unusable_login))
