"""What a cancellation, a return mail or a refund does to an order's history."""

from decimal import Decimal

from mailbot.domain.card import ItemStatus
from mailbot.domain.item import LineItem
from mailbot.domain.notice import Notice
from mailbot.domain.order import Reversal
from mailbot.domain.reading import MailType
from mailbot.orders.returns.history import History, promise
from mailbot.orders.returns.matching import Rank, units_named, units_worth
from mailbot.orders.returns.records import Payment, Return, Unit, paid_for_goods, value_of

_ALL_BUT_CENTS = Decimal("0.98")

# Of like units, a mail means the one that is already on its way, so that telling twice never takes two.
_FOR_A_REQUEST = (ItemStatus.RETURNING, ItemStatus.OPEN, ItemStatus.KEPT, ItemStatus.RETURNED, ItemStatus.REFUNDED)
_FOR_A_RECEIPT = (ItemStatus.RETURNING, ItemStatus.RETURNED, ItemStatus.REFUNDED, ItemStatus.OPEN, ItemStatus.KEPT)
_FOR_A_REFUND = (ItemStatus.RETURNED, ItemStatus.CANCELLED, ItemStatus.RETURNING, ItemStatus.OPEN, ItemStatus.KEPT)
_FOR_A_CANCELLATION = (ItemStatus.CANCELLED, ItemStatus.OPEN)


def hear(history: History, reversal: Reversal) -> None:
    notice = reversal.notice
    if notice.is_adjustment:
        history.adjustments += notice.refund_amount or 0
    elif reversal.mail.type is MailType.CANCELLATION:
        _cancel(history, reversal)
    elif reversal.mail.type is MailType.RETURN:
        _send_back(history, reversal)
    else:
        _refund(history, reversal)
    history.credit += notice.credit_amount or (notice.as_credit and notice.refund_amount) or 0
    history.credit_expiries += filter(None, [notice.credit_expires_on])


def _cancel(history: History, reversal: Reversal) -> None:
    notice = reversal.notice
    units = _named(history, notice, _FOR_A_CANCELLATION)
    if not units and not notice.items:
        is_for_the_rest = notice.in_full or not any(each.is_cancellation for each in history.returns)
        units = _by_sum(notice, [unit for unit in history.units if is_for_the_rest and not unit.has_gone_back])
    unnamed = None if units else history.unnamed(is_cancellation=True) or history.new_return(is_cancellation=True)
    cancelled = unnamed or history.return_of(units, is_cancellation=True)
    for unit in units:
        unit.heard = unit.heard if unit.has_gone_back else ItemStatus.CANCELLED
    if notice.promises_refund or notice.refund_promised:
        cancelled.handed_over.append(reversal.mail.sent_on)
    _note(cancelled, units, reversal)
    if reversal.is_payment:
        cancelled.payments.append(_payment(reversal))


def _send_back(history: History, reversal: Reversal) -> None:
    notice = reversal.notice
    units = _named(history, notice, _FOR_A_RECEIPT if notice.handed_over else _FOR_A_REQUEST)
    known = None if units else _return_meant(history, notice)
    if not units and known:
        units = known.units if not notice.items else []
    elif not units and not notice.items and not any(not each.is_cancellation for each in history.returns):
        units = _by_sum(notice, [unit for unit in history.units if unit.heard is ItemStatus.OPEN])
    going = history.return_of(units) if units else known or history.new_return()
    if notice.handed_over:
        going.handed_over.append(notice.handed_over_on or reversal.mail.sent_on)
    else:
        going.is_requested, going.label_mail = True, reversal.mail
    for unit in units:
        if unit.heard in (ItemStatus.OPEN, ItemStatus.RETURNING):
            unit.heard = ItemStatus.RETURNED if notice.handed_over else ItemStatus.RETURNING
    _note(going, units, reversal)
    if notice.is_exchange and not going.is_exchange:
        exchange(history, going, units, _replacements(history, reversal))
    if reversal.is_payment and notice.handed_over:
        _pay(history, going, units, reversal)


def exchange(history: History, going: Return, units: list[Unit], named: tuple[LineItem, ...] = ()) -> None:
    going.is_exchange = True
    for unit in units:
        unit.is_exchanged = True
    is_sent = any(parcel.is_replacement for parcel in history.order.parcels)
    same = [LineItem(name=unit.item.name if unit.item else "Replacement", quantity=1) for unit in units if is_sent]
    history.replace(units, named or same)


