"""A mail's main news, from all that its subject, markup and body state."""

from dataclasses import dataclass

from mailbot.domain.reading import MailType
from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates, relative_day
from mailbot.reading.statements import TYPES, Statement, statements, subject_statements

_MARKED_UP = {"OrderDelivered": Cue.DELIVERED, "OrderCancelled": Cue.CANCELLED, "OrderInTransit": Cue.SHIPPED}
_OPENINGS = (Cue.THANKED, Cue.BILLED)
_UNDOINGS = (Cue.CANCELLED, Cue.REFUNDED, Cue.RETURN_RECEIVED)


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


def classify(document: Document, *, has_tracking: bool) -> Classification:
    subject = [] if document.is_reply else subject_statements(document.headline)
    body = [found for line in document.main if line.has(*TYPES) for found in statements(line)]
    if document.is_reply:
        body = [statement for statement in body if not _only_recalls(statement, document)]
    cue = _corrected(_leading(document, subject, body), document, subject, body, has_tracking)
    return Classification(cue, subject, body)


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
    first = next((each for each in said if each not in (*_OPENINGS, Cue.CONFIRMED)), None)
    if undoing := _undoing(cue, first, said):
        return undoing
    if not has_tracking and cue is Cue.DELIVERED and first is None and Cue.CONFIRMED in said:
        return Cue.CONFIRMED  # "Your order is here" can mean with the shop
    if (
        not has_tracking
        and cue in (Cue.SHIPPED, Cue.PENDING, Cue.IN_TRANSIT)
        and _only_confirms(document, subject, said)
    ):
        return Cue.CONFIRMED
    if cue and TYPES[cue] is not MailType.CONFIRMATION:
        return _stage_of_the_parcel(cue, first, said, subject)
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


def _stage_of_the_parcel(cue: Cue, first: Cue | None, said: list[Cue], subject: list[Statement]) -> Cue:
    if first and cue not in said:
        is_behind = cue in (Cue.SHIPPED, Cue.DELIVERED) and first in (Cue.IN_TRANSIT, Cue.PENDING)
        if is_behind or (cue is Cue.SHIPPED and first is Cue.DELIVERED):
            return first
    if cue is Cue.PENDING and first is Cue.SHIPPED and any(each.cue is Cue.SHIPPED for each in subject):
        return first  # "Packed and shipped"
    return cue


def _only_confirms(document: Document, subject: list[Statement], said: list[Cue]) -> bool:
    """Whether "good things are on the way" or "arriving tomorrow" only comes with the thanks for a new order."""
    in_subject = {statement.cue for statement in subject}
    is_priced = not document.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL))
    if not is_priced or not {Cue.CONFIRMED, Cue.THANKED} & {*said, *in_subject}:
        return False
    if Cue.MORE_TO_COME in document.cues or in_subject & {Cue.PENDING, Cue.IN_TRANSIT}:
        return False
    promises_shipping = any(
        sentence.has(Cue.CONDITION, Cue.HEDGE) and sentence.has(Cue.SHIPPED, Cue.AT_SHIPMENT)
        for line in document.main
        for sentence in line.sentences
        if not statements(sentence)
    )
    return promises_shipping or Cue.SHIPPED not in {*said, *in_subject}
