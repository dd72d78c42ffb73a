"""Who may command the bot by mail, and obeying each such mail once."""

import hashlib
import logging
import re
from contextlib import suppress
from datetime import datetime, timedelta
from enum import Enum, auto

from fast_mail_parser import ParseError, PyMail, parse_email

from mailbot.accounts.account import Account
from mailbot.commands.courier_answers import hold
from mailbot.commands.courier_commands import open_offer
from mailbot.commands.parsing import only_greets
from mailbot.commands.quoting import typed_text
from mailbot.commands.rendering import answer_draft
from mailbot.commands.run import carry_out
from mailbot.store.announcements import Announcements
from mailbot.store.outbox import ID_HEADER, OutgoingKind
from mailbot.store.replies import Replies, ReplyOutcome
from mailbot.views.links import BOT_NAME, GMAIL_DOMAINS
from mailbot.views.outgoing import queue

log = logging.getLogger(__name__)

# An auto-responder that does not declare itself is cut off after this many answers.
MOST_FRUITLESS = 5
_FRUITLESS_PERIOD = timedelta(hours=24)
_LONGEST_THREAD = 20
_OLDEST_REPLY = timedelta(60)

_ROBOT_HEADERS = (ID_HEADER, "X-Autoreply", "X-Autorespond", "List-Id", "X-Failed-Recipients")
HEADERS = (
    *("From", "To", "Subject", "In-Reply-To", "References"),
    *("Auto-Submitted", "Precedence", "Return-Path", *_ROBOT_HEADERS),
)
_ROBOT_SUBJECT = re.compile(
    r"auto(?:matic)?[ -]?(?:reply|response)|auto:|out of (?:the )?office|undeliver|automatische? antwoo?r[td]"
    r"|abwesen|réponse automatique|respuesta automática|risposta automatica",
    re.IGNORECASE,
)
# To a courier's quote this books nothing, and silence would leave the owner waiting at the door.
_AGREES = re.compile(r"\b(?:yes|yep|ok|okay|please|pls|great|perfect|good)\b|👍", re.IGNORECASE)
_MESSAGE_ID = re.compile(r"<(?![^>]*=\?)[!-;=?-~]{1,500}>")


class Handling(Enum):
    COMMAND = auto()  # obeyed, now or before
    STRAY = auto()  # it has the token but is not in Sent
    SKIP = auto()  # the bot's own, an automatic answer to it, or a digest sent on to someone else
    READ = auto()  # nothing to do with the bot: it may be a receipt


def is_to_self(account: Account, header: bytes) -> bool:
    """Whether a person wrote the mail to this account."""
    mail = _parsed(header)
    return bool(mail and _is_addressed(account, mail) and not _is_automatic(mail))


def looks_like_reply(account: Account, header: bytes) -> bool:
    """Whether mail outside Sent is worth fetching, to tell the owner of a command that went astray."""
    if not (mail := _parsed(header)):
        return False
    is_from_self = mail.from_ is not None and _is_own(account, mail.from_.address)
    return is_from_self or BOT_NAME in mail.subject or account.reply_token in _thread_headers(mail)


def handle_own_mail(account: Account, raw: bytes, *, in_sent: bool, now: datetime) -> Handling:
    """Safe to call with every copy of a mail, in any order."""
    if not (mail := _parsed(raw)):
        return Handling.READ
    places = [_thread_headers(mail), mail.subject, *mail.text_plain, *mail.text_html]
    if not any(account.reply_token in place.lower() for place in places):
        return Handling.SKIP if _header(mail, ID_HEADER) else Handling.READ
    if _is_automatic(mail) or not _is_addressed(account, mail):
        return Handling.SKIP
    text = typed_text(
        "\n".join(mail.text_plain),
        "".join(mail.text_html),
        sender_name=(mail.from_ and (mail.from_.display_name or _name_in(mail.from_.address))) or "",
        is_flowed="flowed" in _header(mail, "Content-Type").lower(),
    )
    reply_id, replies = _reply_id(mail, text), Replies(account.database, account.id)
    with account.transaction():
        if (fate := replies.outcome_of(reply_id)) not in (None, ReplyOutcome.STRAY):
            return Handling.COMMAND
        if in_sent:
            _obey(account, mail, text, reply_id, now)
        elif not fate:
            replies.record(reply_id, ReplyOutcome.STRAY, now)
    return Handling.COMMAND if in_sent else Handling.STRAY


