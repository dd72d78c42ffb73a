"""The one pass that finds every language's phrases in a text.

A phrase is tried only where its first two words stand, so more phrases and more languages cost next to nothing.
"""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import LETTER
from mailbot.reading.language.phrases import Phrase
from mailbot.reading.language.vocabulary import languages, phrases

_WORD_OR_BREAK = re.compile(rf"{LETTER}{{1,40}}|[\n\t]")
_REST_OF_AN_ID = re.compile(r"-?\d{3}")  # the "LL" of LL884120 is no "will"
_SHORT_WORD = 4


class Tag(NamedTuple):
    """A phrase found in a text."""

    start: int
    end: int
    cue: Cue
    language: str


class _Word(NamedTuple):
    """The phrases that can start with a word, and the languages in which it is common."""

    whatever_follows: list[Phrase]
    by_next_word: dict[str, list[Phrase]]
    common_in: list[str]


def find_tags(normalized: str) -> list[Tag]:
    tags = []
    votes: list[str] = []
    words = _WORD_OR_BREAK.findall(normalized)
    end, previous = 0, "\n"
    for word, following in zip(words, [*words[1:], ""], strict=False):
        start = normalized.find(word, end)
        end = start + len(word)
        whatever_follows, by_next_word, common_in = _look_up(word)
        votes += common_in
        for phrase in by_next_word.get(following, whatever_follows):
            if phrase.must_lead and previous not in "\n\t":
                continue
            if phrase.is_one_word and end - start < _SHORT_WORD and _REST_OF_AN_ID.match(normalized, end):
                continue
            if phrase.is_one_word:
                tags.append(Tag(start, end, phrase.cue, phrase.language))
            elif match := phrase.pattern.match(normalized, start):
                tags.append(Tag(start, match.end(), phrase.cue, phrase.language))
        previous = word
    return _without_false_friends(tags, votes) if tags and votes else tags


@lru_cache(maxsize=20_000)
def _look_up(word: str) -> _Word:
    cuts = range(1, len(word) + 1)
    whatever_follows, by_next_word = [], defaultdict(list)
    for key in [word, *(word[:cut] + "*" for cut in cuts), *("*" + word[-cut:] for cut in cuts)]:
        for phrase in _by_first_word().get(key, ()):
            if (seconds := phrase.second_words(key)) is None:
                whatever_follows.append(phrase)
            for second in seconds or ():
                by_next_word[second].append(phrase)
    return _Word(
        whatever_follows,
        {second: whatever_follows + own for second, own in by_next_word.items()},
        [code for code, language in languages().items() if word in language.common_words],
    )


@cache
def _by_first_word() -> dict[str, list[Phrase]]:
    index = defaultdict(list)
    for phrase in phrases():
        for word in phrase.first_words():
            index[word].append(phrase)
    return dict(index)


def _without_false_friends(tags: list[Tag], votes: list[str]) -> list[Tag]:
    """A short word counts only in the text's own language: "of" is Dutch for "or"."""
    most = max(map(votes.count, set(votes)))
    return [tag for tag in tags if tag.end - tag.start > _SHORT_WORD or votes.count(tag.language) == most]
