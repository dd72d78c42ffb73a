"""What the owner has been told, and on which days the digest has had its turn."""

from collections.abc import Iterable
from datetime import date
from zoneinfo import ZoneInfo

from sqlalchemy import Column, Date, ForeignKeyConstraint, Table, Text, delete, func, insert, select

from mailbot.store.database import Database
from mailbot.store.outbox import outbox
from mailbot.store.tables import account_id, metadata

ABOUT = "about "  # the topic of a mail about one order, before its key


def _goes_with_its_mail() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["account_id", "outgoing_id"], list(outbox.primary_key), ondelete="CASCADE")


announcements = Table(
    "announcements",
    metadata,
    account_id(),
    Column("topic", Text, primary_key=True),
    Column("outgoing_id", Text, primary_key=True),
    Column("day", Date, nullable=False),
    _goes_with_its_mail(),
)

digest_days = Table(
    "digest_days",
    metadata,
    account_id(),
    Column("day", Date, primary_key=True),
    Column("outgoing_id", Text),  # null on a quiet day
    _goes_with_its_mail(),
)


class Announcements:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def told(self) -> dict[str, date]:
        """The day on which each topic first came up."""
        query = select(announcements.c.topic, func.min(announcements.c.day)).filter_by(account_id=self._account_id)
        with self._database.reading() as connection:
            return {row[0]: row[1] for row in connection.execute(query.group_by("topic"))}

    def order_of(self, outgoing_id: str) -> str | None:
        query = select(announcements.c.topic).filter_by(account_id=self._account_id, outgoing_id=outgoing_id)
        with self._database.reading() as connection:
            topic: str | None = connection.scalar(query.where(announcements.c.topic.startswith(ABOUT)))
        return topic and topic.removeprefix(ABOUT)

    def record(self, topics: Iterable[str], outgoing_id: str, day: date) -> None:
        common = {"account_id": self._account_id, "outgoing_id": outgoing_id, "day": day}
        self._database.upsert(announcements, [common | {"topic": topic} for topic in set(topics)])

    def claim_day(self, day: date, outgoing_id: str | None) -> None:
        """The primary key lets it succeed once a day."""
        row = {"account_id": self._account_id, "day": day, "outgoing_id": outgoing_id}
        with self._database.transaction() as connection:
            connection.execute(insert(digest_days).values(row))

    def take_back_early(self, today: date, zone: ZoneInfo) -> None:
        """Forgets what was said for a day that had not come: under a wrong clock, or in a zone further east."""
        own = {"account_id": self._account_id}
        claims = select(digest_days.c.day, outbox.c.queued_at).select_from(digest_days.outerjoin(outbox))
        claims = claims.where(digest_days.c.account_id == self._account_id, digest_days.c.day >= today)
        with self._database.transaction() as connection:
            found = connection.execute(claims)
            early = [day for day, at in found if day > today or (at and at.astimezone(zone).date() < today)]
            for table in (digest_days, announcements) if early else ():
                connection.execute(delete(table).filter_by(**own).where(table.c.day >= min(early)))

    def last_day(self, *, with_mail: bool = False) -> date | None:
        """The last day claimed, or the last one that was not quiet."""
        query = select(func.max(digest_days.c.day)).filter_by(account_id=self._account_id)
        if with_mail:
            query = query.where(digest_days.c.outgoing_id.is_not(None))
        with self._database.reading() as connection:
            day: date | None = connection.scalar(query)
        return day
