"""A mail's main news, from all that its subject, markup and body state."""

from dataclasses import dataclass

from mailbot.domain.reading import MailType
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates, relative_day
from mailbot.reading.statements import TYPES, Statement, asserts, statements, subject_statements
from mailbot.reading.structure import end_of_totals, is_posted

_MARKED_UP = {"OrderDelivered": Cue.DELIVERED, "OrderCancelled": Cue.CANCELLED, "OrderInTransit": Cue.SHIPPED}
_OPENINGS = (Cue.THANKED, Cue.BILLED)
_CONFIRMING = (*_OPENINGS, Cue.CONFIRMED)
_UNDOINGS = (Cue.CANCELLED, Cue.REFUNDED, Cue.RETURN_RECEIVED)
_OF_A_PARCEL = (Cue.ORDER, Cue.PARCEL, Cue.ANY_GOODS, Cue.PRODUCT, Cue.AT_SHIPMENT)
_TOP_LINES = 12
_REACH_OF_A_DATE = 12


@dataclass(frozen=True)
class Classification:
    cue: Cue | None  # the mail's main news
    in_subject: list[Statement]
    in_body: list[Statement]

    @property
    def type(self) -> MailType:
        return TYPES[self.cue] if self.cue else MailType.OTHER

    def saying(self, *cues: Cue) -> list[Statement]:
        return [statement for statement in self.in_body + self.in_subject if statement.cue in cues]


def classify(document: Document, *, has_tracking: bool, has_order_id: bool) -> Classification:
    subject = [] if document.is_reply else subject_statements(document.headline)
    body = _without_loose_steps(_without_small_print(document, subject))
    subject, body = ([each for each in said if not _lies_ahead(each, document)] for said in (subject, body))
    if document.is_reply:
        body = [statement for statement in body if not _only_recalls(statement, document)]
    cue = _corrected(_leading(document, subject, body), document, subject, body, has_tracking)
    if has_order_id and not has_tracking and _cannot_be_supplied(document, cue, subject):
        cue = Cue.CANCELLED
    return Classification(cue, subject, body)


def _without_small_print(document: Document, subject: list[Statement]) -> list[Statement]:
    """What the body states. A confirmation goes on to explain cancelling, returning and refunds: that is no news."""
    end = end_of_totals(document) or len(document.main)
    above, below = (
        [found for line in lines if line.has(*TYPES) for found in statements(line)]
        for lines in (document.main[:end], document.main[end:])
    )
    if any(statement.cue is Cue.THANKED for statement in subject):
        above = [statement for statement in above if statement.cue is not Cue.RETURN_REQUESTED]
    if is_posted(document) and not subject and not above:
        below = [statement for statement in below if statement.cue is not Cue.RETURN_REQUESTED]
    if {statement.type for statement in subject + above} == {MailType.CONFIRMATION}:
        below = [statement for statement in below if statement.cue is Cue.SHIPPED or statement.cue in _CONFIRMING]
    return above + below


def _without_loose_steps(body: list[Statement]) -> list[Statement]:
    """A bare "Shipped" and a bare "Delivered" are steps of a progress bar, however far apart they stand."""
    steps = [each for each in body if each.cue in (Cue.SHIPPED, Cue.DELIVERED) and each.sentence.is_only(Cue.STEP)]
    return [each for each in body if each not in steps] if len({step.cue for step in steps}) > 1 else body


def _cannot_be_supplied(document: Document, cue: Cue | None, subject: list[Statement]) -> bool:
    """ "Sold out" cancels only where the money goes back and nothing says that the goods may still come."""
    if (cue and cue not in _CONFIRMING) or any(statement.cue is Cue.CONFIRMED for statement in subject):
        return False
    if Cue.UNFULFILLED not in document.cues or Cue.STILL_COMING in document.cues:
        return False
    opening = [document.headline, *([] if subject else document.main[:_TOP_LINES])]
    return Cue.NOTHING_OWED in document.cues and any(asserts(line, Cue.UNFULFILLED) for line in opening)


def _lies_ahead(statement: Statement, document: Document) -> bool:
    """ "Delivered on Friday 6 March" is a promise until that day."""
    if statement.cue is not Cue.DELIVERED:
        return False
    dates = (each for each in find_dates(statement.sentence) if 0 <= each.start - statement.tag.end <= _REACH_OF_A_DATE)
    days = (each.nearest(document.sent_on, None) for each in dates if not each.may_swap)
    # The shop's calendar may be a day ahead of the user's.
    return any(day and (day - document.sent_on).days > 1 for day in days)


def _only_recalls(statement: Statement, document: Document) -> bool:
    """Support's "your order was delivered" tells of some earlier day. To take the answer's own would be late."""
    if statement.cue not in (Cue.SHIPPED, Cue.DELIVERED):
        return False
    return not (find_dates(statement.sentence) or relative_day(statement.sentence, document.sent_on))


