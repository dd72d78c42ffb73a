"""The index from a key to the mails that have it. `orders/keys.py` says what the keys are."""

from collections.abc import Collection

from sqlalchemy import Column, Index, Table, Text, bindparam, delete, insert, select

from mailbot.orders.keys import KeysByMail
from mailbot.store.database import Database
from mailbot.store.tables import account_id, metadata

mail_keys = Table(
    "mail_keys",
    metadata,
    account_id(),
    Column("mail_id", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Index("mail_keys_by_key", "account_id", "key", "mail_id"),
)


class KeyIndex:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id
        self._query = select(mail_keys.c.mail_id, mail_keys.c.key).filter_by(account_id=account_id)

    def keys_of(self, mail_ids: Collection[str]) -> KeysByMail:
        keys: KeysByMail = {mail_id: set() for mail_id in mail_ids}
        for mail_id, key in self._database.rows_among(self._query, mail_keys.c.mail_id, mail_ids):
            keys[mail_id].add(key)
        return keys

    def mails_with(self, keys: Collection[str]) -> set[str]:
        return {row.mail_id for row in self._database.rows_among(self._query, mail_keys.c.key, keys)}

    def change(self, before: KeysByMail, after: KeysByMail) -> None:
        gone, new = _missing(before, after), _missing(after, before)
        one = delete(mail_keys).filter_by(account_id=self._account_id, mail_id=bindparam("id"), key=bindparam("gone"))
        with self._database.transaction() as connection:
            if gone:
                connection.execute(one, [{"id": mail_id, "gone": key} for mail_id, key in gone])
            if new:
                rows = [{"account_id": self._account_id, "mail_id": mail_id, "key": key} for mail_id, key in new]
                connection.execute(insert(mail_keys), rows)

    def clear(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(delete(mail_keys).filter_by(account_id=self._account_id))


def _missing(these: KeysByMail, among: KeysByMail) -> list[tuple[str, str]]:
    return [(mail_id, key) for mail_id, keys in these.items() for key in keys - among.get(mail_id, set())]
