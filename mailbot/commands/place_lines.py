"""An address may be set out as on an envelope, or wrapped by the mail app. Its phone number ends it."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from mailbot.courier.addresses import ends_in_phone

_MOST_LINES = 8
_WRAPPED_AT = 60  # characters, or more


def with_whole_places(lines: list[str], is_command: Callable[[str], object]) -> Iterator[str]:
    start = 0
    while start < len(lines):
        line, length = lines[start], 1
        if line.casefold().startswith("place "):
            following = takewhile(lambda each: not is_command(each), lines[start + 1 : start + _MOST_LINES])
            line, length = _up_to_phone([line, *following]) or (line, 1)
        yield line
        start += length


def _up_to_phone(lines: list[str]) -> tuple[str, int] | None:
    joined = ""
    for count, line in enumerate(lines, 1):
        joined += line
        if ends_in_phone(joined):
            return joined, count
        joined += " " if line.endswith((",", ":")) or len(line) >= _WRAPPED_AT else ", "
    return None
