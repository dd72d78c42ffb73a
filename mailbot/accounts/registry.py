"""Finding, creating and erasing accounts, and what `login` saves for them."""

import json
import secrets
from contextlib import suppress
from typing import Any

from pydantic import SecretStr, TypeAdapter
from sqlalchemy import Row, delete, insert, select, text, update

from mailbot.accounts.account import Account
from mailbot.accounts.logins import TOKENS
from mailbot.domain.order import FOLD_VERSION
from mailbot.errors import MailbotError
from mailbot.ingest.writer import Ingest
from mailbot.mail.providers import hosts_for
from mailbot.settings import CONNECTION, CREDENTIALS, Settings
from mailbot.store.database import Database, StorageError
from mailbot.store.health import WorkerHealth
from mailbot.store.secrets import WrongKeyError, has_empty_key, seal, unseal
from mailbot.store.tables import accounts


class Accounts:
    def __init__(self, settings: Settings, database: Database | None = None) -> None:
        self.settings, self.database = settings, database or Database.open(settings)
        self.upgrade_orders()
        self._seal_again()

    def upgrade_orders(self) -> None:
        """Folds again what another release folded. Like a migration, it is done once, as the data is opened."""
        for row in self._rows():
            if row.fold_version != FOLD_VERSION:
                Ingest(self.database, row.account_id, self.settings).refold_everything()

    def all(self) -> list[Account]:
        """Each account through its first connected mailbox. Call it again to notice a login or logout."""
        if self.settings.address:
            self._ensure(self.settings.address)
        rows = self._rows()
        firsts, found = [row for row in rows if not row.joined_to], []
        for first in firsts:
            own = [first, *(row for row in rows if row.joined_to and row.joined_to == first.address)]
            mailboxes = [self._mailbox(row, first, is_only=len(firsts) == 1) for row in own]
            for each in mailboxes:
                each.mailboxes = mailboxes
            found.append(next((each for each in mailboxes if each.is_connected), mailboxes[0]))
        return found

    def mailboxes(self) -> list[Account]:
        return [mailbox for account in self.all() for mailbox in account.mailboxes]

    def choose(self, address: str | None = None, *, create: bool = False) -> Account:
        """The account named, else MAILBOT_ADDRESS's, else the only one, else a new local one."""
        address = address.strip().lower() if address else self.settings.address
        if (address and create) or not (address or self._rows()):
            self._ensure(address)
        known = self.mailboxes() if address else self.all()
        chosen = [account for account in known if address in (None, account.address)]
        if len(chosen) == 1:
            return chosen[0]
        listed = ", ".join(account.address for account in known if account.address)
        if chosen:
            raise MailbotError(f"There are several accounts ({listed}): choose one with --account ADDRESS.")
        raise MailbotError(
            f"There is no account {address}: run `mailbot login`" + (f", or choose from {listed}." if listed else ".")
        )

    def save_login(self, settings: Settings, tokens: str | None = None) -> Account:
        """Keeps the connection settings and any tokens, encrypted, and the zone for `settings.address`."""
        saved = {name: _plain(value) for name in CONNECTION if (value := getattr(settings, name)) is not None}
        saved |= {TOKENS: tokens} if tokens else {}
        with self.database.transaction() as connection:
            self._ensure(settings.address)
            values = {"sealed_settings": seal(json.dumps(saved), self.settings), "timezone": settings.timezone}
            connection.execute(update(accounts).filter_by(address=settings.address).values(values))
        return self.choose(settings.address)

    def check_joining(self, address: str, into: str) -> Account:
        """The first mailbox of the account to join. Orders that the mailbox has of its own must not vanish."""
        target = self.choose(into).mailboxes[0]
        own = next((each for each in self.mailboxes() if each.address == address), None)
        if own and own.mailbox_id == target.mailbox_id:
            raise MailbotError(f"{address} is that account's own mailbox: give --account the address to add.")
        if own and own.id != target.id and (own.others or own.mails.purchase_ids() or own.decisions.all()):
            first = own.mailboxes[0].address
            way_out = f"forget --account {address}" if own.is_first else f"logout --account {address}"
            raise MailbotError(f"{address} already belongs to the account {first}: run `mailbot {way_out}` first.")
        return target

    def join(self, settings: Settings, target: Account, tokens: str | None = None, *, gets_digest: bool) -> Account:
        """Saves the login as one more mailbox of that account."""
        with self.database.transaction() as connection:
            # Whatever it has seen as an account of its own must be read again for this one.
            connection.execute(delete(accounts).filter_by(address=settings.address, joined_to=None))
            self.save_login(settings, tokens)
            values = {"joined_to": target.address, "gets_digest": gets_digest}
            connection.execute(update(accounts).filter_by(address=settings.address).values(values))
        return self.choose(settings.address)

    def drop_login(self, account: Account) -> None:
        """A mailbox that was added goes altogether. The cards are the account's, and stay."""
        if not account.is_first:
            with self.database.transaction() as connection:
                connection.execute(delete(accounts).filter_by(account_id=account.mailbox_id))
            return
        with self.database.transaction() as connection:
            connection.execute(update(accounts).filter_by(account_id=account.id).values(sealed_settings=None))
            health = WorkerHealth(self.database, account.id)
            health.beat(None)  # a worker that was killed cannot take its beat away
            health.request_scan()

    def renew_api_token(self, account: Account) -> Account:
        with self.database.transaction() as connection:
            connection.execute(update(accounts).filter_by(account_id=account.id).values(api_token=_new_api_token()))
        renewed = next(each for each in self.all() if each.id == account.id)
        if renewed.api_token == account.api_token:
            raise MailbotError("MAILBOT_API_TOKEN sets this account's token: change it there, and restart the worker.")
        return renewed

    def erase(self, account: Account) -> None:
        with self.database.transaction() as connection:
            own = [each.mailbox_id for each in account.mailboxes]
            connection.execute(delete(accounts).where(accounts.c.account_id.in_(own)))
        if self.database.is_sqlite:
            with self.database.engine.connect() as connection:  # old pages linger in the write-ahead log
                connection.execute(text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def _seal_again(self) -> None:
        """Puts logins that have an empty key under a real one. While the disk is full, they work as they are."""
        for row in self._rows():
            if (old := row.sealed_settings) and has_empty_key(old):
                with suppress(OSError, StorageError):
                    new = seal(unseal(old, self.settings), self.settings)
                    with self.database.transaction() as connection:
                        connection.execute(update(accounts).filter_by(sealed_settings=old).values(sealed_settings=new))

    def _rows(self) -> list[Row[*tuple[Any, ...]]]:
        with self.database.reading() as connection:
            return list(connection.execute(select(accounts).order_by("account_id")))

    def _ensure(self, address: str | None) -> None:
        """The first address adopts the local account, with all that was imported into it."""
        if any(row.address == address for row in self._rows()):
            return
        with self.database.transaction() as connection:
            if not self.database.is_sqlite:
                connection.execute(text("LOCK TABLE accounts IN SHARE ROW EXCLUSIVE MODE"))
            addresses = [row.address for row in self._rows()]
            if address in addresses:
                return
            if None in addresses:
                connection.execute(update(accounts).filter_by(address=None).values(address=address))
            else:
                tokens = {"reply_token": secrets.token_hex(10), "api_token": _new_api_token()}
                connection.execute(
                    insert(accounts).values(address=address, revision=0, fold_version=FOLD_VERSION, **tokens)
                )

    def _mailbox(self, row: Row[*tuple[Any, ...]], first: Row[*tuple[Any, ...]], *, is_only: bool) -> Account:
        """The environment wins for the mailbox that it is about. Any other has only what its login saved."""
        shared, login_error = self.settings, None
        try:
            saved = json.loads(unseal(row.sealed_settings, shared)) if row.sealed_settings else {}
        except WrongKeyError as error:
            saved, login_error = {}, str(error)
        saved.pop(TOKENS, None)
        fields = Settings.model_fields
        values = {name: fields[name].default for name in CONNECTION - {"imap_host", "smtp_host"}}
        values |= {
            name: TypeAdapter(fields[name].rebuild_annotation()).validate_python(value) for name, value in saved.items()
        }
        values |= {"address": row.address, "timezone": first.timezone or shared.timezone}
        is_the_account = first.address == shared.address or (is_only and not shared.address)
        is_meant = is_the_account if row is first else row.address == shared.address
        if is_meant:
            given = shared.model_fields_set & CONNECTION
            # A Microsoft client ID is no login by itself, so in the environment only `login` heeds it.
            if shared.password or shared.oauth_refresh_token:
                values |= dict.fromkeys(CREDENTIALS)
            values |= {name: getattr(shared, name) for name in given - {"microsoft_client_id"}}
        if is_the_account and "timezone" in shared.model_fields_set:
            values["timezone"] = shared.timezone
        values |= hosts_for(row.address or "", values)
        given_token = shared.api_token if is_the_account else None
        return Account(
            id=first.account_id,
            mailbox_id=row.account_id,
            address=row.address,
            settings=shared.model_copy(update=values),
            database=self.database,
            reply_token=first.reply_token,
            api_token=given_token.get_secret_value() if given_token else first.api_token,
            login_error=login_error,
            gets_digest=row is first or bool(row.gets_digest),
        )


def _new_api_token() -> str:
    return secrets.token_urlsafe(32)


def _plain(value: object) -> object:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return value if isinstance(value, int) else str(value)
