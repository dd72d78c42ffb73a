"""The general terms that each shop's mail has stated, whether or not that mail is about an order."""

from collections.abc import Collection, Mapping
from datetime import date

from sqlalchemy import Column, Index, Table, Text, bindparam, delete, select

from mailbot.domain.order import ShopMail
from mailbot.orders.deadlines.shop_statements import first_affected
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

    def replace(self, latest: Mapping[str, ShopMail | None]) -> dict[str, date]:
        """By mail id, with None for a mail that states no terms.

        Returns the domains whose terms changed, each with the first purchase date that this may affect.
        """
        with self._database.transaction() as connection:
            stored = {each.mail.mail_id: each for each in self._among("mail_id", latest)}
            changed = {mail_id: each for mail_id, each in latest.items() if each != stored.get(mail_id)}
            both = [each for mail_id, new in changed.items() for each in (new, stored.get(mail_id)) if each]
            affected = {each.terms.domain: date.min for each in both}
            if len(both) == 1 and both[0].mail.mail_id not in stored:  # one new mail: the usual case, worth a look
                affected[both[0].terms.domain] = first_affected(both[0], self.of_shops(affected))
            if gone := [{"gone": mail_id} for mail_id, each in changed.items() if not each]:
                one = delete(shop_mails).filter_by(account_id=self._account_id, mail_id=bindparam("gone"))
                connection.execute(one, gone)
            self._database.upsert(shop_mails, [self._row(each) for each in changed.values() if each])
        return affected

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
