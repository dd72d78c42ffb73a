"""Which order, which of its items and how many the user means. It knows nothing of how a command is worded."""

from collections.abc import Callable
from dataclasses import dataclass

from mailbot.commands.context import CommandContext
from mailbot.commands.matching import ITEM_LABELS, SeveralCardsError, no_card, without_order
from mailbot.domain.card import Card, CardItem
from mailbot.domain.item import with_plain_sizes
from mailbot.errors import MailbotError
from mailbot.orders.words import words_of
from mailbot.wording import count, one_line

_MOST_WORDS = 40


@dataclass(frozen=True)
class Mention:
    """What the user said of one order, or of some of its items."""

    words: str  # a code, an id, or words from the shop and from an item's name and variant
    place: int | None = None  # on the card, from 1
    number: int | None = None  # how many
    every: bool = False  # all that fit, as in "both shirts"


@dataclass(frozen=True)
class Choice:
    card: Card
    numbers: dict[int, int]  # how many of the item at each index of the card; empty for the whole order

    @property
    def items(self) -> list[CardItem]:
        return [self.card.items[index] for index in self.numbers] if self.numbers else list(self.card.items)


@dataclass(frozen=True)
class ItemFilter:
    """Which items a command can mean, for when the words fit several."""

    applies_to: Callable[[CardItem], bool]
    is_exclusive: bool = False  # it cannot mean the others, so they make no doubt


class WhichItemError(MailbotError):
    def __init__(self, reason: str, card: Card, indexes: list[int] | None = None) -> None:
        super().__init__(reason)
        self.card, self.indexes = card, indexes or list(range(len(card.items)))


def choose(context: CommandContext, mentions: list[Mention], purpose: ItemFilter) -> list[Choice]:
    """One choice for each order. After an item, a mention that names no order may go on about the same one."""
    chosen: dict[str, Choice] = {}
    last: Choice | None = None
    for mention in mentions:
        goes_on = (
            last
            and (last.numbers or mention.place)
            and not context.named(mention.words)
            and _is_about(last.card, mention)
        )
        card = last.card if last and goes_on else _card(context, mention)
        earlier = chosen.get(card.order_key)
        taken = earlier.numbers if earlier else {}
        # "K7Q, the pants" means the pants, and so does "the pants, K7Q".
        last = chosen[card.order_key] = Choice(card, taken | _numbers(card, mention, purpose))
    return [_simplified(choice) for choice in chosen.values()]


def units(item: CardItem) -> int:
    return item.quantity or 1


def _card(context: CommandContext, mention: Mention) -> Card:
    text, typed = mention.words, mention.words.split()
    if len(typed) > _MOST_WORDS or not words_of(text):
        raise no_card(text)
    if not (cards := context.named(text) or (context.named(typed[0]) if typed[1:] else [])):
        cards = [card for card in context.candidates(text) if _is_about(card, mention)]
        cards = [card for card in cards if card.is_recent(context.today)] or cards
        cards = cards if len("".join(words_of(text.removesuffix("com")))) > 1 else []
    if len(cards) > 1:
        cards = [card for card in cards if _is_about(card, mention)] or cards
    if len(cards) > 1:
        raise SeveralCardsError(text, cards)
    if not cards:
        raise no_card(text)
    return cards[0]


def _is_about(card: Card, mention: Mention) -> bool:
    words = _item_words(card, mention.words)
    return not words or bool(_fitting(card, words))


def _numbers(card: Card, mention: Mention, purpose: ItemFilter) -> dict[int, int]:
    words = _item_words(card, mention.words)
    if not (words or mention.place or mention.number):
        return {}
    indexes = _fitting(card, words)
    if mention.place:
        if mention.place > len(card.items):
            raise WhichItemError(f"I know {count(len(card.items), 'item')} of {card.code}.", card)
        indexes = [index for index in indexes if index == mention.place - 1]
    if not indexes and len(card.items) < 2:
        raise no_card(mention.words)
    if not indexes:
        raise WhichItemError(f'No item of {card.code} fits "{one_line(mention.words)}".', card)
    likely = [index for index in indexes if purpose.applies_to(card.items[index])] or indexes
    indexes = likely if purpose.is_exclusive else indexes
    available = sum(units(card.items[index]) for index in indexes)
    if mention.number and mention.number > available:
        raise WhichItemError(f"{card.code} has only {available} of that.", card, indexes)
    if mention.every or mention.number == available or (len(indexes) == 1 and not mention.number):
        return {index: units(card.items[index]) for index in indexes}
    if len({(card.items[index].name, card.items[index].variant) for index in indexes}) > 1:
        raise WhichItemError(f"{len(indexes)} items of {card.code} fit. Say which.", card, indexes)
    return _first_units(card, list(dict.fromkeys(likely + indexes)), mention.number or units(card.items[likely[0]]))


def _first_units(card: Card, indexes: list[int], wanted: int) -> dict[int, int]:
    """Of like rows, any will do."""
    numbers = {}
    for index in indexes:
        if taken := min(wanted, units(card.items[index])):
            numbers[index], wanted = taken, wanted - taken
    return numbers


def _simplified(choice: Choice) -> Choice:
    is_all = choice.numbers == {index: units(item) for index, item in enumerate(choice.card.items)}
    return Choice(choice.card, {} if is_all else dict(sorted(choice.numbers.items())))


def _item_words(card: Card, text: str) -> list[str]:
    """What is left of the text once the order has been named."""
    words = without_order(card, text)
    if words == words_of(card.title) and (len(card.items) < 2 or "more" in words):
        return []
    return [word for word in without_order(card, with_plain_sizes(text)) if word not in ITEM_LABELS] if words else []


def _fitting(card: Card, words: list[str]) -> list[int]:
    own = [words_of(with_plain_sizes(item.description)) for item in card.items]
    return [index for index, has in enumerate(own) if set(words) <= set(has)]
