"""Lines with their phrases and their part in the mail: adverts, menus and footers are not the order."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

from mailbot.reading.document.rows import Row
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.money import find_money
from mailbot.reading.language.passage import MASK, Passage

_MENU_GAP = re.compile(r"\t| [|·•] ")
_BACK_TO_THE_ORDER = (Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER, Cue.GRAND_TOTAL, Cue.ITEMS_HEADING, Cue.ADDRESS_HEADING)
_LONGEST_HEADING = 80
_LINES_AROUND_A_QUANTITY = 4


class LineRole(Enum):
    MAIN = auto()
    MENU = auto()
    PROGRESS = auto()
    RECOMMENDED = auto()
    FOOTER = auto()


class Line(Passage):
    def __init__(self, row: Row) -> None:
        super().__init__(row.text)
        self.links = row.links
        self.opens = row.opens
        self.quoted = row.quoted
        self.places = row.places
        self.role = LineRole.MAIN
        self.money = find_money(self)
        self.is_only_a_link = MASK in self.normalized and not any(map(str.isalnum, self.normalized))

    @cached_property
    def heads_a_table(self) -> bool:
        """As in "Part, Qty, Total". Its words label columns, and not the values that follow them."""
        if Cue.COLUMN_HEADING not in self.cues or self.has_digit or len(self.cells) < 3:
            return False
        known = sum(cell.has(Cue.COLUMN_HEADING) and len(cell.text) < 25 for cell in self.cells)
        return known * 2 > len(self.cells) and not self.has(Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER, Cue.ORDER)


def assign_roles(lines: list[Line]) -> None:
    _mark_asides(lines)
    _restore_items(lines)
    _mark_progress_bars(lines)
    for line in lines:
        if line.role is LineRole.MAIN and _is_menu(line):
            line.role = LineRole.MENU
    if not any(line.role is LineRole.MAIN for line in lines):
        for line in lines:
            line.role = LineRole.MAIN


def _mark_asides(lines: list[Line]) -> None:
    role, characters_above = LineRole.MAIN, 0
    for line in lines:
        if line.has(Cue.RECOMMENDATIONS) and len(line.text) <= _LONGEST_HEADING and characters_above:
            role = LineRole.RECOMMENDED
        elif role is not LineRole.MAIN and line.starts_with(*_BACK_TO_THE_ORDER, Cue.TOTAL, Cue.SUBTOTAL):
            role = LineRole.MAIN
        elif _is_small_print(line):
            # Near the top it is one line of a header; further down, the rest is small print too.
            line.role = LineRole.FOOTER
            role = LineRole.FOOTER if characters_above > 200 else role
            continue
        line.role = role
        characters_above += len(line.text)


def _restore_items(lines: list[Line]) -> None:
    """Neither an advert nor small print has a quantity, so there the order goes on."""
    for index, line in enumerate(lines):
        if Cue.QUANTITY in line.cues and line.role is not LineRole.MAIN and len(line.text) <= _LONGEST_HEADING:
            for near in lines[max(index - _LINES_AROUND_A_QUANTITY, 0) : index + _LINES_AROUND_A_QUANTITY]:
                if not near.has(Cue.RECOMMENDATIONS, Cue.FOOTER):
                    near.role = LineRole.MAIN


def _is_small_print(line: Line) -> bool:
    """A long line may hold the whole mail, its breaks lost: then only its start counts."""
    opening = line if len(line.text) < 400 else line.cut(0, 100)
    return opening.has(Cue.FOOTER) or "©" in opening.text


def _mark_progress_bars(lines: list[Line]) -> None:
    """Three or more steps in a row, on one line or on several."""
    for is_step, group in groupby(lines, key=_is_steps):
        run = list(group)
        if is_step and len({line.words_of(tag) for line in run for tag in line.longest(Cue.STEP)}) >= 3:
            # A headline may stand right above the bar, and is then repeated in it.
            repeated = any(run[0].normalized in line.normalized for line in run[1:]) and not run[0].text.startswith("[")
            for line in run[repeated:]:
                line.role = LineRole.PROGRESS


def _is_steps(line: Line) -> bool:
    if not line.has(Cue.STEP):
        return len(line.text) < 14 and (len(line.text) < 3 or bool(find_dates(line)))  # a tick or a date between steps
    steps = line.longest(Cue.STEP)
    return sum(tag.end - tag.start for tag in steps) >= sum(map(str.isalpha, line.normalized)) * (
        0.5 if steps[2:] else 0.7
    )


def _is_menu(line: Line) -> bool:
    parts = _MENU_GAP.split(line.normalized.replace(MASK, ""))
    is_words = len(parts) >= 3 and all(len(part) < 25 for part in parts) and not line.has_digit
    if is_words and line.starts_with(Cue.VARIANT) and len(line.find(Cue.VARIANT)) > 1:
        return False
    return is_words and not line.has(Cue.COLUMN_HEADING, Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER, Cue.ORDER_DATE)


def values_after(lines: list[Line], index: int, position: int) -> Iterator[Passage]:
    """Where the value of a label that ends at this position can be: beside it, or else under it."""
    line = lines[index]
    rest = line.cut(position)
    yield rest
    if any(map(str.isalnum, rest.normalized.partition("\t")[0])):
        return
    below = next((other for other in lines[index + 1 : index + 3] if not other.is_only_a_link), None)
    if below and len(below.cells) == len(line.cells) > 1:
        if not line.has_digit:
            yield below.cells[min(line.normalized.count("\t", 0, position), len(below.cells) - 1)]
    elif below and not any(map(str.isalnum, rest.normalized)):
        yield below
