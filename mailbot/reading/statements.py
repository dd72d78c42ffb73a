"""What a sentence asserts about an order: not "will be delivered", nor "if it has not shipped"."""

import re
from dataclasses import dataclass

from mailbot.domain.reading import MailType
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tag

# Where one sentence says several things, the first of these wins.
TYPES = {
    Cue.CANCELLED: MailType.CANCELLATION,
    Cue.REFUNDED: MailType.REFUND,
    Cue.RETURN_RECEIVED: MailType.RETURN,
    Cue.RETURN_REQUESTED: MailType.RETURN,
    Cue.UNDELIVERED: MailType.SHIPPING,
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
# These phrases hold their own "will" or "not": "will arrive today", "could not be delivered".
_SELF_HEDGED = (Cue.IN_TRANSIT, Cue.PENDING, Cue.RETURN_REQUESTED, Cue.UNFULFILLED)
_PAUSE = re.compile(r"[,;:\t(|]| [-–—] |—")
_QUOTED_NAME = re.compile(r"[\"“„«][^\"“”«»]{3,120}[\"”“»]")


@dataclass(frozen=True)
class Statement:
    cue: Cue
    sentence: Passage
    tag: Tag

    @property
    def type(self) -> MailType:
        return TYPES[self.cue]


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


def asserts(passage: Passage, cue: Cue) -> bool:
    """For a phrase that is no news by itself."""
    return any(_is_asserted(sentence, tag) for sentence in passage.sentences for tag in sentence.find(cue))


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
    pauses = [pause.end() for pause in _PAUSE.finditer(sentence.normalized, 0, tag.start)]
    clause_start = max([0, *pauses, *(t.start for t in sentence.find(Cue.CLAUSE_BREAK) if t.start <= tag.start)])
    if any(clause_start <= hedge.start < reach for hedge in sentence.find(Cue.HEDGE, Cue.NEGATION)):
        return False
    is_parcel_news = _SUBJECT_WORDS.get(tag.cue, tag.cue) in (Cue.SHIPPED, Cue.DELIVERED)
    if is_parcel_news and _starts_a_window(sentence.cut(clause_start, tag.start), sentence):
        return False
    return not (is_parcel_news and any(0 <= after.start - tag.end <= 2 for after in sentence.find(Cue.HEDGE_AFTER)))


def _starts_a_window(before: Passage, sentence: Passage) -> bool:
    """As in "the return window is 45 days from the day your order is delivered"."""
    return sentence.has(Cue.RETURN) and bool(find_durations(before))
