"""Locks on an account that die with the process that holds them, so another can take over at once."""

import glob
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from mailbot.store.database import Database, StorageError

_LOST = "The connection to PostgreSQL was lost: check the server and DATABASE_URL."
# Without these, the server would hold the lock of a machine that has vanished for two hours.
_KEEPALIVE = "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
_IS_GRANTED = """
    SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND granted
        AND CAST(classid AS bigint) = :purpose AND CAST(objid AS bigint) = :account AND objsubid = 2
"""
_WAIT_SECONDS = 60
_ASKING = threading.Lock()  # two threads that try a file at once would take each other for its holder


class Purpose(IntEnum):
    WORK = 1
    SEND = 2
    COURIER = 3
    TOKENS = 4


class AccountLock:
    """A file beside the SQLite database, or an advisory lock in PostgreSQL."""

    def __init__(self, database: Database, account_id: int, purpose: Purpose = Purpose.WORK) -> None:
        self._lock = (_FileLock if database.is_sqlite else _AdvisoryLock)(database, account_id, purpose)

    def acquire(self) -> bool:
        """Whether this process holds it now. It never waits, and the holder may call it again to be sure."""
        return self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    @contextmanager
    def held(self, *, or_raise: Exception) -> Iterator[None]:
        """Waits up to a minute for another holder."""
        give_up = time.monotonic() + _WAIT_SECONDS
        try:
            while not self.acquire():
                if time.monotonic() > give_up:
                    raise or_raise
                time.sleep(0.1)
            yield
        finally:
            self.release()

    def is_taken(self) -> bool:
        """Whether anyone holds it. Ask a lock that has not been acquired."""
        return self._lock.is_taken()


def has_worker(database_file: Path) -> bool:
    """Whether a worker runs on this SQLite file, even if the file has been moved away from under it."""
    path = database_file.resolve()
    for name in path.parent.glob(f"{glob.escape(path.name)}.*.{Purpose.WORK.name.lower()}.lock"):
        try:
            with FileLock(name, mode=0o600, blocking=False):
                continue
        except Timeout:
            return True
    return False


class _FileLock:
    def __init__(self, database: Database, account_id: int, purpose: Purpose) -> None:
        path = Path(database.engine.url.database or "").resolve()
        self._file = FileLock(f"{path}.{account_id}.{purpose.name.lower()}.lock", mode=0o600, thread_local=False)

    def acquire(self) -> bool:
        try:
            return self._file.is_locked or bool(self._file.acquire(blocking=False))
        except Timeout:
            return False

    def release(self) -> None:
        self._file.release()

    def is_taken(self) -> bool:
        with _ASKING:
            is_free = self.acquire()
            self.release()
        return not is_free


class _AdvisoryLock:
    def __init__(self, database: Database, account_id: int, purpose: Purpose) -> None:
        self._database, self._key = database, {"purpose": int(purpose), "account": account_id}
        self._connection: Connection | None = None

    def acquire(self) -> bool:
        try:
            if not self._connection:
                self._connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
                self._connection.detach()  # so that closing it ends the session, and the lock with it
                self._connection.execute(text(_KEEPALIVE))
            return bool(self._connection.scalar(text("SELECT pg_try_advisory_lock(:purpose, :account)"), self._key))
        except DBAPIError as error:
            self.release()
            raise StorageError(_LOST) from error

    def release(self) -> None:
        if connection := self._connection:
            self._connection = None
            try:
                if not connection.invalidated:  # the session's end would free it too, but a moment later
                    connection.execute(text("SELECT pg_advisory_unlock_all()"))
            except DBAPIError:
                pass
            connection.close()

    def is_taken(self) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(text(_IS_GRANTED), self._key))
