"""Visible text before any word of it is understood."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

from mailbot.reading import limits

_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?]) ")


class Hyperlink(NamedTuple):
    text: str
    url: str


@dataclass(slots=True)
class Place:
    """Where a cell's text stands among the mail's blocks, and how it looks."""

    order: int = 0  # as written: a table cell's lines all come before those of the next cell
    depth: int = 0  # of the smallest block that also holds the text before it. The lower, the wider the break
    shape: tuple[object, ...] = ()  # equal among like siblings, such as the names in a list
    column: int | None = None  # counted from the right, since pictures and joined cells stand on the left
    is_bold: bool = False
    is_link: bool = False
    pictures: tuple[str, ...] = ()  # the text of each picture just before it, which may be ""
    struck: str = ""  # struck-out text just before it or in it, which is no part of the line


@dataclass(slots=True)
class Row:
    """One line. The cells of a table row stay on it, with tabs between them."""

    text: str
    links: list[Hyperlink] = field(default_factory=list)
    opens: bool = False  # the first line of a table cell or of a paragraph of plain text
    quoted: bool = False  # behind ">" or in a <blockquote>
    places: list[Place] = field(default_factory=list)  # one for each cell


def within_limits(rows: list[Row]) -> list[Row]:
    limits.enforce(sum(len(row.text) + 1 for row in rows), limits.MAX_VISIBLE_CHARACTERS, "characters of visible text")
    return [part for row in rows for part in ([row] if len(row.text) <= limits.MAX_LINE_CHARACTERS else _cut_up(row))]


def _cut_up(row: Row) -> list[Row]:
    sentences = _SENTENCE_END.split(row.text)
    texts = [part for text in sentences for part in textwrap.wrap(text, limits.MAX_LINE_CHARACTERS, expand_tabs=False)]
    return [
        Row(text, [] if number else row.links, row.opens and not number, row.quoted, row.places[:1])
        for number, text in enumerate(texts)
    ]
