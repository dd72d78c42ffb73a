"""Each sentence with the words around it that say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.clauses import speaks_of_returning
from mailbot.reading.policy.stated import sentences_of

_LONGEST_HEADING, _LONGEST_QUESTION, _LONGEST_LABEL = 70, 200, 30  # characters
_HEADING_REACH = 8  # sentences
_SHORTEST_LIST = 3  # short lines in a row
_BULLET = re.compile(r"[-–•·*✓✔] ")


@dataclass(frozen=True)
class Surrounded:
    sentence: Passage
    before: Passage | None
    after: Passage | None
    heading: Passage | None  # a title, a question or a table's first row, on a line above
    lead: Passage | None  # the sentence just before, if this one answers it or refers to it

    @property
    def topics(self) -> list[Passage]:
        return [each for each in (self.lead, self.heading) if each]


def surrounded(lines: list[Line], *, is_page: bool) -> Iterator[Surrounded]:
    """On a page a heading holds for its section. Mail is full of short lines that head nothing."""
    placed = list(sentences_of(lines))
    sentences: list[Passage | None] = [None, *(sentence for _, sentence in placed), None]
    heading: Line | None = None
    reach = short_lines = 0
    for line, group in groupby(enumerate(placed), key=lambda entry: entry[1][0]):
        if heading and not is_page and not _heads_in_mail(heading, line):
            heading = None
        for place, (index, (_, sentence)) in enumerate(group):
            before, after = sentences[index], sentences[index + 2]
            lead = before if before and _leads(before, sentence, is_same_line=place > 0) else None
            yield Surrounded(sentence, before, after, heading if reach > 0 else None, lead)
            reach -= 1
        short_lines = short_lines + 1 if _is_like_a_heading(line) else 0
        if short_lines:
            ends_a_list = short_lines >= _SHORTEST_LIST and not line.opens and not _announces(line)
            heading, reach = None if ends_a_list else line, _HEADING_REACH
        elif not is_page:
            heading = None


def is_bare_value(sentence: Passage) -> bool:
    """A table's cell, pasted on a line of its own."""
    durations = find_durations(sentence) if len(sentence.text) <= _LONGEST_LABEL else []
    return bool(durations) and durations[0].start == 0 and len(sentence.text) - durations[0].end < 2


def _is_like_a_heading(line: Line) -> bool:
    if line.text.endswith("?") or line.text.startswith("Q:"):
        return len(line.text) <= _LONGEST_QUESTION
    if line.text.endswith((".", "!")) or len(line.text) > _LONGEST_HEADING or _BULLET.match(line.text):
        return False
    return not find_durations(line) or line.has(Cue.LOOKALIKE)


def _announces(line: Line) -> bool:
    return line.text.endswith(("?", ":")) or speaks_of_returning(line) or len(line.cells) > 1


def _heads_in_mail(heading: Line, line: Line) -> bool:
    return not heading.links and not heading.has(Cue.BUTTON) and (_announces(heading) or line.text.endswith("."))


def _leads(before: Passage, sentence: Passage, *, is_same_line: bool) -> bool:
    if sentence.has(Cue.REFERS_BACK) or (is_bare_value(sentence) and len(before.text) <= _LONGEST_HEADING):
        return True
    is_a_case = before.has(Cue.DAMAGE) and before.has(Cue.CONDITION)
    return is_same_line and (before.text.endswith("?") or len(before.text) <= _LONGEST_LABEL or is_a_case)
