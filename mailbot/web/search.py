"""Finding orders for a request."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from http import HTTPStatus

from fastapi import HTTPException

from mailbot.accounts.account import Account
from mailbot.commands.matching import named_exactly
from mailbot.domain.card import Card


@dataclass(frozen=True)
class SearchRules:
    """The sidebar searches as the user types, by the same rules."""

    letters: dict[str, str]  # those that are no plain letter with an accent
    labels: list[str]  # words that are copied with a number, as in "Order no. AB51519"


SEARCH_RULES = SearchRules(
    letters={"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ς": "σ"},
    labels=[
        *("order", "tracking", "number", "no", "nr", "n", "id", "ref", "reference", "code", "invoice", "confirmation"),
        *("bestellung", "bestellnummer", "bestellnr", "commande", "numero", "pedido", "ordine", "ordernummer"),
    ],
)
_LETTERS = str.maketrans(SEARCH_RULES.letters)
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def one_card(account: Account, name: str, today: date) -> Card:
    cards = named_exactly(account.cards(today), name)
    if not cards:
        raise HTTPException(HTTPStatus.NOT_FOUND, "No order has this key, code or id. GET /api/orders lists them.")
    if len(cards) > 1:
        codes = ", ".join(card.code for card in cards)
        raise HTTPException(HTTPStatus.CONFLICT, f"Several orders have this id. Name one by its code: {codes}.")
    return cards[0]


def matching(cards: list[Card], query: str) -> list[Card]:
    """Those in which every word occurs, whole or as a part."""
    typed = _bare_words(query)
    if not typed:
        return cards
    words = [word for word in typed if word not in SEARCH_RULES.labels] or typed
    return [card for card in cards if _has_all(f"{card_words(card)} {searchable(card.notes)}", words)]


def card_words(card: Card) -> str:
    """All that a search looks through, but for the note."""
    shop, ids = (card.merchant_display_name, card.merchant_domain), (card.code, card.order_id, *card.other_order_ids)
    return searchable(*shop, *ids, *card.item_descriptions, *card.tracking_numbers)


def searchable(*texts: str | None) -> str:
    """Müller is there as "muller" and as "mueller"."""
    text = unicodedata.normalize("NFC", " ".join(filter(None, texts))).lower()
    spellings = dict.fromkeys((text, text.translate(_SPELLED_OUT)))
    return " ".join(dict.fromkeys(_bare_words(" ".join(spellings))))


def _has_all(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)


def _bare_words(text: str) -> list[str]:
    """Without case, accents and punctuation."""
    words = re.split(r"[\s#:]", unicodedata.normalize("NFKD", text).lower().translate(_LETTERS))
    return [bare for word in words if (bare := "".join(filter(str.isalnum, word)))]
