"""Mail that approves a return without saying so in words."""

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue


def is_an_unspoken_approval(document: Document, classification: Classification) -> bool:
    if not document.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL)):
        return False
    if classification.cue in (None, Cue.BILLED):
        return _opens_with_a_return(document) or _sends_a_label(document)
    # As under the subject "Three steps to your refund".
    return classification.cue is Cue.REFUNDED and not classification.in_body and _sends_a_label(document)


def _opens_with_a_return(document: Document) -> bool:
    in_subject = document.headline.find(Cue.RETURN, unless=(Cue.NOT_NEWS, Cue.LOOKALIKE, Cue.DEADLINE, Cue.UNTIL))
    return bool(in_subject) or any(line.find(Cue.RETURN_WORD, unless=(Cue.NOT_NEWS,)) for line in document.main[:4])


def _sends_a_label(document: Document) -> bool:
    said = {cue for line in document.main for cue in line.cues}
    if Cue.POSTAGE not in said:
        return False
    # A coupon and a pickup code are valid for a time too, but nothing is handed over with them.
    is_a_voucher = any(line.find(Cue.ADVERT, Cue.LOOKALIKE, unless=(Cue.POSTAGE,)) for line in document.main)
    hands_it_over = any(line.find(Cue.DROP_OFF, unless=(Cue.VALIDITY,)) for line in document.main)
    return hands_it_over or (Cue.VALIDITY in said and not is_a_voucher)
