"""The courier's jobs. Each is written before the call that it stands for."""

from collections.abc import Collection

from sqlalchemy import Boolean, Column, ColumnElement, Integer, Table, Text, func, insert, select, update

from mailbot.domain.pickup import Job, JobState
from mailbot.store.database import Database
from mailbot.store.revision import Revision
from mailbot.store.tables import account_id, metadata

courier_jobs = Table(
    "courier_jobs",
    metadata,
    account_id(),
    Column("code", Text, primary_key=True),
    Column("number", Integer, nullable=False),  # the order in which they were made
    Column("refs", Text, nullable=False),  # separated by spaces
    Column("is_due", Boolean, nullable=False),  # it needs a call, or has news
    Column("body", Text, nullable=False),  # a Job as JSON
)

_SHOWN = ("state", "quote", "delivery", "wants_cancel", "refusal", "delay")


class CourierJobs:
    """Lists come oldest first."""

    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._revision, self._own = Revision(database, account_id), courier_jobs.c.account_id == account_id

    def with_code(self, code: str) -> Job | None:
        return next(iter(self._where(courier_jobs.c.code == code)), None)

    def all(self) -> list[Job]:
        return self._where()

    def due(self) -> list[Job]:
        return self._where(courier_jobs.c.is_due)

    def about(self, refs: Collection[str]) -> list[Job]:
        with self._database.reading() as connection:
            rows = connection.execute(select(courier_jobs.c.code, courier_jobs.c.refs).where(self._own))
            codes = [row.code for row in rows if any(ref in refs for ref in row.refs.split())]
            return self._where(courier_jobs.c.code.in_(codes)) if codes else []

    def add(self, job: Job) -> None:
        with self._revision.locked() as connection:
            number = (connection.scalar(select(func.max(courier_jobs.c.number)).where(self._own)) or 0) + 1
            connection.execute(insert(courier_jobs).values(account_id=self._account_id, number=number, **_row(job)))
            self._revision.advance()

    def change(self, job: Job, *, only_if: JobState | None = None, **values: object) -> Job:
        """Sets the values on the job as it is stored now, since a command may have changed it during a call."""
        with self._revision.locked() as connection:
            stored = self.with_code(job.code) or job
            if only_if not in (None, stored.state):
                return stored
            changed = stored.model_copy(update=values)
            connection.execute(update(courier_jobs).where(self._own).filter_by(code=job.code).values(_row(changed)))
            if any(getattr(changed, name) != getattr(stored, name) for name in _SHOWN):
                self._revision.advance()
        return changed

    def restore(self, saved: list[Job]) -> None:
        """What this database knows of a job is newer than any backup. One that it lacks may have been booked since."""
        for job in saved:
            if not self.with_code(job.code):
                may_be_booked = job.state in (JobState.QUOTED, JobState.BOOKING)
                self.add(job.model_copy(update={"doubt_since": job.asked_at}) if may_be_booked else job)

    def _where(self, *conditions: ColumnElement[bool]) -> list[Job]:
        query = select(courier_jobs.c.body).where(self._own, *conditions).order_by(courier_jobs.c.number)
        with self._database.reading() as connection:
            return [Job.model_validate_json(body) for body in connection.scalars(query)]


def _row(job: Job) -> dict[str, object]:
    body = job.model_dump_json(exclude_defaults=True)
    return {"code": job.code, "refs": " ".join(job.refs), "is_due": job.needs_calls or job.has_news, "body": body}
