"""A card's refund in words: what is owed, and what to do about it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from mailbot.domain.card import Card, RefundStatus
from mailbot.views.card import Button, clipped, refund_buttons
from mailbot.views.items import described
from mailbot.wording import first_and_more, full_day, money


@dataclass(frozen=True)
class RefundView:
    card: Card
    today: date

    @property
    def is_short(self) -> bool:
        return self.card.refund_status is RefundStatus.SHORT

    @property
    def missing(self) -> Decimal | None:
        return self.card.refund.shortfall or self.card.refund.awaited

    @property
    def items(self) -> tuple[str, ...]:
        """Those that the money is for, as far as that is known."""
        return tuple(described(item, item.sent_back) for item in self.card.items if item.sent_back)

    @property
    def what(self) -> str:
        return first_and_more(self.items) or clipped(self.card.title, 80)

    @property
    def headline(self) -> str | None:
        """Only when something is wrong."""
        if self.is_short:
            return f"{self._money(self.missing)} short"
        if self.card.refund_status is RefundStatus.OVERDUE:
            return f"Refund{self._of(self.missing)} overdue"
        return None

    @property
    def sentence(self) -> str | None:
        card = self.card
        went = f"Returned {full_day(card.refund.returned_on, self.today)}. " if card.refund.returned_on else ""
        came = self._money(card.refund_received)
        match card.refund_status:
            case RefundStatus.SHORT:
                due = self._money(card.refund_expected)
                return f"{went}{came} of {due} has come, so the refund is {self.headline}."
            case RefundStatus.OVERDUE:
                advice = "Some come with no mail, so check your statement first."
                return f"{went}I have seen no refund{self._of(self.missing)}. {advice}"
            case RefundStatus.AWAITED:
                return f"{went}A refund{self._of(self.missing)} is awaited."
        return f"{came} has been refunded." if came and not card.refund.credit else None

    @property
    def credit(self) -> str | None:
        refund = self.card.refund
        if not refund.credit:
            return None
        expiry = refund.credit_expires_on
        verb = "expired" if expiry and expiry < self.today else "expires"
        until = f", which {verb} on {full_day(expiry, self.today)}" if expiry else ""
        return f"You got {self._money(refund.credit)} in store credit{until}."

    @property
    def buttons(self) -> list[Button]:
        return refund_buttons(self.card)

    def _money(self, amount: Decimal | None) -> str:
        return "" if amount is None else money(amount, self.card.currency)

    def _of(self, amount: Decimal | None) -> str:
        return f" of {self._money(amount)}" if amount else ""
