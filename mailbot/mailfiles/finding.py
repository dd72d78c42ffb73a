"""The mail files among paths, in folders and in zip files, and why each other file is skipped."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mailbot.domain.message import Message
from mailbot.errors import MailbotError
from mailbot.mailfiles.formats import NEVER_READ, contents_of, is_labelled_never_read, starts_as_mail

MAX_ZIP_FILES = 200_000
MAX_ZIP_BYTES = 100_000_000_000  # unpacked
MAX_ZIP_RATIO = 200  # real mail packs to a tenth or so
_BYTES_AT_ANY_RATIO = 10_000_000
_ZIP_FAULTS = (BadZipFile, EOFError, zlib.error, NotImplementedError, ValueError, OSError)
# What mail programs and systems keep beside mail. It holds none, and would bury the files worth naming.
_HOUSEKEEPING = re.compile(
    r"\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|.*\.msf|(msgFilterRules|popstate)\.dat|Info\.plist|table_of_contents"
    r"|dovecot[.-].*|maildirfolder|subscriptions|\.uidvalidity|\.mbsyncstate"
)


class Skip(StrEnum):
    OUTLOOK = "in Outlook's own format: save the mail as .eml or mbox"
    PACKED = "packed: unpack it, then import the .mbox or .eml files"
    LOCKED_ZIP = "encrypted, or packed in an unusual way: unpack the zip file yourself"
    LARGE_ZIP = "past the limits for a zip file: unpack it yourself"
    DAMAGED_ZIP = "damaged or cut short: download it again, or unpack what you can"
    UNOPENED = "not readable: check its rights and the disk"
    LINK = "a link to a folder: give its path to have it read"
    NO_MAIL = "no mail: give an .eml, .emlx, mbox or .zip file, or a folder of them"
    NEVER_READ = "Spam, Trash or Drafts, which are never read"


_SKIP_BY_SUFFIX = dict.fromkeys((".msg", ".pst", ".ost", ".olm"), Skip.OUTLOOK) | dict.fromkeys(
    (".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar"), Skip.PACKED
)


@dataclass(frozen=True)
class MailFile:
    path: PurePath  # for one in a zip file, as if that were a folder
    size: int
    saved: datetime
    open: Callable[[], IO[bytes]]


class MailFiles(ExitStack):
    """Keeps its zip files open until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.files: list[MailFile] = []
        self.skipped: dict[Skip, list[PurePath]] = defaultdict(list)
        self.never_read_mails = 0

    def add(self, path: Path) -> None:
        """Refuses a path that holds no mail."""
        if not path.exists():
            raise MailbotError(f"{path} does not exist: give an .eml file, an mbox file or a folder of mail.")
        before = len(self.files)
        self._add(path)
        if len(self.files) == before:
            reasons = [
                f"{names[0]} is {reason}." + (f" So are {len(names) - 1} more." if names[1:] else "")
                for reason, skipped in self.skipped.items()
                if (names := [name for name in skipped if name.is_relative_to(path)])
            ]
            raise MailbotError("\n".join([f"Found no mail to read in {path}, so nothing was imported.", *reasons]))

    def mails(self) -> Iterator[Message]:
        for file in self.files:
            with file.open() as stream:
                for content in contents_of(stream):
                    if is_labelled_never_read(content):
                        self.never_read_mails += 1
                    else:
                        yield Message(content, file.saved)

    def _add(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_folder(path)
            elif not path.is_file():
                self.skipped[Skip.UNOPENED].append(path)
            elif path.suffix.lower() == ".zip":
                self._add_zip(path)
            elif self._is_mail(file := MailFile(path, path.stat().st_size, _saved(path), lambda: path.open("rb"))):
                self.files.append(file)
        except OSError:
            self.skipped[Skip.UNOPENED].append(path)

    def _add_folder(self, folder: Path) -> None:
        is_maildir = (folder / "cur").is_dir() or (folder / "new").is_dir()
        for path in sorted(folder.iterdir()):
            if _HOUSEKEEPING.fullmatch(path.name) or (is_maildir and path.name == "tmp"):
                continue
            if _is_never_read(path.name):
                self.skipped[Skip.NEVER_READ].append(path)
            elif path.is_symlink() and path.is_dir():
                self.skipped[Skip.LINK].append(path)
            else:
                self._add(path)

    def _add_zip(self, path: Path) -> None:
        try:
            archive = self.enter_context(ZipFile(path))
        except (BadZipFile, NotImplementedError, ValueError):
            self.skipped[Skip.DAMAGED_ZIP].append(path)
            return
        members = [member for member in archive.infolist() if not member.is_dir()]
        most = min(MAX_ZIP_BYTES, max(_BYTES_AT_ANY_RATIO, path.stat().st_size * MAX_ZIP_RATIO))
        if len(members) > MAX_ZIP_FILES or sum(member.file_size for member in members) > most:
            self.skipped[Skip.LARGE_ZIP].append(path)
            return
        for member in members:
            self._add_member(path, archive, member)

    def _add_member(self, path: Path, archive: ZipFile, member: ZipInfo) -> None:
        """Nothing is unpacked to disk, so the member's name is only ever shown."""
        inner = PurePath(member.filename.lstrip("/"))
        file = MailFile(path / inner, member.file_size, _saved(path), partial(archive.open, member))
        if _HOUSEKEEPING.fullmatch(inner.name):
            return
        try:
            if any(map(_is_never_read, inner.parts)):
                self.skipped[Skip.NEVER_READ].append(file.path)
            elif member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                self.skipped[Skip.LOCKED_ZIP].append(file.path)  # the other methods unpack without a bound on memory
            elif self._is_mail(file):
                with file.open() as stream:  # its checksum is tested at its end, and damaged mail must not be stored
                    while stream.read(1 << 20):
                        pass
                self.files.append(file)
        except _ZIP_FAULTS:
            self.skipped[Skip.DAMAGED_ZIP].append(file.path)

    def _is_mail(self, file: MailFile) -> bool:
        """If not, it is noted as skipped."""
        suffix = file.path.suffix.lower()
        if suffix in (".eml", ".emlx"):
            return True
        if suffix not in _SKIP_BY_SUFFIX and file.path.parent.name in ("cur", "new") and file.path.name[0] != ".":
            return True
        with file.open() as stream:
            if starts_as_mail(stream):
                return True
        self.skipped[_SKIP_BY_SUFFIX.get(suffix, Skip.NO_MAIL)].append(file.path)
        return False


def _saved(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _is_never_read(name: str) -> bool:
    return name.removesuffix(".mbox").removesuffix(".sbd").rpartition(".")[2].lower() in NEVER_READ
