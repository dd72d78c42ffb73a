"""An account's decisions, and the cards that follow from them and its mail."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from sqlalchemy import Connection, delete, func, insert, select, update

from mailbot.domain.card import Card
from mailbot.domain.decision import Action, Decision, Preferences, preferences_from
from mailbot.domain.order import FOLD_VERSION
from mailbot.errors import MailbotError
from mailbot.orders.cards import Dealer, Rules
from mailbot.store import tables
from mailbot.store.database import Database
from mailbot.store.orders import OrderLoader, refold
from mailbot.store.tables import accounts

_RESHAPING = (Action.MERGE, Action.ADD)  # the only decisions that change which orders there are


class Ledger:
    def __init__(self, database: Database, account_id: int, rules: Rules) -> None:
        self._database, self._account_id, self.rules = database, account_id, rules
        self._orders, self._dealer = OrderLoader(account_id), Dealer(rules)
        self._dealt: tuple[tuple[int, date], list[Card]] | None = None

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A write transaction that no other writer of this account runs beside."""
        with self._database.transaction() as connection:
            connection.execute(select(accounts.c.account_id).filter_by(account_id=self._account_id).with_for_update())
            try:
                yield connection
            except BaseException:
                self._dealt = None  # it may show changes that are now rolled back
                raise

    def revision(self) -> int:
        """Rises whenever mail or a decision may have changed a card. Cheap enough to poll."""
        return self._state()[0]

    def cards(self, today: date) -> list[Card]:
        """Every card, closed ones too, newest purchase first."""
        self.settle()
        with self._database.reading() as connection:
            revision, is_folded = self._state()
            if (dealt := self._dealt) and dealt[0] == (revision, today):
                return list(dealt[1])
            cards = self._dealer.deal(self._orders.load(connection), self.decisions(), today)
        if is_folded:  # else mail came in just now, and the next call must look again
            self._dealt = (revision, today), cards
        return list(cards)

    def settle(self) -> None:
        """Links the mail recorded since the last time. Recording leaves this for later, so a backfill folds once."""
        if not self._state()[1]:
            with self.transaction():
                refold(self._database, self._account_id, self.decisions())

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        return [decision for _, _, decision in self._numbered()]

    def preferences(self) -> Preferences:
        return preferences_from(self.decisions())

    def decide(self, *decisions: Decision) -> None:
        """Stores the decisions of one command."""
        with self.transaction() as connection:
            last = select(func.max(tables.decisions.c.number)).filter_by(account_id=self._account_id)
            first = (connection.scalar(last) or 0) + 1
            for number, decision in enumerate(decisions, first):
                row = {
                    "number": number,
                    "command_number": first,
                    "decision": decision.model_dump_json(exclude_defaults=True),
                }
                connection.execute(insert(tables.decisions).values(account_id=self._account_id, **row))
            self._changed(connection, list(decisions))

    def undo(self, card: Card | None = None) -> list[Decision]:
        """Drops the last command, or the last decision about the card. Returns what was dropped."""
        with self.transaction() as connection:
            numbered = self._numbered()
            if card:
                refs = {*card.refs, *card.source_email_ids}
                dropped = [entry for entry in numbered if not refs.isdisjoint(entry[2].refs)][-1:]
            else:
                dropped = [entry for entry in numbered if entry[1] == numbered[-1][1]]
            for number, _, _ in dropped:
                connection.execute(delete(tables.decisions).filter_by(account_id=self._account_id, number=number))
            decisions = [decision for _, _, decision in dropped]
            self._changed(connection, decisions)
        return decisions

    def _numbered(self) -> list[tuple[int, int, Decision]]:
        query = select(tables.decisions).filter_by(account_id=self._account_id).order_by("number")
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return [(row.number, row.command_number, Decision.model_validate_json(row.decision)) for row in rows]

    def _state(self) -> tuple[int, bool]:
        query = select(accounts.c.revision, accounts.c.fold_version).filter_by(account_id=self._account_id)
        with self._database.reading() as connection:
            row = connection.execute(query).first()
        if not row:
            raise MailbotError("This account has been erased: run `mailbot login` to start again.")
        return row.revision, row.fold_version == FOLD_VERSION

    def _changed(self, connection: Connection, decisions: list[Decision]) -> None:
        change = update(accounts).filter_by(account_id=self._account_id).values(revision=accounts.c.revision + 1)
        if any(decision.action in _RESHAPING for decision in decisions):
            change = change.values(fold_version=None)
        connection.execute(change)
