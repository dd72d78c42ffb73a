"""Where each item stands by the user's word, and the money that follows from it."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from mailbot.domain.card import CardItem, ItemStatus, PendingReturn, Refund, RefundStatus, Status
from mailbot.domain.decision import Action, ChosenItem, Decision, latest
from mailbot.domain.item import LineItem
from mailbot.domain.order import Order
from mailbot.domain.reading import MailType
from mailbot.orders.status import refund_of, status_of

REFUND_WAIT = timedelta(14)

_SAID = {
    Action.RETURNING: ItemStatus.RETURNING,
    Action.RETURNED: ItemStatus.RETURNED,
    Action.EXCHANGED: ItemStatus.RETURNED,
    Action.REFUNDED: ItemStatus.REFUNDED,
    Action.DISMISSED: ItemStatus.KEPT,
}
_CLOSED_AS = {  # the first that any item has closes the card
    ItemStatus.RETURNED: Status.RETURNED,
    ItemStatus.REFUNDED: Status.REFUNDED,
    ItemStatus.KEPT: Status.DISMISSED,
    ItemStatus.CANCELLED: Status.CANCELLED,
}


@dataclass(frozen=True)
class Progress:
    status: Status
    items: tuple[CardItem, ...]
    at_stake: Decimal | None
    refund: Refund
    expected: Decimal | None
    refund_status: RefundStatus | None
    pending_return: PendingReturn | None


def progress_of(order: Order, decisions: list[Decision], last_day: date | None, today: date) -> Progress:
    whole = [each for each in decisions if not each.items and each.amount is None]
    status, said = status_of(order, whole, last_day, today), latest(whole, *_SAID)
    refund, is_closed = refund_of(order, whole, status), status in _CLOSED_AS.values()
    is_returning = not is_closed and bool(said and said.action is Action.RETURNING)
    rest = next((each for each, closed in _CLOSED_AS.items() if closed is status), ItemStatus.OPEN)
    rest = ItemStatus.RETURNING if is_returning else rest
    is_swap = bool(said and said.action is Action.EXCHANGED)
    words = _last_words(order, decisions)
    items = tuple(_item(item, own, rest, is_swap) for item, own in zip(order.items, words, strict=True))
    if any(words) and not any(item.is_open for item in items):
        status = next(closed for each, closed in _CLOSED_AS.items() if any(item.status is each for item in items))

    is_back = status in (Status.RETURNED, Status.REFUNDED)
    expected = order.amount if is_back and not is_swap else None
    if any(words):
        expected = _total([item.share(item.sent_back) for item in items if item.sent_back])
    days = [each.made_on for own in words for each in own if each.action is Action.RETURNED]
    by_word = latest(whole, Action.RETURNED, Action.RETURNED_PARTLY)
    returned_on = max([*days, by_word.made_on] if by_word else days, default=order.returns.returned_on)
    payments = [each for each in decisions if each.action is Action.REFUNDED]
    sums = [each.amount for each in payments if each.amount]
    is_settled = bool(said and said.action is Action.REFUNDED)
    if (days or sums) and not is_settled:
        received = sum(sums, order.returns.refunded or Decimal()) or None
        refund = Refund(received=received) if received else Refund(awaited_since=returned_on, awaited=expected)
        status = Status.REFUNDED if received and status is Status.RETURNED else status
    elif is_swap:
        refund = Refund(received=refund.received)
    elif is_settled and any(words):
        refund = Refund(received=expected)
    missing = expected - refund.received if expected and refund.received and not is_settled else Decimal()
    refund = refund.model_copy(
        update={
            "shortfall": missing if expected and missing > max(expected / 50, Decimal(1)) else None,
            "returned_on": returned_on,
            "paid_on": payments[-1].made_on if payments else order.returns.refunded_on,
        }
    )
    left = _total([item.share((item.quantity or 1) - item.settled) for item in items if item.is_open])
    label = next((mail for mail in reversed(order.mails) if mail.type is MailType.RETURN), None)
    is_pending = any(item.status is ItemStatus.RETURNING for item in items) if items else is_returning
    return Progress(
        status=status,
        items=items,
        at_stake=left if any(item.settled for item in items) else order.amount,
        refund=refund,
        expected=expected,
        refund_status=_refund_status(refund, expected, today),
        pending_return=PendingReturn(mail=label) if is_pending else None,
    )


def _refund_status(refund: Refund, expected: Decimal | None, today: date) -> RefundStatus | None:
    if refund.shortfall:
        return RefundStatus.SHORT
    if refund.awaited_since:
        return RefundStatus.OVERDUE if today - refund.awaited_since >= REFUND_WAIT else RefundStatus.AWAITED
    return RefundStatus.COMPLETE if expected and refund.received else None


def _last_words(order: Order, decisions: list[Decision]) -> list[list[Decision]]:
    """For each row, the decision that holds for each of its units that has one."""
    words: list[list[Decision]] = [[] for _ in order.items]
    for decision in decisions:
        for chosen in decision.items:
            if (index := _index_of(chosen, order)) is not None:
                settled = [each for each in words[index] if each.action is not Action.RETURNING]
                words[index] = (settled + [decision] * chosen.quantity)[-(order.items[index].quantity or 1) :]
    return words


def _index_of(chosen: ChosenItem, order: Order) -> int | None:
    alike = [i for i, item in enumerate(order.items) if (item.name, item.variant) == (chosen.name, chosen.variant)]
    return chosen.index if chosen.index in alike else next(iter(alike), None)


def _item(item: LineItem, words: list[Decision], rest: ItemStatus, is_swap: bool) -> CardItem:
    own = [each for each in words if each.action is not Action.RETURNING or rest not in _CLOSED_AS]
    others = (item.quantity or 1) - len(own)
    states = [_SAID[each.action] for each in own] + [rest] * others
    is_rest_back = rest in (ItemStatus.RETURNED, ItemStatus.REFUNDED) and not is_swap
    return CardItem(
        **dict(item),
        status=next(each for each in (ItemStatus.RETURNING, ItemStatus.OPEN, *_CLOSED_AS) if each in states),
        settled=sum(each in _CLOSED_AS for each in states),
        sent_back=sum(each.action in (Action.RETURNED, Action.REFUNDED) for each in own) + others * is_rest_back,
    )


def _total(amounts: list[Decimal | None]) -> Decimal | None:
    return None if not amounts or None in amounts else sum(filter(None, amounts), Decimal())
