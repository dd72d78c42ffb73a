"""A return in words, up to its drop-off: what to send, where, and how."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from mailbot.domain.card import Card, CardItem, ItemStatus
from mailbot.domain.reading import Reading
from mailbot.views.card import clipped
from mailbot.views.items import described
from mailbot.wording import first_and_more, full_day


@dataclass(frozen=True)
class SendingView:
    card: Card
    today: date

    @property
    def items(self) -> list[CardItem]:
        return [item for item in self.card.items if item.status is ItemStatus.RETURNING]

    @property
    def what(self) -> str | None:
        return first_and_more(tuple(map(described, self.items)))

    @property
    def amount(self) -> Decimal | None:
        amounts = [item.amount for item in self.items if item.amount is not None]
        is_a_part = len(self.items) < sum(item.is_open for item in self.card.items)
        if not is_a_part:
            return self.card.at_stake
        return sum(amounts, Decimal()) if len(amounts) == len(self.items) else None

    @property
    def sentence(self) -> str | None:
        pending = self.card.pending_return
        if not (pending and self.card.is_open):
            return None
        where = f" Drop it off at {clipped(pending.place, 80)}." if pending.place else ""
        return f"To send back: {self.what or 'this order'}.{where}"

    @property
    def question(self) -> str | None:
        if not (mail := self.card.unclear_mail):
            return None
        return (
            f"The shop's {mail.type} mail of {full_day(mail.sent_on, self.today)} does not tell which items it means. "
            "Which went back? The card stays open until I know."
        )


def receipt_text(receipt: Reading, today: date) -> str:
    """Enough to find the mail again."""
    if not (facts := receipt.facts):
        return receipt.reason
    keys = [f"order {notice.order_id}" for notice in facts.notices if notice.order_id]
    keys += [f"tracking number {number}" for notice in facts.notices for number in notice.return_tracking_numbers]
    named = f" ({', '.join(keys[:3])})" if keys else ""
    return f"A return receipt of {full_day(facts.sent_on, today)}, {clipped(facts.merchant_name, 40)}{named}."
