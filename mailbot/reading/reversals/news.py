"""Corrects a mail's main news where it is a reversal's: dropped off, received, only promised, or a replacement."""

from dataclasses import replace

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.reversals.sentences import affirms, told
from mailbot.reading.statements import asserts

_TOP_LINES = 10
_SIGNS = frozenset((Cue.DROPPED_OFF, Cue.GOODS_RECEIVED, Cue.REPLACEMENT, Cue.ADJUSTMENT, Cue.REFUNDED))
_PARCEL_NEWS = (Cue.SHIPPED, Cue.DELIVERED, Cue.IN_TRANSIT)
_NOT_THE_GOODS = (Cue.NO_GOODS, Cue.ORDER, Cue.RETURN_LABEL, Cue.NOT_NEWS)


def corrected(document: Document, classification: Classification) -> Classification:
    if _SIGNS.isdisjoint(document.cues):
        return classification
    cue, opening = classification.cue, told(document, _TOP_LINES)
    if news := _of_a_replacement(document, classification):
        return replace(classification, cue=news)
    if cue is Cue.REFUNDED and _is_only_a_step(classification):
        return replace(classification, cue=Cue.RETURN_REQUESTED)
    is_paid = any(each.cue is Cue.REFUNDED for each in classification.in_body) or document.headline.has(Cue.REFUNDED)
    if cue is Cue.CANCELLED or (cue is Cue.REFUNDED and is_paid) or Cue.RETURN_REFUSED in document.cues:
        return classification
    if _is_dropped_off(document, classification, opening) or _has_come_back(classification, opening):
        return replace(classification, cue=Cue.REFUNDED if is_paid else Cue.RETURN_RECEIVED)
    is_an_apology = is_paid and any(each.has(Cue.ADJUSTMENT) and each.has(Cue.REFUNDED) for each in opening)
    if is_an_apology and cue not in (Cue.CONFIRMED, *_PARCEL_NEWS):
        return replace(classification, cue=Cue.REFUNDED)
    is_granted = any(each.has(Cue.ADJUSTMENT) for each in opening) and Cue.REFUND_PROMISED in document.cues
    return replace(classification, cue=Cue.REFUNDED) if cue is None and is_granted else classification


def is_a_receipt(document: Document) -> bool:
    """For a parcel that the buyer handed in."""
    return Cue.DROPPED_OFF in document.cues and any(map(_confirms_a_drop_off, told(document, _TOP_LINES)))


def is_of_a_replacement(document: Document) -> bool:
    """Of a parcel's mail. "Replacement filter" is a product, and "free exchanges" an advert."""
    return Cue.REPLACEMENT in document.cues and any(
        affirms(each, Cue.REPLACEMENT, unless=(Cue.SPARE_PART,)) for each in told(document, _TOP_LINES // 2)
    )


def _confirms_a_drop_off(sentence: Passage) -> bool:
    if not asserts(sentence, Cue.DROPPED_OFF) or sentence.has(Cue.SEND_IT, Cue.KEEP_THE_PROOF, Cue.REQUEST):
        return False
    # "Within 3 days of your return being scanned" is a shop's rule.
    return bool(sentence.find(Cue.DROPPED_OFF, unless=(Cue.SINCE_THE_RETURN,))) or not find_durations(sentence)


def _of_a_replacement(document: Document, classification: Classification) -> Cue | None:
    """ "Your exchange has shipped" is news of a parcel to the buyer."""
    subject = document.headline
    if not subject.has(Cue.REPLACEMENT) or subject.has(Cue.GOODS_RECEIVED, Cue.RETURN_RECEIVED, Cue.RETURN_REQUESTED):
        return None
    if any(each.cue is Cue.RETURN_REQUESTED for each in classification.in_body) or subject.has(Cue.POSTAGE):
        return None
    if any(asserts(subject, cue) for cue in (Cue.DELIVERED, Cue.DELIVERED_WORD)):
        return None if Cue.GOODS_RECEIVED in document.cues else Cue.DELIVERED
    return next((each.cue for each in classification.in_subject if each.cue in _PARCEL_NEWS), None)


def _is_only_a_step(classification: Classification) -> bool:
    """An approval may end its list of what happens next with a bare "Refund issued"."""
    if any(each.cue in (Cue.REFUNDED, Cue.RETURN_RECEIVED) for each in classification.in_subject):
        return False
    paid = classification.saying(Cue.REFUNDED)
    is_an_approval = bool(classification.in_body) and classification.in_body[0].cue is Cue.RETURN_REQUESTED
    return is_an_approval and bool(paid) and all(each.sentence.is_only(Cue.STEP) for each in paid)


def _is_dropped_off(document: Document, classification: Classification, opening: list[Passage]) -> bool:
    """A driver drops parcels off too, so it takes a word of a return or of a receipt."""
    receipts = [each for each in opening if _confirms_a_drop_off(each)]
    if not receipts or (classification.cue is Cue.CONFIRMED and Cue.SUBTOTAL in document.cues):
        return False
    is_a_return = any(
        each.find(Cue.RETURN, unless=(Cue.NOT_NEWS, Cue.RETURNED_WITHIN, Cue.RETURN_PAGE)) for each in opening[:5]
    )
    return any(each.has(Cue.DROP_OFF_RECEIPT, Cue.RETURN) for each in receipts) or (
        is_a_return and classification.cue is not Cue.DELIVERED
    )


def _has_come_back(classification: Classification, opening: list[Passage]) -> bool:
    """ "We received your shirt" is a return's news where the mail speaks of a return or promises a refund."""
    arrivals = [each for each in opening if _tells_of_an_arrival(each)]
    if not arrivals or any(each.has(Cue.SEND_IT) for each in opening):
        return False
    if classification.cue in (Cue.RETURN_REQUESTED, Cue.REFUNDED):
        return True
    if any(each.cue in (Cue.CONFIRMED, Cue.SHIPPED, Cue.UNDELIVERED) for each in classification.in_subject):
        return False
    is_promised = any(affirms(each, Cue.REFUND_PROMISED) for each in opening)
    return not classification.saying(Cue.UNDELIVERED) and (
        is_promised or any(each.has(Cue.RETURN) for each in arrivals)
    )


def _tells_of_an_arrival(sentence: Passage) -> bool:
    if not asserts(sentence, Cue.GOODS_RECEIVED) or sentence.has(Cue.REQUEST):
        return False
    return not any(sentence.cut(tag.end).starts_with(*_NOT_THE_GOODS) for tag in sentence.find(Cue.GOODS_RECEIVED))
