"""Which card the user means by ORDER. One that merely fits best is never chosen."""

import re
from collections.abc import Callable
from datetime import date

from mailbot.domain.card import Card
from mailbot.domain.item import with_plain_sizes
from mailbot.domain.shop import shop_handle, shop_handles
from mailbot.errors import MailbotError
from mailbot.orders.words import words_of
from mailbot.wording import one_line

SHORTEST_ID_ENDING = 4
_MOST_CANDIDATES = 20
_LONGEST_RUN = 6  # words of one id or one shop's name
ITEM_LABELS = frozenset({"size", "sz", "color", "colour", "in", "one", "pair"})


class NoCardError(MailbotError):
    pass


class SeveralCardsError(MailbotError):
    def __init__(self, text: str, cards: list[Card]) -> None:
        self.cards = cards[:_MOST_CANDIDATES]
        self.reason = f'{len(cards)} orders fit "{one_line(text)}". Name one by its code.'
        lines = [one_line(f"{card.code}: {card.title}, {card.merchant_display_name}") for card in self.cards]
        super().__init__("\n  ".join([self.reason, *lines]))


def find_card(cards: list[Card], text: str, today: date) -> Card:
    found = fitting(cards, text, today)
    if len(found) > 1:
        raise SeveralCardsError(text, found)
    if found:
        return found[0]
    raise no_card(text)


def no_card(text: str) -> NoCardError:
    if not words_of(text):
        return NoCardError("Say which order: by its code, its order number, or words from its shop or item.")
    return NoCardError(f'No order fits "{one_line(text)}". Name it by its code or its order number.')


def find_cards(cards: list[Card], text: str, today: date) -> list[Card]:
    """One ORDER, or several parted by commas, by "and", or if all are codes or ids by spaces."""
    parts = dict.fromkeys(filter(None, map(str.strip, re.split("[,;]", text))))
    found = [find_card(cards, name, today) for part in parts or [text] for name in _names_in(part, cards, today)]
    return list({card.order_key: card for card in found}.values())


def _names_in(part: str, cards: list[Card], today: date) -> list[str]:
    words = part.split()
    if len(words) < 2 or fitting(cards, part, today):
        return [part]
    if all(named_exactly(cards, word) for word in words):
        return words
    return [name for name in re.split(r"(?i)(?:^| )(?:and|&|\+) ", part) if name] or [part]


def fitting(cards: list[Card], text: str, today: date) -> list[Card]:
    if exact := named_exactly(cards, text):
        return exact
    handle, words = shop_handle(text), words_of(text)
    found = [card for card in cards if _ends_an_id(card, handle) or (words and _has_words(card, words))]
    # Else every order of past years would make a shop's name ambiguous.
    return [card for card in found if card.is_recent(today)] or found


def named_exactly(cards: list[Card], text: str) -> list[Card]:
    handle = shop_handle(text)
    return [card for card in cards if handle and (handle in _names(card) or handle in _ids(card))]


def telling_words(text: str) -> set[str]:
    """Those that any order which fits the text has in its `search_text`. Sizes and counts have other spellings."""
    words = set(words_of(text)) & set(words_of(with_plain_sizes(text)))
    return {word for word in words if len(word) > 2} - ITEM_LABELS - {"more"}


def without_order(card: Card, text: str) -> list[str]:
    """The words that name neither the order nor its shop."""
    if named_exactly([card], text):
        return []
    words, shop = words_of(text), [card.merchant_display_name, card.merchant_domain or ""]
    shop_names = {
        "".join(words_of(name)) for name in (*shop, *shop_handles(card.merchant_domain, card.merchant_display_name))
    }
    handles = {*_names(card), *_ids(card), *map(shop_handle, card.tracking_numbers)}
    words = _without_run(words, lambda run: run in handles or _ends_an_id(card, run))
    words = _without_run(_without_run(words, shop_names.__contains__), handles.__contains__)
    # The "M" of H&M is a size, and the "shirt" of Shirt Co may be one item of several.
    loose = {word for word in words_of(" ".join(shop)) if word[1:]} - {*words_of(" ".join(card.item_descriptions))}
    return [word for word in words if word not in loose]


def _without_run(words: list[str], is_meant: Callable[[str], bool]) -> list[str]:
    """Without the longest run of words that, written as one, is meant."""
    for length in range(min(len(words), _LONGEST_RUN), 0, -1):
        for start in range(len(words) - length + 1):
            if is_meant("".join(words[start : start + length])):
                return words[:start] + words[start + length :]
    return words


def _names(card: Card) -> list[str]:
    return [name.casefold() for name in (card.code, card.order_key, *card.former_names)]


def _ids(card: Card) -> list[str]:
    return [shop_handle(each) for each in (card.order_id, *card.other_order_ids) if each]


def _ends_an_id(card: Card, handle: str) -> bool:
    return len(handle) >= SHORTEST_ID_ENDING and any(order_id.endswith(handle) for order_id in _ids(card))


def _has_words(card: Card, words: list[str]) -> bool:
    shop = [card.merchant_display_name, card.merchant_domain or ""]
    texts = [
        *shop,
        *shop_handles(card.merchant_domain, card.merchant_display_name),
        *card.item_descriptions,
        card.title,
    ]
    own = {*words_of(" ".join([*texts, *card.tracking_numbers])), *_names(card), *_ids(card)}
    # The parts of an id that was typed with its dashes only count together.
    unknown = [word for word in words if word not in own]
    is_named = len("".join(word for word in words if word not in ("com", "more"))) > 1
    return is_named and (not unknown or _ends_an_id(card, "".join(unknown)) or "".join(unknown) in _ids(card))
