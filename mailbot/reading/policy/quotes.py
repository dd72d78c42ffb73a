"""The passage that is shown as evidence: cut to size and free of addresses, but never altered."""

import re

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import MASK, Passage
from mailbot.reading.limits import MAX_QUOTE_CHARACTERS

_PERSONAL = re.compile(rf"{MASK}+|(?<![\d/.-])\+?\d[\d ()-]{{8,}}\d(?<!\d{{4}}-\d\d-\d\d)")
_GREETING = re.compile(r"[^,]{0,30}, ")
_EDGES = " \t,;:-–—|•·*(<"


def quote_around(sentence: Passage, start: int, end: int) -> str:
    """As much of the sentence as fits around the span, short of any link, mail address or long number."""
    first, last = 0, len(sentence.text)
    for personal in _PERSONAL.finditer(sentence.normalized):
        if personal.end() <= start:
            first = personal.end()
        elif personal.start() >= end:
            last = min(last, personal.start())
    if sentence.starts_with(Cue.GREETING) and (greeting := _GREETING.match(sentence.text, 0, start)):
        first = max(first, greeting.end())
    if last - first > MAX_QUOTE_CHARACTERS:
        first, last = _whole_words(sentence.text, first, last, start, end)
    return collapse(sentence.text[first:last].strip(_EDGES))


def _whole_words(text: str, first: int, last: int, start: int, end: int) -> tuple[int, int]:
    room = MAX_QUOTE_CHARACTERS - (end - start)
    left = max(first, min(start - room // 2, last - MAX_QUOTE_CHARACTERS))
    right = min(last, left + MAX_QUOTE_CHARACTERS)
    if left > first:
        left = max(text.find(" ", left, start), left)
    if right < last:
        right = max(text.rfind(" ", end, right), end)
    return left, right
