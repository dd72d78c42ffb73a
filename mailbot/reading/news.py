"""What a mail announces. Only what it asserts counts: not "will be delivered", nor "if it has not shipped"."""

import re
from dataclasses import dataclass

from mailbot.reading.facts import MailType
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tag
from mailbot.reading.text.letter import Letter

# Where one sentence says several things, the first of these wins.
TYPES = {
    Cue.CANCELLED: MailType.CANCELLATION,
    Cue.REFUNDED: MailType.REFUND,
    Cue.RETURN_RECEIVED: MailType.RETURN,
    Cue.RETURN_REQUESTED: MailType.RETURN,
    Cue.DELIVERED: MailType.DELIVERY,
    Cue.IN_TRANSIT: MailType.SHIPPING,
    Cue.PENDING: MailType.SHIPPING,
    Cue.SHIPPED: MailType.SHIPPING,
    Cue.CONFIRMED: MailType.CONFIRMATION,
    Cue.THANKED: MailType.CONFIRMATION,
    Cue.BILLED: MailType.CONFIRMATION,
}
_SUBJECT_WORDS = {
    Cue.CANCELLED_WORD: Cue.CANCELLED,
    Cue.REFUND_WORD: Cue.REFUNDED,
    Cue.RETURN_WORD: Cue.RETURN_REQUESTED,
    Cue.DELIVERED_WORD: Cue.DELIVERED,
    Cue.SHIPPED_WORD: Cue.SHIPPED,
    Cue.CONFIRMED_WORD: Cue.CONFIRMED,
}
_MARKED_UP = {"OrderDelivered": Cue.DELIVERED, "OrderCancelled": Cue.CANCELLED, "OrderInTransit": Cue.SHIPPED}
_OPENINGS = (Cue.THANKED, Cue.BILLED)
_UNDOINGS = (Cue.CANCELLED, Cue.REFUNDED, Cue.RETURN_RECEIVED)
# These phrases hold their own "will" or "not": "will arrive today", "could not be delivered".
_SELF_HEDGED = (Cue.IN_TRANSIT, Cue.PENDING, Cue.RETURN_REQUESTED)
_PAUSE = re.compile(r"[,;:\t(|]| [-–—] |—")
_QUOTED_NAME = re.compile(r"[\"“„«][^\"“”«»]{3,120}[\"”“»]")


@dataclass(frozen=True)
class Statement:
    cue: Cue
    sentence: Passage
    tag: Tag


@dataclass(frozen=True)
class News:
    cue: Cue | None  # the mail's main news
    in_subject: list[Statement]
    in_body: list[Statement]

    @property
    def type(self) -> MailType:
        return TYPES[self.cue] if self.cue else MailType.OTHER

    def saying(self, *cues: Cue) -> list[Statement]:
        return [statement for statement in self.in_body + self.in_subject if statement.cue in cues]


def read_news(letter: Letter, *, has_tracking: bool) -> News:
    subject = [] if letter.is_reply else subject_statements(letter.headline)
    body = [found for line in letter.main if line.has(*TYPES) for found in statements(line)]
    cue = _corrected(_leading(letter, subject, body), letter, subject, body, has_tracking)
    return News(cue, subject, body)


def subject_statements(subject: Passage) -> list[Statement]:
    """Without the words inside an item's quoted name."""
    unquoted = Passage(_QUOTED_NAME.sub(" ", subject.text)) if _QUOTED_NAME.search(subject.text) else subject
    return sorted(statements(unquoted, *_SUBJECT_WORDS), key=_rank)


def statements(passage: Passage, *more_cues: Cue) -> list[Statement]:
    found = []
    for sentence in passage.sentences:
        tags = [tag for tag in sentence.find(*TYPES, *more_cues) if _is_asserted(sentence, tag)]
        found += sorted((Statement(_meaning(sentence, tag), sentence, tag) for tag in tags), key=_rank)
    return found


def _rank(statement: Statement) -> int:
    return list(TYPES).index(statement.cue)


def _meaning(sentence: Passage, tag: Tag) -> Cue:
    cue = _SUBJECT_WORDS.get(tag.cue, tag.cue)
    if cue is Cue.PENDING and sentence.has(Cue.COLLECTED) and not sentence.has(Cue.HEDGE, Cue.CONDITION, Cue.NEGATION):
        return Cue.DELIVERED
    if cue is Cue.DELIVERED and sentence.has(Cue.COLLECTED_BY_CARRIER):
        return Cue.SHIPPED
    returns = sentence.find(Cue.RETURN_WORD, unless=(Cue.RETURN_LABEL, Cue.NOT_NEWS))
    if cue is Cue.DELIVERED and returns and returns[0].start < tag.start:
        return Cue.RETURN_RECEIVED
    if cue is Cue.DELIVERED and sentence.has(Cue.PENDING) and not sentence.has(Cue.COLLECTED):
        return Cue.PENDING  # it has arrived at a pickup point, not with the user
    return cue


