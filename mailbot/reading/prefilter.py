"""Which mail is worth fetching from a server, judged before its body is there."""

import re

from mailbot.domain.shop import Shop, shop_handle
from mailbot.reading import senders
from mailbot.reading.document import forwards, mime
from mailbot.reading.foreign import has_a_word_for_order
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import listed
from mailbot.reading.limits import UnreadableError
from mailbot.reading.statements import subject_statements

_PURCHASE_WORDS = (
    *(Cue.ORDER, Cue.ORDER_NUMBER, Cue.PARCEL, Cue.TRACKING_NUMBER, Cue.RETURN, Cue.RETURN_GRANTED),
    *(Cue.DROPPED_OFF, Cue.REPLACEMENT, Cue.REFUND_WORD, Cue.CREDIT_ISSUED),
)
_ID = re.compile(r"\d{4}")


def search_words() -> tuple[str, ...]:
    """For the server's search of the text. A mail with any one of them is a hit."""
    return listed("search", "body")


def receipt_words() -> tuple[str, ...]:
    """The same, for mail that `sounds_like_an_advert`: phrases that adverts lack."""
    return listed("search", "receipt")


def return_words() -> tuple[str, ...]:
    """The same, for a shop's mail that may state its terms."""
    return listed("search", "returns")


def sender_words(shop: Shop) -> list[str]:
    """For the server's search of the From header. It finds too much, and `may_be_from` then decides."""
    mail_only = [domain for domain, own in senders.known()["mail_only"].items() if own == shop.domain]
    return [shop.key, shop.key.partition(".")[0], shop.name, *mail_only]


def may_be_from(headers: bytes, shop: Shop) -> bool:
    """From its own domain, or under its name from a platform, a help desk or a domain such as shop-mail.com."""
    if not (mail := _parsed(headers)):
        return False
    address = senders.unrelayed(mail.sender_name, mail.sender)
    domain, kind = senders.domain_of(address), senders.kind_of_address(address)
    if shop.domain in (domain, senders.known()["mail_only"].get(domain)):
        return True
    label, own_label = domain.partition(".")[0], shop.key.partition(".")[0]
    is_named = shop_handle(mail.sender_name).startswith(shop_handle(shop.name))
    if kind is senders.SenderKind.PLATFORM:
        return is_named or address.rpartition("@")[2].startswith(f"{own_label}.")
    return kind is senders.SenderKind.SHOP and is_named and own_label in label and own_label != label


def worth_fetching(headers: bytes) -> bool:
    """Whether the headers alone look like mail about a purchase."""
    if not (mail := _parsed(headers)):
        return True
    subject, kind = Passage(mail.subject), _kind(mail)
    if _is_ruled_out(mail, kind, subject) or _advertises(subject):
        return False
    names_a_purchase = subject.has(*_PURCHASE_WORDS) or has_a_word_for_order(subject)
    return kind is senders.SenderKind.CARRIER or names_a_purchase or bool(subject_statements(subject))


def sounds_like_an_advert(headers: bytes) -> bool:
    """Or like a cart or a survey. Now and then it is a receipt: "Good choice! Here is 10% off your next order"."""
    mail = _parsed(headers)
    return mail is not None and _advertises(Passage(mail.subject))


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
    return kind is senders.SenderKind.FREE_MAIL and forwards.has_prefix(subject, Cue.REPLY_PREFIX)


def _advertises(subject: Passage) -> bool:
    if not subject.has(Cue.ADVERT, Cue.CART, Cue.SURVEY):
        return False
    if any(
        subject.just_before(number.start(), Cue.ORDER, Cue.ORDER_NUMBER, reach=8)
        for number in _ID.finditer(subject.text)
    ):
        return False
    return not subject_statements(subject) and not subject.has(Cue.RETURN)
