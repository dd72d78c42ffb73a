"""When the mailbox is next searched for each shop's terms, and which shops the user has asked for them."""

from datetime import date, datetime

from sqlalchemy import Column, Date, Table, Text, select, update

from mailbot.domain.shop import Shop
from mailbot.store.database import Database
from mailbot.store.tables import Moment, account_id, metadata

shop_searches = Table(
    "shop_searches",
    metadata,
    account_id(),
    Column("domain", Text, primary_key=True),
    Column("due_at", Moment),  # null for at once
    Column("name", Text),  # set with `asked_on`
    Column("asked_on", Date),
)


class ShopSearches:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._query = select(shop_searches).filter_by(account_id=account_id)

    def not_due(self, now: datetime) -> set[str]:
        with self._database.reading() as connection:
            return {row.domain for row in connection.execute(self._query.where(shop_searches.c.due_at > now))}

    def put_off(self, domain: str, until: datetime) -> None:
        self._set(domain, due_at=until)

    def make_all_due(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(shop_searches).filter_by(account_id=self._account_id).values(due_at=None))

    def note_question(self, domain: str, name: str, today: date) -> None:
        self._set(domain, name=name, asked_on=today)

    def asked_since(self, day: date) -> list[Shop]:
        with self._database.reading() as connection:
            rows = connection.execute(self._query.where(shop_searches.c.asked_on >= day))
            return [Shop(row.name, row.domain) for row in rows]

    def _set(self, domain: str, **values: object) -> None:
        self._database.upsert(shop_searches, [{"account_id": self._account_id, "domain": domain, **values}])
