"""Where on the server each mail that matters was seen, and what is still to be done with it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import BigInteger, Boolean, Column, ColumnElement, Index, Table, Text, bindparam, delete, select, update

from mailbot.store.database import Database
from mailbot.store.tables import Moment, account_id, metadata

locations = Table(
    "locations",
    metadata,
    account_id(),
    Column("folder", Text, primary_key=True),
    Column("uid", BigInteger, primary_key=True, autoincrement=False),
    Column("uid_validity", BigInteger, nullable=False),
    Column("key", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("received", Moment, nullable=False),
    Column("task", Text),
    Column("mail_id", Text),
    Column("is_labelled", Boolean, nullable=False),
    *(Index(f"locations_by_{column}", "account_id", column) for column in ("key", "task", "mail_id", "is_labelled")),
)


class Task(StrEnum):
    READ = "read"  # it may be about a purchase
    OBEY = "obey"  # the owner sent it to their own address
    NOTE = "note"  # it looks the same, but was not seen in Sent
    SKIPPED = "skipped"  # the server refused what would decide that; with size 0, even its headers


@dataclass(frozen=True)
class Location:
    folder: str
    uid: int
    uid_validity: int
    key: str  # the same for its copies in other folders
    size: int
    received: datetime
    task: str | None  # a Task, until it is done
    mail_id: str | None  # once it has been read
    is_labelled: bool  # false only if it certainly is not


class Locations:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def add(self, seen: Iterable[Location]) -> None:
        """A mail that was seen before keeps its task and its id."""
        rows = [{"account_id": self._account_id, **vars(location)} for location in seen]
        self._database.upsert(locations, rows, keep=("task", "mail_id"))

    def replace(self, old: Iterable[Location], new: Iterable[Location]) -> None:
        with self._database.transaction():
            self.forget(old)
            self.add(new)

    def skipped(self) -> list[Location]:
        return self._where(locations.c.task == Task.SKIPPED.value)

    def waiting(self) -> list[Location]:
        """Oldest first."""
        found = self._where(locations.c.task.in_([task.value for task in Task if task != Task.SKIPPED]))
        return sorted(found, key=lambda location: (location.received, location.uid))

    def labelled_mail_ids(self) -> set[str]:
        query = select(locations.c.mail_id).filter_by(account_id=self._account_id, is_labelled=True)
        with self._database.reading() as connection:
            return set(filter(None, connection.scalars(query)))

    def of_mails(self, mail_ids: Collection[str]) -> list[Location]:
        return self._among("mail_id", mail_ids)

    def with_keys(self, keys: Collection[str]) -> list[Location]:
        return self._among("key", keys)

    def known_uids(self, folder: str, uids: Collection[int]) -> set[int]:
        return {location.uid for location in self._among("uid", uids, locations.c.folder == folder)}

    def finish(self, mail_ids: Mapping[Location, str | None]) -> None:
        self._update([_place(seen) | {"task": None, "mail_id": mail_id} for seen, mail_id in mail_ids.items()])

    def read_again(self, mail_ids: Collection[str]) -> None:
        self._update([_place(seen) | {"task": Task.READ.value} for seen in self.of_mails(mail_ids)])

    def set_labelled(self, seen: Iterable[Location], is_labelled: bool) -> None:
        changed = [location for location in seen if location.is_labelled != is_labelled]
        self._update([_place(location) | {"is_labelled": is_labelled} for location in changed])

    def forget(self, seen: Iterable[Location]) -> None:
        if places := [_place(location) for location in seen]:
            with self._database.transaction() as connection:
                connection.execute(delete(locations).filter_by(**self._at_place()), places)

    def forget_folder(self, folder: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(locations).filter_by(account_id=self._account_id, folder=folder))

    def _update(self, rows: list[dict[str, object]]) -> None:
        if rows:
            with self._database.transaction() as connection:
                connection.execute(update(locations).filter_by(**self._at_place()), rows)

    def _at_place(self) -> dict[str, object]:
        return {"account_id": self._account_id, "folder": bindparam("at_folder"), "uid": bindparam("at_uid")}

    def _among(self, column: str, values: Collection[object], *conditions: ColumnElement[bool]) -> list[Location]:
        query = select(locations).filter_by(account_id=self._account_id).where(*conditions)
        return [Location(*row[1:]) for row in self._database.rows_among(query, locations.c[column], values)]

    def _where(self, *conditions: ColumnElement[bool]) -> list[Location]:
        with self._database.reading() as connection:
            rows = connection.execute(select(locations).filter_by(account_id=self._account_id).where(*conditions))
            return [Location(*row[1:]) for row in rows]


def _place(location: Location) -> dict[str, object]:
    return {"at_folder": location.folder, "at_uid": location.uid}
