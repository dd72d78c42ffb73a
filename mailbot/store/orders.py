"""The `orders` table: the fold's stored result, rebuilt from mails and decisions when they change."""

import logging
from collections import defaultdict

from sqlalchemy import Connection, bindparam, select, update

from mailbot.domain.decision import Decision
from mailbot.domain.order import FOLD_VERSION, Order
from mailbot.domain.reading import Outcome, Reading
from mailbot.orders.codes import Code, CodedOrder, assign_codes
from mailbot.orders.fold import fold
from mailbot.orders.linking import LinkReason
from mailbot.store.database import Database
from mailbot.store.tables import accounts, mails, orders

log = logging.getLogger(__name__)

NO_ORDER = "NO_ORDER"


class OrderLoader:
    """Loads an account's orders, parsing only those that changed since the last time."""

    def __init__(self, account_id: int) -> None:
        self._account_id = account_id
        self._by_body: dict[str, Order] = {}

    def load(self, connection: Connection) -> list[CodedOrder]:
        rows = connection.execute(select(orders).filter_by(account_id=self._account_id).order_by("number")).all()
        names: dict[str, list[Code]] = defaultdict(list)
        for row in sorted(rows, key=lambda row: row.merged_into is not None):
            names[row.merged_into or row.order_key].append(Code(row.order_key, row.code, tuple(row.refs.split())))
        bodies = {row.order_key: row.body for row in rows if row.body}
        parsed = {body: self._by_body.get(body) or Order.model_validate_json(body) for body in bodies.values()}
        self._by_body = parsed
        return [CodedOrder(parsed[body], tuple(names[key])) for key, body in bodies.items()]


def refold(database: Database, account_id: int, decisions: list[Decision]) -> None:
    with database.transaction() as connection:
        purchases = mails.c.outcome.in_([Outcome.ORDER.value, Outcome.UPDATE.value])
        rows = connection.execute(select(mails).filter_by(account_id=account_id).where(purchases)).all()
        readings = [Reading.model_validate_json(row.reading) for row in rows]
        result = fold(readings, decisions)
        _save_orders(database, connection, account_id, result.orders)
        _save_links(
            connection, account_id, [(r, row.link) for r, row in zip(readings, rows, strict=True)], result.links
        )
        connection.execute(update(accounts).filter_by(account_id=account_id).values(fold_version=FOLD_VERSION))


def _save_orders(database: Database, connection: Connection, account_id: int, folded: list[Order]) -> None:
    stored = connection.execute(select(orders).filter_by(account_id=account_id).order_by("number")).mappings()
    before = {row["order_key"]: dict(row) for row in stored}
    given = [Code(row["order_key"], row["code"], tuple(row["refs"].split())) for row in before.values()]
    after = {key: row | {"body": None, "merged_into": None} for key, row in before.items()}
    for coded in assign_codes(folded, given):
        lead, *others = coded.names
        new = {
            "account_id": account_id,
            "order_key": lead.key,
            "number": len(after),
            "code": lead.code,
            "merged_into": None,
        }
        after.setdefault(lead.key, new).update(
            refs=" ".join(lead.refs), body=coded.order.model_dump_json(exclude_defaults=True)
        )
        for name in others:
            after[name.key]["merged_into"] = lead.key
    database.upsert(orders, [row for key, row in after.items() if row != before.get(key)])


def _save_links(
    connection: Connection, account_id: int, readings: list[tuple[Reading, str | None]], links: dict[str, LinkReason]
) -> None:
    """Logs the decision on each purchase mail: once, and again if later mail changes it."""
    changes = []
    for reading, before in readings:
        if (how := str(links.get(reading.mail_id, NO_ORDER))) != before:
            log.info("mail %s: %s, %s: %s", reading.mail_id, reading.outcome, how, reading.reason)
            changes.append({"changed": reading.mail_id, "link": how})
    if changes:
        connection.execute(update(mails).filter_by(account_id=account_id, mail_id=bindparam("changed")), changes)
