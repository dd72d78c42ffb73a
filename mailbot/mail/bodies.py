"""Downloading mail without its big attachments."""

from collections.abc import Callable, Iterator, Mapping
from email.parser import BytesHeaderParser
from typing import Any

from mailbot.mail.mailbox import Mailbox
from mailbot.mail.refusals import around_refusals

WHOLE_UP_TO = 512_000  # bytes; a bigger mail is fetched part by part
MOST_TEXT = 8_000_000  # bytes of one big mail
_MOST_PARTS = 64  # each takes two round trips
_PEEK = 32  # bytes
_PDF_STARTS = (b"%PDF-", b"JVBERi")  # plain, and in base64

Structure = tuple[Any, ...]  # one part, as BODYSTRUCTURE describes it


def download(
    mailbox: Mailbox, sizes: Mapping[int, int], needs_pdfs: Callable[[bytes], bool] | None = None
) -> tuple[dict[int, bytes], list[int]]:
    """The content of each mail that is given, and the UIDs refused. `needs_pdfs` judges a big mail by its text."""
    return around_refusals(list(sizes), lambda some: _contents(mailbox, {uid: sizes[uid] for uid in some}, needs_pdfs))


def _contents(
    mailbox: Mailbox, sizes: Mapping[int, int], needs_pdfs: Callable[[bytes], bool] | None
) -> dict[int, bytes]:
    answers = mailbox.fetch([uid for uid, size in sizes.items() if size <= WHOLE_UP_TO], ["BODY.PEEK[]"])
    contents = {uid: items[b"BODY[]"] for uid, items in answers.items() if items.get(b"BODY[]")}
    big = [uid for uid, size in sizes.items() if size > WHOLE_UP_TO]
    structures, undescribed = around_refusals(big, lambda some: mailbox.fetch(some, ["BODYSTRUCTURE"]))
    for uid in (*structures, *undescribed):
        structure = structures.get(uid, {}).get(b"BODYSTRUCTURE")
        if not structure or not _is_sound(structure) or _count(structure) > _MOST_PARTS:
            contents[uid] = _TextParts(mailbox, uid).start()
            continue
        contents[uid] = _TextParts(mailbox, uid).joined(structure)
        if needs_pdfs and needs_pdfs(contents[uid]):
            contents[uid] = _TextParts(mailbox, uid, with_pdfs=True).joined(structure)
    return {uid: content for uid, content in contents.items() if content}


class _TextParts:
    """Puts one mail together again from its headers, its text and the mails attached to it."""

    def __init__(self, mailbox: Mailbox, uid: int, *, with_pdfs: bool = False) -> None:
        self._mailbox, self._uid, self._with_pdfs = mailbox, uid, with_pdfs
        self._bytes_left = MOST_TEXT

    def start(self) -> bytes:
        """For a mail whose parts are too many or ill described. The reader's limits judge it."""
        return self._section()

    def joined(self, structure: Structure) -> bytes:
        return b"".join(self._message(structure, ()))

    def _message(self, structure: Structure, path: tuple[int, ...]) -> Iterator[bytes]:
        header = self._section(*path, "HEADER")
        yield header
        yield from self._content(header, structure, path if _children(structure) else (*path, 1))

    def _content(self, header: bytes, structure: Structure, path: tuple[int, ...]) -> Iterator[bytes]:
        if children := _children(structure):
            boundary = (BytesHeaderParser().parsebytes(header).get_boundary() or "").encode(errors="surrogateescape")
            for number, child in enumerate(children, 1):
                if _has_text(child) or self._holds_a_pdf(child, (*path, number)):
                    child_header = self._section(*path, number, "MIME")
                    yield b"\r\n--" + boundary + b"\r\n" + child_header
                    yield from self._content(child_header, child, (*path, number))
            yield b"\r\n--" + boundary + b"--\r\n"
        elif inner := _attached_mail(structure):
            yield from self._message(inner, path)
        elif _has_text(structure):
            yield self._section(*path)
        elif self._holds_a_pdf(structure, path):
            content = self._section(*path)
            # One that is too big is cut at a line's end, so that it still decodes and is refused for its size.
            yield content if self._bytes_left > 0 else content.rpartition(b"\n")[0]

    def _holds_a_pdf(self, structure: Structure, path: tuple[int, ...]) -> bool:
        """By its first bytes, as a PDF may come under any type."""
        if not self._with_pdfs:
            return False
        if children := _children(structure):
            return any(self._holds_a_pdf(child, (*path, number)) for number, child in enumerate(children, 1))
        return self._section(*path, most=_PEEK).lstrip().startswith(_PDF_STARTS)

    def _section(self, *path: int | str, most: int = MOST_TEXT) -> bytes:
        if self._bytes_left <= 0:
            return b""
        request = f"BODY.PEEK[{'.'.join(map(str, path))}]<0.{min(most, self._bytes_left)}>"
        items = self._mailbox.fetch([self._uid], [request]).get(self._uid, {})
        content = next((value for name, value in items.items() if name.startswith(b"BODY[")), None) or b""
        self._bytes_left -= len(content)
        return content


def _is_sound(structure: object) -> bool:
    """Gmail, for one, describes a multipart whose boundary never comes as a part with no children and no type."""
    if not isinstance(structure, tuple) or len(structure) < 2 or () in structure[1:]:
        return False
    if isinstance(structure[0], list | tuple):
        return not all(isinstance(item, tuple) for item in structure) and all(map(_is_sound, _children(structure)))
    if not all(isinstance(item, bytes) for item in structure[:2]):
        return False
    inner = _attached_mail(structure)
    return inner is None or _is_sound(inner)


def _children(structure: Structure) -> list[Structure]:
    """imapclient gathers a multipart's children in a list, but not inside an attached mail."""
    if isinstance(structure[0], list):
        return structure[0]
    return list(structure[: next(place for place, item in enumerate(structure) if not isinstance(item, tuple))])


def _attached_mail(structure: Structure) -> Structure | None:
    inner = structure[8] if _type(structure) == b"message/rfc822" and len(structure) > 8 else None
    return inner if isinstance(inner, tuple) and len(inner) > 2 else None


def _count(structure: Structure) -> int:
    if children := _children(structure):
        return 1 + sum(map(_count, children))
    inner = _attached_mail(structure)
    return 1 + (_count(inner) if inner else 0)


def _has_text(structure: Structure) -> bool:
    if children := _children(structure):
        return any(map(_has_text, children))
    if _type(structure) == b"message/rfc822":
        return True
    is_attachment = any(isinstance(item, tuple) and str(item[0]).lower() == "b'attachment'" for item in structure[7:])
    return _type(structure) in (b"text/plain", b"text/html") and not is_attachment


def _type(structure: Structure) -> bytes:
    return b"/".join(structure[:2]).lower()
