"""Backups. One is a SQLite database of the same schema, whichever database it was taken from.

Two fields of SQLite's file header are the application's own. A backup has a CRC-32 of the rest of the file in
`user_version`, and a mark in `application_id`. Those of release 0.1.0 have zeros in both.
"""

import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, MetaData, Table, delete, insert, inspect, select, text, update

from mailbot.errors import MailbotError
from mailbot.store.courier_jobs import CourierJobs, courier_jobs
from mailbot.store.database import Database
from mailbot.store.drafts import draft_of
from mailbot.store.locations import locations
from mailbot.store.tables import metadata

# What has been sent, obeyed and spent stays true after a restore. Forgetting it would send and obey it again.
_HISTORY = frozenset({"outbox", "digest_days", "announcements", "replies", "held_answers", "model_usage"})
_ROWS_PER_INSERT = 1000
_CHECKSUM, _APPLICATION, _HEADER_BYTES = slice(60, 64), slice(68, 72), 100
_MARK = b"RtnW"


def back_up(database: Database, file: Path) -> None:
    """Copies one consistent snapshot, without holding up a running worker. The file appears only when whole."""
    with draft_of(file) as draft:
        with closing(Database.at(draft)) as copy, copy.transaction() as target, database.reading() as source:
            if not database.is_sqlite:
                source.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))
            for table in _tables(target):
                for rows in source.execute(select(table)).mappings().partitions(_ROWS_PER_INSERT):
                    target.execute(insert(table), [dict(row) for row in rows])
        header = _stamped_header(draft)
        with draft.open("r+b") as written:
            written.write(header)


@contextmanager
def opened_backup(file: Path, try_out: Callable[[Database], None]) -> Iterator[Database]:
    """A scratch copy, migrated to today's schema, so the backup itself is never changed.

    One without a checksum is restored to a scratch database first, for `try_out` to use.
    """
    refusal = MailbotError(
        f"{file} is not a Return Watch backup, or is damaged, so nothing was changed: "
        "give another file made by `mailbot backup`."
    )
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(file, Path(folder, "backup.db")))
        with copy.open("rb") as content:
            header = content.read(_HEADER_BYTES)
        has_checksum = any(header[_CHECKSUM] + header[_APPLICATION])
        if has_checksum and header != _stamped_header(copy):
            raise refusal
        with closing(Database.at(copy, migrate=False)) as backup:
            if has_checksum:
                backup.migrate()
            else:
                with closing(Database.at(Path(folder, "trial.db"))) as trial:
                    try:
                        _restore_on_trial(trial, backup)
                        try_out(trial)
                    except Exception as error:  # a changed byte can break any step, in any way
                        raise refusal from error
            yield backup


def _stamped_header(file: Path) -> bytes:
    with file.open("rb") as content:
        header = bytearray(content.read(_HEADER_BYTES))
        header[_CHECKSUM], header[_APPLICATION] = bytes(4), _MARK
        checksum = zlib.crc32(header)
        while block := content.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    header[_CHECKSUM] = checksum.to_bytes(4)
    return bytes(header)


def _restore_on_trial(trial: Database, backup: Database) -> None:
    with backup.reading() as source:
        is_whole = source.scalar(text("PRAGMA integrity_check")) == "ok"
        if not (is_whole and inspect(source).has_table("mails")) or source.scalar(text("PRAGMA foreign_key_check")):
            raise ValueError("its pages, indexes and rows disagree")
    backup.migrate()
    if _columns(backup) != _columns(trial):
        raise ValueError("its tables are not ours")
    restore(trial, backup)
    with trial.reading() as connection:
        for table in metadata.sorted_tables:
            connection.execute(select(table)).all()  # every value has to convert to its type


def _columns(database: Database) -> set[tuple[str, str, str]]:
    with database.reading() as connection:
        return {(table.name, each.name, repr(each.type)) for table in _tables(connection) for each in table.columns}


def restore(database: Database, backup: Database) -> None:
    """Replaces every account in the backup, in one transaction. Other accounts stay as they are."""
    with database.transaction() as target, backup.reading() as source:
        accounts, *tables = _tables(source)
        for saved in source.execute(select(accounts)).mappings().all():
            account_id, is_new = _restore_account(target, accounts, dict(saved))
            for table in tables:
                if table.name == courier_jobs.name:
                    CourierJobs(database, account_id).restore(CourierJobs(backup, saved["account_id"]).all())
                elif is_new or table.name not in _HISTORY:
                    rows = source.execute(select(table).filter_by(account_id=saved["account_id"])).mappings()
                    _replace_rows(target, table, account_id, [dict(row, account_id=account_id) for row in rows])
            # Any of its mails may have been labelled since, and the worker has to look.
            target.execute(update(locations).filter_by(account_id=account_id).values(is_labelled=True))


def _restore_account(target: Connection, accounts: Table, saved: dict[str, Any]) -> tuple[int, bool]:
    """Returns its id here, and whether this database has sent no mail for it. A login made since is kept."""
    values = {name: value for name, value in saved.items() if name != "account_id"} | {"heartbeat_at": None}
    same_address = target.execute(select(accounts).filter_by(address=saved["address"])).first()
    others = target.execute(select(accounts)).all()
    # Imports made before any login belong to the first account, in either direction.
    only = others[0] if len(others) == 1 and None in (others[0].address, saved["address"]) else None
    if not (live := same_address or only):
        return target.execute(insert(accounts).values(values).returning(accounts.c.account_id)).scalar_one(), True
    has_sent = target.scalar(text("SELECT count(*) FROM outbox WHERE account_id = :id"), {"id": live.account_id})
    values |= {
        "address": live.address or saved["address"],
        "sealed_settings": live.sealed_settings or saved["sealed_settings"],
        "revision": max(live.revision, saved["revision"]) + 1,
    }
    if has_sent:  # those digests must stay answerable
        values["reply_token"] = live.reply_token
    target.execute(accounts.update().filter_by(account_id=live.account_id).values(values))
    return live.account_id, not has_sent


def _replace_rows(target: Connection, table: Table, account_id: int, rows: list[dict[str, Any]]) -> None:
    target.execute(delete(table).filter_by(account_id=account_id))
    if rows:
        target.execute(insert(table), rows)


def _tables(connection: Connection) -> list[Table]:
    """As the database itself describes them, so that none can be forgotten. Parents come first."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables
