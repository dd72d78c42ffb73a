"""Whether a mail makes an order, changes one, or does neither, and why."""

from dataclasses import dataclass

from mailbot.domain.notice import Notice
from mailbot.domain.reading import MailType, Outcome
from mailbot.reading.document.document import Document
from mailbot.reading.extract.tracking import names_a_carrier
from mailbot.reading.extraction import Extraction
from mailbot.reading.goods import weigh
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.vocabulary import listed
from mailbot.reading.notices import REVERSALS
from mailbot.reading.senders import Sender, SenderKind, domain_of, known

_NOT_ABOUT_AN_ORDER = {
    Cue.CART: "It is about a cart, not an order.",
    Cue.SURVEY: "It asks for a review or an opinion.",
    Cue.ACCOUNT: "It is about an account, not an order.",
    Cue.ADVERT: "It is a promotion.",
}
_UNREAD_LANGUAGES = "other"  # the language file that holds a few words of the languages that are not read


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    is_doubtful: bool = False


def _ignored(reason: str, *, is_doubtful: bool = False) -> Verdict:
    return Verdict(Outcome.IGNORED, reason, is_doubtful)


def by_sender(document: Document, sender: Sender) -> Verdict | None:
    if sender.kind is SenderKind.NOT_A_SHOP:
        return _ignored("Its sender sells nothing that can be sent back.")
    if sender.kind is SenderKind.FREE_MAIL:
        return _ignored("It comes from a personal address, not from a shop.")
    if not sender.domain:
        return _ignored("It names no sender.")
    if document.headline.has(Cue.TO_THE_SELLER) or any(line.has(Cue.TO_THE_SELLER) for line in document.main[:6]):
        return _ignored("It tells a seller of a sale.")
    quotes_someone = any(line.has(Cue.WROTE) for line in document.lines[:10])
    if not _is_from_a_desk(document, sender) and (
        document.is_reply or quotes_someone or (Cue.CUSTOMER_VOICE in document.cues and not document.links)
    ):
        return _ignored("It is personal mail, not a shop's notice.")
    return None


def _is_from_a_desk(document: Document, sender: Sender) -> bool:
    """By its address, as in care@shop.com or maria@help.shop.com, or as it answers a draft that named the shop."""
    before_domain = document.sender.removesuffix(domain_of(document.sender))
    is_answer = sender.domain in document.subject.lower().split()
    return is_answer or any(word in before_domain for word in known()["names"]["desks"])


def by_content(found: Extraction, notices: tuple[Notice, ...]) -> Verdict:
    if found.from_carrier:
        return _carriers_mail(found, notices)
    has_key = any(notice.order_id or notice.tracking_numbers for notice in notices)
    return (
        _in_another_language(found)
        or _not_about_an_order(found, has_key)
        or _not_goods(found, notices)
        or _shops_mail(found, notices, has_key)
    )


def _carriers_mail(found: Extraction, notices: tuple[Notice, ...]) -> Verdict:
    if not any(notice.tracking_numbers for notice in notices):
        return _ignored("It is a carrier's mail that names no parcel on its way to you.")
    if found.classification.type not in (MailType.SHIPPING, MailType.DELIVERY):
        return _ignored("It is a carrier's mail with no news of a parcel.")
    return Verdict(Outcome.ORDER, "A carrier's notice with a tracking number.")


def _in_another_language(found: Extraction) -> Verdict | None:
    document = found.document
    text = f"{document.subject} {document.text}"
    names_an_order = Cue.FOREIGN_PURCHASE in document.cues or any(word in text for word in listed("unspaced", "order"))
    if document.language.code != _UNREAD_LANGUAGES and (found.classification.cue or not names_an_order):
        return None
    if names_an_order and any(map(str.isdigit, document.text)) and "%" not in document.subject:
        return Verdict(Outcome.UNREADABLE, "It looks like a purchase, in a language that is not read.", True)
    return _ignored("It is in a language that is not read, and does not look like a purchase.")