def _replacements(history: History, reversal: Reversal) -> tuple[LineItem, ...]:
    """An approval may leave them for the next mail to name."""
    later = (each for each in history.order.reversals if each.mail.sent_on >= reversal.mail.sent_on)
    return next(filter(None, (each.notice.replacements for each in (reversal, *later))), ())


def _refund(history: History, reversal: Reversal) -> None:
    notice = reversal.notice
    amount = notice.refund_amount or notice.refund_promised
    units = _named(history, notice, _FOR_A_REFUND)
    known = None if units else history.unnamed() or history.unnamed(is_cancellation=True)
    if not units and not notice.items:
        units = units_for_a_sum(history, amount, in_part=notice.in_part or bool(known and not known.is_only_a_refund))
    if known and known.is_only_a_refund and not notice.items and _covers_the_order(history, known.paid + (amount or 0)):
        units = history.open_units
        history.return_of(units)
    is_on_its_way = any(unit.goes_in for unit in units) if units else bool(known and not known.is_only_a_refund)
    cheapest = sorted(history.units, key=lambda unit: unit.value or 0)[:1]
    if not is_on_its_way and not notice.in_full and history.is_too_little(amount, units or cheapest):
        history.adjustments += amount or 0
        return
    if loose := [unit for unit in units if not unit.goes_in]:
        history.return_of(loose)
    paid = (units[0].goes_in if units else known) or history.new_return()
    _note(paid, units, reversal)
    if reversal.is_payment:
        _pay(history, paid, units, reversal)
    elif units or not paid.is_only_a_refund:
        paid.handed_over.append(reversal.mail.sent_on)
        for unit in (unit for unit in units if unit.heard in (ItemStatus.OPEN, ItemStatus.RETURNING)):
            unit.heard = ItemStatus.RETURNED


def units_for_a_sum(history: History, amount: Decimal | None, *, in_part: bool = False) -> list[Unit]:
    """A refund that names no item is for those that went back. With none, it has to cover the order."""
    if amount and not in_part and _covers_the_order(history, amount):
        return [unit for unit in history.units if unit.status is not ItemStatus.REFUNDED] or history.units
    sent = [unit for unit in history.units if unit.goes_in and not unit.is_exchanged]
    unpaid = [unit for unit in sent if unit.has_gone_back and unit.heard is not ItemStatus.REFUNDED]
    unpaid += [u for u in sent if u.heard is ItemStatus.CANCELLED and u.goes_in and not u.goes_in.payments]
    requested = [unit for unit in sent if unit.status is ItemStatus.RETURNING]
    if amount and (exact := units_worth(amount, unpaid + requested)):
        return exact
    if unpaid or (requested and not history.is_too_little(amount, sorted(requested, key=lambda u: u.value or 0)[:1])):
        return [unit for unit in unpaid if unit.has_gone_back] or unpaid or requested
    if gone := [unit for unit in sent if not unit.is_open]:
        owed = value_of(gone)
        is_short = owed is None or sum(each.paid for each in history.returns) < owed * _ALL_BUT_CENTS
        return gone if is_short or not history.open_units else []
    return history.units if len(history.units) == 1 and not in_part else []


def _covers_the_order(history: History, amount: Decimal) -> bool:
    goods = value_of(unit for unit in history.units if not unit.is_replacement)
    whole = min(filter(None, (goods, paid_for_goods(history.order))), default=None)
    return whole is not None and amount >= whole * _ALL_BUT_CENTS


def _named(history: History, notice: Notice, preferred: tuple[ItemStatus, ...]) -> list[Unit]:
    units = [unit for unit in history.units if not _is_in_another_return(unit, notice)] or history.units
    # Once its replacement has come, an exchanged item is no longer the one that is meant.
    has_come = any(parcel.is_replacement and parcel.delivery_date for parcel in history.order.parcels)
    if has_come and not notice.is_exchange:
        units = [unit for unit in units if not (unit.is_exchanged and unit.has_gone_back)] or units
    found = units_named(notice.items, units, _rank(preferred)) if notice.items else None
    is_the_only_one = len(history.units) == len(notice.items) == 1 and history.units[0].item and not notice.in_part
    if is_the_only_one or (notice.in_full and not (found and _leaves_a_row_out(found, history))):
        return found if found and is_the_only_one else [unit for unit in units if not unit.is_replacement]
    if found and notice.in_part and len(found) == len(history.units):
        return []  # the mail lists the whole order, or the order's list is incomplete
    return _with_the_unlisted(found, units, notice) if found else []


