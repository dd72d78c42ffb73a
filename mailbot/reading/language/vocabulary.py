"""The language files, loaded once, and the one pass that finds all their phrases in a text."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.folding import LETTER, fold
from mailbot.reading.language.phrases import Phrase, split_phrases

DATA = Path(__file__).parent.parent / "data"

_WORD_OR_BREAK = re.compile(rf"{LETTER}+|[\n\t]")
_LONGEST_WORD = 40
_SHORT_WORD = 4


class Tag(NamedTuple):
    """A phrase found in a text."""

    start: int
    end: int
    cue: Cue
    language: str


@dataclass(frozen=True)
class Language:
    code: str
    day_first: bool
    common_words: frozenset[str]
    tables: dict[str, Any]


@cache
def languages() -> dict[str, Language]:
    found = {}
    for path in sorted((DATA / "languages").glob("*.toml")):
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        common = frozenset(fold(tables["common_words"]).split())
        found[path.stem] = Language(path.stem, tables["day_first"], common, tables)
    return found


@cache
def numbered(table: str) -> dict[str, int]:
    """Every language's words for months, weekdays, numbers or units, each with its value."""
    return {
        fold(word.strip()): int(value)
        for language in languages().values()
        for value, words in language.tables.get(table, {}).items()
        for word in words.split(",")
    }


@cache
def listed(table: str, key: str) -> tuple[str, ...]:
    """Every language's plain words under one key."""
    lists = (language.tables.get(table, {}).get(key, "") for language in languages().values())
    return tuple(dict.fromkeys(word.strip() for words in lists for word in words.split(",") if word.strip()))


def any_of(words: tuple[str, ...] | dict[str, int]) -> str:
    """A pattern for any of these words in folded text, the longest first."""
    escaped = (re.escape(fold(word)).replace(r"\ ", "[ -]") for word in sorted(words, key=len, reverse=True))
    return f"(?:{'|'.join(escaped)})"


def phrases() -> list[Phrase]:
    return [
        Phrase(Cue(key), language.code, source)
        for language in languages().values()
        for key, sources in language.tables["phrases"].items()
        for source in split_phrases(sources, language.tables.get("words", {}))
    ]


@cache
def _by_first_word() -> dict[str, list[Phrase]]:
    index = defaultdict(list)
    for phrase in phrases():
        for word in phrase.first_words():
            index[word].append(phrase)
    return dict(index)


@lru_cache(maxsize=20_000)
def _look_up(word: str) -> tuple[tuple[Phrase, ...], tuple[str, ...]]:
    """The phrases that can start with the word, and the languages in which it is common."""
    cuts = range(1, min(len(word), _LONGEST_WORD) + 1)
    keys = [word, *(word[:cut] + "*" for cut in cuts), *("*" + word[-cut:] for cut in cuts)]
    index = _by_first_word()
    starting = {id(phrase): phrase for key in keys for phrase in index.get(key, ())}
    return tuple(starting.values()), tuple(code for code, each in languages().items() if word in each.common_words)


def find_tags(folded: str) -> list[Tag]:
    """Only the phrases that start with a word are tried at it, so more phrases and languages cost little."""
    tags = []
    votes: list[str] = []
    leads = True
    for word in _WORD_OR_BREAK.finditer(folded):
        start = word.start()
        candidates, common_in = _look_up(word[0][:_LONGEST_WORD])
        votes += common_in
        for phrase in candidates:
            if (leads or not phrase.must_lead) and (match := phrase.pattern.match(folded, start)):
                tags.append(Tag(start, match.end(), phrase.cue, phrase.language))
        leads = word[0] in "\n\t"
    return _without_false_friends(tags, votes) if votes else tags


def _without_false_friends(tags: list[Tag], votes: list[str]) -> list[Tag]:
    """A short word counts only in the text's own language: "of" is Dutch for "or"."""
    counts = {code: votes.count(code) for code in set(votes)}
    most = max(counts.values())
    return [tag for tag in tags if tag.end - tag.start > _SHORT_WORD or counts.get(tag.language) == most]
