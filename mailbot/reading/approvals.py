"""Mail that approves a return without saying so: it is known by what it grants and tells the buyer to do."""

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.structure import end_of_totals

_TOP_LINES = 16  # further down, any mail may explain how returns work
_OPENING = 6  # sentences
_SAYS_LITTLE = {Cue.THANKED, Cue.BILLED}


def is_an_unspoken_approval(document: Document, classification: Classification) -> bool:
    if Cue.RETURN_REFUSED in document.cues:
        return False
    said = _said_outright(document)
    cues = {cue for sentence in said for cue in sentence.cues}
    # What is still to be sent has not come back, and a delivery that a grant recalls is no news.
    may_be_open = classification.cue is Cue.RETURN_RECEIVED or (
        Cue.RETURN_GRANTED in cues and not classification.in_subject
    )
    if may_be_open and any(sentence.has(Cue.SEND_IT) and _names_a_last_day(sentence) for sentence in said):
        return True
    if not _leaves_room(document, classification):
        return False
    is_priced = end_of_totals(document) is not None
    if not is_priced and _sets_a_day_to_send(document, said, classification):
        return True
    if document.is_reply:
        return _grants_the_request(said, cues)
    if not is_priced and classification.cue in (None, Cue.BILLED) and _opens_with_a_return(document):
        return True
    if not is_priced and classification.cue in (None, Cue.BILLED, Cue.REFUNDED) and _sends_a_label(document):
        return True
    # A new order's mail has prices and a label's mail has postage, so those need more.
    signs = {Cue.RETURN_GRANTED, Cue.SEND_IT, Cue.REFUND_ON_ARRIVAL, Cue.REFUND_TOTAL} & cues
    support = (Cue.POSTAGE in cues or Cue.COLLECTION_BOOKED in document.cues) + any(map(_names_a_last_day, said))
    return bool(signs) and len(signs) + support >= (3 if is_priced else 2)


def _sets_a_day_to_send(document: Document, said: list[Passage], classification: Classification) -> bool:
    """It has no news of the order, opens on a request or a return, and limits the time to send something."""
    if classification.cue not in (None, Cue.PENDING):
        return False
    opening = [document.headline, *said[:_OPENING]]
    is_a_label = classification.cue is Cue.PENDING and document.headline.has(Cue.POSTAGE)
    is_about_one = any(each.has(Cue.RETURN_GRANTED, Cue.REQUEST) for each in opening) or any(
        each.has(Cue.RETURN) for each in (opening if is_a_label else opening[:1])
    )
    limits = (
        each
        for each in said
        if (each.has(Cue.UNTIL) and find_dates(each)) or (each.has(Cue.SEND_IT) and find_durations(each))
        if is_a_label or not each.has(Cue.DELIVERY_TIMING, Cue.ALLOWANCE)
    )
    return is_about_one and any(each.has(Cue.DROP_OFF, Cue.SEND_IT) for each in limits)


def _leaves_room(document: Document, classification: Classification) -> bool:
    """Whether the mail has no news of its own, or only such as fits a return too: "label created"."""
    for statement in classification.in_subject + classification.in_body:
        fits = statement.cue in (Cue.PENDING, Cue.CONFIRMED, Cue.DELIVERED, Cue.SHIPPED) and (
            statement.sentence.has(Cue.COLLECTION_BOOKED)
            or (statement.cue is not Cue.DELIVERED and statement.sentence.has(Cue.POSTAGE))
        )
        is_a_heading = statement.cue is Cue.REFUNDED and statement in classification.in_subject
        if not (fits or is_a_heading or statement.cue in _SAYS_LITTLE):
            return False
    return True


def _said_outright(document: Document) -> list[Passage]:
    """The opening sentences, up to "Not right?" or "If you change your mind", which start mere advice."""
    said: list[Passage] = [] if document.is_reply else [document.headline]
    for line in document.main[:_TOP_LINES]:
        for sentence in line.sentences:
            is_open = sentence.text.rstrip().endswith("?") or sentence.starts_with(Cue.CONDITION)
            if is_open and sentence.has(Cue.RETURN, Cue.ANY_REASON) and not sentence.has(Cue.REFUND_ON_ARRIVAL):
                return said
            said.append(sentence)
    return said


def _grants_the_request(said: list[Passage], cues: set[Cue]) -> bool:
    """An answer that only explains the shop's policy grants nothing. Nor does "you have until 3 April to return it"."""
    steps = len({Cue.SEND_IT, Cue.REFUND_ON_ARRIVAL, Cue.POSTAGE} & cues)
    dated = list(filter(_names_a_last_day, said))
    if Cue.RETURN_GRANTED in cues:
        return bool(steps or dated)
    only_allows = all(sentence.has(Cue.ALLOWANCE) and sentence.has(Cue.RETURN) for sentence in dated)
    if only_allows and Cue.POSTAGE not in cues:
        return False
    return bool(dated) and not cues.isdisjoint((Cue.SEND_IT, Cue.REFUND_ON_ARRIVAL))


def _names_a_last_day(sentence: Passage) -> bool:
    is_an_estimate = sentence.has(Cue.DELIVERY_TIMING) and not sentence.has(Cue.SEND_IT)
    return sentence.has(Cue.UNTIL, Cue.DEADLINE) and not is_an_estimate and bool(find_dates(sentence))


def _opens_with_a_return(document: Document) -> bool:
    in_subject = document.headline.find(Cue.RETURN, unless=(Cue.NOT_NEWS, Cue.LOOKALIKE, Cue.DEADLINE, Cue.UNTIL))
    in_body = any(line.find(Cue.RETURN_WORD, unless=(Cue.NOT_NEWS, Cue.LOOKALIKE)) for line in document.main[:4])
    return bool(in_subject or in_body) and Cue.EXTENDED not in document.cues


def _sends_a_label(document: Document) -> bool:
    said = {cue for line in document.main for cue in line.cues}
    if Cue.POSTAGE not in said:
        return False
    # A coupon and a pickup code are valid for a time too, but nothing is handed over with them.
    is_a_voucher = any(line.find(Cue.ADVERT, Cue.LOOKALIKE, unless=(Cue.POSTAGE,)) for line in document.main)
    hands_it_over = any(line.find(Cue.DROP_OFF, unless=(Cue.VALIDITY,)) for line in document.main)
    return hands_it_over or (Cue.VALIDITY in said and not is_a_voucher and Cue.CREDIT not in said)
