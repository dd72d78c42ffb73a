"""Where an order's items stand, by its mail and the user's word."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import accumulate, groupby

from mailbot.domain.card import CardItem, ItemStatus, MailRef, PendingReturn, Status
from mailbot.domain.decision import Decision
from mailbot.domain.order import Order, Parcel, Reversal
from mailbot.domain.reading import MailType
from mailbot.orders.returns.by_mail import hear
from mailbot.orders.returns.by_user import ACTIONS, obey
from mailbot.orders.returns.history import History
from mailbot.orders.returns.matching import rows_named
from mailbot.orders.returns.records import Return, Unit, units_of, value_of
from mailbot.orders.returns.repeats import without_repeats

_CLOSED_AS = {  # the first that any item has
    ItemStatus.RETURNED: Status.RETURNED,
    ItemStatus.REFUNDED: Status.REFUNDED,
    ItemStatus.KEPT: Status.DISMISSED,
    ItemStatus.CANCELLED: Status.CANCELLED,
}


def history_of(order: Order, decisions: list[Decision]) -> History:
    history = History(order, units_of(order))
    for step in _in_turn(without_repeats(order.reversals), [each for each in decisions if each.action in ACTIONS]):
        if isinstance(step, Reversal):
            hear(history, step)
        else:
            obey(history, step)
    return history


def _in_turn(reversals: list[Reversal], decisions: list[Decision]) -> Iterator[Reversal | Decision]:
    """By day, mail first. Decisions keep their own order, also where a later one names an earlier day."""
    days = accumulate((decision.made_on for decision in decisions), max)
    steps: list[tuple[date, Reversal | Decision]] = [(each.mail.sent_on, each) for each in reversals]
    return (step for _, step in sorted([*steps, *zip(days, decisions, strict=True)], key=lambda pair: pair[0]))


@dataclass(frozen=True)
class Progress:
    history: History

    @property
    def closed_as(self) -> Status | None:
        """None while any item is open."""
        statuses = {unit.status for unit in self.history.units}
        if self.history.open_units:
            return None
        return next(closed for status, closed in _CLOSED_AS.items() if status in statuses)

    @property
    def items(self) -> tuple[CardItem, ...]:
        rows = (list(units) for _, units in groupby(self.history.units, key=lambda unit: unit.row))
        return tuple(item for units in rows if (item := _card_item(units)))

    @property
    def at_stake(self) -> Decimal | None:
        units, still_open = self.history.units, self.history.open_units
        if len(still_open) in (0, len(units)):
            return self.history.order.amount
        value = value_of(still_open)
        return value and round(value, 2)

    @property
    def pending_return(self) -> PendingReturn | None:
        if not (going := next(filter(_is_pending, reversed(self.history.returns)), None)):
            return None
        return PendingReturn(mail=going.label_mail, number=going.number, place=going.place, fee=going.fee)

    @property
    def unclear_mail(self) -> MailRef | None:
        unnamed = (
            each for each in self.history.returns if not (each.units or each.is_cancellation or each.is_explained)
        )
        gone = (each for each in unnamed if each.mails and (each.handed_over or each.payments) and not each.settled_on)
        return next((each.mails[0] for each in gone), None) if self.history.open_units else None

    @property
    def is_partly_cancelled(self) -> bool:
        return any(each.is_cancellation for each in self.history.returns)

    @property
    def has_items_staying(self) -> bool:
        """Whether a requested return leaves other items under the shop's own window."""
        return any(unit.status is ItemStatus.OPEN and not unit.is_replacement for unit in self.history.units)

    def still_watched(self) -> Order:
        """An open order without the parcels and drop-off days that no longer matter. A closed one keeps its dates."""
        order, returns = self.history.order, self.history.returns
        if self.closed_as or not (returns or len(self.history.open_units) < len(self.history.units)):
            return order
        pending = {mail.mail_id for each in returns if _is_pending(each) for mail in each.mails}
        done = {mail.mail_id for each in returns for mail in each.mails if mail.type is MailType.RETURN} - pending
        return order.model_copy(
            update={
                "parcels": tuple(filter(self._holds_an_open_item, order.parcels)) or order.parcels,
                "last_days": tuple(each for each in order.last_days if each.mail.mail_id not in done),
                "drop_off_windows": tuple(each for each in order.drop_off_windows if each.mail.mail_id not in done),
            }
        )

    def lapse(self) -> None:
        """The label's last day has passed, so what was only requested by mail is simply open again."""
        for each in filter(_is_pending, self.history.returns):
            each.is_requested = any(unit.said is ItemStatus.RETURNING for unit in each.units)
            for unit in (unit for unit in each.units if unit.heard is ItemStatus.RETURNING):
                unit.heard = ItemStatus.OPEN

    def _holds_an_open_item(self, parcel: Parcel) -> bool:
        units = [unit for unit in self.history.units if unit.is_replacement == parcel.is_replacement]
        named = [rows_named(name, units) for name in parcel.items]
        held = [unit for found in named for unit in found] if named and all(named) else units
        return not held or any(unit.is_open for unit in held)


def _is_pending(going: Return) -> bool:
    if going.units:
        return any(unit.status is ItemStatus.RETURNING for unit in going.units)
    return going.is_requested and not (going.handed_over or going.payments or going.is_explained)


def _card_item(units: list[Unit]) -> CardItem | None:
    if not (item := units[0].item):
        return None
    statuses = {unit.status for unit in units}
    each = (item.quantity or 1) / len(units)
    return CardItem(
        **item.__dict__,
        status=next(status for status in (ItemStatus.RETURNING, ItemStatus.OPEN, *_CLOSED_AS) if status in statuses),
        settled=round(each * sum(not unit.is_open for unit in units)),
        is_exchanged=all(unit.is_exchanged for unit in units),
        sent_back=round(each * sum(_awaits_money(unit) for unit in units)),
        returning=round(each * sum(unit.status is ItemStatus.RETURNING for unit in units)),
    )


def _awaits_money(unit: Unit) -> bool:
    is_promised = unit.heard is ItemStatus.CANCELLED and bool(unit.goes_in and unit.goes_in.handed_over)
    return is_promised or (unit.has_gone_back and not unit.is_exchanged)
