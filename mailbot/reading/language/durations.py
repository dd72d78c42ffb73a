"""Lengths of time, in digits or in words."""

import re
from dataclasses import dataclass
from functools import cache

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage, Span
from mailbot.reading.language.vocabulary import any_of, languages, listed, numbered

MONTH, YEAR = 30, 365
HOURS_A_DAY = 24

_LOOK_BACK = 60


@dataclass(frozen=True)
class Duration(Span):
    days: int
    months: int | None
    is_range: bool  # "5-7 days" is how long something takes, never a window


@cache
def _patterns(with_hours: bool) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    number = rf"(?:\d{{1,3}}|{any_of(numbered('numbers'))})"
    kinds = rf"(?:{any_of(listed('grammar', 'day_kinds'))}[ -]?){{0,2}}"
    ordinal = any_of(listed("grammar", "ordinal_endings"))
    repeated = r"(?: ?\((?:\d{1,3}|[a-z -]{3,25})\))?\)?"  # thirty (30)
    to = any_of(listed("grammar", "range_words"))
    units = (*numbered("units"), *(listed("grammar", "hours") if with_hours else ()))
    return (
        re.compile(rf"{any_of(units)}(?![a-z])"),
        re.compile(rf"(?<![\w$€£#/月])(?<!月 )(?<!\d[.,])({number})(?:{ordinal}|\.)?{repeated}[ -]?{kinds}$", re.ASCII),
        re.compile(
            rf"(?<![\w/.])\d{{1,2}}(?:日? ?~ ?| ?[-–/] ?| {to} )$|\b{any_of(numbered('numbers'))} {to} $", re.ASCII
        ),
    )


def find_durations(passage: Passage, *, with_hours: bool = False) -> list[Duration]:
    """Hours are rounded down to whole days."""
    units, count_before, range_before = _patterns(with_hours)
    normalized, found = passage.normalized, []
    for unit in units.finditer(normalized):
        if not (count := count_before.search(normalized, max(unit.start() - _LOOK_BACK, 0), unit.start())):
            continue
        is_spelled = not count[1].isdigit()
        if is_spelled and count[0] == count[1] and len(count[1]) < 4 and count[1].isascii():
            continue  # the two are parts of one ordinary word
        if is_spelled and not _share_a_language(count[1], unit[0]):
            continue  # "en" is one in Swedish, but not in "en semaine"
        number = _value(count[1]) if is_spelled else int(count[1])
        length = numbered("units").get(unit[0].replace("-", " "), 0)
        days = number * length if length else number // HOURS_A_DAY  # only hours have no length in days
        months = {MONTH: number, YEAR: 12 * number}.get(length)
        near = passage.find(Cue.FIRST_DAY_COUNTS)
        if days and any(count.start() - 12 <= tag.end and tag.start <= unit.end() + 12 for tag in near):
            days, months = days - 1, None
        is_range = bool(range_before.search(normalized, max(count.start() - 20, 0), count.start()))
        found.append(Duration(count.start(), unit.end(), days, months, is_range))
    return found


def _share_a_language(number: str, unit: str) -> bool:
    codes = [code for code in languages() if number.replace("-", " ") in numbered("numbers", code)]
    return unit not in numbered("units") or any(unit in numbered("units", code) for code in codes)


def _value(word: str) -> int:
    return numbered("numbers")[word.replace("-", " ")]
