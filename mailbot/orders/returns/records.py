"""The units of an order, and the returns that they go back in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from mailbot.domain.card import ItemStatus, MailRef
from mailbot.domain.item import LineItem
from mailbot.domain.notice import RefundTime
from mailbot.domain.order import Order

GONE_BACK = (ItemStatus.RETURNED, ItemStatus.REFUNDED)
STILL_OPEN = (ItemStatus.OPEN, ItemStatus.RETURNING)

_MOST_UNITS = 100  # of one row; a larger quantity is followed in so many equal parts


@dataclass(eq=False)
class Unit:
    """One of a row's quantity. An order whose items are unknown is one unit."""

    row: int
    item: LineItem | None
    price: Decimal | None  # as listed
    rate: Decimal  # what discounts and added tax make of a price
    is_replacement: bool = False
    heard: ItemStatus = ItemStatus.OPEN  # by mail
    said: ItemStatus | None = None  # by the user
    is_exchanged: bool = False
    promised: Decimal | None = None
    goes_in: "Return | None" = None

    @property
    def value(self) -> Decimal | None:
        """What was paid for it."""
        return None if self.price is None else self.price * self.rate

    @property
    def status(self) -> ItemStatus:
        """The user wins, but mail can take the user's return further."""
        is_further = {
            ItemStatus.RETURNING: self.heard is not ItemStatus.OPEN,
            ItemStatus.RETURNED: self.heard is ItemStatus.REFUNDED,
        }
        return self.heard if self.said is None or is_further.get(self.said) else self.said

    @property
    def is_open(self) -> bool:
        return self.status in STILL_OPEN

    @property
    def has_gone_back(self) -> bool:
        return self.heard in GONE_BACK or self.said in GONE_BACK


@dataclass(frozen=True)
class Payment:
    day: date
    amount: Decimal | None  # None if the mail names no sum
    more_follows: bool = False


@dataclass(eq=False)
class Return:
    """Units that go back, or are cancelled, together. It has none while nobody has said which they are."""

    units: list[Unit] = field(default_factory=list)
    mails: list[MailRef] = field(default_factory=list)
    is_cancellation: bool = False
    is_requested: bool = False
    handed_over: list[date] = field(default_factory=list)  # dropped off, received; for a cancellation, promised
    label_mail: MailRef | None = None
    number: str | None = None
    place: str | None = None
    tracking_numbers: list[str] = field(default_factory=list)
    promised: Decimal | None = None  # only until it has units, which then share it
    fee: Decimal | None = None
    fee_in_promise: Decimal = Decimal()
    refund_times: list[RefundTime] = field(default_factory=list)
    is_paid_in_parts: bool = False
    is_exchange: bool = False
    payments: list[Payment] = field(default_factory=list)
    settled_on: date | None = None  # by the user's word
    is_explained: bool = False  # the user has said that a part went back, so there is nothing to ask

    @property
    def is_only_a_refund(self) -> bool:
        return not (self.units or self.handed_over or self.is_requested or self.is_cancellation)

    @property
    def paid(self) -> Decimal:
        return sum((payment.amount or Decimal() for payment in self.payments), Decimal())


def units_of(order: Order) -> list[Unit]:
    if len(order.items) < 2 and not any(item.amount for item in order.items):
        item, paid = next(iter(order.items), None), paid_for_goods(order)
        count = unit_count(item) if item else 1
        return [Unit(0, item, paid and paid / count, Decimal(1)) for _ in range(count)]
    rate = _rate(order)
    return [unit for row, item in enumerate(order.items) for unit in units_in_row(row, item, rate)]


def units_in_row(row: int, item: LineItem, rate: Decimal) -> list[Unit]:
    count = unit_count(item)
    return [Unit(row, item, None if item.amount is None else item.amount / count, rate) for _ in range(count)]


def unit_count(item: LineItem) -> int:
    return min(item.quantity or 1, _MOST_UNITS)


def paid_for_goods(order: Order) -> Decimal | None:
    return order.amount and order.amount - (order.charges.postage or 0)


def value_of(units: Iterable[Unit]) -> Decimal | None:
    """None if any is unknown."""
    values = [unit.value for unit in units]
    return None if not values or None in values else sum(filter(None, values), Decimal())


def shares(amount: Decimal, units: list[Unit]) -> list[Decimal]:
    """By value, or equally where that is unknown."""
    whole = value_of(units)
    return [amount * (unit.value or 0) / whole if whole else amount / len(units) for unit in units]


def _rate(order: Order) -> Decimal:
    amounts = [item.amount for item in order.items]
    if None in amounts or not (listed := sum(filter(None, amounts), Decimal())):
        return Decimal(1)
    paid = listed - (order.charges.discount or 0) + (order.charges.tax or 0)
    # A total below that shows a discount that was not read.
    return max(min(paid, paid_for_goods(order) or paid), Decimal()) / listed
