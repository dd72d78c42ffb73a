"""The buttons of an order and of each of its items. Whatever is still here can be marked as gone back, however late."""

from dataclasses import dataclass
from datetime import date

from mailbot.domain.card import Card, ItemStatus, Status
from mailbot.views.card import Button, CardView, refund_buttons
from mailbot.views.items import ItemView, item_views
from mailbot.web.sidebar.refunds import is_owed


@dataclass(frozen=True)
class ItemRow:
    text: str
    price: str | None
    state: str | None
    is_open: bool
    buttons: list[Button]


def order_buttons(card: Card, today: date) -> list[Button]:
    """But for those about its refund, and for how to return, which have boxes of their own."""
    if not (card.is_open or card.status is Status.EXPIRED):
        return []
    elsewhere = {button.command for button in refund_buttons(card)}
    elsewhere |= {f"return {card.code}"} if card.pending_return else set()
    buttons = [button for button in CardView(None, card, today).replies if button.command not in elsewhere]
    if not any(button.command == f"returned {card.code}" for button in buttons):
        scope = " all" if sum(item.is_open for item in card.items) > 1 else ""
        buttons.insert(0, Button(f"Returned{scope}", f"returned {card.code}"))
    return buttons if item_views(card) else [*buttons, Button("Exchanged", f"exchanged {card.code}")]


def item_rows(card: Card) -> list[ItemRow]:
    return [ItemRow(each.text, each.price, each.state, each.item.is_open, _buttons(each)) for each in item_views(card)]


def _buttons(view: ItemView) -> list[Button]:
    card, item, place = view.card, view.item, f"item {view.place}"
    if not item.is_open:
        is_unpaid = item.status is ItemStatus.RETURNED and item.sent_back and is_owed(card)
        return [Button("Refunded", f"refunded {card.code} {place}")] if is_unpaid else []
    whole = f"returned {card.code} {place}"
    returned = [Button("Returned", whole)]
    if (item.quantity or 1) - item.settled > 1:
        returned = [Button("Returned one", f"returned {card.code} one of {place}"), Button("Returned all", whole)]
    others = [button for button in view.buttons if card.is_open and button.command != whole]
    return [*returned, *others, Button("Exchanged", f"exchanged {card.code} {place}")]
