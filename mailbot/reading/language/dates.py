"""Dates as mail writes them, and the calendar days that they can mean."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage, Span
from mailbot.reading.language.vocabulary import any_of, listed, numbered

YEARS = range(1970, 3000)


@dataclass(frozen=True)
class WrittenDate(Span):
    day: int
    month: int
    year: int | None
    weekday: int | None
    may_swap: bool  # digits only, so `day` and `month` may be the other way round

    def readings(self, around: date, day_first: bool | None) -> list[date]:
        """Every day that it can mean, oldest first. Without a year, that is one in each year near `around`."""
        years = [self.year] if self.year else [around.year - 1, around.year, around.year + 1]
        straight = _days(years, self.month, self.day)
        swapped = _days(years, self.day, self.month) if self.may_swap else []
        # Only the near years have a say: in some other year, every date falls on the right weekday.
        fitting = [
            day
            for day in straight + swapped
            if day.weekday() == self.weekday and (self.year or abs(day - around).days < 200)
        ]
        if len(fitting) == 1:
            return fitting
        if straight and swapped and day_first is not None:
            return straight if day_first else swapped
        return sorted(straight + swapped)

    def next_from(self, day: date, day_first: bool | None) -> date | None:
        return next((reading for reading in self.readings(day, day_first) if reading >= day), None)

    def last_until(self, day: date, day_first: bool | None) -> date | None:
        return max((reading for reading in self.readings(day, day_first) if reading <= day), default=None)

    def nearest(self, day: date, day_first: bool | None) -> date | None:
        return min(self.readings(day, day_first), key=lambda reading: abs(reading - day), default=None)


def _days(years: list[int], month: int, day: int) -> list[date]:
    days = []
    for year in years:
        with suppress(ValueError):
            days += [date(year, month, day)] if year in YEARS else []
    return days


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    month, weekday = any_of(numbered("months")), any_of(numbered("weekdays"))
    ordinal = rf"{any_of(listed('grammar', 'ordinal_endings'))}?"
    filler = rf"(?:{any_of(listed('grammar', 'date_fillers'))} )?"
    year = r"(?:19|20)\d\d(?![\d:])"
    # Short forms that are also words, such as "out" and "set", count only before a year.
    month = rf"(?:{month}|{any_of(numbered('months_before_a_year'))}(?=\.? {filler}{year}))"
    another_month = rf"(?! may [a-z])\.? ?{filler}{month}\b"  # but not the verb of "by Dec 24 may be returned"
    forms = (
        r"(?:(?P<y7>(?:19|20)\d\d) ?年 ?)?(?P<m7>\d\d?) ?月 ?(?P<d7>\d\d?) ?日(?: ?\([^()]{1,3}\))?",
        r"(?P<y1>(?:19|20)\d\d)[-/.](?P<m1>\d\d?)[-/.](?P<d1>\d\d?)(?![\d-])",
        r"(?P<d2>\d\d?)(?P<mark>[-/.]) ?(?P<m2>\d\d?)(?P=mark) ?(?P<y2>(?:19|20)?\d\d)(?![\d-]|[./]\d)",
        rf"(?P<d3>\d\d?){ordinal}[.°]?[ /-]?{filler}(?P<m3>{month})(?![a-z])(?:\.?,?[ /-]?{filler}(?P<y3>{year}))?",
        rf"(?P<m4>{month})\.?[ -]?(?P<d4>\d\d?){ordinal}(?![\w:]|{another_month})(?:,?[ -]?(?P<y4>{year}))?",
        r"(?P<d5>\d\d?)(?:/(?P<m5>\d\d?)(?![\w/])|\.(?P<m6>\d\d?)\.(?!\d))",
    )
    return (
        # The look-ahead spares most words the long list of months.
        re.compile(rf"(?<![\w$€£#/])(?<!\d[.,-])(?=\d|[a-z]{{3,10}}+\.?[ -]?\d)(?:{'|'.join(forms)})", re.ASCII),
        re.compile(rf"\b({weekday})\.?,? {filler}$"),
        re.compile(rf"\b{any_of({day: n for day, n in numbered('weekdays').items() if len(day) > 4})}\b"),
    )


def find_dates(passage: Passage) -> list[WrittenDate]:
    if not passage.has_digit:
        return []
    dates, weekday_before, _ = _patterns()
    found = []
    for match in dates.finditer(passage.normalized):
        parts = {name[0]: value for name, value in match.groupdict().items() if value and name != "mark"}
        month = int(parts["m"]) if parts["m"].isdigit() else _month(parts["m"])
        year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0) if "y" in parts else None
        named = weekday_before.search(passage.normalized, max(match.start() - 20, 0), match.start())
        weekday = numbered("weekdays")[named[1]] if named else None
        may_swap = bool(match["m5"] or match["m2"]) and (match["mark"] != "." or month > 12)
        found.append(
            WrittenDate((named or match).start(), match.end(), int(parts["d"]), month, year, weekday, may_swap)
        )
    return found


def _month(name: str) -> int:
    return numbered("months").get(name) or numbered("months_before_a_year")[name]


def relative_day(passage: Passage, today: date) -> date | None:
    """The past day that "yesterday", "two days ago" or "on Monday" means."""
    if passage.has(Cue.AGO) and (durations := find_durations(passage)):
        return today - timedelta(durations[0].days)
    if passage.has(Cue.YESTERDAY):
        return today - timedelta(1)
    if passage.has(Cue.TODAY):
        return today
    if named := _patterns()[2].search(passage.normalized):
        return today - timedelta((today.weekday() - numbered("weekdays")[named[0]]) % 7)
    return None
