"""An account's decisions, in the order in which they were made."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Column, Row, Select, delete, insert, select

from mailbot.domain.decision import Action, Decision, Preferences, preferences_from
from mailbot.store.database import Database
from mailbot.store.tables import decision_keys, decisions

_STANDING, _RESHAPING = "*standing", "*reshaping"  # keys beside the refs, none of which has a star


class Decisions:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._query = select(decisions).filter_by(account_id=account_id)

    def all(self) -> list[Decision]:
        """Oldest first."""
        with self._database.reading() as connection:
            return list(_by_number(connection.execute(self._query)).values())

    def about(self, refs: Collection[str]) -> dict[int, Decision]:
        """By number, oldest first."""
        keyed = select(decision_keys.c.number).filter_by(account_id=self._account_id)
        with self._database.reading():
            numbers = {row.number for row in self._database.rows_among(keyed, decision_keys.c.key, refs)}
            return _by_number(self._database.rows_among(self._query, decisions.c.number, numbers))

    def bearing_on(self, refs: Collection[str]) -> list[Decision]:
        """Those about the refs, and those that are about no one order. Oldest first."""
        return list(self.about([*refs, _STANDING]).values())

    def reshaping(self) -> list[Decision]:
        """Those that join or add orders. Oldest first."""
        return list(self.about([_RESHAPING]).values())

    def preferences(self) -> Preferences:
        return preferences_from(self.bearing_on([]))

    def last_number(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(self._last(decisions.c.number)) or 0

    def add(self, of_one_command: Sequence[Decision]) -> None:
        with self._database.transaction() as connection:
            first = self.last_number() + 1
            for number, decision in enumerate(of_one_command, first):
                row, body = (
                    {"account_id": self._account_id, "number": number},
                    decision.model_dump_json(exclude_defaults=True),
                )
                connection.execute(insert(decisions).values(command_number=first, decision=body, **row))
                connection.execute(insert(decision_keys), [row | {"key": key} for key in _keys_of(decision)])

    def drop_last(self, about: Collection[str] | None = None) -> list[Decision]:
        """The last command's decisions, or the last one about any of these refs."""
        with self._database.transaction() as connection:
            if about is None:
                first = connection.scalar(self._last(decisions.c.command_number)) or 0
                dropped = _by_number(connection.execute(self._query.where(decisions.c.number >= first)))
            else:
                dropped = dict(list(self.about(about).items())[-1:])
            for number in dropped:
                self.drop(number)
        return list(dropped.values())

    def drop(self, number: int) -> None:
        with self._database.transaction() as connection:
            for table in (decisions, decision_keys):
                connection.execute(delete(table).filter_by(account_id=self._account_id, number=number))

    def _last(self, column: Column[int]) -> Select[int]:
        return select(column).filter_by(account_id=self._account_id).order_by(decisions.c.number.desc()).limit(1)


def _keys_of(decision: Decision) -> set[str]:
    keys = set(decision.refs or [_STANDING])
    return keys | {_RESHAPING} if decision.action in (Action.MERGE, Action.ADD) else keys


def _by_number(rows: Iterable[Row[*tuple[Any, ...]]]) -> dict[int, Decision]:
    return {row.number: Decision.model_validate_json(row.decision) for row in sorted(rows, key=lambda row: row.number)}
