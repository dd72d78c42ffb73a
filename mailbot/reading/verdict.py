"""Whether a mail makes an order, changes one, or does neither, and why."""

from dataclasses import dataclass

from mailbot.domain.notice import Notice
from mailbot.domain.reading import MailType, Outcome
from mailbot.reading import foreign
from mailbot.reading.document.document import Document
from mailbot.reading.extract.carriers import names_a_carrier
from mailbot.reading.extraction import REVERSALS, Extraction
from mailbot.reading.goods import weigh
from mailbot.reading.language.cues import Cue
from mailbot.reading.senders import Sender, SenderKind, domain_of, known
from mailbot.reading.structure import end_of_totals, is_a_menu, is_posted

_NOT_ABOUT_AN_ORDER = {
    Cue.CART: "It is about a cart, not an order.",
    Cue.SURVEY: "It asks for a review or an opinion.",
    Cue.ACCOUNT: "It is about an account, not an order.",
    Cue.ADVERT: "It is a promotion.",
}
_DOUBT_FOR_A_REVERSAL = 3  # points against it that are let pass: it makes no card, and missing it leaves one open


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    is_doubtful: bool = False


def _ignored(reason: str, *, is_doubtful: bool = False) -> Verdict:
    return Verdict(Outcome.IGNORED, reason, is_doubtful)


def by_sender(found: Extraction) -> Verdict | None:
    document, sender = found.document, found.sender
    if sender.kind is SenderKind.NOT_A_SHOP:
        return _ignored("Its sender sells nothing that can be sent back.")
    if sender.kind is SenderKind.FREE_MAIL:
        return _ignored("It comes from a personal address, not from a shop.")
    if not sender.domain:
        return _ignored("It names no sender.")
    if document.headline.has(Cue.TO_THE_SELLER) or any(line.has(Cue.TO_THE_SELLER) for line in document.main[:6]):
        return _ignored("It tells a seller of a sale.")
    if _is_a_terminals_receipt(document):
        return _ignored("It is a card terminal's receipt.")
    # A small shop answers from a person's address. Its approval can only change an order from the same domain.
    if _is_personal(document, sender) and not (found.order_ids and found.is_approval):
        return _ignored("It is personal mail, not a shop's notice.")
    return None


def _is_a_terminals_receipt(document: Document) -> bool:
    """The makers of terminals host web shops too, whose mail announces an order or a parcel."""
    if domain_of(document.sender).partition(".")[0] not in known()["names"]["card_terminals"]:
        return False
    return not (document.headline.has(Cue.ORDER, Cue.PARCEL) or is_posted(document))


def _is_personal(document: Document, sender: Sender) -> bool:
    if _is_from_a_desk(document, sender):
        return False
    if document.is_reply or any(line.has(Cue.WROTE) for line in document.lines[:10]):
        return True
    # A receipt's "Where is my order?" heads its help.
    return Cue.CUSTOMER_VOICE in document.cues and not document.links and end_of_totals(document) is None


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
    if any(n.handed_over and (n.order_id or n.return_number or n.return_tracking_numbers) for n in notices):
        return Verdict(Outcome.UPDATE, "A carrier's receipt for a return, which can only change an order.")
    if not any(notice.tracking_numbers for notice in notices):
        return _ignored("It is a carrier's mail that names no parcel on its way to you.")
    if found.classification.type not in (MailType.SHIPPING, MailType.DELIVERY):
        return _ignored("It is a carrier's mail with no news of a parcel.")
    return Verdict(Outcome.ORDER, "A carrier's notice with a tracking number.")


def _in_another_language(found: Extraction) -> Verdict | None:
    document, classification = found.document, found.classification
    is_listed = foreign.is_in_a_listed_language(document)
    is_understood = classification.in_subject or classification.in_body or (classification.cue and found.order_ids)
    if is_understood and not is_listed:
        return None
    names_an_order = foreign.names_an_order(document)
    if not (is_listed or names_an_order or foreign.is_in_an_unknown_language(document)):
        return None
    has_a_number = any(map(str.isdigit, document.subject + document.text))
    is_a_purchase = (names_an_order and has_a_number) or found.tracked or foreign.has_an_order_number(document)
    if is_a_purchase and "%" not in document.subject:
        return Verdict(Outcome.UNREADABLE, "It looks like a purchase, in a language that is not read.", True)
    return _ignored("It is in a language that is not read, and does not look like a purchase.")


