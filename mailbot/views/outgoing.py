"""The bot's mails as finished bytes, each with the reply token in the places that a reply carries back."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from mailbot.accounts.account import Account
from mailbot.domain.card import Card
from mailbot.store.announcements import ABOUT, Announcements
from mailbot.store.outbox import ID_HEADER, Outbox, Outgoing, OutgoingKind
from mailbot.store.secrets import seal, unseal
from mailbot.views.links import BOT_NAME
from mailbot.wording import one_line

_LONGEST_DOMAIN = 36  # a longer Message-ID than 77 characters comes back mangled from some mail programs
_LONGEST_SUBJECT = 200
_SEALED = b"sealed "
_WRITING = policy.SMTP.clone(cte_type="7bit")
_SENDING = _WRITING.clone(max_line_length=998)  # keeps a long Message-ID of the owner's app whole


@dataclass(frozen=True)
class Draft:
    subject: str
    text: str
    html: str
    topics: tuple[str, ...] = ()  # what the owner knows once it has arrived
    thread: tuple[str, ...] = ()  # Message-IDs, ending with the mail that it answers
    calendar: bytes | None = None
    about: str | None = None  # the key of its one order, which a bare "keep" then means


def only_order(cards: Iterable[Card]) -> str | None:
    keys = {card.order_key for card in cards}
    return keys.pop() if len(keys) == 1 else None


def queue(account: Account, draft: Draft, kind: OutgoingKind, now: datetime) -> str:
    """Returns the mail's id in the outbox."""
    outgoing_id = secrets.token_hex(6)
    content = _message(account, draft, kind, outgoing_id, now).as_bytes(policy=_SENDING)
    if account.settings.has_courier and kind in (OutgoingKind.ANSWER, OutgoingKind.COURIER):  # it may name a place
        content = _SEALED + seal(content.decode(), account.settings).encode()
    with account.transaction():
        mail = Outgoing(outgoing_id, kind, content, account.revision.current(), now, sender=account.address)
        Outbox(account.database, account.id).add(mail)
        topics = [*draft.topics, *([ABOUT + draft.about] if draft.about else [])]
        Announcements(account.database, account.id).record(topics, outgoing_id, account.today(now))
    return outgoing_id


def content_of(account: Account, mail: Outgoing) -> bytes:
    """As it is to be sent. Raises `WrongKeyError` if it was queued under another key."""
    if not mail.content.startswith(_SEALED):
        return mail.content
    return unseal(mail.content.removeprefix(_SEALED).decode(), account.settings).encode()


def _message(account: Account, draft: Draft, kind: OutgoingKind, outgoing_id: str, now: datetime) -> EmailMessage:
    address = account.address or ""
    domain = address.rpartition("@")[2]
    domain = domain if domain.isascii() and len(domain) <= _LONGEST_DOMAIN else "return-watch.invalid"
    message = EmailMessage(_WRITING)
    message["From"] = f"{BOT_NAME} <{address}>"
    message["To"] = address if kind is OutgoingKind.ANSWER else ", ".join(account.digest_addresses())
    # Text shaped like an encoded word would be decoded, line breaks included.
    message["Subject"] = one_line(draft.subject)[:_LONGEST_SUBJECT].replace("=?", "= ?")
    message["Date"] = format_datetime(now.astimezone(account.settings.zone))
    message["Message-ID"] = f"<{outgoing_id}.{account.reply_token}@{domain}>"
    if draft.thread:
        message["In-Reply-To"] = draft.thread[-1]
    # A reply copies this, even if the provider replaces the Message-ID. It also keeps digests in separate threads.
    own = f"<{outgoing_id}.{account.reply_token}.{'re' if draft.thread else 'key'}@{domain}>"
    message["References"] = " ".join([*draft.thread[:-1], own, *draft.thread[-1:]])
    message["Auto-Submitted"] = "auto-replied" if kind is OutgoingKind.ANSWER else "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    message[ID_HEADER] = outgoing_id
    message.set_content(draft.text, cte="quoted-printable")
    message.add_alternative(draft.html, subtype="html", cte="quoted-printable")
    if draft.calendar:
        message.add_attachment(draft.calendar.decode(), subtype="calendar", filename="last-day.ics", cte="base64")
    return message
