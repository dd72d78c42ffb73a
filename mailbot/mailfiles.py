"""Mail on disk, as a stream: .eml files, mbox files, Maildirs, and folders of any of them."""

import codecs
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from mailbot.domain.message import Message
from mailbot.errors import MailbotError
from mailbot.reading.limits import MAX_MAIL_BYTES

# Not every writer escapes a body line such as "From our workshop", so a separator must carry a time and a year.
_SEPARATOR = re.compile(rb"From \S* +\w{3},? [\w ]{4,12} \d\d?:\d\d\b")
_ESCAPED_FROM = re.compile(rb">+From ")
_HEADER = re.compile(rb"\s*[\w-]+:")
_TAKEOUT_LABELS = re.compile(rb"^X-Gmail-Labels:(.*(?:\n[ \t].*)*)", re.MULTILINE | re.IGNORECASE)
_NEVER_READ = frozenset(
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
_ARCHIVES = (".zip", ".gz", ".tgz", ".pst", ".msg")
_LONGEST_LINE = 1 << 20


def mail_files(paths: list[Path]) -> list[Path]:
    """The files to read. Every path is checked before any is read."""
    files = []
    for path in paths:
        if not path.exists():
            raise MailbotError(f"{path} does not exist: give an .eml file, an mbox file or a folder of mail.")
        if path.suffix.lower() in _ARCHIVES:
            raise MailbotError(f"{path} is packed: unpack or export it, then import the .mbox or .eml files.")
        found = list(_files_under(path)) if path.is_dir() else [path] if _is_mail(path) else []
        if not found:
            raise MailbotError(f"{path} holds no mail: give an .eml file, an mbox file or a Maildir.")
        files += found
    return files


def mails_in(path: Path) -> Iterator[Message]:
    """A mail past the size limit is cut just beyond it, for the reader to refuse, so memory stays bounded."""
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    with path.open("rb") as file:
        first = file.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
        contents = _mbox_entries(file) if first.startswith(b"From ") else [first + file.read(MAX_MAIL_BYTES + 1)]
        yield from (Message(content, saved) for content in contents if not _is_labelled_never_read(content))


def _files_under(folder: Path) -> Iterator[Path]:
    is_maildir = (folder / "cur").is_dir() or (folder / "new").is_dir()
    for path in sorted(folder.iterdir()):
        if path.name.removesuffix(".mbox").rpartition(".")[2].lower() in _NEVER_READ:
            continue
        if path.is_dir():
            if not (is_maildir and path.name == "tmp") and not path.is_symlink():
                yield from _files_under(path)
        elif not path.name.startswith(".") and path.is_file() and _is_mail(path):
            yield path


def _is_mail(path: Path) -> bool:
    if path.suffix.lower() == ".eml" or path.parent.name in ("cur", "new"):
        return True
    with path.open("rb") as file:
        start = file.read(8192).removeprefix(codecs.BOM_UTF8)
    return bool(_SEPARATOR.match(start) or (_HEADER.match(start) and re.search(rb"(?im)^from:", start)))


def _mbox_entries(file: BinaryIO) -> Iterator[bytes]:
    entry = bytearray()
    for line in chain(iter(lambda: file.readline(_LONGEST_LINE), b""), [b""]):
        if not line or _SEPARATOR.match(line):
            if entry:
                yield bytes(entry)
            entry.clear()
        elif len(entry) <= MAX_MAIL_BYTES:
            entry += line[1:] if _ESCAPED_FROM.match(line) else line


def _is_labelled_never_read(content: bytes) -> bool:
    """Google Takeout's mbox holds Spam, Trash and Drafts too."""
    header = _TAKEOUT_LABELS.search(re.split(rb"\r?\n\r?\n", content[:8192], maxsplit=1)[0])
    labels = header[1].decode(errors="replace").lower().split(",") if header else []
    return not _NEVER_READ.isdisjoint(label.strip() for label in labels)
