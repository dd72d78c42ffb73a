"""The general terms that each shop's mail has stated, whether or not that mail is about an order."""

from collections.abc import Collection, Mapping

from sqlalchemy import Column, Index, Table, Text, bindparam, delete, select

from mailbot.domain.order import ShopMail
from mailbot.store.database import Database
from mailbot.store.tables import account_id, metadata

shop_mails = Table(
    "shop_mails",
    metadata,
    account_id(),
    Column("mail_id", Text, primary_key=True),
    Column("domain", Text, nullable=False),
    Column("body", Text, nullable=False),  # a ShopMail as JSON
    Index("shop_mails_by_domain", "account_id", "domain"),
)


class ShopMails:
    def __init__(self, database: Database, account_id: int) -> None:
        self._database, self._account_id = database, account_id

    def of_shops(self, domains: Collection[str]) -> list[ShopMail]:
        return self._among("domain", domains)

    def replace(self, latest: Mapping[str, ShopMail | None]) -> set[str]:
        """By mail id, with None for a mail that states no terms. Returns the domains whose terms changed."""
        with self._database.transaction() as connection:
            stored = {each.mail.mail_id: each for each in self._among("mail_id", latest)}
            changed = {mail_id: each for mail_id, each in latest.items() if each != stored.get(mail_id)}
            if gone := [{"gone": mail_id} for mail_id, each in changed.items() if not each]:
                one = delete(shop_mails).filter_by(account_id=self._account_id, mail_id=bindparam("gone"))
                connection.execute(one, gone)
            self._database.upsert(shop_mails, [self._row(each) for each in changed.values() if each])
        return {each.terms.domain for mail_id, new in changed.items() for each in (new, stored.get(mail_id)) if each}

    def _row(self, shop_mail: ShopMail) -> dict[str, object]:
        return {
            "account_id": self._account_id,
            "mail_id": shop_mail.mail.mail_id,
            "domain": shop_mail.terms.domain,
            "body": shop_mail.model_dump_json(exclude_defaults=True),
        }

    def _among(self, column: str, values: Collection[str]) -> list[ShopMail]:
        query = select(shop_mails.c.mail_id, shop_mails.c.body).filter_by(account_id=self._account_id)
        rows = self._database.rows_among(query, shop_mails.c[column], values)
        return [ShopMail.model_validate_json(row.body) for row in sorted(rows, key=lambda row: row.mail_id)]
