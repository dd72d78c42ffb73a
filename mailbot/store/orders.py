"""The fold's stored result: each order, and every code that was ever given out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select

from mailbot.domain.order import Order
from mailbot.domain.shop import Shop
from mailbot.orders.codes import Code, CodedOrder
from mailbot.orders.keys import id_key, order_keys_among
from mailbot.orders.words import search_text
from mailbot.store.database import Database
from mailbot.store.keys import KeyIndex
from mailbot.store.tables import orders

_LEADS_NONE = dict.fromkeys(("body", "merged_into", "shop_domain", "shop_name", "search_text"))


class Orders:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._index, self._query = KeyIndex(database, account_id), select(orders).filter_by(account_id=account_id)

    def keys(self) -> list[str]:
        """Of every order, shop by shop."""
        query = select(orders.c.order_key).filter_by(account_id=self._account_id).where(orders.c.body.is_not(None))
        with self._database.reading() as connection:
            return list(connection.scalars(query.order_by(orders.c.shop_domain)))

    def shops(self) -> dict[Shop, int]:
        """How many orders each pair of a name and a domain has. The one with the newest order is first."""
        shop, newest = (orders.c.shop_domain, orders.c.shop_name), func.max(orders.c.number)
        query = select(*shop, func.count()).filter_by(account_id=self._account_id).group_by(*shop)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(newest.desc()))
            return {Shop(name, domain): count for domain, name, count in rows if name is not None}

    def of_shop(self, shop: Shop) -> list[CodedOrder]:
        return self._where(orders.c.shop_domain == shop.domain, orders.c.shop_name == shop.name)

    def with_words(self, words: Collection[str]) -> list[CodedOrder]:
        """Those whose `search_text` has each of them somewhere."""
        return self._where(*(orders.c.search_text.contains(word, autoescape=True) for word in words))

    def of_mails(self, mail_ids: Collection[str]) -> list[CodedOrder]:
        """Those that the mails belong to, and perhaps some that they once did."""
        with self._database.reading():
            return self.with_keys(order_keys_among(set().union(*self._index.keys_of(mail_ids).values())))

    def named(self, name: str) -> list[CodedOrder]:
        """Those with this code, key or order id, and perhaps others of the same mails."""
        with self._database.reading():
            keys = {name.lower(), *(row.order_key for row in self._among("code", [name.upper()]))}
            found = self.with_keys(keys) + self.of_mails(self._index.mails_with([id_key(name)]))
        return list({coded.codes[0].key: coded for coded in found}.values())

    def codes(self, keys: Collection[str] | None = None) -> list[Code]:
        """Oldest first."""
        rows = self._rows() if keys is None else self._among("order_key", keys)
        return [_code(row) for row in sorted(rows, key=lambda row: row.number)]

    def has_code(self, code: str) -> bool:
        return bool(self._among("code", [code]))

    def replace(self, keys: Collection[str], folded: list[CodedOrder]) -> None:
        """Puts `folded` in place of the orders with these keys. A code that leads no order any more is kept."""
        with self._database.transaction() as connection:
            before = {row.order_key: row._asdict() for row in self._among("order_key", keys)}
            after = {key: row | _LEADS_NONE for key, row in before.items()}
            number = connection.scalar(select(func.max(orders.c.number)).filter_by(account_id=self._account_id)) or 0
            for coded in folded:
                lead, *others = coded.codes
                if lead.key not in after:
                    number += 1
                    new = {"account_id": self._account_id, "order_key": lead.key, "number": number}
                    after[lead.key] = dict.fromkeys(orders.c.keys()) | new
                body = coded.order.model_dump_json(exclude_defaults=True)
                after[lead.key] |= {"code": lead.code, "refs": " ".join(lead.refs), "body": body, "merged_into": None}
                after[lead.key] |= {
                    "shop_domain": coded.order.merchant_domain,
                    "shop_name": coded.order.merchant_name,
                    "purchase_date": coded.order.purchase_date,
                    "search_text": search_text(coded),
                }
                for other in others:
                    after[other.key]["merged_into"] = lead.key
            changed = [row | {"flagged_for": None} for key, row in after.items() if row != before.get(key)]
            self._database.upsert(orders, changed)

    def with_keys(self, keys: Collection[str]) -> list[CodedOrder]:
        leads = {row.merged_into or row.order_key for row in self._among("order_key", keys)}
        return _coded_orders(self._among("order_key", leads) + self._among("merged_into", leads))

    def _where(self, *conditions: ColumnElement[bool]) -> list[CodedOrder]:
        query = select(orders.c.order_key).filter_by(account_id=self._account_id).where(*conditions)
        with self._database.reading() as connection:
            return self.with_keys(connection.scalars(query).all())

    def _rows(self) -> Sequence[Row[*tuple[Any, ...]]]:
        with self._database.reading() as connection:
            return connection.execute(self._query).all()

    def _among(self, column: str, values: Collection[str]) -> list[Row[*tuple[Any, ...]]]:
        return self._database.rows_among(self._query, orders.c[column], values)


def _coded_orders(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[CodedOrder]:
    merged: dict[str, list[Code]] = defaultdict(list)
    for row in sorted((row for row in rows if row.merged_into), key=lambda row: row.number):
        merged[row.merged_into].append(_code(row))
    return [
        CodedOrder(Order.model_validate_json(row.body), (_code(row), *merged[row.order_key]))
        for row in rows
        if row.body
    ]


def _code(row: Row[*tuple[Any, ...]]) -> Code:
    return Code(row.order_key, row.code, tuple(row.refs.split()))
