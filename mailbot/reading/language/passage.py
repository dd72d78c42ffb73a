"""A stretch of visible text with the phrases found in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import has_unspaced, normalize
from mailbot.reading.language.tagging import Tag, find_tags
from mailbot.reading.language.vocabulary import any_of, listed, numbered

# Links and mail addresses are full of words and numbers that say nothing.
ADDRESS = re.compile(r"<?(?:https?://|www\.|mailto:)[^\s<>]+>?|(?<![\w.+=-])[\w.+=-]{1,64}+@[\w-]+\.[\w.-]*\w")
MASK = "\x00"

_STOP = re.compile(r"[.!?][\"'”»)*]{0,2} (?=\S)")
_UNSPACED_STOP = re.compile(r"[。!](?=[^)\"\t])")
_YEN = re.compile(r"\\(?=\d)")  # Japanese character sets have the yen sign in the place of the backslash
_DIGIT = re.compile(r"\d")
_SEGMENT = re.compile(r"[^\n]+")
_CELL = re.compile(r"[^\t]+")
_SHORT_TEXT = 120  # characters

_Tagged = tuple[str, tuple[Tag, ...], frozenset[Cue], bool]


@dataclass(frozen=True)
class Span:
    """Where a value is written in a passage."""

    start: int
    end: int


class Passage:
    """`normalized` has the length of `text`, with a line break after each sentence and addresses masked."""

    def __init__(self, text: str, normalized: str | None = None, tags: Sequence[Tag] = ()) -> None:
        self.text = text
        if normalized is None:
            tagged = _recall_short(text) if len(text) <= _SHORT_TEXT else _recall_long(text)
        else:
            tagged = _with_tags(normalized, tags)
        self.normalized, self.tags, self.cues, self.has_digit = tagged

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def find(self, *cues: Cue, unless: tuple[Cue, ...] = ()) -> list[Tag]:
        """Tags in the order of the text, without those that overlap a tag of `unless`."""
        if self.cues.isdisjoint(cues):
            return []
        found = [tag for tag in self.tags if tag.cue in cues]
        if not (vetoes := unless and self.find(*unless)):
            return found
        return [tag for tag in found if not any(veto.start < tag.end and tag.start < veto.end for veto in vetoes)]

    def longest(self, *cues: Cue) -> list[Tag]:
        """Of overlapping tags, only the one that starts first and reaches furthest."""
        if self.cues.isdisjoint(cues):
            return []
        found = [tag for tag in self.tags if tag.cue in cues]
        if len(found) == 1:
            return found
        kept: list[Tag] = []
        for tag in sorted(found, key=lambda tag: (tag.start, -tag.end, cues.index(tag.cue))):
            if not kept or tag.start >= kept[-1].end:
                kept.append(tag)
        return kept

    def starts_with(self, *cues: Cue) -> Tag | None:
        if self.cues.isdisjoint(cues):
            return None
        tags = self.longest(*cues)
        return tags[0] if not any(map(str.isalnum, self.normalized[: tags[0].start])) else None

    def is_only(self, *cues: Cue) -> bool:
        """Whether every word belongs to one of these phrases."""
        if self.cues.isdisjoint(cues):
            return False
        end = 0
        for tag in self.longest(*cues):
            if tag.start > end and any(map(str.isalpha, self.normalized[end : tag.start])):
                return False
            end = tag.end
        return not any(map(str.isalpha, self.normalized[end:]))

    def just_before(self, position: int, *cues: Cue, reach: int = 4) -> Tag | None:
        """The nearest tag that ends within `reach` characters before the position."""
        near = [tag for tag in self.find(*cues) if 0 <= position - tag.end <= reach]
        return max(near, key=lambda tag: (tag.end, -tag.start), default=None)

    def words_of(self, tag: Tag) -> str:
        return self.normalized[tag.start : tag.end]

    def cut(self, start: int, end: int | None = None) -> "Passage":
        end = len(self.text) if end is None else end
        if start == 0 and end >= len(self.text):
            return self
        inside = [Tag(a - start, b - start, cue, code) for a, b, cue, code in self.tags if start <= a and b <= end]
        return Passage(self.text[start:end], self.normalized[start:end], inside)

    @property
    def sentences(self) -> list["Passage"]:
        return self._sentences if "\n" in self.normalized else [self]

    @property
    def cells(self) -> list["Passage"]:
        return self._cells if "\t" in self.normalized else [self]

    @cached_property
    def _sentences(self) -> list["Passage"]:
        return [self.cut(*match.span()) for match in _SEGMENT.finditer(self.normalized)]

    @cached_property
    def _cells(self) -> list["Passage"]:
        return [self.cut(*match.span()) for match in _CELL.finditer(self.normalized)]


def _tag(text: str) -> _Tagged:
    normalized = searchable(text)
    return _with_tags(normalized, find_tags(normalized))


def _with_tags(normalized: str, tags: Sequence[Tag]) -> _Tagged:
    return normalized, tuple(tags), frozenset([tag.cue for tag in tags]), _DIGIT.search(normalized) is not None


# Most of a shop's mail is the same menu, labels and small print each time. Together these hold some 10 MB.
_recall_short = lru_cache(maxsize=8192)(_tag)
_recall_long = lru_cache(maxsize=512)(_tag)


def searchable(text: str) -> str:
    normalized = normalize(text)
    if "@" in normalized or "://" in normalized or "www." in normalized:
        normalized = ADDRESS.sub(lambda match: MASK * len(match[0]), normalized)
    if not normalized.isascii() and has_unspaced(normalized):
        normalized = _YEN.sub("¥", _UNSPACED_STOP.sub("\n", normalized))
    if not _STOP.search(normalized):
        return normalized
    return _STOP.sub(lambda stop: stop[0][:-1] + "\n" if _ends_sentence(normalized, stop) else stop[0], normalized)


def _ends_sentence(normalized: str, stop: re.Match[str]) -> bool:
    if stop[0][0] != ".":
        return True
    before, after = normalized[max(stop.start() - 12, 0) : stop.start()], normalized[stop.end() : stop.end() + 12]
    abbreviation, month, short_date_word = _abbreviations()
    if before[-1:].isdigit():
        return not (month.match(after) and not before[-3:].isdigit()) and not re.search(r"\b\d\d?\.\d\d?$", before)
    return not abbreviation.search(before) and not (after[:1].isdigit() and short_date_word.search(before))


@cache
def _abbreviations() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    short = tuple(word for word in numbered("months") | numbered("weekdays") if len(word) <= 4)
    return (
        re.compile(rf"(?:(?<![\w'])[a-z]|\b{any_of(listed('grammar', 'abbreviations'))}|\.\.)$"),
        re.compile(rf"{any_of(numbered('months'))}\b"),
        re.compile(rf"\b{any_of(short)}$"),
    )