def _obey(account: Account, mail: PyMail, text: str, reply_id: str, now: datetime) -> None:
    replies = Replies(account.database, account.id)
    today, about = account.today(now), _order_answered(account, mail)
    if only_greets(text) and not (_AGREES.search(text) and open_offer(account, about, now)):
        replies.record(reply_id, ReplyOutcome.THANKS, now)
        return
    results = carry_out(account, text, today, now, written_on=account.today(_written_at(mail, now)), about=about)
    done = sum(result.done for result in results)
    log.info("reply %s: carried out %d of %d lines", reply_id, done, len(results))
    replies.record(reply_id, ReplyOutcome.OBEYED if done else ReplyOutcome.FRUITLESS, now)
    fruitless = 0 if done else replies.fruitless_in_a_row(now - _FRUITLESS_PERIOD)
    if fruitless > MOST_FRUITLESS:
        return
    subject, thread = _answer_subject(mail), _answer_thread(mail)
    if any(result.job for result in results):
        hold(account, reply_id, results, subject, thread, now)
    else:
        draft = answer_draft(account, results, subject, thread, today, is_last=fruitless == MOST_FRUITLESS)
        queue(account, draft, OutgoingKind.ANSWER, now)


def _order_answered(account: Account, mail: PyMail) -> str | None:
    """Where the provider has replaced our Message-ID, our mail is still known by the reference that it gave itself."""
    own, other = rf"<(\w+)\.{re.escape(account.reply_token)}", r"\s*<[^<>]*>"
    references = _header(mail, "References").strip()
    found = (
        re.search(rf"{own}[.@]", _header(mail, "In-Reply-To"))
        or re.search(rf"{own}(?:\.key)?@[^<>]*>(?:{other})?$", references)
        or re.search(rf"{own}\.re@[^<>]*>(?:{other}){{2}}$", references)  # the mail that it answered lies between
    )
    return Announcements(account.database, account.id).order_of(found[1]) if found else None


def _name_in(address: str) -> str:
    return address.partition("@")[0].replace(".", " ")


def _written_at(mail: PyMail, now: datetime) -> datetime:
    """By its Date header, unless the phone's clock was plainly wrong."""
    with suppress(ValueError):
        if mail.date_parsed and now - _OLDEST_REPLY < mail.date_parsed < now:
            return mail.date_parsed
    return now


def _answer_subject(mail: PyMail) -> str:
    subject = mail.subject.strip() or BOT_NAME
    return subject if subject.lower().startswith("re:") else f"Re: {subject}"


def _answer_thread(mail: PyMail) -> tuple[str, ...]:
    own_id = _MESSAGE_ID.findall(_header(mail, "Message-ID"))[:1]
    earlier = _MESSAGE_ID.findall(_header(mail, "References") or _header(mail, "In-Reply-To"))
    return (*earlier[:-_LONGEST_THREAD][:1], *earlier[-_LONGEST_THREAD:], *own_id)


def _parsed(raw: bytes) -> PyMail | None:
    try:
        return parse_email(raw)
    except ParseError:
        return None


def _header(mail: PyMail, name: str) -> str:
    return " ".join(value for key, values in mail.headers.items() if key.lower() == name.lower() for value in values)


def _thread_headers(mail: PyMail) -> str:
    return f"{_header(mail, 'In-Reply-To')} {_header(mail, 'References')}"


def _reply_id(mail: PyMail, text: str) -> str:
    """The same for the copies of one mail, whose other headers and line ends differ from folder to folder."""
    message_id = _header(mail, "X-Microsoft-Original-Message-ID") or _header(mail, "Message-ID")
    identity = message_id.strip() or f"{mail.date} {_thread_headers(mail)}"
    return hashlib.sha256(" ".join([identity, *text.split()]).encode()).hexdigest()[:20]


def _is_automatic(mail: PyMail) -> bool:
    return bool(
        any(_header(mail, name) for name in _ROBOT_HEADERS)
        or _header(mail, "Auto-Submitted").partition(";")[0].strip().lower() not in ("", "no")
        or _header(mail, "Precedence").strip().lower() in ("bulk", "list", "junk", "auto_reply")
        or _header(mail, "Return-Path").strip() == "<>"
        or _header(mail, "Content-Type").lower().startswith("multipart/report")
        or _ROBOT_SUBJECT.match(mail.subject)
    )


def _is_addressed(account: Account, mail: PyMail) -> bool:
    return any(_is_own(account, recipient.address) for recipient in mail.to)


def _is_own(account: Account, address: str) -> bool:
    return any(each.address and _mailbox(address) == _mailbox(each.address) for each in account.mailboxes)


def _mailbox(address: str) -> str:
    """Without a plus tag, and on Gmail without dots: all of these reach one mailbox."""
    name, _, domain = address.lower().rpartition("@")
    name = name.partition("+")[0]
    return f"{name.replace('.', '')}@gmail.com" if domain in GMAIL_DOMAINS else f"{name}@{domain}"
