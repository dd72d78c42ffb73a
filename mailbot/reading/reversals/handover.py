"""A return's number, where it is to be dropped off, and the day on which it was."""

import re
from datetime import date, timedelta

from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import values_after
from mailbot.reading.extract.labelled_ids import id_at
from mailbot.reading.extract.labels import values_of
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.passage import MASK, Passage
from mailbot.reading.reversals.sentences import told
from mailbot.reading.statements import asserts

_BEFORE_AN_ID = re.compile(r"[\s:#.№(]{0,6}(?:is )?#?")
_RMA = re.compile(r"\bRMA-?\d[\dA-Z-]{2,20}\b")
_END_OF_A_PLACE = re.compile(r"[;(\t\n]| [-–—] |[.!]$")
_LONGEST_PLACE = 80
_LONGEST_AGO = timedelta(days=45)
_HANDED_OVER = (Cue.DROPPED_OFF, Cue.RETURN_RECEIVED, Cue.GOODS_RECEIVED)


def return_number(document: Document, other_numbers: set[str]) -> str | None:
    lines = [*document.main, document.headline]
    if whole := next(filter(None, (_RMA.search(line.text) for line in lines)), None):
        return whole[0]
    for index, line in enumerate(lines):
        for label in line.longest(Cue.RETURN_NUMBER):
            for value in values_of(lines, index, label.end):
                lead = _BEFORE_AN_ID.match(value.normalized)
                number = id_at(value, lead.end() if lead else 0, is_numbered=True)
                if number and any(map(str.isdigit, number)) and number not in other_numbers:
                    return number
    return None


def drop_off_place(document: Document) -> str | None:
    """In the mail's own words, as "any UPS counter"."""
    lines = document.main
    for index, line in enumerate(lines):
        for label in line.longest(Cue.DROP_OFF_AT):
            for value in values_after(lines, index, label.end):
                if place := _place(value.cut(len(value.text) - len(value.text.lstrip(" :\t")))):
                    return place
    return None


def _place(words: Passage) -> str | None:
    ends = [tag.start for tag in words.find(Cue.UNTIL, Cue.CLAUSE_BREAK, Cue.CONDITION, Cue.AFTER_A_PLACE)]
    ends += [end.start() for end in _END_OF_A_PLACE.finditer(words.normalized)]
    place = words.cut(0, min(ends, default=None))
    is_a_place = 2 < len(place.text) <= _LONGEST_PLACE and MASK not in place.normalized and not find_dates(place)
    return place.text.strip(" ,.") if is_a_place and not place.has(Cue.NO_PLACE) else None


def handed_over_on(document: Document, day_first: bool | None) -> date | None:
    """Only a stated day."""
    for sentence in told(document):
        if not sentence.has_digit or not (
            sentence.has(Cue.DROP_OFF_DATE) or any(asserts(sentence, c) for c in _HANDED_OVER)
        ):
            continue
        later = sentence.find(Cue.HEDGE, Cue.UNTIL, Cue.REFUND_PROMISED)
        for written in find_dates(sentence.cut(0, later[0].start if later else None)):
            day = written.last_until(document.sent_on, day_first)
            is_the_orders = sentence.just_before(written.start, Cue.ORDER_DATE, Cue.SHIP_DATE)
            if day and document.sent_on - day <= _LONGEST_AGO and not is_the_orders:
                return day
    return None
