"""The connection, its transactions, and migrating at start."""

import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Row,
    Select,
    Table,
    create_engine,
    event,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError, ProgrammingError

from mailbot.errors import MailbotError
from mailbot.resources import MIGRATIONS
from mailbot.settings import Settings
from mailbot.store.drafts import draft_of

DATABASE_FILE = "mailbot.db"
BUSY_SECONDS = 4  # below the 5 s in which a worker has to stop
# Without these, a PostgreSQL server that has vanished would hold up a query for hours.
_TIMEOUTS = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
_SMALLEST_FILE = 512  # one page
_VALUES_PER_QUERY = 5000
_MIGRATION_LOCK = 0x6D61696C  # any fixed number


class StorageError(MailbotError):
    """The database is locked, full, damaged or out of reach. Nothing of the transaction was saved."""


class Database:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._thread = threading.local()

    @classmethod
    def open(cls, settings: Settings) -> Self:
        """Creates or upgrades it as needed."""
        url = database_url(settings)
        if file := database_file(url):
            if not file.exists():
                _create(file)
            elif file.stat().st_size < _SMALLEST_FILE:  # SQLite would take it for a new one
                raise StorageError(damage_advice(file, "empty, so what it held is lost"))
        database = cls(_engine(url))
        database.migrate()
        return database

    @classmethod
    def at(cls, file: Path, *, migrate: bool = True) -> Self:
        database = cls(_engine(URL.create("sqlite", database=str(file))))
        if migrate:
            database.migrate()
        return database

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """For writing. One opened inside another on the same thread is part of it. Never await within it."""
        with self._joined_or_begun("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For queries alone. It never waits for a writer."""
        with self._joined_or_begun("BEGIN") as connection:
            yield connection

    @property
    def in_transaction(self) -> bool:
        return getattr(self._thread, "connection", None) is not None

    def rows_among(
        self, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Collection[object]
    ) -> list[Row[*tuple[Any, ...]]]:
        """The query's rows in which the column has one of the values, however many those are."""
        listed, rows = list(values), list[Row[*tuple[Any, ...]]]()
        with self.reading() as connection:
            for start in range(0, len(listed), _VALUES_PER_QUERY):
                rows += connection.execute(query.where(column.in_(listed[start : start + _VALUES_PER_QUERY]))).all()
        return rows

    def upsert(self, table: Table, rows: list[dict[str, Any]], *, keep: tuple[str, ...] = ()) -> None:
        """Inserts the rows. Where the primary key exists, sets the other given columns but those in `keep`."""
        if not rows:
            return
        if self.is_sqlite:
            from sqlalchemy.dialects.sqlite import insert
        else:
            from sqlalchemy.dialects.postgresql import insert  # type: ignore[assignment]
        statement, key = insert(table), [column.name for column in table.primary_key]
        changes = {name: statement.excluded[name] for name in rows[0] if name not in (*key, *keep)}
        statement = (
            statement.on_conflict_do_update(index_elements=key, set_=changes)
            if changes
            else statement.on_conflict_do_nothing()
        )
        with self.transaction() as connection:
            connection.execute(statement, rows)

    def migrate(self) -> None:
        known = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("*.py"))
        with self.reading() as connection:
            has_version = inspect(connection).has_table("alembic_version")
            current = connection.scalar(text("SELECT version_num FROM alembic_version")) if has_version else None
        if current == known[-1]:
            return
        if current and current not in known:
            raise MailbotError("This database was written by a newer Return Watch and is untouched: upgrade mailbot.")
        from alembic import command, config  # slow to import, and seldom needed

        if self.is_sqlite:
            with self._explained(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            if not self.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
            alembic = config.Config(attributes={"connection": connection})
            alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(alembic, "head")

    @contextmanager
    def _joined_or_begun(self, sqlite_begin: str) -> Iterator[Connection]:
        if self.in_transaction:
            yield self._thread.connection
            return
        with self._explained(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(sqlite_begin)
            self._thread.connection = connection
            try:
                yield connection
            finally:
                self._thread.connection = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except DatabaseError as error:
            raise StorageError(self._advice(error)) from error

    def _advice(self, error: DatabaseError) -> str:
        cause = str(error.orig).partition("\n")[0]
        if not self.is_sqlite:
            return f"PostgreSQL failed ({cause}): check the server and DATABASE_URL."
        place = f"The database {self.engine.url.database}"
        match getattr(error.orig, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return f"{place} is locked by another program: close that program and try again."
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                return damage_advice(self.engine.url.database)
        return f"{place} cannot be used ({cause}): check that the disk has room and the folder is writable."


def damage_advice(file: Path | str | None, state: str = "damaged") -> str:
    return (
        f"The database {file} is {state}: stop the worker first, move the file aside with any -wal and -shm files "
        "beside it, then run `mailbot restore` with a backup, or log in again."
    )


def database_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.home / DATABASE_FILE))
    advice = "DATABASE_URL is not usable: write it as postgresql://user:password@host/name, or unset it."
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError) as error:
        raise MailbotError(advice) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or not url.database:
        raise MailbotError(advice)
    return url


def _create(file: Path) -> None:
    """It appears with its first page written, so an empty file is always one that lost its content."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(f"{file}.lock", mode=0o600):
        if file.exists():
            return
        for suffix in ("-wal", "-shm"):  # of a database that was moved aside: SQLite would apply them to this one
            Path(f"{file}{suffix}").unlink(missing_ok=True)
        try:
            with draft_of(file.resolve()) as draft, closing(sqlite3.connect(draft)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute("PRAGMA user_version = 0")  # a full disk fails this write, if not the one before
        except sqlite3.Error as error:
            raise StorageError(
                f"The database {file} cannot be made ({error}): check that the disk has room."
            ) from error


def _engine(url: URL) -> Engine:
    if url.get_backend_name() != "sqlite":
        try:
            return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=_TIMEOUTS)
        except ImportError as error:
            raise MailbotError('PostgreSQL needs an extra: run pip install ".[postgres]" in the project.') from error
    # With isolation_level None the driver begins nothing by itself, and `Database` says how to begin.
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    return engine
