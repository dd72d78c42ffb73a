"""An order's returns as they build up, step by step. Mail and the user take the same steps."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from mailbot.domain.card import ItemStatus
from mailbot.domain.item import LineItem
from mailbot.domain.order import Order
from mailbot.orders.returns.records import Payment, Return, Unit, paid_for_goods, shares, units_in_row, value_of

# Less than this of the goods' value, for goods that nobody says went back, is goodwill that was not called so.
_LEAST_REFUND = Decimal("0.5")


@dataclass
class History:
    order: Order
    units: list[Unit]
    returns: list[Return] = field(default_factory=list)
    adjustments: Decimal = Decimal()  # goodwill and lower prices, which count toward no return
    credit: Decimal = Decimal()
    credit_expiries: list[date] = field(default_factory=list)

    @property
    def open_units(self) -> list[Unit]:
        return [unit for unit in self.units if unit.is_open]

    def new_return(self, *, is_cancellation: bool = False) -> Return:
        self.returns.append(Return(is_cancellation=is_cancellation))
        return self.returns[-1]

    def unnamed(self, *, is_cancellation: bool = False) -> Return | None:
        """The latest whose items nobody has named yet."""
        fitting = (each for each in reversed(self.returns) if each.is_cancellation == is_cancellation)
        return next((each for each in fitting if not each.units and not each.settled_on), None)

    def return_of(self, units: list[Unit], *, is_cancellation: bool = False) -> Return:
        """The return that these units are in together, from now on."""
        own = (unit.goes_in for unit in units if unit.goes_in and unit.goes_in.is_cancellation == is_cancellation)
        found = next(own, None) or self._claim(units, is_cancellation)
        found = found or self.new_return(is_cancellation=is_cancellation)
        for unit in units:
            if unit.goes_in is not found and not (unit.goes_in and unit.goes_in.handed_over):
                if unit.goes_in:
                    unit.goes_in.units.remove(unit)
                    self.returns = [each for each in self.returns if each.units or each is not unit.goes_in]
                unit.goes_in = found
                found.units.append(unit)
        return found

    def is_too_little(self, amount: Decimal | None, units: list[Unit]) -> bool:
        """To be their refund. Items with no price are taken to share the total equally."""
        value = value_of(units) or (paid_for_goods(self.order) or 0) * Decimal(len(units)) / len(self.units)
        return bool(amount and amount < value * _LEAST_REFUND)

    def pay(self, units: list[Unit], payment: Payment) -> None:
        if loose := [unit for unit in units if not unit.goes_in]:
            self.return_of(loose)
        parts: dict[Return, Decimal] = {}
        for unit, share in zip(units, shares(payment.amount or Decimal(), units), strict=True):
            if unit.heard is not ItemStatus.CANCELLED and not unit.is_exchanged:
                unit.heard = ItemStatus.REFUNDED
            if unit.goes_in:
                parts[unit.goes_in] = parts.get(unit.goes_in, Decimal()) + share
        for each, share in parts.items():
            each.payments.append(Payment(payment.day, payment.amount and share, payment.more_follows))

    def replace(self, exchanged: list[Unit], items: Iterable[LineItem]) -> None:
        """Replacements are new rows, worth what was paid for those that they replace."""
        rows = [units_in_row(0, item, Decimal(1)) for item in items]
        value, count = value_of(exchanged), sum(map(len, rows))
        for row, units in enumerate(rows, start=self.units[-1].row + 1):
            for unit in units:
                unit.row, unit.is_replacement = row, True
                unit.price = unit.price or (value and value / count)
            self.units += units

    def _claim(self, units: list[Unit], is_cancellation: bool) -> Return | None:
        """Naming items tells what an earlier, unclear mail was about."""
        found = self.unnamed(is_cancellation=is_cancellation)
        if not found or (found.is_only_a_refund and self.is_too_little(found.paid, units)):
            return None
        if found.promised:
            promise(units, found.promised)
        for unit in units if found.payments and not is_cancellation else ():
            unit.heard = ItemStatus.REFUNDED
        return found


def promise(units: list[Unit], amount: Decimal) -> None:
    for unit, share in zip(units, shares(amount, units), strict=True):
        unit.promised = share
