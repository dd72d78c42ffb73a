"""The clause that a duration or a date belongs to, and whether that clause is about returning the order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage, Span

_HARD_BREAK = re.compile(r"[;|•·✓✔★]| [-–—/] |—|\t")
_JOIN = re.compile(", ")
_BRACKET = re.compile(r"\([^()]{8,}\)")
_SUBJECTS = (Cue.RETURN, Cue.LOOKALIKE, Cue.REFUND_TIMING, Cue.DELIVERY_TIMING, Cue.DAMAGE)


@dataclass(frozen=True)
class Clause:
    sentence: Passage
    start: int
    end: int
    words: Passage

    @property
    def before(self) -> Passage:
        return self.sentence.cut(0, self.start)


def clause_around(sentence: Passage, value: Span, values: Sequence[Span]) -> Clause:
    """`values` are all the sentence's durations or dates: no two of them share a clause if a comma can part them."""
    start, end = 0, len(sentence.text)
    breaks = [
        match.start() for match in _HARD_BREAK.finditer(sentence.normalized) if _parts_two_topics(sentence, match)
    ]
    breaks += [tag.start for tag in sentence.find(Cue.CLAUSE_BREAK, unless=(Cue.UNTIL,))]
    breaks += [
        join.start() for join in _JOIN.finditer(sentence.normalized) if _starts_on_returns(sentence, join, value)
    ]
    for bracket in _BRACKET.finditer(sentence.normalized):
        inside = [other for other in values if bracket.start() < other.start < bracket.end()]
        if value in inside and len(values) > 1:
            breaks += bracket.span()
        elif inside and value not in inside:
            breaks.append(bracket.start() if bracket.start() >= value.end else bracket.end())
    for one, other in pairwise(values):
        if not any(one.end <= position <= other.start for position in breaks):
            breaks.append(_soft_break(sentence, one.end, other.start))
    for position in breaks:
        if position <= value.start:
            start = max(start, position)
        elif position >= value.end:
            end = min(end, position)
    return Clause(sentence, start, end, sentence.cut(start, end))


def _parts_two_topics(sentence: Passage, mark: re.Match[str]) -> bool:
    """A dash or a cell's edge may only stand between a label and its value."""
    if mark[0] in ";|•·✓✔★":
        return True
    left, right = sentence.cut(0, mark.start()), sentence.cut(mark.end())
    return all(side.has(*_SUBJECTS) for side in (left, right)) or (
        left.has(Cue.RETURN) and bool(re.search(r"\d", left.text))
    )


def _starts_on_returns(sentence: Passage, join: re.Match[str], value: Span) -> bool:
    """As in "It has a lifetime warranty, and unworn ones can be returned within 30 days"."""
    rest = sentence.cut(join.end(), max(join.end(), value.end))
    return bool(rest.starts_with(Cue.AND)) and rest.has(Cue.RETURNED_WITHIN) and not rest.has(Cue.CONDITION)


def _soft_break(sentence: Passage, start: int, end: int) -> int:
    comma = sentence.normalized.find(",", start, end)
    joins = [tag.start for tag in sentence.find(Cue.AND, Cue.OR) if start <= tag.start < end]
    # The first comma of "a 30-day, easy return policy, and a one-year guarantee" only parts two adjectives.
    if comma == start and joins and sentence.cut(start, joins[-1]).has(Cue.RETURN):
        return joins[-1]
    if comma >= 0 or joins:
        return comma if comma >= 0 else joins[-1]
    # In "our 2-year warranty", the word after the value is its subject.
    return next((tag.end for tag in sentence.find(*_SUBJECTS) if 0 <= tag.start - start <= 1 and tag.end <= end), start)


def is_lookalike(clause: Clause, *, in_approval: bool = False) -> bool:
    """Refund timing, warranties, price matches, damage reports, payment terms, trials, coupons and the like."""
    words = clause.words
    if (
        in_approval
        and words.has(Cue.KEEP_THE_PROOF, Cue.ADVERT)
        and not words.has(Cue.DROP_OFF, Cue.POSTAGE, Cue.RETURN)
    ):
        return True
    is_a_limit = words.has(Cue.DROP_OFF) and words.has(Cue.UNTIL)
    if in_approval and is_a_limit and not words.has(Cue.REFUND_TIMING, Cue.CREDIT, Cue.ADVERT, Cue.DAMAGE):
        return False
    # Elsewhere "valid for" is a coupon's and "ship by" is the shop's. In an approval they limit the return.
    excuses = (Cue.DROP_OFF, Cue.POSTAGE, Cue.SINCE_THE_APPROVAL) if in_approval else ()
    found = {tag.cue for tag in words.find(*_SUBJECTS[1:], unless=(Cue.NOT_LOOKALIKE, *excuses))}
    if any(not _times_a_refund(words.cut(tag.start, tag.end)) for tag in words.find(Cue.RETURNED_WITHIN)):
        found -= {Cue.REFUND_TIMING, Cue.DELIVERY_TIMING}
    if words.find(Cue.SINCE_THE_SALE, unless=(Cue.SINCE_THE_RETURN,)):
        found.discard(Cue.REFUND_TIMING)
    if words.has(Cue.ANY_REASON):
        found.discard(Cue.DAMAGE)
    return bool(found)


def _times_a_refund(words: Passage) -> bool:
    """As in "…your return, your refund is issued within", which only looks like "return your … within"."""
    return words.has(Cue.REFUND_WORD) and words.has(Cue.REFUND_TIMING) and not words.has(Cue.REFUND_AS_REMEDY)


def speaks_of_returning(passage: Passage) -> bool:
    return bool(passage.find(Cue.RETURN, unless=(Cue.LOOKALIKE,)))


def hints_at_returning(clause: Clause, before: Passage | None) -> bool:
    """For a clause that names no subject of its own: whether the words around it are about sending goods back."""
    sentence = clause.sentence
    if sentence.find(Cue.LOOKALIKE, Cue.DAMAGE, unless=(Cue.NOT_LOOKALIKE,)):
        return False
    if speaks_of_returning(sentence) or sentence.has(Cue.ANY_REASON):
        return True
    if before and before.find(Cue.LOOKALIKE, Cue.DAMAGE, unless=(Cue.NOT_LOOKALIKE,)):
        return False
    return sentence.has(Cue.RETURN_HINT) or bool(before and speaks_of_returning(before))


def carries_on_about_returns(clause: Clause, before: Passage | None) -> bool:
    """Whether a clause with no return word of its own takes one from its sentence, or from the words before."""
    if not clause.words.has(Cue.ALLOWANCE, Cue.CATEGORY, Cue.ELECTRONICS, Cue.GENERAL, Cue.ONLINE, Cue.STATUTORY):
        # Only a label's bare value needs no such word: "Returns: 30 days".
        is_under_a_label = before is not None and len(before.text) < 40 and speaks_of_returning(before)
        if len(clause.words.text) > 45 or not (
            clause.start or is_under_a_label or (before and before.has(Cue.ANY_REASON))
        ):
            return False
        if re.search(r"[|•·✓✔★]", clause.sentence.text):
            return False
    if speaks_of_returning(clause.sentence):
        return True
    if (
        before is None
        or clause.sentence.has(*_SUBJECTS[1:])
        or before.find(Cue.DAMAGE, Cue.LOOKALIKE, unless=(Cue.NOT_LOOKALIKE,))
    ):
        return False
    return speaks_of_returning(before) or before.has(Cue.ANY_REASON) or clause.sentence.has(Cue.ANY_REASON)
