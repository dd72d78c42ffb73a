"""Finding orders for a request."""

import unicodedata
from datetime import date
from http import HTTPStatus

from fastapi import HTTPException

from mailbot.accounts.account import Account
from mailbot.commands.matching import named_exactly
from mailbot.domain.card import Card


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
    words = _bare_words(query)
    if not words:
        return cards
    return [card for card in cards if _has_all(searchable(card), words)]


def searchable(card: Card) -> str:
    shop, ids = (card.merchant_display_name, card.merchant_domain), (card.code, card.order_id, *card.other_order_ids)
    texts = (*shop, *ids, *card.item_descriptions, *card.tracking_numbers, card.notes)
    return " ".join(_bare_words(" ".join(filter(None, texts))))


def _has_all(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)


def _bare_words(text: str) -> list[str]:
    """Without case, accents and punctuation. The sidebar treats what is typed in the same way."""
    words = unicodedata.normalize("NFKD", text).lower().split()
    return [bare for word in words if (bare := "".join(filter(str.isalnum, word)))]
