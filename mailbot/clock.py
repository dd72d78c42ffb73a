"""Times of day and time zones, as people write them."""

import re
from datetime import time
from zoneinfo import available_timezones

_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.h](\d\d)?(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)


def parse_time_of_day(text: str) -> time:
    """Reads 08:00, 8, 7.30, 7am and 7:30 p.m. Raises ValueError for anything else."""
    if match := _TIME_OF_DAY.fullmatch(text.strip()):
        hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
        if hour <= (12 if half else 23) and minute < 60:
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError("write a time of day such as 08:00 or 7am")


def proper_zone_name(text: str) -> str:
    """The zone's IANA name, whatever letter case it was typed in. Raises ValueError if there is none."""
    typed = text.strip().replace(" ", "_").casefold()
    for name in available_timezones():
        if name.casefold() == typed:
            return name
    raise ValueError("write a time zone's full name, such as Asia/Kolkata or America/New_York")
