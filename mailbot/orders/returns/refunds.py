"""What an order's returns should bring back, what has come, and whether to worry."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from mailbot.domain.card import ItemStatus, Refund, RefundStatus
from mailbot.domain.notice import RefundTime
from mailbot.orders.returns.history import History
from mailbot.orders.returns.records import Return, Unit, paid_for_goods, value_of

_USUAL_WAIT = RefundTime(days=14)
_LEAST_GAP, _LEAST_GAP_SHARE = Decimal(1), Decimal("0.02")
_WORST_FIRST = (RefundStatus.SHORT, RefundStatus.OVERDUE, RefundStatus.AWAITED, RefundStatus.COMPLETE)
_SATURDAY = 5


@dataclass(frozen=True)
class _Claim:
    """The money of one return."""

    going: Return
    expected: Decimal | None
    received: Decimal
    missing: Decimal | None
    status: RefundStatus


def refund_of(history: History, today: date) -> Refund:
    claims = [_claim(history, each, today) for each in history.returns if _is_about_money(each)]
    waiting = [claim for claim in claims if claim.status in (RefundStatus.AWAITED, RefundStatus.OVERDUE)]
    sent = [each for each in history.returns if not each.is_cancellation]
    paid_on = [day for c in claims for day in (c.going.settled_on, *(each.day for each in c.going.payments)) if day]
    strays = sum((each.paid for each in history.returns if each.is_only_a_refund), Decimal())
    promised = [unit.promised for unit in history.units if unit.status is ItemStatus.RETURNING and unit.promised]
    return Refund(
        status=next((status for status in _WORST_FIRST if any(claim.status is status for claim in claims)), None),
        expected=_total([claim.expected for claim in claims] if claims else list(promised)),
        received=_total([claim.received for claim in claims]) or None,
        awaited_since=min((day for claim in waiting for day in claim.going.handed_over), default=None),
        awaited=_total([claim.missing for claim in waiting]),
        shortfall=_total([claim.missing for claim in claims if claim.status is RefundStatus.SHORT]),
        returned_on=max((min(each.handed_over) for each in sent if each.handed_over), default=None),
        paid_on=max(paid_on, default=None),
        tracking_numbers=tuple(dict.fromkeys(number for each in sent for number in each.tracking_numbers)),
        credit=history.credit or None,
        credit_expires_on=min((day for day in history.credit_expiries if day >= today), default=None)
        or max(history.credit_expiries, default=None),
        other=_total([history.adjustments + strays]) or None,
    )


def _is_about_money(going: Return) -> bool:
    if going.is_only_a_refund or (going.is_exchange and not _due(going)):
        return False
    has_left = bool(going.handed_over) and (not going.units or bool(_due(going)))
    return has_left or bool(going.payments or going.settled_on)


def _due(going: Return) -> list[Unit]:
    if going.is_cancellation:
        return [unit for unit in going.units if unit.heard is ItemStatus.CANCELLED]
    return [unit for unit in going.units if unit.has_gone_back and not unit.is_exchanged]


def _claim(history: History, going: Return, today: date) -> _Claim:
    expected, explained = _expected(history, going)
    is_told_paid = going.settled_on or any(payment.amount is None for payment in going.payments)
    if is_told_paid or (going.is_cancellation and not going.handed_over):
        received = going.paid or (going.settled_on and expected) or Decimal()
        return _Claim(going, expected, received, None, RefundStatus.COMPLETE)
    received = going.paid + _marked_refunded(going)
    missing = expected and expected - received
    # A shop pays back no more than it took, so earlier goodwill may come off the last refund.
    goodwill = min(history.adjustments, missing or Decimal())
    if not going.payments:
        rest = missing if history.open_units or not missing else missing - goodwill
        return _Claim(going, expected, received, rest, _wait(going, today))
    gap = (missing or Decimal()) - explained - goodwill
    if not expected or gap <= max(_LEAST_GAP, expected * _LEAST_GAP_SHARE):
        return _Claim(going, expected, received, None, RefundStatus.COMPLETE)
    more_follows = going.payments[-1].more_follows or (going.is_paid_in_parts and _has_unpaid(going))
    is_awaited = more_follows and going.handed_over
    status = _wait(going, today) if is_awaited else RefundStatus.AWAITED if more_follows else RefundStatus.SHORT
    return _Claim(going, expected, received, (missing or Decimal()) - _late_fee(going), status)


def _expected(history: History, going: Return) -> tuple[Decimal | None, Decimal]:
    """The sum, and how much less would still be no cause for alarm."""
    due, order = _due(going), history.order
    if not due:
        return going.promised, _late_fee(going)
    if any(unit.promised for unit in due):
        return _total([unit.value if unit.promised is None else unit.promised for unit in due]), _late_fee(going)
    by_items, whole = value_of(due), order.amount if going.is_cancellation else paid_for_goods(order)
    value = whole if whole is not None and len(due) == len(history.units) else by_items
    # What the total holds beyond its items may be postage that was not read.
    unread = value - by_items if value and by_items and not going.is_cancellation else Decimal()
    return value and max(value - (going.fee or 0), Decimal()), max(unread, Decimal())


def _late_fee(going: Return) -> Decimal:
    """A fee that the shop named only after its promise."""
    return max((going.fee or 0) - going.fee_in_promise, Decimal()) if going.promised else Decimal()


def _marked_refunded(going: Return) -> Decimal:
    """The user says that these are paid for, and no mail gives their sum."""
    marked = [u for u in going.units if u.said is ItemStatus.REFUNDED and u.heard is not ItemStatus.REFUNDED]
    return sum((unit.promised or unit.value or Decimal() for unit in marked), Decimal())


def _has_unpaid(going: Return) -> bool:
    return any(unit.status is ItemStatus.RETURNED for unit in going.units)


def _wait(going: Return, today: date) -> RefundStatus:
    """Counted from the last news, since a shop's days begin when it has the parcel."""
    start = max([*going.handed_over, *(payment.day for payment in going.payments)])
    due = max(_after(start, time) for time in going.refund_times or [_USUAL_WAIT])
    return RefundStatus.OVERDUE if today > due else RefundStatus.AWAITED


def _after(day: date, time: RefundTime) -> date:
    if not time.business:
        return day + timedelta(time.days)
    for _ in range(time.days):
        day += timedelta(1)
        day += timedelta(7 - day.weekday() if day.weekday() >= _SATURDAY else 0)
    return day


def _total(amounts: list[Decimal | None]) -> Decimal | None:
    """None if any is unknown."""
    return None if not amounts or None in amounts else round(sum(filter(None, amounts), Decimal()), 2)
