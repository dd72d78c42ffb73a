"""What the worker asks of every card at each step, kept beside the order so that it need not work all of them out.

Flags hold for one *stamp*: a day and the rules. Ingest drops those of each order that a change may affect.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, bindparam, exists, func, select, union_all, update

from mailbot.domain.shop import Shop
from mailbot.store.announcements import announcements
from mailbot.store.database import Database
from mailbot.store.tables import orders


@dataclass(frozen=True)
class CardFlags:
    urgent_mails: str | None = None  # the ids of an urgent card's mail, separated by spaces
    warning: str | None = None  # the topic to announce, if its window may end today
    undated_shop: str | None = None  # its shop's domain, if that shop's terms would give it a date


class Flags:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._own = orders.c.account_id == account_id

    def missing(self, stamp: str, most: int | None = None) -> list[str]:
        """The keys of orders that have none for this stamp."""
        held = orders.c.flagged_for  # in three parts, since != would not use the index
        parts = (select(orders.c.order_key).where(self._own, c) for c in (held.is_(None), held < stamp, held > stamp))
        with self._database.reading() as connection:
            return list(connection.scalars(union_all(*parts).limit(most)))

    def save(self, stamp: str, by_key: Mapping[str, CardFlags]) -> None:
        rows = [{"key": key, "flagged_for": stamp, **vars(flags)} for key, flags in by_key.items()]
        with self._database.transaction() as connection:
            connection.execute(update(orders).where(self._own, orders.c.order_key == bindparam("key")), rows)

    def drop(self, keys: Collection[str]) -> None:
        for key in keys:
            self._drop(orders.c.order_key == key)

    def drop_of_domains(self, bought_from: Mapping[str, date]) -> None:
        """Of each domain, the orders bought on that day or later."""
        for domain, day in bought_from.items():
            self._drop(orders.c.shop_domain == domain, orders.c.purchase_date >= day)

    def drop_of_shop(self, shop: Shop) -> None:
        self._drop(orders.c.shop_domain == shop.domain, orders.c.shop_name == shop.name)

    def drop_all(self) -> None:
        self._drop()

    def urgent_mail_ids(self) -> set[str]:
        query = select(orders.c.urgent_mails).where(self._own, orders.c.urgent_mails >= "")
        with self._database.reading() as connection:
            return {mail_id for mail_ids in connection.scalars(query) for mail_id in mail_ids.split()}

    def urgent_count(self, stamp: str) -> int:
        query = select(func.count()).where(self._own, orders.c.urgent_mails >= "", orders.c.flagged_for == stamp)
        with self._database.reading() as connection:
            return connection.scalar(query) or 0

    def has_untold_warning(self) -> bool:
        told = exists().where(announcements.c.account_id == self._account_id, announcements.c.topic == orders.c.warning)
        query = select(orders.c.warning).where(self._own, orders.c.warning > "", ~told)
        with self._database.reading() as connection:
            return connection.scalar(query.limit(1)) is not None

    def undated(self, *, except_shops: Collection[str]) -> list[str]:
        """The keys of the orders that lack their shop's terms."""
        shop = orders.c.undated_shop
        query = select(orders.c.order_key).where(self._own, shop > "", shop.not_in(except_shops))
        with self._database.reading() as connection:
            return list(connection.scalars(query))

    def _drop(self, *conditions: ColumnElement[bool]) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(orders).where(self._own, *conditions).values(flagged_for=None))
