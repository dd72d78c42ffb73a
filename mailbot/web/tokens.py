"""Which account a bearer token opens."""

import secrets

from mailbot.accounts.account import Account
from mailbot.accounts.registry import Accounts


class Tokens:
    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._kept: dict[tuple[object, ...], Account] = {}

    def account_for(self, token: bytes) -> Account | None:
        """Looks afresh each time, so that an erased account's token stops working at once."""
        # An unchanged account keeps its object, since its ledger remembers the cards that it dealt.
        current = {_identity(account): account for account in self._accounts.all()}
        self._kept = kept = {essence: self._kept.get(essence, account) for essence, account in current.items()}
        return next((each for each in kept.values() if secrets.compare_digest(each.api_token.encode(), token)), None)


def _identity(account: Account) -> tuple[object, ...]:
    return account.id, account.settings, account.reply_token, account.api_token, account.login_error
