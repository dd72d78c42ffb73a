"""The mails in one file: an .eml, Apple's .emlx or an mbox."""

import codecs
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import IO

from mailbot.domain.message import Message
from mailbot.reading.limits import MAX_MAIL_BYTES

NEVER_READ = frozenset(
    {
        "spam",
        "junk",
        "junk email",
        "junk e-mail",
        "trash",
        "bin",
        "deleted items",
        "deleted messages",
        "draft",
        "drafts",
    }
    | {"papierkorb", "entwürfe", "corbeille", "brouillons", "papelera", "borradores", "cestino", "bozze", "prullenbak"}
    | {"concepten"}
)
# Not every writer escapes a body line such as "From our workshop", so a separator must carry a time and a year.
_SEPARATOR = re.compile(rb"From \S* +\w{3},? [\w ]{4,12} \d\d?:\d\d\b")
# One without them, as Thunderbird writes, counts only if a mail's headers follow it.
_BARE_SEPARATOR = re.compile(rb"From(?: \S*(?: +\d[\d:/.+TZ -]*)?)?[ \t]*\r?\n")
_ESCAPED_FROM = re.compile(rb">+From ")
_EMLX_LENGTH = re.compile(rb"\d{1,10} *\r?\n")
_HEADER_LINE = re.compile(rb"[!-9;-~]+:|[ \t]+\S")
_SENDER = re.compile(rb"(?im)^from:")
_TRANSPORT_HEADER = re.compile(rb"(?im)^(?:message-id|date|received|return-path|mime-version|x-mozilla-status):")
_TAKEOUT_LABELS = re.compile(rb"^X-Gmail-Labels:(.*(?:\n[ \t].*)*)", re.MULTILINE | re.IGNORECASE)
_LONGEST_LINE = 1 << 20
_HEADER_BYTES = 100_000


def mails_in(path: Path) -> Iterator[Message]:
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    with path.open("rb") as file:
        yield from (Message(content, saved) for content in contents_of(file) if not is_labelled_never_read(content))


def contents_of(file: IO[bytes]) -> Iterator[bytes]:
    """A mail past the size limit is cut just beyond it, for the reader to refuse, so memory stays bounded."""
    first = _first_line(file)
    if first.startswith(b"From ") or _BARE_SEPARATOR.match(first):
        yield from filter(bytes.strip, _mbox_entries(file))
    elif _EMLX_LENGTH.match(first):  # Apple's own notes follow the mail
        yield file.read(min(int(first), MAX_MAIL_BYTES + 1))
    else:
        yield first + file.read(MAX_MAIL_BYTES + 1)


def starts_as_mail(file: IO[bytes]) -> bool:
    first = _first_line(file)
    if _SEPARATOR.match(first):
        return True
    is_prefixed = first.startswith(b"From ") or _BARE_SEPARATOR.match(first) or _EMLX_LENGTH.match(first)
    start = (b"" if is_prefixed else first) + file.read(_HEADER_BYTES)
    return bool(re.match(rb"\s*[\w-]+:", start) and _SENDER.search(start))


def is_labelled_never_read(content: bytes) -> bool:
    """Google Takeout's mbox holds Spam, Trash and Drafts too."""
    header = _TAKEOUT_LABELS.search(re.split(rb"\r?\n\r?\n", content[:8192], maxsplit=1)[0])
    labels = header[1].decode(errors="replace").lower().split(",") if header else []
    return not NEVER_READ.isdisjoint(label.strip() for label in labels)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.readline(_LONGEST_LINE), b"")


def _first_line(file: IO[bytes]) -> bytes:
    return next(filter(bytes.strip, (line.removeprefix(codecs.BOM_UTF8) for line in _lines(file))), b"")


def _mbox_entries(file: IO[bytes]) -> Iterator[bytes]:
    entry, undecided = bytearray(), bytearray()  # the latter: a bare separator and the headers after it so far
    for line in chain(_lines(file), [b""]):
        if undecided:
            if _HEADER_LINE.match(line) and len(undecided) < _HEADER_BYTES:
                undecided += line
                continue
            if _SENDER.search(undecided) and _TRANSPORT_HEADER.search(undecided):
                yield bytes(entry)
                entry = undecided.partition(b"\n")[2]
            elif len(entry) <= MAX_MAIL_BYTES:
                entry += undecided
            undecided = bytearray()
        if not line or _SEPARATOR.match(line):
            yield bytes(entry)
            entry.clear()
        elif _BARE_SEPARATOR.match(line):
            undecided += line
        elif len(entry) <= MAX_MAIL_BYTES:
            entry += line[1:] if _ESCAPED_FROM.match(line) else line