def _with_the_unlisted(found: list[Unit], units: list[Unit], notice: Notice) -> list[Unit]:
    """A sum that is exactly that of more items shows that the mail's list was not read whole."""
    amount = notice.refund_promised or notice.refund_amount
    worth = (
        units_worth(amount + (notice.refund_fee or 0), [u for u in units if u.is_open or u in found]) if amount else []
    )
    return worth if set(found) < set(worth) else found


def _leaves_a_row_out(units: list[Unit], history: History) -> bool:
    """Then "in full" is said of the items that the mail names."""
    return {unit.row for unit in units} != {unit.row for unit in history.units}


def _is_in_another_return(unit: Unit, notice: Notice) -> bool:
    number = unit.goes_in.number if unit.goes_in and unit.has_gone_back else None
    return bool(number and notice.return_number and number != notice.return_number)


def _rank(preferred: tuple[ItemStatus, ...]) -> Rank:
    return lambda unit: preferred.index(unit.status) if unit.status in preferred else len(preferred)


def _return_meant(history: History, notice: Notice) -> Return | None:
    """By a mail whose items are not known: the return of its number or label, else the one that is under way."""
    returns = [each for each in history.returns if not each.is_cancellation and not each.is_only_a_refund]
    for each in returns:
        is_its_label = not set(each.tracking_numbers).isdisjoint(notice.return_tracking_numbers)
        if is_its_label or (each.number and each.number == notice.return_number):
            return each
    pending = [each for each in returns if not each.handed_over and not each.payments]
    latest = next(iter(pending[-1:] or (returns[-1:] if notice.handed_over else [])), None)
    return history.unnamed() if not latest or (notice.items and latest.units) else latest


def _by_sum(notice: Notice, units: list[Unit]) -> list[Unit]:
    """A mail that names no item is about the whole order, unless it or its sum says otherwise."""
    amount = notice.refund_promised or notice.refund_amount
    if amount and len(units) > 1:
        before_fee = amount + (notice.refund_fee or 0)
        if exact := units_worth(before_fee, units):
            return exact
        whole, prices = value_of(units), [unit.value for unit in units if unit.value]
        if whole and before_fee <= whole - min(prices):
            return []
    return [] if notice.in_part else units


def _note(going: Return, units: list[Unit], reversal: Reversal) -> None:
    notice = reversal.notice
    going.mails.append(reversal.mail)
    going.number, going.place = notice.return_number or going.number, notice.drop_off_place or going.place
    going.tracking_numbers += notice.return_tracking_numbers
    going.refund_times += filter(None, [notice.refund_time])
    going.is_paid_in_parts |= notice.more_follows and not reversal.is_payment
    if notice.refund_fee is None and notice.refund_fee_percent and (value := value_of(units)):
        going.fee = round(value * notice.refund_fee_percent / 100, 2)
    if notice.refund_fee is not None:
        going.fee = max(notice.refund_fee, going.fee or Decimal()) if reversal.is_payment else notice.refund_fee
    # A shop that lowers its promise and names no fee for it still owes the first.
    before = sum(unit.promised or 0 for unit in units) - (going.fee or 0) + going.fee_in_promise
    if notice.refund_promised and notice.refund_promised >= before and not reversal.is_payment:
        going.promised, going.fee_in_promise = notice.refund_promised, going.fee or Decimal()
        if units:
            promise(units, notice.refund_promised)


def _pay(history: History, going: Return, units: list[Unit], reversal: Reversal) -> None:
    if units:
        history.pay(units, _payment(reversal))
    else:
        going.payments.append(_payment(reversal))


def _payment(reversal: Reversal) -> Payment:
    return Payment(reversal.mail.sent_on, reversal.notice.refund_amount, reversal.notice.more_follows)
