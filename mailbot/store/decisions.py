"""An account's decisions, in the order in which they were made."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, func, insert, select

from mailbot.domain.decision import Decision, Preferences, preferences_from
from mailbot.store.database import Database
from mailbot.store.tables import decisions


class Decisions:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def all(self) -> list[Decision]:
        """Oldest first."""
        return [decision for _, _, decision in self._numbered()]

    def about(self, refs: Collection[str]) -> dict[int, Decision]:
        """By number, oldest first."""
        return {number: each for number, _, each in self._numbered() if any(ref in refs for ref in each.refs)}

    def preferences(self) -> Preferences:
        return preferences_from(self.all())

    def add(self, of_one_command: Sequence[Decision]) -> None:
        with self._database.transaction() as connection:
            last = select(func.max(decisions.c.number)).filter_by(account_id=self._account_id)
            first = (connection.scalar(last) or 0) + 1
            for number, decision in enumerate(of_one_command, first):
                row = {"number": number, "decision": decision.model_dump_json(exclude_defaults=True)}
                connection.execute(insert(decisions).values(account_id=self._account_id, command_number=first, **row))

    def drop_last(self, about: Collection[str] | None = None) -> list[Decision]:
        """The last command's decisions, or the last one about any of these refs."""
        with self._database.transaction():
            numbered = self._numbered()
            if about is None:
                dropped = [entry for entry in numbered if entry[1] == numbered[-1][1]]
            else:
                dropped = [entry for entry in numbered if any(ref in about for ref in entry[2].refs)][-1:]
            for number, _, _ in dropped:
                self.drop(number)
        return [decision for _, _, decision in dropped]

    def drop(self, number: int) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(decisions).filter_by(account_id=self._account_id, number=number))

    def _numbered(self) -> list[tuple[int, int, Decision]]:
        query = select(decisions).filter_by(account_id=self._account_id).order_by("number")
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return [(row.number, row.command_number, Decision.model_validate_json(row.decision)) for row in rows]
