"""What the shape of a mail shows, whatever its wording: a total, and goods that travel by parcel."""

import re

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue

_LONGEST_ROW = 80
_BETWEEN_ENTRIES = re.compile(r"\t| [|·•/] ")


def end_of_totals(document: Document) -> int | None:
    """How many main lines there are down to the last total. What follows is adverts and small print."""
    lines = document.main
    for place in reversed(range(len(lines))):
        if _labels_a_total(lines[place]):
            if lines[place].money:
                return place + 1
            if len(lines[place].text) < _LONGEST_ROW and any(below.money for below in lines[place + 1 : place + 2]):
                return place + 2
    return None


def _labels_a_total(line: Line) -> bool:
    return line.has(Cue.TOTAL, Cue.GRAND_TOTAL) and not line.has(Cue.REFUND_TOTAL)


def is_posted(document: Document) -> bool:
    """A delivery address alone does not show it: a pizza has one too."""
    return Cue.POSTED in document.cues or any(map(_charges_postage, document.main))


def _charges_postage(line: Line) -> bool:
    is_a_row = len(line.text) < _LONGEST_ROW and line.has(Cue.CHARGE_ROW) and line.starts_with(Cue.SENT_BY_POST)
    return bool(is_a_row) and any(money.amount for money in line.money)


def is_a_menu(line: Line) -> bool:
    """As in "New in | Sale | Gift cards", which the layout does not set aside when it has no links."""
    entries = _BETWEEN_ENTRIES.split(line.text)
    return len(entries) > 2 and not line.has_digit and all(entry.count(" ") < 3 for entry in entries)
