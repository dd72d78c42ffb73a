"""What is known of each mail of an account: its reading, never its body."""

import logging
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime

from sqlalchemy import ColumnElement, bindparam, func, select, update

from mailbot.domain.reading import Outcome, Reading
from mailbot.orders.sources import LinkReason
from mailbot.reading import READER_VERSION
from mailbot.store.database import Database
from mailbot.store.tables import mails

log = logging.getLogger(__name__)

_NO_ORDER = "NO_ORDER"
_OUTDATED = 0  # below every reader's version


class Mails:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def save(self, readings: list[Reading], changed: list[Reading], now: datetime) -> None:
        """Only `Ingest` calls it, which keeps the orders in step. The changed ones are logged."""
        rows = [self._row(reading, now) for reading in readings]
        self._database.upsert(mails, rows, keep=("recorded_at", "check_requested", "link"))
        for reading in changed:
            _log(reading)

    def note_links(self, readings: Mapping[str, Reading], links: Mapping[str, LinkReason]) -> None:
        """Logs how each purchase mail found its order: once, and again if later mail changes it."""
        query, changes = select(mails.c.mail_id, mails.c.link).filter_by(account_id=self._account_id), []
        for mail_id, before in self._database.rows_among(query, mails.c.mail_id, readings):
            if (how := str(links.get(mail_id, _NO_ORDER))) != before:
                log.info("mail %s: %s, %s: %s", mail_id, readings[mail_id].outcome, how, readings[mail_id].reason)
                changes.append({"changed": mail_id, "link": how})
        if changes:
            one = update(mails).filter_by(account_id=self._account_id, mail_id=bindparam("changed"))
            with self._database.transaction() as connection:
                connection.execute(one, changes)

    def readings(self, mail_ids: Collection[str]) -> list[Reading]:
        query = select(mails.c.reading).filter_by(account_id=self._account_id)
        rows = self._database.rows_among(query, mails.c.mail_id, mail_ids)
        return [Reading.model_validate_json(row.reading) for row in rows]

    def purchases(self, mail_ids: Collection[str]) -> list[Reading]:
        return [reading for reading in self.readings(mail_ids) if reading.facts]

    def purchase_ids(self) -> list[str]:
        return self._ids(mails.c.outcome.in_([Outcome.ORDER.value, Outcome.UPDATE.value]))

    def unreadable(self) -> list[Reading]:
        query = select(mails.c.reading).filter_by(account_id=self._account_id, outcome=Outcome.UNREADABLE.value)
        with self._database.reading() as connection:
            return list(map(Reading.model_validate_json, connection.scalars(query.order_by("recorded_at", "mail_id"))))

    def with_unread_pdf(self) -> list[Reading]:
        """Mail whose body was read, and whose PDF may hold more."""
        readings = self.readings(self._ids(mails.c.reading.contains('"has_unread_pdf":true', autoescape=True)))
        return sorted(readings, key=lambda reading: (reading.sent_on or date.min, reading.mail_id))

    def without_order(self) -> list[Reading]:
        """Purchase mail that joined no order."""
        return self.readings(self._ids(mails.c.link == _NO_ORDER))

    def counts(self) -> dict[Outcome, int]:
        query = select(mails.c.outcome, func.count()).filter_by(account_id=self._account_id).group_by(mails.c.outcome)
        with self._database.reading() as connection:
            found = {row[0]: row[1] for row in connection.execute(query)}
        return {outcome: found.get(outcome.value, 0) for outcome in Outcome}

    def outdated(self) -> list[str]:
        """Mail to read again: an older reader read it, or the user asked."""
        return self._ids(mails.c.reader_version < READER_VERSION)

    def keep_as_read(self, mail_ids: Iterable[str]) -> None:
        """For outdated mail that cannot be fetched again. Its facts stay."""
        self._set(mail_ids, reader_version=READER_VERSION, check_requested=False)

    def outdate_all(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(mails).filter_by(account_id=self._account_id).values(reader_version=_OUTDATED))

    def request_check(self, mail_ids: Iterable[str]) -> None:
        """The user wants these read again, by the model too if it is on."""
        self._set(mail_ids, reader_version=_OUTDATED, check_requested=True)

    def checks_requested(self) -> set[str]:
        return set(self._ids(mails.c.check_requested == True))  # noqa: E712 (IS TRUE would not use the index)

    def finish_check(self, mail_ids: Iterable[str]) -> None:
        self._set(mail_ids, check_requested=False)

    def _row(self, reading: Reading, now: datetime) -> dict[str, object]:
        return {
            "account_id": self._account_id,
            "mail_id": reading.mail_id,
            "outcome": reading.outcome.value,
            "reading": reading.model_dump_json(exclude_defaults=True),
            "reader_version": READER_VERSION,
            "link": None,
            "check_requested": False,
            "recorded_at": now,
        }

    def _ids(self, condition: ColumnElement[bool]) -> list[str]:
        with self._database.reading() as connection:
            return list(
                connection.scalars(select(mails.c.mail_id).filter_by(account_id=self._account_id).where(condition))
            )

    def _set(self, mail_ids: Iterable[str], **values: object) -> None:
        with self._database.transaction() as connection:
            for mail_id in mail_ids:
                connection.execute(update(mails).filter_by(account_id=self._account_id, mail_id=mail_id).values(values))


def _log(reading: Reading) -> None:
    for why in reading.rejected_quotes:
        log.info("mail %s: QUOTE_REJECTED: %s", reading.mail_id, why)
    if not reading.facts:  # a purchase mail is logged when it is linked
        log.info("mail %s: %s: %s", reading.mail_id, reading.outcome, reading.reason)
