"""An open order's status by the day, and what a card says of its course."""

from collections.abc import Iterator
from datetime import date

from mailbot.domain.card import Event, Refund, Status
from mailbot.domain.decision import Action, Decision
from mailbot.domain.order import Order
from mailbot.domain.reading import MailType
from mailbot.orders.returns.progress import Progress
from mailbot.wording import money, short_day

EXPIRING_DAYS = 7
_MOST_SET_ASIDE = 3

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


def status_by(last_day: date | None, today: date) -> Status:
    """Of an order that still has an open item."""
    if last_day is None or (last_day - today).days > EXPIRING_DAYS:
        return Status.ACTIVE
    return Status.EXPIRING_SOON if last_day >= today else Status.EXPIRED


def progress_notes(order: Order, progress: Progress, refund: Refund) -> Iterator[str]:
    """Sentences for what neither the status nor the items tell."""
    if not progress.closed_as and order.preorder and not order.has_shipped:
        yield "A pre-order that has not shipped yet."
    if not progress.closed_as and progress.is_partly_cancelled:
        yield "A part of the order was cancelled."
    if (pending := progress.pending_return) and pending.mail:
        yield "A return was requested. The card stays open until the parcel is dropped off."
    if refund.other:
        yield f"{money(refund.other, order.currency)} came back apart from any return."


def verification_notes(order: Order, earlier_day: date | None, today: date) -> Iterator[str]:
    if order.unverified:
        yield "Unverified: its mail failed your provider's sender check and may be forged. Its links are left out."
    for mail in order.set_aside[:_MOST_SET_ASIDE]:
        kind = "mail" if mail.type is MailType.OTHER else f"{mail.type} mail"
        yield f"A {kind} of {short_day(mail.sent_on, today)} failed your provider's sender check, and was set aside."
    if earlier_day:
        yield f"If that mail is genuine, the last day is {short_day(earlier_day, today)}."


def timeline_of(order: Order, decisions: list[Decision]) -> list[Event]:
    events = [(order.purchase_date, "Ordered" if order.purchase_date_is_stated else "First mail")]
    events += [(parcel.ship_date, "Shipped") for parcel in order.parcels if parcel.ship_date]
    events += [(parcel.delivery_date, "Delivered") for parcel in order.parcels if parcel.delivery_date]
    events += [(mail.sent_on, _MAIL_EVENTS[mail.type]) for mail in order.mails if mail.type in _MAIL_EVENTS]
    events += [(said.made_on, _USER_EVENTS[said.action]) for said in decisions if said.action in _USER_EVENTS]
    return [Event(day=day, what=what) for day, what in dict.fromkeys(events)]
