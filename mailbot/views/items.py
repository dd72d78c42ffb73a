"""A card's items in words, each with its own actions."""

from dataclasses import dataclass

from mailbot.domain.card import Card, CardItem, ItemStatus
from mailbot.views.card import Button, clipped
from mailbot.wording import money


@dataclass(frozen=True)
class ItemView:
    card: Card
    item: CardItem
    place: int  # from 1, as commands name it

    @property
    def text(self) -> str:
        return described(self.item)

    @property
    def price(self) -> str | None:
        return None if self.item.amount is None else money(self.item.amount, self.card.currency)

    @property
    def state(self) -> str | None:
        item = self.item
        if item.status is ItemStatus.RETURNED and item.is_exchanged:
            return "exchanged"
        if item.status is not ItemStatus.OPEN:
            return "to send back" if item.status is ItemStatus.RETURNING else item.status.value
        if item.settled:
            return f"{(item.quantity or 1) - item.settled} still open"
        return "final sale" if item.final_sale else None

    @property
    def buttons(self) -> list[Button]:
        if not self.item.is_open or self.item.final_sale:
            return []
        verbs = ("returned", "keep", "return") if self.item.status is ItemStatus.OPEN else ("returned", "keep")
        return [Button(verb.capitalize(), f"{verb} {self.card.code} item {self.place}") for verb in verbs]


def item_views(card: Card) -> list[ItemView]:
    """None for a lone item, which the card's title and buttons stand for."""
    is_lone = len(card.items) == 1 and (card.items[0].quantity or 1) == 1
    return [] if is_lone else [ItemView(card, item, place) for place, item in enumerate(card.items, 1)]


def described(item: CardItem, quantity: int | None = None) -> str:
    """A long name gives way to the variant, which is what tells two sizes apart."""
    update = {"name": clipped(item.name, 60), "variant": item.variant and clipped(item.variant, 40)}
    return item.model_copy(update=update | {"quantity": quantity or item.quantity}).description
