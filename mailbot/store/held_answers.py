"""Answers to replies that wait for a call to the courier. Each is stored with the reply's effect."""

from datetime import datetime

from sqlalchemy import Column, Table, Text, delete, insert, select

from mailbot.store.database import Database
from mailbot.store.tables import Moment, account_id, metadata

held_answers = Table(
    "held_answers",
    metadata,
    account_id(),
    Column("reply_id", Text, primary_key=True),
    Column("sender", Text),  # the mailbox that got the reply
    Column("held_at", Moment, nullable=False),
    Column("sealed", Text, nullable=False),
)


class HeldAnswers:
    def __init__(self, database: Database, account_id: int, sender: str | None) -> None:
        self._database, self._own = database, {"account_id": account_id, "sender": sender}

    def add(self, reply_id: str, sealed: str, now: datetime) -> None:
        with self._database.transaction() as connection:
            connection.execute(insert(held_answers).values(reply_id=reply_id, sealed=sealed, held_at=now, **self._own))

    def all(self) -> dict[str, str]:
        """By the reply's id, oldest first."""
        query = select(held_answers).filter_by(**self._own).order_by("held_at")
        with self._database.reading() as connection:
            return {row.reply_id: row.sealed for row in connection.execute(query)}

    def take(self, reply_id: str) -> bool:
        """False if another thread has."""
        with self._database.transaction() as connection:
            return connection.execute(delete(held_answers).filter_by(reply_id=reply_id, **self._own)).rowcount == 1
