"""Which mail is worth fetching from a server, judged before its body is there."""

from mailbot.reading import senders
from mailbot.reading.document import forwards, mime
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import listed
from mailbot.reading.limits import UnreadableError
from mailbot.reading.statements import subject_statements

_PURCHASE_WORDS = (Cue.ORDER, Cue.ORDER_NUMBER, Cue.PARCEL, Cue.TRACKING_NUMBER, Cue.RETURN, Cue.FOREIGN_PURCHASE)


def search_words() -> tuple[str, ...]:
    """For the server's search of the text. A mail with any one of them is a hit."""
    return listed("search", "body")


def worth_fetching(headers: bytes) -> bool:
    """Whether the headers alone look like mail about a purchase."""
    if not (mail := _parsed(headers)):
        return True
    subject, kind = Passage(mail.subject), _kind(mail)
    if _is_ruled_out(mail, kind, subject):
        return False
    return kind is senders.SenderKind.CARRIER or subject.has(*_PURCHASE_WORDS) or bool(subject_statements(subject))


def ruled_out(headers: bytes) -> bool:
    """Whether the headers show that the reader would ignore the mail, whatever its body says."""
    mail = _parsed(headers)
    return mail is not None and _is_ruled_out(mail, _kind(mail), Passage(mail.subject))


def _parsed(headers: bytes) -> mime.ParsedMessage | None:
    try:
        return mime.parse(headers.rstrip() + b"\r\n\r\n")
    except UnreadableError:
        return None


def _kind(mail: mime.ParsedMessage) -> senders.SenderKind:
    return senders.kind_of_address(senders.unrelayed(mail.sender_name, mail.sender))


def _is_ruled_out(mail: mime.ParsedMessage, kind: senders.SenderKind, subject: Passage) -> bool:
    if mime.OWN_HEADER in mail.headers or kind is senders.SenderKind.NOT_A_SHOP:
        return True
    if kind is senders.SenderKind.FREE_MAIL:
        return forwards.has_prefix(subject, Cue.REPLY_PREFIX)
    if not subject.has(Cue.ADVERT, Cue.CART, Cue.SURVEY):
        return False
    return not subject_statements(subject) and not subject.has(Cue.RETURN)
