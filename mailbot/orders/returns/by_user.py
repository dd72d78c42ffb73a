"""What the user's word does to an order's history."""

from mailbot.domain.card import ItemStatus
from mailbot.domain.decision import Action, Decision
from mailbot.orders.returns.by_mail import exchange, units_for_a_sum
from mailbot.orders.returns.history import History
from mailbot.orders.returns.matching import units_chosen
from mailbot.orders.returns.records import GONE_BACK, Payment, Unit

_SAID = {
    Action.RETURNING: ItemStatus.RETURNING,
    Action.RETURNED: ItemStatus.RETURNED,
    Action.EXCHANGED: ItemStatus.RETURNED,
    Action.REFUNDED: ItemStatus.REFUNDED,
    Action.DISMISSED: ItemStatus.KEPT,
}
ACTIONS = {*_SAID, Action.RETURNED_PARTLY}

# Of like units, the one that a command means.
_PREFERRED = {
    Action.RETURNING: (ItemStatus.OPEN, ItemStatus.KEPT),
    Action.RETURNED: (ItemStatus.RETURNING, ItemStatus.OPEN, ItemStatus.KEPT),
    Action.EXCHANGED: (ItemStatus.RETURNING, ItemStatus.OPEN, ItemStatus.RETURNED),
    Action.REFUNDED: (ItemStatus.RETURNED, ItemStatus.RETURNING, ItemStatus.OPEN),
    Action.DISMISSED: (ItemStatus.OPEN, ItemStatus.RETURNING),
}


def obey(history: History, decision: Decision) -> None:
    units = _units_meant(history, decision)
    is_for_some = decision.action is Action.RETURNED and decision.items
    if decision.action is Action.RETURNED_PARTLY or (is_for_some and not units):
        _send_a_part(history, decision)
    elif decision.amount:
        _add_money(history, units if decision.items else [], decision)
    elif decision.action is Action.REFUNDED:
        _settle(history, units, decision)
    else:
        _mark(history, units, decision)


def _units_meant(history: History, decision: Decision) -> list[Unit]:
    if decision.action is Action.RETURNED_PARTLY:
        return []
    if decision.items:
        order = _PREFERRED[decision.action]

        def rank(unit: Unit) -> int:
            return order.index(unit.status) if unit.status in order else len(order)

        rows = [units_chosen(chosen, history.units, rank) for chosen in decision.items]
        if decision.action is Action.DISMISSED:  # "keep the mugs" means those that have not gone back
            rows = [[unit for unit in row if unit.status is ItemStatus.OPEN] or row for row in rows]
        return [unit for row in rows for unit in row]
    gone = [unit for unit in history.units if unit.has_gone_back and not unit.is_exchanged]
    if decision.action is Action.REFUNDED:
        units = gone if decision.in_part else [*gone, *history.open_units]
        return units if units or decision.in_part else history.units
    received = [unit for unit in history.units if unit.heard is not ItemStatus.CANCELLED]
    return history.open_units or received or history.units


def _mark(history: History, units: list[Unit], decision: Decision) -> None:
    status = _SAID[decision.action]
    new = [unit for unit in units if not unit.has_gone_back]
    for unit in units:
        if status is not ItemStatus.RETURNED or unit.status not in GONE_BACK:
            unit.said = status
    if status is ItemStatus.KEPT:
        for each in history.returns:
            each.is_explained = True
    elif new:
        going = history.return_of(new)
        going.is_requested |= status is ItemStatus.RETURNING
        if status is ItemStatus.RETURNED and (not going.handed_over or len(new) < len(going.units)):
            going.handed_over.append(decision.made_on)
    if decision.action is Action.EXCHANGED and (swapped := [unit for unit in units if not unit.is_exchanged]):
        exchange(history, history.return_of(swapped), swapped)


def _send_a_part(history: History, decision: Decision) -> None:
    """It leaves the card open, also after mail or an earlier word has closed it."""
    if not history.open_units:
        for unit in history.units:
            unit.heard, unit.said, unit.goes_in, unit.promised = ItemStatus.OPEN, None, None, None
        for each in history.returns:
            each.units, each.settled_on = [], None
    requested = [unit for unit in history.units if unit.status is ItemStatus.RETURNING]
    if requested and len(requested) < len(history.open_units):
        _mark(history, requested, decision.model_copy(update={"action": Action.RETURNED}))
        return
    going = history.unnamed()
    if not going or going.is_only_a_refund:
        going = history.new_return()
    going.handed_over.append(decision.made_on)
    going.is_explained = True


def _add_money(history: History, units: list[Unit], decision: Decision) -> None:
    """Where a mail has already told of the same sum, it is the same refund."""
    amount = decision.amount
    if any(payment.amount == amount and each.mails for each in history.returns for payment in each.payments):
        return
    part = history.unnamed()
    payment = Payment(decision.made_on, amount)
    if part and not part.is_only_a_refund and not units:
        part.payments.append(payment)
    elif (units := units or units_for_a_sum(history, amount)) and (
        any(unit.goes_in for unit in units) or not history.is_too_little(amount, units)
    ):
        history.pay(units, payment)
    else:
        history.new_return().payments.append(payment)


def _settle(history: History, units: list[Unit], decision: Decision) -> None:
    if loose := [unit for unit in units if not unit.goes_in]:
        history.return_of(loose)
    for unit in units:
        unit.said = ItemStatus.REFUNDED
    for each in history.returns:
        is_touched = not set(units).isdisjoint(each.units)
        if decision.items:
            is_meant = is_touched and all(unit.status is not ItemStatus.RETURNED for unit in each.units)
        else:
            is_meant = is_touched or bool(each.handed_over)
        if is_meant:
            each.settled_on = decision.made_on