def _is_asserted(sentence: Passage, tag: Tag) -> bool:
    if sentence.text.rstrip().endswith("?"):
        return False
    if tag.cue not in _SELF_HEDGED and any(other.start < tag.end <= other.end for other in sentence.find(Cue.NOT_NEWS)):
        return False
    reach = tag.start if tag.cue in _SELF_HEDGED else tag.end
    if any(condition.start < reach for condition in sentence.find(Cue.CONDITION)):
        return False
    pauses = [pause.end() for pause in _PAUSE.finditer(sentence.folded, 0, tag.start)]
    clause_start = max([0, *pauses, *(t.start for t in sentence.find(Cue.CLAUSE_BREAK) if t.start <= tag.start)])
    if any(clause_start <= hedge.start < reach for hedge in sentence.find(Cue.HEDGE, Cue.NEGATION)):
        return False
    is_parcel_news = _SUBJECT_WORDS.get(tag.cue, tag.cue) in (Cue.SHIPPED, Cue.DELIVERED)
    return not (is_parcel_news and any(0 <= after.start - tag.end <= 2 for after in sentence.find(Cue.HEDGE_AFTER)))


def _leading(letter: Letter, subject: list[Statement], body: list[Statement]) -> Cue | None:
    """The subject's news, or else the markup's, or else the first in the body. Thanks come last."""
    statuses = letter.markup.all("Order.orderStatus")
    marked_up = [cue for name, cue in _MARKED_UP.items() if any(status.endswith(name) for status in statuses)]
    in_subject, in_body = [s.cue for s in subject], [s.cue for s in body]
    if Cue.BILLED in in_subject and Cue.THANKED not in in_subject:
        in_subject.append(Cue.CONFIRMED)
    cues = in_subject + marked_up + in_body
    return next((cue for cue in cues if cue not in _OPENINGS), next(iter(cues), None))


def _corrected(
    cue: Cue | None, letter: Letter, subject: list[Statement], body: list[Statement], has_tracking: bool
) -> Cue | None:
    """Subjects are short and often playful, so the body may know better."""
    said = [statement.cue for statement in body]
    first = next((each for each in said if each not in (*_OPENINGS, Cue.CONFIRMED)), None)
    if cue is Cue.CONFIRMED and first in _UNDOINGS and first is said[0]:
        return first
    if cue in (Cue.SHIPPED, Cue.DELIVERED) and cue not in said and first in _UNDOINGS:
        return first
    if cue is Cue.DELIVERED and first is None and not has_tracking and Cue.CONFIRMED in said:
        return Cue.CONFIRMED  # "Your order is here" can mean with the shop
    if cue in (Cue.RETURN_REQUESTED, Cue.RETURN_RECEIVED):
        return next((each for each in (Cue.REFUNDED, Cue.RETURN_RECEIVED) if each in said), cue)
    if cue is Cue.REFUNDED and Cue.REFUNDED not in said and first in (Cue.RETURN_RECEIVED, Cue.RETURN_REQUESTED):
        return first
    if cue in (Cue.SHIPPED, Cue.PENDING, Cue.IN_TRANSIT) and not has_tracking and _only_confirms(letter, subject, said):
        return Cue.CONFIRMED
    if cue in (Cue.SHIPPED, Cue.DELIVERED) and first in (Cue.IN_TRANSIT, Cue.PENDING, Cue.RETURN_RECEIVED):
        return cue if cue in said and first is not Cue.RETURN_RECEIVED else first
    if cue is Cue.SHIPPED and first is Cue.DELIVERED and Cue.SHIPPED not in said:
        return first
    if has_tracking and (cue is None or TYPES[cue] is MailType.CONFIRMATION):
        is_invoice = any(statement.cue is Cue.BILLED for statement in subject)
        if not is_invoice and (first in (Cue.SHIPPED, Cue.DELIVERED, Cue.IN_TRANSIT) or cue is not Cue.CONFIRMED):
            return first or Cue.SHIPPED
    return cue


def _only_confirms(letter: Letter, subject: list[Statement], said: list[Cue]) -> bool:
    """Whether "good things are on the way" or "arriving tomorrow" only comes with the thanks for a new order."""
    in_subject = {statement.cue for statement in subject}
    is_priced = not letter.cues.isdisjoint((Cue.TOTAL, Cue.GRAND_TOTAL))
    if not is_priced or not {Cue.CONFIRMED, Cue.THANKED} & {*said, *in_subject}:
        return False
    if Cue.MORE_TO_COME in letter.cues or in_subject & {Cue.PENDING, Cue.IN_TRANSIT}:
        return False
    promises_shipping = any(
        sentence.has(Cue.CONDITION, Cue.HEDGE) and sentence.has(Cue.SHIPPED, Cue.AT_SHIPMENT)
        for line in letter.main
        for sentence in line.sentences
        if not statements(sentence)
    )
    return promises_shipping or Cue.SHIPPED not in {*said, *in_subject}
