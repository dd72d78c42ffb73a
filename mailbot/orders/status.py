"""Where an order stands, by its mail, the user's word and the day."""

from datetime import date

from mailbot.domain.card import Event, Refund, Status
from mailbot.domain.decision import Action, Decision, latest
from mailbot.domain.order import Order
from mailbot.domain.reading import MailType
from mailbot.wording import money

EXPIRING_DAYS = 7

_CLOSES = {
    Action.RETURNED: Status.RETURNED,
    Action.REFUNDED: Status.REFUNDED,
    Action.DISMISSED: Status.DISMISSED,
    Action.EXCHANGED: Status.RETURNED,
}
_USER_EVENTS = {
    Action.RETURNING: "You began a return",
    Action.EXCHANGED: "You exchanged it",
    Action.RETURNED: "You returned it",
    Action.RETURNED_PARTLY: "You returned a part",
    Action.REFUNDED: "You marked it refunded",
    Action.DISMISSED: "You decided to keep it",
}
_MAIL_EVENTS = {
    MailType.CANCELLATION: "Cancellation notice",
    MailType.RETURN: "Return notice",
    MailType.REFUND: "Refund notice",
}


def status_of(order: Order, decisions: list[Decision], last_day: date | None, today: date) -> Status:
    said = latest(decisions, *_CLOSES, Action.RETURNED_PARTLY, Action.RETURNING)
    closed = _CLOSES.get(said.action) if said else order.returns.status
    if closed is Status.RETURNED and (order.returns.refunded_on or order.returns.status is Status.REFUNDED):
        return Status.REFUNDED
    if closed:
        return closed
    if last_day is None or (last_day - today).days > EXPIRING_DAYS:
        return Status.ACTIVE
    return Status.EXPIRING_SOON if last_day >= today else Status.EXPIRED


def refund_of(order: Order, decisions: list[Decision], status: Status) -> Refund:
    returns, amount = order.returns, order.amount
    if status is Status.REFUNDED:
        received = returns.refunded or amount
        return Refund(
            received=received, shortfall=amount - received if amount and received and received < amount else None
        )
    said = latest(decisions, Action.RETURNED, Action.RETURNED_PARTLY)
    since = said.made_on if said else returns.returned_on
    if status is Status.RETURNED:
        awaited = amount and amount - (returns.refunded or 0)
        return Refund(awaited_since=since, awaited=awaited, received=returns.refunded)
    is_paid = since and returns.refunded_on and returns.refunded_on >= since
    return Refund(awaited_since=None if is_paid or status is Status.CANCELLED else since, received=returns.refunded)


def progress_notes(order: Order, status: Status, refund: Refund) -> list[str]:
    """Sentences for what the status alone does not tell."""
    notes = []
    is_open = status in (Status.ACTIVE, Status.EXPIRING_SOON)
    if is_open and order.preorder and not order.has_shipped:
        notes.append("A pre-order that has not shipped yet.")
    if is_open and order.returns.partly_cancelled:
        notes.append("A part of the order was cancelled.")
    if is_open and refund.awaited_since:
        notes.append("A part went back, and its refund is awaited.")
    elif is_open and order.returns.return_requested_on and not refund.received:
        notes.append("A return was requested. The card stays open until the shop has the parcel.")
    if refund.received and refund.shortfall:
        paid, short = money(refund.received, order.currency), money(refund.shortfall, order.currency)
        notes.append(f"The refund of {paid} is {short} short of the total.")
    elif refund.received and status is not Status.REFUNDED:
        notes.append(f"{money(refund.received, order.currency)} has been refunded.")
    return notes


def timeline_of(order: Order, decisions: list[Decision]) -> list[Event]:
    events = [(order.purchase_date, "Ordered" if order.purchase_date_is_stated else "First mail")]
    events += [(parcel.ship_date, "Shipped") for parcel in order.parcels if parcel.ship_date]
    events += [(parcel.delivery_date, "Delivered") for parcel in order.parcels if parcel.delivery_date]
    events += [(mail.sent_on, _MAIL_EVENTS[mail.type]) for mail in order.mails if mail.type in _MAIL_EVENTS]
    events += [(said.made_on, _USER_EVENTS[said.action]) for said in decisions if said.action in _USER_EVENTS]
    return [Event(day=day, what=what) for day, what in dict.fromkeys(events)]
