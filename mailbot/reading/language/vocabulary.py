"""The language files, loaded once."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import normalize
from mailbot.reading.language.phrases import Phrase, split_phrases

DATA = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Language:
    code: str
    day_first: bool
    common_words: frozenset[str]
    tables: dict[str, Any]
    month_first: bool  # wherever it is written, which is not so for English
    currency: str | None  # what a sign that several countries share means in it


@cache
def languages() -> dict[str, Language]:
    found = {}
    for path in sorted((DATA / "languages").glob("*.toml")):
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        common = frozenset(normalize(tables["common_words"]).split())
        found[path.stem] = Language(
            path.stem, tables["day_first"], common, tables, tables.get("month_first", False), tables.get("currency")
        )
    return found


@cache
def numbered(table: str, code: str | None = None) -> dict[str, int]:
    """One or every language's words for months, weekdays, numbers or units, each with its value."""
    return {
        normalize(word.strip()): int(value)
        for language in languages().values()
        if code in (None, language.code)
        for value, words in language.tables.get(table, {}).items()
        for word in words.split(",")
    }


@cache
def listed(table: str, key: str) -> tuple[str, ...]:
    """Every language's plain words under one key."""
    lists = (language.tables.get(table, {}).get(key, "") for language in languages().values())
    return tuple(dict.fromkeys(word.strip() for words in lists for word in words.split(",") if word.strip()))


def any_of(words: tuple[str, ...] | dict[str, int]) -> str:
    """A pattern for any of these words in normalized text, the longest first."""
    return f"(?:{_branches(sorted(set(map(normalize, words))))})"


def _branches(words: list[str]) -> str:
    """Words share their beginnings, as in `da(?:g|y)`, so that trying the pattern costs no more with more words."""
    ways = [
        ("[ -]" if first == " " else re.escape(first)) + _branches([word[1:] for word in group])
        for first, group in groupby(filter(None, words), key=itemgetter(0))
    ]
    if ways and "" in words:
        ways.append("")
    return f"(?:{'|'.join(ways)})" if len(ways) > 1 else "".join(ways)


def phrases() -> list[Phrase]:
    return [
        Phrase(Cue(key), language.code, source)
        for language in languages().values()
        for key, sources in language.tables["phrases"].items()
        for source in split_phrases(sources, language.tables.get("words", {}))
    ]
