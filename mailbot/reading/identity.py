"""Names for a mail that do not depend on how it was fetched, saved or passed on."""

from hashlib import sha256

from mailbot.domain.notice import Mention
from mailbot.reading.document.document import Letter
from mailbot.reading.document.mime import Mail
from mailbot.reading.language.normalizing import letters_and_digits

_HEAD_BYTES = 100_000


def mail_id(mail: Mail) -> str:
    parts = [mail.message_id or "", mail.sender, str(mail.sent_at and mail.sent_at.timestamp()), mail.subject]
    if not (mail.message_id and mail.sent_at):
        parts.append(mail.html or mail.plain)
    return _digest(*("".join(part.split()).casefold() for part in parts))


def broken_mail_id(raw: bytes) -> str:
    """For a mail that cannot be parsed: from its header block, whatever its line ends."""
    return _digest(raw[:_HEAD_BYTES].replace(b"\r", b"").partition(b"\n\n")[0].hex())


def fingerprint(letter: Letter, domain: str, mentions: tuple[Mention, ...]) -> str:
    """From what the mail says, since a forward keeps neither the headers nor the layout of its original."""
    said = [
        f"{mention.order_id} {mention.tracking_numbers} {mention.amount} {mention.items[:1]}" for mention in mentions
    ]
    return _digest(domain, str(letter.sent_on), *map(letters_and_digits, [letter.subject, *said]))


def _digest(*parts: str) -> str:
    return sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:20]
