"""Keeping the stored flags equal to what today's cards say."""

from datetime import date

from mailbot.accounts.account import Account
from mailbot.digest.contents import closes_by_tomorrow, warning_topic
from mailbot.domain.card import Card
from mailbot.domain.order import FOLD_VERSION
from mailbot.orders.coverage import lacks_window
from mailbot.store.flags import CardFlags
from mailbot.views.card import days_to_close

_BATCH = 500  # orders in one transaction


def update_flags(account: Account, today: date) -> None:
    """Of every order once a day, and after that of those that have changed."""
    stamp = _stamp(account, today)
    while account.flags.missing(stamp, 1):
        with account.transaction():
            if keys := account.flags.missing(stamp, _BATCH):
                cards = account.cards(today, account.orders.with_keys(keys))
                flags = {card.order_key: _flags_of(card, today) for card in cards}
                account.flags.save(stamp, dict.fromkeys(keys, CardFlags()) | flags)  # not every key has a card


def urgent_count(account: Account, today: date) -> int:
    """It writes nothing, and is right also while no worker runs."""
    stamp = _stamp(account, today)
    with account.database.reading():
        keys = set(account.flags.missing(stamp))
        unflagged = (card for card in account.each_card(today, keys) if card.order_key in keys)
        return account.flags.urgent_count(stamp) + sum(card.is_urgent for card in unflagged)


def needs_warning(card: Card, today: date) -> bool:
    """Whether tomorrow's digest would be too late for it."""
    return days_to_close(card, today) == 0 and closes_by_tomorrow(card, today) and not card.partial


def _flags_of(card: Card, today: date) -> CardFlags:
    return CardFlags(
        urgent_mails=" ".join(card.source_email_ids) if card.is_urgent else None,
        warning=warning_topic(card, today) if needs_warning(card, today) else None,
        undated_shop=card.merchant_domain if lacks_window(card, today) else None,
    )


def _stamp(account: Account, today: date) -> str:
    return f"{today} {FOLD_VERSION} {account.rules_checksum}"
