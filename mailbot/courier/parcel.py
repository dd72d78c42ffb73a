"""Which items are in the courier's parcel."""

from datetime import date

from mailbot.accounts.account import Account
from mailbot.domain.card import Card, Status
from mailbot.domain.decision import Action, ChosenItem, Decision
from mailbot.domain.pickup import Job
from mailbot.orders.refs import mail_of

GONE = (Status.RETURNED, Status.REFUNDED, Status.CANCELLED)


def card_of(account: Account, job: Job, today: date) -> Card | None:
    cards = account.cards(today, account.orders.of_mails(set(map(mail_of, job.refs))))
    return next((card for card in cards if not card.all_refs.isdisjoint(job.refs)), None)


def going_back(card: Card) -> tuple[ChosenItem, ...]:
    """None if no item is marked, which means the whole order."""
    return tuple(
        ChosenItem(name=item.name, variant=item.variant, index=index, quantity=item.returning)
        for index, item in enumerate(card.items)
        if item.returning
    )


def mark_returned(account: Account, job: Job, today: date) -> None:
    """Items that were marked only after the booking, beside those that it was for, may still be at home."""
    if not (card := card_of(account, job, today)) or card.status in GONE:
        return
    items = going_back(card)
    if job.items:
        booked = {(each.name, each.variant, each.index): each for each in job.items}
        pairs = ((each, booked.get((each.name, each.variant, each.index))) for each in items)
        items = tuple(min(now, then, key=lambda each: each.quantity) for now, then in pairs if then)
    if items or not job.items:
        account.ingest.decide(Decision(action=Action.RETURNED, made_on=today, refs=card.refs, items=items))
