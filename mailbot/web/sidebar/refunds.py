"""An order's refund, and the form for a sum that came with no mail."""

import unicodedata
from dataclasses import dataclass
from datetime import date

from mailbot.accounts.account import Account
from mailbot.commands.answer import Result
from mailbot.commands.run import run_commands
from mailbot.commands.typed_money import typed_money
from mailbot.domain.card import Card, RefundStatus
from mailbot.views.card import Button
from mailbot.views.refund import RefundView
from mailbot.wording import one_line


@dataclass(frozen=True)
class RefundBox:
    headline: str | None  # only when something is wrong
    sentences: list[str]
    buttons: list[Button]
    sum_label: str | None  # while a sum can be typed


def is_owed(card: Card) -> bool:
    return card.refund_status not in (None, RefundStatus.COMPLETE)


def refund_box(card: Card, today: date) -> RefundBox | None:
    view = RefundView(card, today)
    sentences = list(filter(None, (view.sentence, view.credit)))
    label = f"Sum that came, in {card.currency}" if card.currency else "Sum that came"
    return RefundBox(view.headline, sentences, view.buttons, label if is_owed(card) else None) if sentences else None


def add_typed_refund(account: Account, card: Card, typed: str, today: date) -> Result:
    """Only a sum gets into the command, where "1002" could name another order and "3rd" a day."""
    if not (found := typed_money(one_line(unicodedata.normalize("NFKC", typed)))):
        return Result("That is not a sum. Type one such as 45 or 45.50. Nothing changed.", done=False)
    amount, currency = found
    return run_commands(account, f"refunded {card.code} {amount:.2f} {currency or ''}", today).results[0]
