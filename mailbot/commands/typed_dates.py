"""One date, as people type it in a command."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from functools import cache

from babel.dates import get_day_names, get_month_names

from mailbot.errors import MailbotError

_LANGUAGES = ("nl", "it", "es", "fr", "de", "en")  # where two share a word, the later one wins
_NEAR_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "this morning": 0, "tomorrow": 1, "next week": 7}
_UNIT_MONTHS = {"m": 1, "y": 12}
_UNIT_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBERS = {"a": 1} | {word: number for number, word in enumerate(_NUMBER_WORDS, 1)}
# A deadline typed without a year that lies this shortly behind is taken as past, which is the earlier reading.
_JUST_PAST = timedelta(31)

LONGEST_SPAN = 3650  # days
SPAN = rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})[ -]?(?:business |working )?(days?|d|weeks?|w|months?|years?)"
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<month>[^\W\d]+)\.?", r"(?: (?P<year>\d{4}))?"
_WRITTEN = (
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)\.(?P<month>\d\d?)(?:\.(?P<year>\d{4}|\d\d)?)?"),
    re.compile(rf"{_DAY}[ -]?(?:of |de )?{_NAME}{_YEAR}"),
    re.compile(rf"{_NAME} ?(?:the )?{_DAY}{_YEAR}"),
)
_EITHER_WAY = re.compile(r"(\d\d?)[/-](\d\d?)(?:[/-](\d{4}|\d\d))?")


class Leaning(Enum):
    """Where to look for a date that is typed without its week or year."""

    BACK = auto()
    FROM_TODAY = auto()
    AFTER_TODAY = auto()


class UnclearDateError(MailbotError):
    """The text has the form of a date, but names no day or two."""


@dataclass(frozen=True)
class Dates:
    """Reads dates as they were meant on the day of writing."""

    today: date

    def read(self, text: str, leaning: Leaning) -> date | None:
        """None if the text is no date at all."""
        text = " ".join(re.sub("[‐-―−]", "-", text).casefold().replace(",", " ").split()).removeprefix("the ")
        if text in _NEAR_DAYS:
            return self.today + timedelta(_NEAR_DAYS[text])
        if span := re.fullmatch(rf"(?:in )?{SPAN}( ago)?", text):
            if (days := span_length(span[1], span[2])[0]) > LONGEST_SPAN:
                raise UnclearDateError(f"{text} is too far off. Name a nearer day.")
            return self.today + timedelta(-days if span[3] else days)
        return self._weekday(text, leaning) or self._written(text, leaning) or self._after_weekday(text, leaning)

    def _weekday(self, text: str, leaning: Leaning) -> date | None:
        which, _, name = text.rpartition(" ")
        if name not in _weekdays() or which not in ("", "this", "next", "last"):
            return None
        ahead = (_weekdays()[name] - self.today.weekday()) % 7
        if which == "last":
            return self.today + timedelta(ahead - 7)
        if which == "next" or leaning is Leaning.AFTER_TODAY:
            return self.today + timedelta(ahead or 7)
        return self.today + timedelta(ahead - 7 if ahead and leaning is Leaning.BACK else ahead)

    def _after_weekday(self, text: str, leaning: Leaning) -> date | None:
        name, _, rest = text.partition(" ")
        if name not in _weekdays() or not (day := self._written(rest.removeprefix("the "), leaning)):
            return None
        if day.weekday() != _weekdays()[name]:
            raise UnclearDateError(f"{day} is a {day:%A}. Write the date or the weekday alone.")
        return day

    def _written(self, text: str, leaning: Leaning) -> date | None:
        if match := _EITHER_WAY.fullmatch(text):
            low, high = sorted((int(match[1]), int(match[2])))
            if low != high and high <= 12:
                raise UnclearDateError(f'{text} can be read in two ways. Name the month, as in "Jan 30".')
            return self._placed(text, match[3], low, high, leaning)
        for match in filter(None, (form.fullmatch(text) for form in _WRITTEN)):
            month = int(match["month"]) if match["month"].isdecimal() else _months().get(match["month"])
            if month is not None:
                return self._placed(text, match["year"], month, int(match["day"]), leaning)
        return None

    def _placed(self, text: str, year: str | None, month: int, day: int, leaning: Leaning) -> date:
        this_year = self.today.year
        years = [int(year if len(year) == 4 else f"20{year}")] if year else [this_year - 1, this_year, this_year + 1]
        days = [found for each in years if (found := _existing(each, month, day))]
        if not days:
            raise UnclearDateError(f'There is no such day as {text}. Write it like "Jan 30" or {self.today}.')
        if leaning is Leaning.BACK:
            return min(days, key=lambda each: abs(each - self.today))
        return next((each for each in days if each >= self.today - _JUST_PAST), days[-1])


def span_length(number: str, unit: str) -> tuple[int, int | None]:
    """What SPAN matched in days, and in months if it was written in months or years."""
    units, draft = _NUMBERS.get(number.casefold()) or int(number), unit[0].lower()
    return units * _UNIT_DAYS[draft], units * _UNIT_MONTHS.get(draft, 0) or None


def _existing(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1970 <= year < 3000 else None
    except ValueError:
        return None


@cache
def _months() -> dict[str, int]:
    tables = [names for language in _LANGUAGES for names in _month_names(language)]
    return {name.casefold().rstrip("."): month for names in tables for month, name in names.items()} | {"sept": 9}


def _month_names(language: str) -> list[dict[int, str]]:
    return [dict(get_month_names("abbreviated", locale=language)), dict(get_month_names("wide", locale=language))]


@cache
def _weekdays() -> dict[str, int]:
    tables = [get_day_names("abbreviated", locale="en"), *(get_day_names(locale=language) for language in _LANGUAGES)]
    return {name.casefold(): number for names in tables for number, name in names.items()} | {"tues": 1, "thurs": 3}