def _leading(document: Document, subject: list[Statement], body: list[Statement]) -> Cue | None:
    """The subject's news, or else the markup's, or else the first in the body. Thanks come last."""
    statuses = document.markup.all("Order.orderStatus")
    marked_up = [cue for name, cue in _MARKED_UP.items() if any(status.endswith(name) for status in statuses)]
    in_subject, in_body = [s.cue for s in subject], [s.cue for s in body]
    if Cue.BILLED in in_subject and Cue.THANKED not in in_subject:
        in_subject.append(Cue.CONFIRMED)
    cues = in_subject + marked_up + in_body
    return next((cue for cue in cues if cue not in _OPENINGS), next(iter(cues), None))


def _corrected(
    cue: Cue | None, document: Document, subject: list[Statement], body: list[Statement], has_tracking: bool
) -> Cue | None:
    """Subjects are short and often playful, so the body may know better."""
    said = [statement.cue for statement in body]
    first = next((each for each in said if each not in _CONFIRMING), None)
    if cue is Cue.DELIVERED and Cue.UNDELIVERED in said:
        return Cue.UNDELIVERED  # it is the sender who has it
    if cue is Cue.CONFIRMED and first is Cue.CANCELLED and not subject:
        return first  # "We received your order, but had to cancel it"
    if undoing := _undoing(cue, first, said):
        return undoing
    if not has_tracking and cue is Cue.DELIVERED and first is None and Cue.CONFIRMED in said:
        return Cue.CONFIRMED  # "Your order is here" can mean with the shop
    if (
        not has_tracking
        and cue in (Cue.SHIPPED, Cue.PENDING, Cue.IN_TRANSIT)
        and _only_confirms(document, subject, body)
    ):
        return Cue.CONFIRMED
    if cue and TYPES[cue] is not MailType.CONFIRMATION:
        return _stage_of_the_parcel(cue, first, body, subject)
    is_invoice = any(statement.cue is Cue.BILLED for statement in subject)
    has_left = first in (Cue.SHIPPED, Cue.DELIVERED, Cue.IN_TRANSIT)
    if has_tracking and not is_invoice and (has_left or cue is not Cue.CONFIRMED):
        return first or Cue.SHIPPED
    return cue


def _undoing(cue: Cue | None, first: Cue | None, said: list[Cue]) -> Cue | None:
    """The cancellation, return or refund that the body tells of, where that corrects the leading news."""
    if cue in (Cue.RETURN_REQUESTED, Cue.RETURN_RECEIVED):
        return next((each for each in (Cue.REFUNDED, Cue.RETURN_RECEIVED) if each in said), cue)
    if cue is Cue.REFUNDED and Cue.REFUNDED not in said and first in (Cue.RETURN_RECEIVED, Cue.RETURN_REQUESTED):
        return first
    if cue is Cue.CONFIRMED and first in _UNDOINGS and first is said[0]:
        return first
    if cue is Cue.PENDING and first is Cue.RETURN_REQUESTED and cue not in said:
        return first  # it is the return label that is ready
    if cue in (Cue.SHIPPED, Cue.DELIVERED) and first in _UNDOINGS and (cue not in said or first is Cue.RETURN_RECEIVED):
        return first  # it is the money or the return that is on its way
    return None


def _stage_of_the_parcel(cue: Cue, first: Cue | None, body: list[Statement], subject: list[Statement]) -> Cue:
    if first and all(statement.cue is not cue for statement in body):
        is_behind = cue in (Cue.SHIPPED, Cue.DELIVERED) and first in (Cue.IN_TRANSIT, Cue.PENDING)
        has_arrived = any(each.cue is Cue.DELIVERED and not each.sentence.is_only(Cue.STEP) for each in body)
        if is_behind or (cue is Cue.SHIPPED and first is Cue.DELIVERED and has_arrived):
            return first
    if cue is Cue.PENDING and first is Cue.SHIPPED and any(each.cue is Cue.SHIPPED for each in subject):
        return first  # "Packed and shipped"
    return cue


def _only_confirms(document: Document, subject: list[Statement], body: list[Statement]) -> bool:
    """Whether "good things are on the way" or "arriving tomorrow" only comes with the thanks for a new order."""
    in_subject = {statement.cue for statement in subject}
    # Under a subject that thanks, "Shipped via" is a label and not news.
    said = [each.cue for each in body if Cue.THANKED not in in_subject or each.sentence.has(Cue.PROSE)]
    is_priced = not document.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL))
    if not is_priced or not {Cue.CONFIRMED, Cue.THANKED} & {*said, *in_subject}:
        return False
    if Cue.MORE_TO_COME in document.cues or in_subject & {Cue.PENDING, Cue.IN_TRANSIT}:
        return False
    is_new = Cue.THANKED in in_subject or Cue.CONFIRMED in {*said, *in_subject}
    leavings = [each.sentence for each in subject + body if each.cue is Cue.SHIPPED]
    if leavings and all(each.has(Cue.COMING) or (is_new and not each.has(*_OF_A_PARCEL)) for each in leavings):
        return True  # "Sweet dreams are on their way"
    promises_shipping = any(
        sentence.has(Cue.CONDITION, Cue.HEDGE) and sentence.has(Cue.SHIPPED, Cue.AT_SHIPMENT)
        for line in document.main
        for sentence in line.sentences
        if not statements(sentence)
    )
    return promises_shipping or Cue.SHIPPED not in {*said, *in_subject}
