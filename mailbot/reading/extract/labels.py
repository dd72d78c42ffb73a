"""Where the value of a label stands, also when several labels share one cell and their values the next."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from mailbot.reading.document.layout import Line, values_after
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage

LONGEST_LABEL = 40

_OF_NUMBERS = (Cue.ORDER_NUMBER, Cue.FOREIGN_NUMBER, Cue.TRACKING_NUMBER, Cue.OTHER_NUMBER)
_OF_DATES = (Cue.ORDER_DATE, Cue.SHIP_DATE, Cue.DELIVERY_DATE, Cue.PLAIN_DATE)
_TALLEST_STACK = 6


def values_of(lines: list[Line], index: int, label_end: int) -> Iterator[Passage]:
    """The likeliest first."""
    if (place := stacked_value(lines, index)) is not None:
        yield lines[place]
    yield from values_after(lines, index, label_end)
    # Of two cells side by side, only the label's has a second line.
    line, below = lines[index], lines[index + 1 : index + 2]
    ends_the_row = len(line.cells) > 1 and not any(map(str.isalnum, line.normalized[label_end:]))
    if ends_the_row and not line.has(Cue.STEP):
        yield from (each for each in below if len(each.cells) == 1)


def stacked_value(lines: list[Line], index: int) -> int | None:
    """The place of the value, if this line is one of several labels that are followed by as many values."""
    if not _is_a_label(lines[index]):
        return None
    above = _count(_is_a_known_label, lines[max(index - _TALLEST_STACK, 0) : index][::-1])
    below = _count(_is_a_label, lines[index + 1 : index + _TALLEST_STACK])
    height, first = above + 1 + below, index + below + 1
    values = lines[first : first + height]
    is_stack = height > 1 and len(values) == height and not any(map(_is_a_label, values))
    return first + above if is_stack else None


def _count(fits: Callable[[Line], bool], lines: list[Line]) -> int:
    return len(list(takewhile(fits, lines)))


def _is_a_label(line: Line) -> bool:
    is_short = len(line.text) <= LONGEST_LABEL and not line.has_digit and "\t" not in line.text
    return is_short and (line.text.endswith(":") or _is_a_known_label(line))


def _is_a_known_label(line: Line) -> bool:
    """One word with no colon, such as "Invoice", is rather a heading. So is "Order placed"."""
    if line.has_digit or "\t" in line.text or line.has(Cue.STEP):
        return False
    is_one_word = " " not in line.text and len(line.text) < 11 and not line.text.endswith(":")
    return not is_one_word and line.is_only(*_OF_NUMBERS, *_OF_DATES)