def _not_about_an_order(found: Extraction, has_key: bool) -> Verdict | None:
    document, classification = found.document, found.classification
    end = end_of_totals(document)
    has_own_key = has_key and bool(found.tracked or end or any(each.is_the_orders for each in found.order_ids))
    is_vague = classification.cue in (None, Cue.THANKED)
    has_total = not document.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL))
    confirms = has_total and any(statement.cue in (Cue.CONFIRMED, Cue.THANKED) for statement in classification.in_body)
    # Adverts, carts and surveys do not give an order's number, its total and where it is posted to.
    if has_own_key and has_total and is_posted(document) and not document.headline.has(Cue.CART, Cue.SURVEY):
        return None
    for cue, reason in _NOT_ABOUT_AN_ORDER.items():
        in_subject, anywhere = document.headline.has(cue), cue in document.cues
        if cue is not Cue.CART and document.headline.has(Cue.ORDER):
            anywhere = any(line.has(cue) for line in document.main[:end])
        if cue is Cue.SURVEY:
            applies = _is_a_survey(found, has_own_key, confirms)
        elif has_own_key:
            applies = in_subject and is_vague and not confirms and not found.policy.last_days
        elif cue is Cue.CART:
            applies = in_subject or (anywhere and not confirms and not _has_plain_news(found))
        else:
            applies = not confirms and (in_subject or (anywhere and not _has_plain_news(found)))
        if applies:
            return _ignored(reason)
    return None


def _is_a_survey(found: Extraction, has_own_key: bool, confirms: bool) -> bool:
    """Receipts ask for an opinion too, but they show prices and ask last."""
    document, classification = found.document, found.classification
    if Cue.SURVEY not in document.cues:
        return False
    is_a_receipt = has_own_key and any(line.money for line in document.main)
    if document.headline.has(Cue.SURVEY):
        in_subject = {statement.cue for statement in classification.in_subject}
        return not (in_subject if is_a_receipt else in_subject - {Cue.THANKED, Cue.BILLED})
    if confirms or is_a_receipt or classification.cue not in (None, Cue.THANKED):
        return False
    return not (has_own_key and classification.in_subject) or any(line.has(Cue.SURVEY) for line in document.main[:4])


def _has_plain_news(found: Extraction) -> bool:
    """Whether subject and body agree on some news, as they seldom do in an advert."""
    classification = found.classification
    return bool(classification.in_subject) and any(
        statement.cue is not Cue.BILLED for statement in classification.in_body
    )


def _not_goods(found: Extraction, notices: tuple[Notice, ...]) -> Verdict | None:
    kind = found.classification.type
    if kind is MailType.OTHER and not found.order_ids:
        return None
    if found.order_ids and (kind is MailType.RETURN or (kind is MailType.REFUND and Cue.RETURN in found.document.cues)):
        return None  # it makes no card, and its order has passed this test
    headline = found.document.headline
    if kind in REVERSALS and headline.has(Cue.ORDER) and not headline.has(Cue.NOT_GOODS, Cue.NOT_GOODS_HINT):
        return None
    has_tracking = any(notice.tracking_numbers for notice in notices)
    has_policy = any(offer.policy.has(Cue.RETURN) for offer in found.policy.offers) or bool(found.policy.last_days)
    # The rows of a refund are often means of payment, such as a gift card.
    items = [] if kind in REVERSALS and found.order_ids else found.names
    signs = weigh(found.document, items, has_tracking=has_tracking, has_policy=has_policy)
    if kind in REVERSALS and Cue.ORDER in found.document.cues:
        let_pass = signs.of_goods + _DOUBT_FOR_A_REVERSAL
    else:
        # A mail may show nothing of the goods, so an order's number outweighs one stray word.
        follows_an_order = bool(found.order_ids) and kind is not MailType.CONFIRMATION
        let_pass = max(signs.of_goods, follows_an_order or any(each.is_the_orders for each in found.order_ids))
    if signs.against > let_pass:
        return _ignored("It is not about goods that can be sent back.", is_doubtful=signs.is_close)
    is_bare = not signs.of_goods and not any(each.is_the_orders for each in found.order_ids)
    if is_bare and kind is MailType.CONFIRMATION and not _speaks_of_an_order(found.document):
        return _ignored("It is a receipt with no sign of goods in it.", is_doubtful=True)
    return None


def _speaks_of_an_order(document: Document) -> bool:
    """The "Order status" of a menu does not count."""
    lines = [line for line in document.main[: end_of_totals(document)] if not is_a_menu(line)]
    return any(line.has(Cue.ORDER) for line in [document.headline, *lines])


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
