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
class Row:
    """One line. The cells of a table row stay on it, with tabs between them."""

    text: str
    links: list[Hyperlink] = field(default_factory=list)
    opens: bool = False  # the first line of a table cell or of a paragraph of plain text
    quoted: bool = False  # behind ">" or in a <blockquote>


def within_limits(rows: list[Row]) -> list[Row]:
    limits.enforce(sum(len(row.text) + 1 for row in rows), limits.MAX_VISIBLE_CHARACTERS, "characters of visible text")
    return [part for row in rows for part in ([row] if len(row.text) <= limits.MAX_LINE_CHARACTERS else _cut_up(row))]


def _cut_up(row: Row) -> list[Row]:
    sentences = _SENTENCE_END.split(row.text)
    texts = [part for text in sentences for part in textwrap.wrap(text, limits.MAX_LINE_CHARACTERS, expand_tabs=False)]
    return [Row(texts[0], row.links, row.opens, row.quoted), *(Row(text, quoted=row.quoted) for text in texts[1:])]
