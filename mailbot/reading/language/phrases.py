"""The notation of the language files, which cannot express a pattern that backtracks badly.

has shipped       these words, with any punctuation between them
(has|have)        one of
[just]            optional
deliver* *jacke   any ending, any beginning
{parcel}          any phrase of that list in the file's [words] table
#                 a number
...               up to eight words of the same sentence, or twenty kana and kanji
^ $               start and end of a sentence or table cell
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import LETTER, SPACED, UNSPACED, has_unspaced, normalize

_TOKEN = re.compile(rf"\.\.\.|[()\[\]|^$#]|\*?{SPACED}+\*?|\d+|{UNSPACED}")
_LIST = re.compile(r"\{(\w+)\}")
_SPACE = r"[^\w\n\t]{0,4}+"
_SIGNS = {
    "(": "(?:",
    ")": ")",
    "[": "(?:",
    "]": ")?",
    "|": "|",
    "^": "",
    "#": _SPACE + r"\d{1,20}+",
    "...": rf"(?:{_SPACE}\w(?:[\w-]|[.,/]\w){{0,40}}+){{0,8}}?",
    "$": r"(?=[^\w\n\t]{0,6}+(?:[\n\t]|$))",
}
_UNSPACED_SIGNS = _SIGNS | {"...": r"[^\n\t]{0,20}?"}
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})


@dataclass
class Phrase:
    cue: Cue
    language: str
    source: str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use: most phrases are in a language that the user's mail never has."""
        signs = _UNSPACED_SIGNS if has_unspaced(self.source) else _SIGNS
        return re.compile("".join(signs[t] if t in signs else _word(t) for t in _TOKEN.findall(self.source)))

    @cached_property
    def is_one_word(self) -> bool:
        return self.source.strip("^*").isalpha() and not has_unspaced(self.source)

    @cached_property
    def must_lead(self) -> bool:
        return self.source.startswith("^")

    @cached_property
    def late_words(self) -> set[str]:
        """Every match holds one of these, so a text without any needs no trying. Empty if there are none such."""
        return _late_words(iter(_TOKEN.findall(self.source)))

    def first_words(self) -> set[str]:
        """Asked of every phrase at start-up, so it reads no further than it must."""
        found: set[str] = set()
        tokens = (token[0] for token in _TOKEN.finditer(self.source) if token[0] != "^")
        for token in tokens:
            if token not in "([":
                return found | _spellings(token)
            ways = _openings(tokens, 1)
            found.update(*ways)
            if token == "(" and () not in ways:
                break
        return found

    def second_words(self, first: str) -> set[str] | None:
        """The words that can follow the first. None if anything can."""
        seconds = [words[1:] for words in self._first_two if words[0] == first]
        return {words[0] for words in seconds} if all(words and words[0].isalpha() for words in seconds) else None

    @cached_property
    def _first_two(self) -> set[tuple[str, ...]]:
        return _openings(iter(_TOKEN.findall(self.source)), 2)


def split_phrases(listed: str, words: Mapping[str, str]) -> list[str]:
    """The phrases of a comma-separated list, with the named word lists filled in."""

    def fill(match: re.Match[str]) -> str:
        return f"({'|'.join(split_phrases(words[match[1]], words))})"

    return [_LIST.sub(fill, phrase.strip()) for phrase in listed.split(",") if phrase.strip()]


def _spellings(word: str) -> set[str]:
    return {word} if word.isascii() else {normalize(word), normalize(word.translate(_SPELLED_OUT))}


def _word(word: str) -> str:
    if has_unspaced(word):
        return _SPACE + word
    before, after = (f"{LETTER}{{0,30}}" if wild else "" for wild in (word[0] == "*", word[-1] == "*"))
    spellings = "|".join(sorted(_spellings(word.strip("*"))))
    return f"{_SPACE}(?<!{LETTER}){before}(?:{spellings}){after}(?!{LETTER})"


def _late_words(tokens: Iterator[str]) -> set[str]:
    """The last whole word that each of a group's ways must have. Consumes the tokens up to the group's end."""
    ways: list[set[str]] = [set()]
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            ways.append(set())
        elif token == "(":
            ways[-1] = _late_words(tokens) or ways[-1]
        elif token == "[":
            _late_words(tokens)
        elif token.isalpha():
            ways[-1] = _spellings(token)
    return set().union(*ways) if all(ways) else set()


def _openings(tokens: Iterator[str], length: int) -> set[tuple[str, ...]]:
    """Every way that a group can start, up to `length` tokens. Consumes the tokens up to the group's end."""
    finished: set[tuple[str, ...]] = set()
    ways: set[tuple[str, ...]] = {()}
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            finished, ways = finished | ways, {()}
        elif token != "^":
            steps = _openings(tokens, length) if token in "([" else {(word,) for word in _spellings(token)}
            full = {way for way in ways if len(way) == length}
            longer = {(way + step)[:length] for way in ways - full for step in steps}
            ways = longer | (ways if token == "[" else full)
    return finished | ways
