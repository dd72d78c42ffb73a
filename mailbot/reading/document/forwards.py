"""The original inside a forward, and the new words above a reply's quotation."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from email.utils import parsedate_to_datetime
from zoneinfo import ZoneInfo

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import YEARS, find_dates
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import languages

_HEADERS = (Cue.HEADER_FROM, Cue.HEADER_DATE, Cue.HEADER_SUBJECT, Cue.HEADER_OTHER)
_COLON = re.compile(r"\*? ?:\*?\s*")
_DESK_TAG = re.compile(r"\[[^\]]{1,80}] ")  # help desks write "[Shop] Re: ..."
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]{1,100}+@[\w-]+\.[\w.-]*\w")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)? ?([ap]\.?m)?")
_OFFSET = re.compile(r":\d\d [+-]\d{4}")
_LONGEST_NOTE = 40  # lines that the user may have written above the forwarded mail


@dataclass(frozen=True)
class Forwarded:
    sender_name: str
    sender: str
    reply_to: str
    subject: str
    date_line: Passage | None
    lines: list[Line]

    def sent_at(self, forwarded_on: date, zone: ZoneInfo) -> datetime | None:
        """Mail programs write the date in the user's language, and mostly in the user's zone."""
        if not self.date_line or not (dates := find_dates(self.date_line)):
            return None
        if _OFFSET.search(self.date_line.text) and (exact := _rfc_date(self.date_line.text)):
            return exact
        in_day_first_language = all(languages()[tag.language].day_first for tag in self.date_line.find(Cue.HEADER_DATE))
        day = dates[0].last_until(forwarded_on, in_day_first_language or None)
        return datetime.combine(day, _time_of_day(self.date_line.normalized), zone) if day else None


def _rfc_date(line: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(line.partition(":")[2].strip())
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo and moment.year in YEARS[1:-1] else None


def _time_of_day(normalized: str) -> time:
    if not (clock := _TIME.search(normalized)):
        return time(12)
    hour = int(clock[1]) % 12 + (12 if clock[3][0] == "p" else 0) if clock[3] else int(clock[1])
    return time(hour, int(clock[2]))


def has_prefix(subject: Passage, cue: Cue) -> bool:
    if cue is Cue.REPLY_PREFIX and (desk_tag := _DESK_TAG.match(subject.text)):
        subject = Passage(subject.text[desk_tag.end() :])
    tag = subject.starts_with(cue)
    return bool(tag and _COLON.match(subject.text, tag.end))


def without_prefix(subject: Passage) -> Passage:
    is_marked = has_prefix(subject, Cue.FORWARD_PREFIX) or has_prefix(subject, Cue.REPLY_PREFIX)
    return Passage(subject.text.partition(":")[2].strip()) if is_marked else subject


def find_forwarded(subject: Passage, lines: list[Line]) -> Forwarded | None:
    if has_prefix(subject, Cue.REPLY_PREFIX):
        return None
    announced = has_prefix(subject, Cue.FORWARD_PREFIX)
    for index, line in enumerate(lines[:_LONGEST_NOTE]):
        announced = announced or line.has(Cue.FORWARD_MARKER)
        if announced and _header(line) and (forwarded := _read_headers(subject, lines[index:])):
            return forwarded
    return None


def _header(line: Line) -> tuple[Cue, str] | None:
    tag = line.starts_with(*_HEADERS)
    colon = tag and _COLON.match(line.text, tag.end)
    return (tag.cue, line.text[colon.end() :]) if tag and colon else None


def _read_headers(subject: Passage, lines: list[Line]) -> Forwarded | None:
    values: dict[Cue, str] = {}
    written_date, reply_to, count = None, "", 0
    for line in lines:
        if not (header := _header(line)) or (header[0] in values and header[0] is not Cue.HEADER_OTHER):
            break
        values[header[0]] = header[1]
        count += 1
        if header[0] is Cue.HEADER_DATE:
            written_date = line
        elif line.normalized.startswith("reply") and (address := _ADDRESS.search(line.text)):
            reply_to = address[0].lower()
    if not (sender := _ADDRESS.search(values.get(Cue.HEADER_FROM, ""))):
        return None
    name = values[Cue.HEADER_FROM][: sender.start()].removesuffix("mailto:").strip(" \t<[\"'*")
    original = values.get(Cue.HEADER_SUBJECT) or without_prefix(subject).text
    return Forwarded(name, sender[0].lower(), reply_to, original, written_date, lines[count:])


def above_quotation(lines: list[Line]) -> list[Line]:
    starts = (index for index, line in enumerate(lines) if line.has(Cue.WROTE, Cue.FORWARD_MARKER) or _header(line))
    return lines[: next(starts, len(lines))]
