"""A mail's headers and bodies, decoded."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from fast_mail_parser import MimeStructureError, ParseError, parse_email

from mailbot.reading import limits
from mailbot.reading.language.dates import YEARS
from mailbot.reading.language.normalizing import collapse, visible

OWN_HEADER = "x-return-watch"


@dataclass(frozen=True)
class ParsedMessage:
    headers: dict[str, str]  # names in lower case
    sender_name: str
    sender: str
    reply_to: str
    plain: str
    html: str
    attached_mails: tuple[bytes, ...]

    @property
    def subject(self) -> str:
        return self.headers.get("subject", "")

    @property
    def message_id(self) -> str | None:
        return self.headers.get("message-id", "").strip("<> ") or None

    @cached_property
    def sent_at(self) -> datetime | None:
        try:
            sent_at = parsedate_to_datetime(self.headers.get("date", ""))
        except (ValueError, OverflowError):
            return None
        # The first and last year are left out, so that no time zone can move a day out of range.
        return sent_at.replace(tzinfo=sent_at.tzinfo or UTC) if sent_at.year in YEARS[1:-1] else None


def parse(raw: bytes) -> ParsedMessage:
    limits.enforce(len(raw), limits.MAX_MAIL_BYTES, "bytes in a mail")
    try:
        parsed = parse_email(raw if b"\n" in raw else raw.replace(b"\r", b"\n"), mode="lazy")
        attached = tuple(
            part.content
            for part in parsed.attachments
            if part.mimetype == "message/rfc822" or part.filename.lower().endswith(".eml")
        )
    except MimeStructureError as error:
        raise limits.UnreadableError("Its MIME parts are nested too deeply, or broken.") from error
    except ParseError as error:
        raise limits.UnreadableError("Its headers or its encoding are broken.") from error
    headers = {name.lower(): _header(values[0]) for name, values in parsed.headers.items()}
    if "from" not in headers and "subject" not in headers:
        raise limits.UnreadableError("It has neither a sender nor a subject, so it may be no mail at all.")
    return ParsedMessage(
        headers=headers,
        sender_name=_header(parsed.from_.display_name or "") if parsed.from_ else "",
        sender=_header(parsed.from_.address).lower() if parsed.from_ else "",
        reply_to=_header(parsed.reply_to[0].address).lower() if parsed.reply_to else "",
        plain="\n".join(parsed.text_plain),
        html="\n".join(parsed.text_html),
        attached_mails=attached,
    )


def _header(value: str) -> str:
    return collapse(visible(value[: limits.MAX_LINE_CHARACTERS]))
