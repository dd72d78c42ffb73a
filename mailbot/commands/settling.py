"""What becomes of chosen items: going back, gone, swapped, paid for or kept. Nothing here reads typed text."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from mailbot.commands.answer import Display, Result, changed_result
from mailbot.commands.choosing import Choice, ItemFilter
from mailbot.commands.context import CommandContext
from mailbot.commands.how_to_return import how_to_return
from mailbot.domain.card import Card, ItemStatus, RefundStatus, Status
from mailbot.domain.decision import Action, ChosenItem, Decision
from mailbot.errors import MailbotError
from mailbot.views.items import described
from mailbot.views.refund import RefundView
from mailbot.wording import money

STILL_HERE = ItemFilter(lambda item: item.is_open or item.status is ItemStatus.KEPT, is_exclusive=True)
GONE_BACK = ItemFilter(lambda item: item.is_open)
PAID_FOR = ItemFilter(lambda item: item.status is ItemStatus.RETURNED)

_MOST_NAMED = 5
_MOST_OF_THE_TOTAL = 2  # times; a larger refund is a slip, or an order's number


def mark_returned(context: CommandContext, choices: list[Choice], day: date | None) -> Result:
    if not (new := _not_yet(choices, Status.RETURNED, ItemStatus.RETURNED, ItemStatus.REFUNDED)):
        return _already("returned", choices)
    cards = _decide(context, Action.RETURNED, new, made_on=day or context.today)
    if any(card.refund_status in (RefundStatus.AWAITED, RefundStatus.OVERDUE) for card in cards):
        outlook = "I will watch for the refund."
    else:
        outlook = _refund_news(context, cards) or "The refund has already come."
    return _marked("returned", new, cards, outlook)


def mark_partly_returned(context: CommandContext, cards: list[Card], day: date | None) -> Result:
    changed = context.decide(Action.RETURNED_PARTLY, cards, made_on=day or context.today)
    return changed_result("Marked as partly returned. I will watch for the refund, and the rest stays open.", changed)


def mark_exchanged(context: CommandContext, choices: list[Choice], day: date | None) -> Result:
    cards = _decide(context, Action.EXCHANGED, choices, made_on=day or context.today)
    return _marked("exchanged", choices, cards, "No money is awaited for it.")


def mark_kept(context: CommandContext, choices: list[Choice]) -> Result:
    if not (new := _not_yet(choices, Status.DISMISSED, ItemStatus.KEPT)):
        return _already("kept", choices)
    cards = _decide(context, Action.DISMISSED, new)
    return _marked("kept", new, cards, "" if any(card.is_open for card in cards) else "No more reminders.")


def mark_refunded(context: CommandContext, choices: list[Choice], day: date | None) -> Result:
    waiting = _not_yet(choices, Status.REFUNDED, ItemStatus.REFUNDED)
    if not (new := [each for each in choices if each in waiting or each.card.refund_status is RefundStatus.SHORT]):
        return _already("refunded", choices)
    # Where only a part went back, its refund must not end the watch on the rest.
    made_on = day or context.today
    context.store(
        *(_decision(context, Action.REFUNDED, e, made_on=made_on, in_part=_has_a_part_back(e.card)) for e in new)
    )
    cards = _cards(context, new)
    return _marked("refunded", new, cards, "The rest stays open." if any(card.is_open for card in cards) else "")


def _has_a_part_back(card: Card) -> bool:
    return card.is_open and card.refund_status is not None


def add_refund(
    context: CommandContext, choices: list[Choice], amount: Decimal, currency: str | None, day: date | None
) -> Result:
    """Money that came with no mail."""
    card = choices[0].card
    if choices[1:]:
        raise MailbotError("A sum is for one order. Write a line for each.")
    if currency and card.currency and currency != card.currency:
        raise MailbotError(f"{card.code} was paid in {card.currency}. Give the sum in that.")
    if not amount or (card.amount and amount > card.amount * _MOST_OF_THE_TOTAL):
        raise MailbotError(f"{money(amount, card.currency)} cannot be a refund for {card.code}. Check the sum.")
    cards = _decide(context, Action.REFUNDED, choices, amount=amount, made_on=day or context.today)
    return changed_result(f"Noted a refund of {money(amount, card.currency)}. {_refund_news(context, cards)}", cards)


def begin_return(context: CommandContext, choices: list[Choice]) -> Result:
    if choices[1:]:
        raise MailbotError("Each order goes back its own way. Write a line for each.")
    choice, card = choices[0], choices[0].card
    is_gone = card.status in (Status.RETURNED, Status.REFUNDED, Status.CANCELLED)
    if not any(map(STILL_HERE.applies_to, choice.items)) if choice.items else is_gone:
        raise MailbotError(f'That has gone back or was cancelled. "show {card.code}" has what I know.')
    # Asked again with no item, it must not add the items that the user means to keep.
    if not _not_yet(choices, None, ItemStatus.RETURNING) or (card.pending_return and not choice.numbers):
        result = Result("It is already marked to go back.", (card,), display=Display.ITEMS)
    else:
        outlook = f'The shop does not know yet. I will remind you until it is dropped off or you say "{_done(choice)}".'
        result = _marked("going back", choices, _decide(context, Action.RETURNING, choices), outlook)
    details, links = how_to_return(context, result.cards[0])
    return replace(result, details=details, links=links)


def _done(choice: Choice) -> str:
    places = ", ".join(f"item {index + 1}" for index in choice.numbers)
    return f"returned {choice.card.code} {places}".strip()


def _not_yet(choices: list[Choice], whole: Status | None, *states: ItemStatus) -> list[Choice]:
    """Saying a thing twice must not take two undos, or restart the wait for a refund."""
    new = []
    for choice in choices:
        numbers = {index: n for index, n in choice.numbers.items() if choice.card.items[index].status not in states}
        if numbers or not (choice.numbers or choice.card.status is whole):
            new.append(Choice(choice.card, numbers))
    return new


def _decide(context: CommandContext, action: Action, choices: list[Choice], **details: object) -> tuple[Card, ...]:
    context.store(*(_decision(context, action, each, **details) for each in choices))
    return _cards(context, choices)


def _decision(context: CommandContext, action: Action, choice: Choice, **details: object) -> Decision:
    return context.decision(action, refs=choice.card.refs, items=_chosen(choice), **details)


def _cards(context: CommandContext, choices: list[Choice]) -> tuple[Card, ...]:
    return context.cards_of(*(ref for each in choices for ref in each.card.refs))


def _chosen(choice: Choice) -> list[ChosenItem]:
    items = choice.card.items
    return [
        ChosenItem(name=items[index].name, variant=items[index].variant, index=index, quantity=number)
        for index, number in choice.numbers.items()
    ]


def _already(word: str, choices: list[Choice]) -> Result:
    return Result(f"Already marked as {word}.", tuple(choice.card for choice in choices), display=Display.ITEMS)


def _marked(word: str, choices: list[Choice], cards: tuple[Card, ...], outlook: str) -> Result:
    names = [described(each.card.items[index], n) for each in choices for index, n in each.numbers.items()]
    is_listed = len(names) <= _MOST_NAMED and all(choice.numbers for choice in choices)
    message = f"Marked as {word}: {', '.join(names)}." if is_listed else f"Marked as {word}."
    return replace(changed_result(f"{message} {outlook}".strip(), cards), display=Display.ITEMS)


def _refund_news(context: CommandContext, cards: tuple[Card, ...]) -> str:
    return " ".join(filter(None, (RefundView(card, context.today).sentence for card in cards)))
