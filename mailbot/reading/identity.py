"""Names for a mail that do not depend on how it was fetched, saved or passed on."""

from hashlib import sha256

from mailbot.domain.notice import Notice
from mailbot.reading.document.document import Document
from mailbot.reading.document.mime import ParsedMessage
from mailbot.reading.language.normalizing import letters_and_digits

_HEAD_BYTES = 100_000


def mail_id(mail: ParsedMessage) -> str:
    parts = [mail.message_id or "", mail.sender, str(mail.sent_at and mail.sent_at.timestamp()), mail.subject]
    if not (mail.message_id and mail.sent_at):
        parts.append(mail.html or mail.plain)
    return _digest(*("".join(part.split()).casefold() for part in parts))


def broken_mail_id(raw: bytes) -> str:
    """For a mail that cannot be parsed: from its header block, whatever its line ends."""
    return _digest(raw[:_HEAD_BYTES].replace(b"\r", b"").partition(b"\n\n")[0].hex())


def fingerprint(document: Document, domain: str, notices: tuple[Notice, ...]) -> str:
    """From what the mail says, since a forward keeps neither the headers nor the layout of its original."""
    said = [
        f"{notice.order_id} {notice.tracking_numbers} {notice.amount} {notice.item_names[:1]}" for notice in notices
    ]
    return _digest(domain, str(document.sent_on), *map(letters_and_digits, [document.subject, *said]))


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:20]
