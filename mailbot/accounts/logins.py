"""The form of login that a mailbox uses, and the keeping of tokens that change."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy import select, update

from mailbot.accounts.account import Account
from mailbot.mail.faults import MailError
from mailbot.mail.login import Login
from mailbot.mail.logins.google import GoogleLogin
from mailbot.mail.logins.microsoft import MicrosoftLogin, TokenKeeper, Tokens
from mailbot.mail.logins.password import PasswordLogin
from mailbot.settings import Settings
from mailbot.store.locks import AccountLock, Purpose
from mailbot.store.secrets import seal, unseal
from mailbot.store.tables import accounts

TOKENS = "microsoft_tokens"  # sealed with a login's settings, but not one of them: a change restarts no worker


def login_with(settings: Settings, keeper: TokenKeeper) -> Login:
    if settings.microsoft_client_id:
        return MicrosoftLogin(settings, keeper)
    return GoogleLogin(settings) if settings.oauth_refresh_token else PasswordLogin(settings)


def login_of(account: Account) -> Login:
    return login_with(account.settings, partial(_saved_tokens, account))


@contextmanager
def _saved_tokens(account: Account) -> Iterator[Tokens]:
    """Under a lock, so that each process starts from the newest. A login or logout meanwhile is not overwritten."""
    database, own = account.database, accounts.c.account_id == account.mailbox_id
    busy = MailError("Another mailbot process is still renewing the login: try again in a minute.")
    with AccountLock(database, account.mailbox_id, Purpose.TOKENS).held(or_raise=busy):
        with database.reading() as connection:
            sealed = connection.scalar(select(accounts.c.sealed_settings).where(own))
        saved = json.loads(unseal(sealed, account.settings)) if sealed else {}
        tokens = Tokens(saved.get(TOKENS))
        yield tokens
        if tokens.text != saved.get(TOKENS):
            renewed = seal(json.dumps(saved | {TOKENS: tokens.text}), account.settings)
            with database.transaction() as connection:
                unchanged = update(accounts).where(own).filter_by(sealed_settings=sealed)
                connection.execute(unchanged.values(sealed_settings=renewed))
