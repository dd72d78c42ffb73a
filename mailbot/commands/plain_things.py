"""The words of a clause that name one of the user's orders or items, and its day and sum."""

import re
from collections import defaultdict
from difflib import get_close_matches
from itertools import groupby

from mailbot.commands.matching import SHORTEST_ID_ENDING
from mailbot.commands.plain.phrases import idle_words, phrase, table
from mailbot.domain.card import Card
from mailbot.domain.item import with_plain_sizes
from mailbot.domain.shop import shop_handle
from mailbot.orders.words import words_of

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,4}(?:ary|ch|il|e|y|ust|ber)|t)?"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_NUMBER = "one|two|three|four|five|six"
_SPAN = rf"(?:\d{{1,3}}|a|{_NUMBER}|ten)[ -]?(?:day|week|month)s?"
DAY = re.compile(
    rf"\b(?:yesterday|today|tomorrow|next week|{_SPAN} ago|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d{{2,4}})?"
    rf"|(?:(?:last|this|next) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day(?! (?:the )?\d| {_MONTH}\b)"
    rf"|(?:{_MONTH} {_NTH}|{_NTH} (?:of )?{_MONTH})(?: \d{{4}})?"
    rf"|the \d\d?(?:st|nd|rd|th)(?! (?:item|one|pair|of|{_MONTH})\b))\b"
)
SPAN = re.compile(rf"\b{_SPAN}(?: (?:from|after|of) (?:the )?(?:delivery|shipping|dispatch|order|purchase))?\b")
SUM = re.compile(
    r"[$€£] ?\d+(?:[.,]\d+)*|\b\d+(?:[.,]\d+)* ?(?:[$€£]|(?:usd|eur|gbp|euros?|dollars|bucks|quid|pounds)\b)"
    r"|\b\d+[.,]\d\d\b"
)
BARE_SUM = re.compile(r"\b(?<!size )(?<!item )(?<![-#.])\d{2,3}\b(?![-.]\w)")
_QUANTITY = re.compile(
    rf"(?<!\S)(?<!size )(?<!the )(?<!item )({_NUMBER}|[1-6])(?: ?x| pairs?)?(?: (?:out )?of)?(?: the| my)?"
    rf"(?: (?:[2-9]|{_NUMBER}))? (?=[a-z])(?!and\b)"
)
_PLACES = ("at", "to", "in", "into", "on", "via", "with", "by", "for", "after", "through")
_TOKEN = re.compile(r"item \d\d?\b|[^\W_]+(?:[-'.][^\W_]+)*")


class Vocabulary:
    """What the user's own orders are called. Beside an unknown word, only a thing's own noun or a code decides."""

    def __init__(self, cards: list[Card]) -> None:
        self._handles: set[str] = set()
        self._written: dict[str, str] = {}  # by stem
        self._nouns: set[str] = set()  # the words of items' names
        self._heads: set[str] = set()
        self._variants: dict[str, set[str]] = defaultdict(set)  # the cards that have each
        for card in cards:
            self._handles |= {shop_handle(each) for each in (card.code, card.order_id, *card.former_names) if each}
            self._learn(f"{card.merchant_display_name} {shop_handle(card.merchant_display_name)}")
            for item in card.items:
                self._nouns |= {word for word in self._learn(item.name) if word[2:]}
                self._heads |= set(_plain_name(item.name)[-1:])
                for word in self._learn(item.variant or ""):
                    self._variants[word].add(card.code)
        self._synonyms = {
            words_of(other)[0]: own
            for name, others in table()["synonyms"].items()
            for other in others
            if (own := words_of(name)[0]) in self._nouns
        }

    def named_in(self, text: str, *, is_strict: bool = True) -> str | None:
        """As the commands take ORDER [ITEM]. Empty if it names nothing; None if it names something unknown."""
        quantity = _QUANTITY.search(text)
        if quantity and (quantity[1].isalpha() or " of" in quantity[0] or quantity[1] not in self._variants):
            text, how_many = text.replace(quantity[0], "", 1), f"{quantity[1]} of "
        else:
            how_many = "both " if phrase("things", "every").search(text) else ""
        tokens = _TOKEN.findall(with_plain_sizes(re.sub(r"\b(\d\d?(?:\.5)?)'?s\b", r"\1", text)))
        if (stems := self._known_in(tokens, is_strict=is_strict)) is None:
            return None
        words = " ".join(dict.fromkeys(self._written.get(stem, stem) for stem in stems))
        if stems and all(stem in self._variants and stem not in self._nouns for stem in stems):
            owners = set.intersection(*(self._variants[stem] for stem in stems))
            return f"{owners.pop()} {words}" if len(owners) == 1 else words
        is_plural = any(token.endswith("s") and self._is_a_plural(token) for token in tokens)
        how_many = how_many or "both " * (is_plural and not self._variants.keys() & set(stems))
        return (how_many if self._nouns.intersection(stems) else "") + words

    def _known_in(self, tokens: list[str], *, is_strict: bool) -> list[str] | None:
        stems: list[str] = []
        before, names_another = [""], False
        for is_idle, group in groupby(tokens, key=idle_words().__contains__):
            if is_idle:
                before = ["", *group]
                continue
            found = [self._stems(token) for token in group]
            known = [stem for each in found for stem in each]
            if not is_strict or all(found) or not self._heads.isdisjoint(known):
                stems += known
            elif known or before[-1] == "size":
                return None
            else:  # "the hat" of an order that has none, but not "at the post office"
                names_another |= before[-1] in ("the", "my") and before[-2] not in _PLACES
        return None if names_another and self._nouns.isdisjoint(stems) else stems

    def _learn(self, text: str) -> list[str]:
        written = re.findall(r"[^\W_]+(?:['’]s)?", with_plain_sizes(text).casefold())
        stems = {stem: word for word in written for stem in words_of(word)}
        self._written |= stems
        return list(stems)

    def _is_a_plural(self, token: str) -> bool:
        """Of a noun that the order has in the singular: "the shirts", but not "the shoes"."""
        return any(
            stem in self._heads and self._written[stem] in (token[:-1], token[:-2]) for stem in self._stems(token)
        )

    def _is_a_handle(self, word: str) -> bool:
        handle = shop_handle(word)
        is_an_ending = len(handle) >= SHORTEST_ID_ENDING and not handle.isalpha()
        return handle in self._handles or (is_an_ending and any(each.endswith(handle) for each in self._handles))

    def _stems(self, token: str) -> list[str]:
        """Empty for a word that no order has."""
        if token.startswith("item ") or self._is_a_handle(token):
            return [token]
        stems = words_of(token)
        if all(stem in self._written for stem in stems):
            return stems
        word = "".join(stems)
        for other in (self._synonyms.get(word), *words_of(token.removesuffix("es"))):
            if other in self._nouns:
                return [other]
        alike = [each for each in self._written if each[0] == word[0] and each.isalpha() and len(word) > 3]
        swapped = [each for each in alike if sorted(each) == sorted(word)]
        return swapped[:1] or (get_close_matches(word, alike, n=1, cutoff=0.85) if len(word) > 4 else [])


def _plain_name(name: str) -> list[str]:
    """Its last word says what the thing is: the "lamp" of "Table lamp with shade, 40 cm"."""
    words = words_of(re.split(r"[,(|]| [-–] | (?:with|for|in) ", name)[0])
    return [word for word in words if word.isalpha() and word[2:]]
