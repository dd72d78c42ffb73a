"""An account's revision, which rises whenever mail or a decision may have changed a card."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select, update

from mailbot.errors import MailbotError
from mailbot.store.database import Database
from mailbot.store.tables import accounts


class Revision:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._query = select(accounts.c.revision).filter_by(account_id=account_id)

    @contextmanager
    def locked(self) -> Iterator[Connection]:
        """A write transaction that no other writer of this account runs beside."""
        with self._database.transaction() as connection:
            connection.execute(self._query.with_for_update())
            yield connection

    def current(self) -> int:
        """Cheap enough to poll."""
        with self._database.reading() as connection:
            revision: int | None = connection.scalar(self._query)
        if revision is None:
            raise MailbotError("This account has been erased: run `mailbot login` to start again.")
        return revision

    def advance(self, **other_columns: object) -> None:
        account = update(accounts).filter_by(account_id=self._account_id)
        with self._database.transaction() as connection:
            connection.execute(account.values(revision=accounts.c.revision + 1, **other_columns))
