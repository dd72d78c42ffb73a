"""What the user has said about an order, each to be taken back by itself."""

from dataclasses import dataclass
from zlib import crc32

from mailbot.accounts.account import Account
from mailbot.commands.answer import Result
from mailbot.domain.card import Card
from mailbot.domain.decision import Action, Decision
from mailbot.domain.item import LineItem
from mailbot.views.card import clipped
from mailbot.wording import first_and_more, money

_WORDS = {
    Action.RETURNING: "return",
    Action.RETURNED_PARTLY: "partly returned",
    Action.DISMISSED: "keep",
    Action.DEADLINE: "your date",
    Action.ADD: "adding this order",
}
_HIDE_THEIR_FORERUNNERS = (Action.NOTE, Action.DEADLINE, Action.DELIVERED, Action.SNOOZE)
# What was said later is about the card that these made: without its merge, one "returned" would close two orders.
_MAKE_THE_CARD = (Action.ADD, Action.MERGE)


@dataclass(frozen=True)
class Change:
    id: str
    label: str


def changes_to(account: Account, card: Card) -> list[Change]:
    return [Change(_id(*entry), f"Undo {_described(entry[1], card)}") for entry in _undoable(account, card).items()]


def take_back(account: Account, card: Card, change_id: str) -> Result:
    with account.transaction():
        for number, decision in _undoable(account, card).items():
            if _id(number, decision) == change_id:
                account.ingest.take_back(number, decision)
                return Result(f"Took back {_described(decision, card)}.")
    return Result("The order has changed since, so nothing was taken back. Look at it again.", done=False)


def _undoable(account: Account, card: Card) -> dict[int, Decision]:
    """By number, newest first."""
    found: dict[int, Decision] = {}
    for number, decision in reversed(account.decisions.about(card.all_refs).items()):
        later = [each.action for each in found.values()]
        is_hidden = decision.action in _HIDE_THEIR_FORERUNNERS and decision.action in later
        if not (is_hidden or (decision.action in _MAKE_THE_CARD and later)):
            found[number] = decision
    return found


def _id(number: int, decision: Decision) -> str:
    """A number alone is given out again after an undo."""
    return f"{number}-{crc32(decision.model_dump_json().encode()):x}"


def _described(decision: Decision, card: Card) -> str:
    amount = f" {money(decision.amount, card.currency)}" if decision.amount else ""
    items = [
        LineItem(name=clipped(each.name, 40), variant=each.variant, quantity=each.quantity) for each in decision.items
    ]
    which = first_and_more(tuple(item.description for item in items))
    return f"“{_WORDS.get(decision.action, decision.action)}{amount}”" + (f" for {which}" if which else "")
