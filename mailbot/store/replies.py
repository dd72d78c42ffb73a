"""Mail that carried the reply token, remembered by a hash so that each is obeyed once."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Column, Table, Text, func, select

from mailbot.store.database import Database
from mailbot.store.tables import Moment, account_id, metadata

replies = Table(
    "replies",
    metadata,
    account_id(),
    Column("reply_id", Text, primary_key=True),
    Column("fate", Text, nullable=False),
    Column("seen_at", Moment, nullable=False),
)


class ReplyOutcome(StrEnum):
    OBEYED = "obeyed"
    FRUITLESS = "fruitless"  # none of its lines could be carried out
    THANKS = "thanks"
    STRAY = "stray"  # not found in Sent so far


class Replies:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def outcome_of(self, reply_id: str) -> ReplyOutcome | None:
        query = select(replies.c.fate).filter_by(account_id=self._account_id, reply_id=reply_id)
        with self._database.reading() as connection:
            fate = connection.scalar(query)
        return ReplyOutcome(fate) if fate else None

    def record(self, reply_id: str, fate: ReplyOutcome, now: datetime) -> None:
        row = {"account_id": self._account_id, "reply_id": reply_id, "fate": fate.value, "seen_at": now}
        self._database.upsert(replies, [row])

    def strays(self) -> dict[str, datetime]:
        """When each was seen, by its id."""
        query = (
            select(replies).filter_by(account_id=self._account_id, fate=ReplyOutcome.STRAY.value).order_by("seen_at")
        )
        with self._database.reading() as connection:
            return {row.reply_id: row.seen_at for row in connection.execute(query)}

    def fruitless_in_a_row(self, since: datetime) -> int:
        """Counted from the last reply that was obeyed, or from `since` if that is later."""
        obeyed = select(func.max(replies.c.seen_at)).filter_by(
            account_id=self._account_id, fate=ReplyOutcome.OBEYED.value
        )
        fruitless = select(func.count(replies.c.fate)).filter_by(
            account_id=self._account_id, fate=ReplyOutcome.FRUITLESS.value
        )
        with self._database.reading() as connection:
            start = max(since, connection.scalar(obeyed) or since)
            return connection.scalar(fruitless.where(replies.c.seen_at >= start)) or 0
