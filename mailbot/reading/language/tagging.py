"""The one pass that finds every language's phrases in a text.

A phrase is tried only where its first two words stand and the text has its last, so more phrases and more languages
cost next to nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import accumulate, chain, compress
from typing import NamedTuple

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import SPACED, UNSPACED, has_unspaced
from mailbot.reading.language.phrases import Phrase
from mailbot.reading.language.vocabulary import languages, phrases

_WORD_OR_BREAK = re.compile(rf"({SPACED}{{1,40}}|[\n\t]|{UNSPACED})")
_ASCII_WORD_OR_BREAK = re.compile(r"([a-zA-Z]{1,40}|[\n\t])")  # the same, without asking Unicode about each letter
_REST_OF_AN_ID = re.compile(r"-?\d{3}")  # the "LL" of LL884120 is no "will"
_SHORT_WORD = 4


class Tag(NamedTuple):
    """A phrase found in a text."""

    start: int
    end: int
    cue: Cue
    language: str


class _Word(NamedTuple):
    """The phrases that can start with a word."""

    whatever_follows: list[Phrase]
    by_next_word: dict[str, list[Phrase]]


class Tagger:
    """Finds the phrases of some cues. The fewer they are, the quicker it is."""

    def __init__(self, cues: Iterable[Cue]) -> None:
        self._cues = frozenset(cues)
        self._look_up = lru_cache(maxsize=20_000)(self._starting_with)

    def find(self, normalized: str) -> list[Tag]:
        tags = []
        parts = (_ASCII_WORD_OR_BREAK if normalized.isascii() else _WORD_OR_BREAK).split(normalized)
        words, offsets = parts[1::2], list(accumulate(map(len, parts)))
        present, padded = set(words), ["\n", *words, ""]
        startings = list(map(self._look_up, words))
        for place, starting in zip(compress(range(len(words)), startings), filter(None, startings), strict=True):
            for phrase in starting.by_next_word.get(padded[place + 2], starting.whatever_follows):
                if phrase.must_lead and padded[place] not in "\n\t":
                    continue
                start, end = offsets[2 * place], offsets[2 * place + 1]
                if phrase.is_one_word:
                    if end - start >= _SHORT_WORD or not _REST_OF_AN_ID.match(normalized, end):
                        tags.append(Tag(start, end, phrase.cue, phrase.language))
                elif phrase.late_words and present.isdisjoint(phrase.late_words):
                    continue
                elif match := phrase.pattern.match(normalized, start):
                    tags.append(Tag(start, match.end(), phrase.cue, phrase.language))
        return _without_false_friends(tags, words, normalized) if tags else tags

    def _starting_with(self, word: str) -> _Word | None:
        cuts, index = range(1, len(word) + 1), _by_first_word()
        keys = [word, *(word[:cut] + "*" for cut in cuts), *("*" + word[-cut:] for cut in cuts)]
        whatever_follows, by_next_word = [], defaultdict(list)
        starting = [(key, phrase) for key in keys for phrase in index.get(key, ()) if phrase.cue in self._cues]
        for key, phrase in starting:
            if (seconds := phrase.second_words(key)) is None:
                whatever_follows.append(phrase)
            for second in seconds or ():
                by_next_word[second].append(phrase)
        with_the_rest = {second: whatever_follows + own for second, own in by_next_word.items()}
        return _Word(whatever_follows, with_the_rest) if starting else None


find_tags = Tagger(Cue).find


@cache
def _by_first_word() -> dict[str, list[Phrase]]:
    index = defaultdict(list)
    for phrase in phrases():
        for word in phrase.first_words():
            index[word].append(phrase)
    return dict(index)


@cache
def _common_in() -> dict[str, list[str]]:
    """The languages in which each word is common."""
    index = defaultdict(list)
    for code, language in languages().items():
        for word in language.common_words:
            index[word].append(code)
    return dict(index)


def _without_false_friends(tags: list[Tag], words: list[str], normalized: str) -> list[Tag]:
    """A short word counts only in the text's own language: "of" is Dutch for "or"."""
    if all(tag.end - tag.start > _SHORT_WORD for tag in tags):
        return tags
    if not (counts := Counter(chain.from_iterable(filter(None, map(_common_in().get, words))))):
        return tags
    most = max(counts.values())
    return [
        tag
        for tag in tags
        if tag.end - tag.start > _SHORT_WORD or counts.get(tag.language) == most or has_unspaced(normalized[tag.start])
    ]
