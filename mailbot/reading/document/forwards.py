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
_DESK_TAG = re.compile(r"\[[^\]]{1,80}] ")  # help desks write "[Shop] Re: ...", and mail filters "[External] Fw: ..."
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]{1,100}+@[\w-]+\.[\w.-]*\w")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)? ?([ap]\.?m)?")
_OFFSET = re.compile(r":\d\d [+-]\d{4}")
_ON_BEHALF = re.compile(r" (?:on behalf of|im auftrag von|de la part de|en nombre de|per conto di|namens) ", re.I)
_REPLY_TO = re.compile(r"\W*(?:reply|antwo|repondre|respon|rispondi)")
_DAY_FIRST_IN = {"America": False, "US": False, "Europe": True, "Australia": True}
_WRAPPED_FROM = 35  # characters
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
        labels = self.date_line.find(Cue.HEADER_DATE, Cue.WROTE)
        in_day_first_language = all(languages()[tag.language].day_first for tag in labels)
        day_first = in_day_first_language or _DAY_FIRST_IN.get(zone.key.partition("/")[0])
        day = dates[0].last_until(forwarded_on, day_first) or dates[0].last_until(forwarded_on, None)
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
    if desk_tag := _DESK_TAG.match(subject.text):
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
        if announced and line.has(Cue.WROTE) and (forwarded := _read_attribution(subject, lines[index:])):
            return forwarded
    return None


def _header(line: Line) -> tuple[Cue, str] | None:
    tag = line.starts_with(*_HEADERS)
    colon = tag and _COLON.match(line.text, tag.end)
    return (tag.cue, line.text[colon.end() :]) if tag and colon else None


def _read_headers(subject: Passage, lines: list[Line]) -> Forwarded | None:
    values: dict[Cue, str] = {}
    written_date, reply_to, count, last = None, "", 0, Cue.HEADER_OTHER
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        header = _header(line)
        if not header and _continues(values[last], line, following):
            values[last] += f" {line.text}"
        elif not header or (header[0] in values and header[0] is not Cue.HEADER_OTHER):
            break
        else:
            last, values[header[0]] = header
            if last is Cue.HEADER_DATE:
                written_date = line
            elif _REPLY_TO.match(line.normalized) and (address := _ADDRESS.search(line.text)):
                reply_to = address[0].lower()
        count += 1
    name, sender = _mailbox(values.get(Cue.HEADER_FROM, ""))
    # Outlook shows only the name of a sender that it knows. A gift note has "From:" too, but no date.
    if not (sender or (name and written_date)):
        return None
    original = values.get(Cue.HEADER_SUBJECT) or without_prefix(subject).text
    return Forwarded(name, sender, reply_to, original, written_date, lines[count:])


def _continues(value: str, line: Line, following: Line | None) -> bool:
    """Whether a line is the rest of a long header that was wrapped."""
    is_inside_the_block = following is not None and _header(following) is not None and not line.opens
    return value.endswith("<") or (len(value) > _WRAPPED_FROM and is_inside_the_block)


def _mailbox(written: str) -> tuple[str, str]:
    written = _ON_BEHALF.split(written)[-1]
    address = _ADDRESS.search(written)
    name = written[: address.start() if address else None].removesuffix("mailto:").strip(" \t<[\"'*")
    return name, address[0].lower() if address else ""


def _read_attribution(subject: Passage, lines: list[Line]) -> Forwarded | None:
    """Some phone apps forward under "On 2 March at 12:00, Shop <address> wrote:", as if they replied."""
    clock = _TIME.search(lines[0].normalized)
    name, sender = _mailbox(lines[0].text[clock.end() :].lstrip(",. ")) if clock else ("", "")
    return Forwarded(name, sender, "", without_prefix(subject).text, lines[0], lines[1:]) if sender else None


def above_quotation(lines: list[Line]) -> list[Line]:
    starts = (index for index, line in enumerate(lines) if line.has(Cue.WROTE, Cue.FORWARD_MARKER) or _header(line))
    return lines[: next(starts, len(lines))]
