"""How far each folder has been searched."""

from dataclasses import asdict, dataclass
from datetime import date

from sqlalchemy import BigInteger, Column, Date, Table, Text, delete, select, update

from mailbot.store.database import Database
from mailbot.store.tables import account_id, metadata

REWOUND = 0  # below every UID

cursors = Table(
    "cursors",
    metadata,
    account_id(),
    Column("folder", Text, primary_key=True),
    Column("uid_validity", BigInteger, nullable=False),
    Column("next_uid", BigInteger, nullable=False),
    Column("first_new_uid", BigInteger, nullable=False),
    Column("since", Date, nullable=False),
)


@dataclass(frozen=True)
class Cursor:
    folder: str
    uid_validity: int
    next_uid: int
    first_new_uid: int  # what lies below was there before the first look
    since: date  # and is searched only from this day on


class Cursors:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def by_folder(self) -> dict[str, Cursor]:
        with self._database.reading() as connection:
            rows = connection.execute(select(cursors).filter_by(account_id=self._account_id))
            return {row.folder: Cursor(*row[1:]) for row in rows}

    def start(self, cursor: Cursor) -> None:
        self._database.upsert(cursors, [{"account_id": self._account_id, **asdict(cursor)}])

    def advance(self, folder: str, next_uid: int) -> None:
        """A cursor that another process has rewound meanwhile stays rewound."""
        moving = update(cursors).filter_by(account_id=self._account_id, folder=folder)
        with self._database.transaction() as connection:
            connection.execute(moving.where(cursors.c.next_uid != REWOUND).values(next_uid=next_uid))

    def rewind(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(cursors).filter_by(account_id=self._account_id).values(next_uid=REWOUND))

    def forget(self, folder: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(cursors).filter_by(account_id=self._account_id, folder=folder))
