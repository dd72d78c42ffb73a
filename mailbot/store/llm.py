"""Questions that wait for the model, its checked answers, and what it has cost."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import Boolean, Column, Date, Integer, Table, Text, func, select, update

from mailbot.store.database import Database
from mailbot.store.tables import account_id, mails, metadata

model_questions = Table(
    "model_questions",
    metadata,
    account_id(),
    Column("mail_id", Text, primary_key=True),
    Column("on_request", Boolean, nullable=False),
    Column("is_waiting", Boolean, nullable=False),
)

model_answers = Table(
    "model_answers",
    metadata,
    account_id(),
    Column("question_key", Text, primary_key=True),
    Column("answer", Text, nullable=False),
)

model_usage = Table(
    "model_usage",
    metadata,
    account_id(),
    Column("day", Date, primary_key=True),
    Column("calls", Integer, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    Column("cache_hits", Integer, nullable=False),
)

_COUNTERS = ("calls", "input_tokens", "output_tokens", "cache_hits")


@dataclass(frozen=True)
class Usage:
    calls: int
    input_tokens: int
    output_tokens: int
    cache_hits: int


class LlmRecords:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def note_question(self, mail_id: str, *, on_request: bool) -> None:
        row = {"account_id": self._account_id, "mail_id": mail_id, "on_request": on_request, "is_waiting": True}
        self._database.upsert(model_questions, [row], keep=() if on_request else ("on_request",))

    def close_question(self, mail_id: str) -> None:
        question = update(model_questions).filter_by(account_id=self._account_id, mail_id=mail_id)
        with self._database.transaction() as connection:
            connection.execute(question.values(is_waiting=False))

    def was_requested(self, mail_id: str) -> bool:
        query = select(model_questions.c.on_request).filter_by(account_id=self._account_id, mail_id=mail_id)
        with self._database.reading() as connection:
            return bool(connection.scalar(query))

    def is_waiting(self, mail_id: str) -> bool:
        query = select(model_questions.c.is_waiting).filter_by(account_id=self._account_id, mail_id=mail_id)
        with self._database.reading() as connection:
            return bool(connection.scalar(query))

    def waiting(self) -> list[tuple[str, bool]]:
        """Mail ids, and whether the user asked. Only of recorded mail, so that the answer is written last."""
        own = model_questions.c
        query = select(own.mail_id, own.on_request).filter_by(account_id=self._account_id, is_waiting=True)
        query = query.join(mails, (mails.c.account_id == own.account_id) & (mails.c.mail_id == own.mail_id))
        with self._database.reading() as connection:
            return [(row[0], row[1]) for row in connection.execute(query.order_by(own.on_request.desc(), own.mail_id))]

    def answer(self, key: str) -> str | None:
        query = select(model_answers.c.answer).filter_by(account_id=self._account_id, question_key=key)
        with self._database.reading() as connection:
            answer: str | None = connection.scalar(query)
        return answer

    def remember(self, key: str, answer: str) -> None:
        self._database.upsert(model_answers, [{"account_id": self._account_id, "question_key": key, "answer": answer}])

    def spend_call(self, day: date, budget: int) -> bool:
        """Counts a call before it is made. False when the day's budget is spent."""
        return self.count(day, calls=1, if_calls_below=budget)

    def count(self, day: date, if_calls_below: int | None = None, **more: int) -> bool:
        key = {"account_id": self._account_id, "day": day}
        change = (
            update(model_usage).filter_by(**key).values({name: model_usage.c[name] + n for name, n in more.items()})
        )
        if if_calls_below is not None:
            change = change.where(model_usage.c.calls < if_calls_below)
        with self._database.transaction() as connection:
            self._database.upsert(model_usage, [key | dict.fromkeys(_COUNTERS, 0)], keep=_COUNTERS)
            return connection.execute(change).rowcount == 1

    def usage(self, day: date | None = None) -> Usage:
        """Of that day, or of all time."""
        sums = select(*(func.coalesce(func.sum(model_usage.c[name]), 0) for name in _COUNTERS))
        sums = sums.where(model_usage.c.account_id == self._account_id, *([model_usage.c.day == day] if day else []))
        with self._database.reading() as connection:
            return Usage(*connection.execute(sums).one())
