"""The bot's mails as finished bytes, each with the reply token in the places that a reply carries back."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from mailbot.accounts.account import Account
from mailbot.store.announcements import Announcements
from mailbot.store.outbox import ID_HEADER, Kind, Outbox, Outgoing
from mailbot.views.links import BOT_NAME
from mailbot.wording import one_line

_LONGEST_DOMAIN = 36  # a longer Message-ID than 77 characters comes back mangled from some mail programs
_LONGEST_SUBJECT = 200
_WRITING = policy.SMTP.clone(cte_type="7bit")
_SENDING = _WRITING.clone(max_line_length=998)  # keeps a long Message-ID of the owner's app whole


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str
    html: str
    topics: tuple[str, ...] = ()  # what the owner knows once it has arrived
    thread: tuple[str, ...] = ()  # Message-IDs, ending with the mail that it answers
    calendar: bytes | None = None


def queue(account: Account, letter: Letter, kind: Kind, now: datetime) -> str:
    """Returns the mail's id in the outbox."""
    outgoing_id = secrets.token_hex(6)
    content = _message(account, letter, kind, outgoing_id, now).as_bytes(policy=_SENDING)
    with account.ledger.transaction():
        Outbox(account.database, account.id).add(Outgoing(outgoing_id, kind, content, account.ledger.revision(), now))
        Announcements(account.database, account.id).record(letter.topics, outgoing_id, account.today(now))
    return outgoing_id


def _message(account: Account, letter: Letter, kind: Kind, outgoing_id: str, now: datetime) -> EmailMessage:
    address = account.address or ""
    domain = address.rpartition("@")[2]
    domain = domain if domain.isascii() and len(domain) <= _LONGEST_DOMAIN else "return-watch.invalid"
    message = EmailMessage(_WRITING)
    message["From"] = f"{BOT_NAME} <{address}>"
    message["To"] = address
    # Text shaped like an encoded word would be decoded, line breaks included.
    message["Subject"] = one_line(letter.subject)[:_LONGEST_SUBJECT].replace("=?", "= ?")
    message["Date"] = format_datetime(now.astimezone(account.settings.zone))
    message["Message-ID"] = f"<{outgoing_id}.{account.reply_token}@{domain}>"
    if letter.thread:
        message["In-Reply-To"] = letter.thread[-1]
    # A reply copies this, even if the provider replaces the Message-ID. It also keeps digests in separate threads.
    message["References"] = " ".join(letter.thread or [f"<{outgoing_id}.{account.reply_token}.key@{domain}>"])
    message["Auto-Submitted"] = "auto-replied" if kind is Kind.ANSWER else "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    message[ID_HEADER] = outgoing_id
    message.set_content(letter.text, cte="quoted-printable")
    message.add_alternative(letter.html, subtype="html", cte="quoted-printable")
    if letter.calendar:
        message.add_attachment(letter.calendar.decode(), subtype="calendar", filename="last-day.ics", cte="base64")
    return message
