"""How an account's worker is doing, kept in the database so that every other process can tell."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select, update

from mailbot.store.database import Database
from mailbot.store.locks import AccountLock
from mailbot.store.tables import accounts, problems

# A running worker beats at least once a minute and scans at least every five.
SILENT_AFTER = timedelta(minutes=3)
STALLED_AFTER = timedelta(minutes=30)

NEEDS_LOGIN = "login"
LOGGED_OUT = "logged out"
READING = (NEEDS_LOGIN, "imap", "worker")  # the kinds of problem that a good scan disproves


@dataclass(frozen=True)
class Problem:
    kind: str
    message: str  # the cause and the next step
    is_fault: bool  # false for a standing note, such as a server without labels
    since: datetime


@dataclass(frozen=True)
class Activity:
    last_scan_at: datetime | None
    heartbeat_at: datetime | None
    scan_requested_at: datetime | None

    @property
    def scan_requested(self) -> bool:
        return self.scan_requested_at is not None

    def is_beating(self, now: datetime) -> bool:
        return self.heartbeat_at is not None and now - self.heartbeat_at < SILENT_AFTER

    def is_stale(self, now: datetime) -> bool:
        return self.last_scan_at is not None and now - self.last_scan_at > STALLED_AFTER


class WorkerHealth:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def activity(self) -> Activity:
        columns = select(accounts.c.last_scan_at, accounts.c.heartbeat_at, accounts.c.scan_requested_at)
        with self._database.reading() as connection:
            row = connection.execute(columns.where(accounts.c.account_id == self._account_id)).first()
        return Activity(*row) if row else Activity(None, None, None)

    def was_killed(self) -> bool:
        """Such a worker leaves its last beat behind, but not its lock."""
        return self.activity().heartbeat_at is not None and not AccountLock(self._database, self._account_id).is_taken()

    def is_running(self, now: datetime) -> bool:
        return self.activity().is_beating(now) and not self.was_killed()

    def beat(self, now: datetime | None) -> None:
        """None says that the worker has stopped."""
        self._set(heartbeat_at=now)

    def scanned(self, now: datetime) -> None:
        self._set(last_scan_at=now)

    def request_scan(self) -> None:
        self._set(scan_requested_at=datetime.now(UTC))

    def close_scan_request(self, requested_at: datetime | None) -> None:
        """A later request stays open, since the step that has just ended may have missed its cause."""
        if requested_at:
            same = update(accounts).filter_by(account_id=self._account_id, scan_requested_at=requested_at)
            with self._database.transaction() as connection:
                connection.execute(same.values(scan_requested_at=None))

    def problems(self) -> list[Problem]:
        columns = select(problems.c.kind, problems.c.message, problems.c.is_fault, problems.c.since)
        with self._database.reading() as connection:
            rows = connection.execute(
                columns.where(problems.c.account_id == self._account_id).order_by("since", "kind")
            )
            return [Problem(*row) for row in rows]

    def report(self, kind: str, message: str, now: datetime, *, is_fault: bool = True) -> None:
        """A problem that is already known keeps its start."""
        row = {"account_id": self._account_id, "kind": kind, "message": message, "is_fault": is_fault, "since": now}
        self._database.upsert(problems, [row], keep=("since",))

    def clear(self, *kinds: str) -> None:
        if any(problem.kind in kinds for problem in self.problems()):
            with self._database.transaction() as connection:
                connection.execute(
                    delete(problems).filter_by(account_id=self._account_id).where(problems.c.kind.in_(kinds))
                )

    def _set(self, **values: object) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(accounts).filter_by(account_id=self._account_id).values(values))
