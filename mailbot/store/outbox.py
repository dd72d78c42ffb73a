"""Mail waiting to go out. It is queued in the same transaction as its cause, so neither exists without the other."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Column, Integer, LargeBinary, Table, Text, delete, func, insert, select, update

from mailbot.store.database import Database
from mailbot.store.tables import Moment, account_id, metadata

ID_HEADER = "X-Return-Watch"
SENDING = "smtp"  # the kind of problem that keeps this mail waiting

outbox = Table(
    "outbox",
    metadata,
    account_id(),
    Column("outgoing_id", Text, primary_key=True),
    Column("number", Integer, nullable=False),  # the order of sending
    Column("kind", Text, nullable=False),
    Column("content", LargeBinary),  # null once sent
    Column("revision", Integer, nullable=False),
    Column("queued_at", Moment, nullable=False),
    Column("attempted_at", Moment),
    Column("sent_at", Moment),
    Column("sender", Text),  # the mailbox that sends it; null for the first
)


class OutgoingKind(StrEnum):
    DIGEST = "digest"
    URGENT = "notice"  # what cannot wait for the next digest
    REQUESTED = "requested"  # by `digest --send`
    ANSWER = "answer"
    COURIER = "courier"  # news of a booking


@dataclass(frozen=True)
class Outgoing:
    id: str  # also in the mail's ID_HEADER
    kind: OutgoingKind
    content: bytes
    revision: int  # the account's, when the mail was written
    queued_at: datetime
    attempted_at: datetime | None = None  # set while it is unknown whether the server took it
    sender: str | None = None


class Outbox:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def add(self, mail: Outgoing) -> None:
        with self._database.transaction() as connection:
            last = connection.scalar(select(func.max(outbox.c.number)).filter_by(account_id=self._account_id))
            row = {
                "outgoing_id": mail.id,
                "number": (last or 0) + 1,
                "kind": mail.kind.value,
                "content": mail.content,
                "revision": mail.revision,
                "queued_at": mail.queued_at,
                "sender": mail.sender,
            }
            connection.execute(insert(outbox).values(account_id=self._account_id, **row))

    def waiting(self) -> list[Outgoing]:
        """Oldest first."""
        query = select(outbox).filter_by(account_id=self._account_id, sent_at=None).order_by("number")
        with self._database.reading() as connection:
            return [
                Outgoing(
                    row.outgoing_id,
                    OutgoingKind(row.kind),
                    row.content,
                    row.revision,
                    row.queued_at,
                    row.attempted_at,
                    row.sender,
                )
                for row in connection.execute(query)
            ]

    def mark_attempted(self, outgoing_id: str, now: datetime) -> bool:
        """False if the mail has been sent or withdrawn meanwhile, and must not go."""
        return self._set(outgoing_id, attempted_at=now)

    def mark_refused(self, outgoing_id: str) -> None:
        """The attempt certainly failed."""
        self._set(outgoing_id, attempted_at=None)

    def mark_sent(self, outgoing_id: str, now: datetime) -> None:
        self._set(outgoing_id, sent_at=now, content=None)

    def withdraw(self, outgoing_id: str) -> None:
        """Drops an unsent mail, and with it its claim on a day and the record of what it announced."""
        unsent = delete(outbox).filter_by(account_id=self._account_id, outgoing_id=outgoing_id, sent_at=None)
        with self._database.transaction() as connection:
            connection.execute(unsent)

    def _set(self, outgoing_id: str, **values: object) -> bool:
        unsent = update(outbox).filter_by(account_id=self._account_id, outgoing_id=outgoing_id, sent_at=None)
        with self._database.transaction() as connection:
            return connection.execute(unsent.values(values)).rowcount == 1
