"""What is known of each mail of an account: its reading, never its body."""

import logging
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update

from mailbot.domain.reading import Outcome, Reading
from mailbot.reading import READER_VERSION
from mailbot.store.database import Database
from mailbot.store.tables import accounts, mails

log = logging.getLogger(__name__)

_OUTDATED = 0  # below every reader's version


class Mails:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def record(self, readings: Iterable[Reading], now: datetime) -> int:
        """Stores each reading in place of any earlier one of its mail. Returns how many were new or different."""
        latest = {reading.mail_id: _to_keep(reading) for reading in readings}
        with self._database.transaction() as connection:
            stored = {reading.mail_id: reading for reading in self._readings(mails.c.mail_id.in_(latest))}
            changed = [reading for reading in latest.values() if reading != stored.get(reading.mail_id)]
            rows = [self._row(reading, now) for reading in latest.values()]
            self._database.upsert(mails, rows, keep=("recorded_at", "check_requested", "link"))
            if any(reading.facts or reading.mail_id in stored for reading in changed):
                account = update(accounts).filter_by(account_id=self._account_id)
                connection.execute(account.values(revision=accounts.c.revision + 1, fold_version=None))
        for reading in changed:
            _log(reading)
        return len(changed)

    def reading_of(self, mail_id: str) -> Reading | None:
        return next(iter(self._readings(mails.c.mail_id == mail_id)), None)

    def unreadable(self) -> list[Reading]:
        return self._readings(mails.c.outcome == Outcome.UNREADABLE.value)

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
        return set(self._ids(mails.c.check_requested.is_(True)))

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

    def _readings(self, condition: ColumnElement[bool]) -> list[Reading]:
        query = select(mails.c.reading).filter_by(account_id=self._account_id).where(condition)
        with self._database.reading() as connection:
            return list(map(Reading.model_validate_json, connection.scalars(query.order_by("recorded_at", "mail_id"))))

    def _ids(self, condition: ColumnElement[bool]) -> list[str]:
        with self._database.reading() as connection:
            return list(
                connection.scalars(select(mails.c.mail_id).filter_by(account_id=self._account_id).where(condition))
            )

    def _set(self, mail_ids: Iterable[str], **values: object) -> None:
        with self._database.transaction() as connection:
            for mail_id in mail_ids:
                connection.execute(update(mails).filter_by(account_id=self._account_id, mail_id=mail_id).values(values))


def _to_keep(reading: Reading) -> Reading:
    """Of mail that is no purchase, not even the sender's domain is kept."""
    if reading.outcome is Outcome.IGNORED:
        return Reading(mail_id=reading.mail_id, outcome=reading.outcome, reason=reading.reason)
    return reading


def _log(reading: Reading) -> None:
    for why in reading.rejected_quotes:
        log.info("mail %s: QUOTE_REJECTED: %s", reading.mail_id, why)
    if not reading.facts:  # a purchase mail is logged when it is linked
        log.info("mail %s: %s: %s", reading.mail_id, reading.outcome, reading.reason)
