"""The check-in in words: its question, and the answers that take one tap."""

from dataclasses import dataclass
from datetime import date

from mailbot.domain.card import Card
from mailbot.orders.check_in import is_check_in_due
from mailbot.views.card import Button
from mailbot.wording import full_day

UNKNOWN_WINDOW = "The return window is unknown, and some are as short as 14 days."
_USUAL_WINDOWS = (14, 30, 60)


@dataclass(frozen=True)
class CheckInView:
    card: Card
    today: date

    @property
    def is_due(self) -> bool:
        return is_check_in_due(self.card, self.today)

    @property
    def sentence(self) -> str | None:
        """The question while it is due, and before that its day."""
        if self.is_due:
            return f"Are you keeping it? {UNKNOWN_WINDOW}"
        day = self.card.check_in_date
        return f"Check-in on {full_day(day, self.today)}." if day and day > self.today else None

    @property
    def progress(self) -> str:
        """The latest that is known of the parcel, which tells how much of a window may be gone."""
        card = self.card
        if card.delivery_date:
            return f"Delivered {full_day(card.delivery_date, self.today)}"
        if card.ship_date:
            return f"Shipped {full_day(card.ship_date, self.today)}"
        return f"Ordered {full_day(card.purchase_date, self.today)}"

    @property
    def keep(self) -> Button:
        return Button("Keep", f"keep {self.card.code}")

    @property
    def send_back(self) -> Button:
        return Button("Return", f"return {self.card.code}")

    @property
    def windows(self) -> list[Button]:
        # A shop chooses its own name, which could hold a second command.
        shop = self.card.merchant_domain or self.card.code
        return [Button(f"{days} days", f"policy {shop} {days} days") for days in _USUAL_WINDOWS]

    @property
    def ask(self) -> Button:
        return Button("Ask the shop", f"ask {self.card.code}")