def _not_about_an_order(found: Extraction, has_key: bool) -> Verdict | None:
    document, classification = found.document, found.classification
    has_own_key = has_key and (bool(found.tracked) or any(each.is_the_orders for each in found.order_ids))
    has_news_in_subject = any(statement.cue not in (Cue.THANKED, Cue.BILLED) for statement in classification.in_subject)
    is_vague = classification.cue in (None, Cue.THANKED)
    is_priced = not document.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL))
    confirms = (
        bool({Cue.CONFIRMED, Cue.THANKED} & {statement.cue for statement in classification.in_body}) and is_priced
    )
    for cue, reason in _NOT_ABOUT_AN_ORDER.items():
        in_subject, anywhere = document.headline.has(cue), cue in document.cues
        if cue is Cue.SURVEY:
            applies = (in_subject and not has_news_in_subject) or (anywhere and is_vague and not confirms)
        elif has_own_key:
            applies = in_subject and is_vague and not confirms and not found.policy.last_days
        elif cue is Cue.CART:
            applies = in_subject or (anywhere and not confirms)
        else:
            applies = not confirms and (in_subject or (anywhere and not _has_plain_news(found)))
        if applies:
            return _ignored(reason)
    return None


def _has_plain_news(found: Extraction) -> bool:
    """Whether subject and body agree on some news, as they seldom do in an advert."""
    classification = found.classification
    return bool(classification.in_subject) and any(
        statement.cue is not Cue.BILLED for statement in classification.in_body
    )


def _not_goods(found: Extraction, notices: tuple[Notice, ...]) -> Verdict | None:
    has_tracking = any(notice.tracking_numbers for notice in notices)
    has_policy = any(offer.policy.has(Cue.RETURN) for offer in found.policy.offers) or bool(found.policy.last_days)
    signs = weigh(found.document, found.names, has_tracking=has_tracking, has_policy=has_policy)
    if found.classification.type is MailType.OTHER and not found.order_ids:
        return None
    if found.classification.type is MailType.RETURN and found.order_ids:
        return None  # it makes no card, and its order has passed this test
    # Later mail often shows nothing of the goods, so there an order's number outweighs one stray word.
    follows_an_order = bool(found.order_ids) and found.classification.type is not MailType.CONFIRMATION
    if signs.against > max(signs.of_goods, follows_an_order):
        return _ignored("It is not about goods that can be sent back.", is_doubtful=signs.is_close)
    if (
        not signs.of_goods
        and found.classification.type is MailType.CONFIRMATION
        and Cue.ORDER not in found.document.cues
    ):
        return _ignored("It is a receipt with no sign of goods in it.", is_doubtful=True)
    return None


def _shops_mail(found: Extraction, notices: tuple[Notice, ...], has_key: bool) -> Verdict:
    kind = found.classification.type
    if kind in REVERSALS:
        return Verdict(Outcome.UPDATE, f"A {kind}, which can only change an order.")
    if kind is MailType.OTHER:
        if has_key:
            return Verdict(Outcome.UPDATE, "It names an order, but gives no news of it.", is_doubtful=True)
        return _ignored("It is not about a purchase.")
    if kind is not MailType.CONFIRMATION:
        return _parcel_mail(found, has_key)
    if has_key or any(notice.amount for notice in notices):
        return Verdict(Outcome.ORDER, "A confirmation with an order id or an amount.")
    if any(statement.cue in (Cue.CONFIRMED, Cue.THANKED) for statement in found.classification.in_body):
        return Verdict(Outcome.ORDER, "A confirmation in clear words.")
    if len(found.document.text) < 300:
        return Verdict(Outcome.UNREADABLE, "Its subject announces an order, but its text gives none.", True)
    return _ignored("Only its subject sounds like an order.", is_doubtful=True)


def _parcel_mail(found: Extraction, has_key: bool) -> Verdict:
    classification, names_a_parcel = found.classification, not found.document.cues.isdisjoint((Cue.PARCEL, Cue.TRACK))
    has_news = classification.in_body or (
        classification.in_subject and (has_key or found.document.headline.has(Cue.ORDER))
    )
    if not (has_news or names_a_parcel or found.order_ids or names_a_carrier(found.document.text.lower())):
        return _ignored("It names neither an order nor a parcel.", is_doubtful=True)
    if has_key:
        return Verdict(Outcome.ORDER, f"A {classification.type} notice with an order id or a tracking number.")
    return Verdict(Outcome.UPDATE, f"A {classification.type} notice with no order id and no tracking number.")
