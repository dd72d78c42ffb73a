"""Return windows: a return word and a duration in one clause, with none of the lookalike subjects."""

from collections.abc import Iterator
from dataclasses import dataclass

from mailbot.domain.policy import Anchor, Window
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import Duration, find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.anchors import anchor_after, anchor_named
from mailbot.reading.policy.clauses import (
    Clause,
    carries_on_about_returns,
    clause_around,
    hints_at_returning,
    is_lookalike,
    speaks_of_returning,
)
from mailbot.reading.policy.quotes import quote_around

STATUTORY_DAYS = 14
USUAL_DAYS = range(7, 367)
POSSIBLE_DAYS = range(2, 1100)  # believed only in the plainest wording


@dataclass(frozen=True)
class Offer:
    """A window, with the words that say whom and what it is for."""

    window: Window
    clause: Clause
    names_its_start: bool

    @property
    def policy(self) -> Passage:
        return self.clause.words

    @property
    def is_for_other_buyers(self) -> bool:
        return self.policy.has(Cue.OTHER_BUYERS) and not self.policy.has(Cue.ONLINE)

    @property
    def is_for_a_category(self) -> bool:
        categories = self.policy.find(Cue.CATEGORY, Cue.ELECTRONICS, unless=(Cue.GENERAL,))
        exception = next((tag.start for tag in self.policy.find(Cue.EXCEPT)), len(self.policy.text))
        return any(tag.start < exception for tag in categories)

    def covers(self, item: Passage) -> bool:
        if self.policy.has(Cue.ELECTRONICS) and item.has(Cue.ELECTRONIC):
            return True
        named = (self.policy.words_of(tag) for tag in self.policy.find(Cue.CATEGORY, Cue.ELECTRONICS))
        return any(words.removesuffix("s") in item.normalized for words in named)


def offers_in(sentence: Passage, before: Passage | None, after: Passage | None) -> Iterator[Offer]:
    durations = find_durations(sentence)
    shared = None
    for duration in durations:
        clause = clause_around(sentence, duration, durations)
        anchor = anchor_of(duration, clause)
        if is_a_window(duration, clause, anchor, before):
            # "Within 30 days of purchase, or 60 for members" names the event once for both.
            shared = anchor or shared or anchor_nearby(sentence, duration, before, after)
            yield Offer(window_of(duration, clause, shared, before), clause, names_its_start=anchor is not None)


def anchor_of(duration: Duration, clause: Clause) -> Anchor | None:
    return anchor_after(clause.words, duration.end - clause.start) or anchor_named(clause.sentence)


def window_of(duration: Duration, clause: Clause, starts: Anchor | None, before: Passage | None) -> Window:
    is_law = duration.days == STATUTORY_DAYS and _is_statutory(clause, before)
    quote = quote_around(clause.sentence, duration.start, duration.end)
    return Window(days=duration.days, months=duration.months, starts=starts, statutory=is_law, quote=quote)


def is_a_window(duration: Duration, clause: Clause, anchor: Anchor | None, before: Passage | None) -> bool:
    words = clause.words
    plausible = POSSIBLE_DAYS if words.has(Cue.RETURNED_WITHIN) else USUAL_DAYS
    if duration.days not in plausible or sets_no_limit(duration, clause):
        return False
    if is_lookalike(clause) or is_another_span(duration, clause.sentence):
        return False
    if not anchor and times_the_refund(duration, clause):
        return False
    is_a_limit = anchor or words.has(Cue.RETURNED_WITHIN)
    if not is_a_limit and any(tag.start + clause.start > duration.end for tag in words.find(Cue.FINAL_SALE)):
        return False  # "lasts 12 months and cannot be returned"
    if speaks_of_returning(words) or carries_on_about_returns(clause, before):
        return True
    if words.has(Cue.RETURN_IF_RECEIVED) and anchor is Anchor.DELIVERY:
        return True
    return anchor is not None and hints_at_returning(clause, before)


def times_the_refund(duration: Duration, clause: Clause) -> bool:
    """Of a return and a refund, the one named last before the duration is its subject."""
    leading = clause.sentence.cut(clause.start, duration.start)
    subjects = leading.find(Cue.RETURN, Cue.REFUND_WORD, unless=(Cue.REFUND_AS_REMEDY,))
    last = max(subjects, key=lambda tag: (tag.end, tag.cue is Cue.RETURN), default=None)
    says_what_for = clause.sentence.cut(duration.start, clause.end).has(Cue.RETURNED_WITHIN)
    return last is not None and last.cue is Cue.REFUND_WORD and not says_what_for


def sets_no_limit(duration: Duration, clause: Clause) -> bool:
    """A range, an estimate, time gone by, or a span that is added to the limit or was replaced by it."""
    is_gone_by = any(duration.end <= tag.start <= clause.end + 1 for tag in clause.sentence.find(Cue.AGO))
    if duration.is_range or is_gone_by or clause.words.has(Cue.HABIT):
        return True
    return bool(clause.sentence.just_before(duration.start, Cue.EXTRA, Cue.FORMERLY, Cue.ROUGHLY, reach=2))


def is_another_span(duration: Duration, sentence: Passage) -> bool:
    """The words after it add it to the window, or count it from the return itself."""
    return any(0 <= tag.start - duration.end <= 1 for tag in sentence.find(Cue.EXTRA, Cue.SINCE_THE_RETURN))


def anchor_nearby(
    sentence: Passage, duration: Duration, before: Passage | None, after: Passage | None
) -> Anchor | None:
    neighbours = [each for each in (after, before) if each and not each.has(Cue.LOOKALIKE, Cue.REFUND_TIMING)]
    named = (anchor_named(each) for each in neighbours if each.has(Cue.RETURN, Cue.PERIOD))
    rest = sentence.cut(duration.end)
    trailing = None if rest.has(Cue.LOOKALIKE, Cue.REFUND_TIMING, Cue.DAMAGE) else anchor_after(rest, 0)
    return trailing or next(filter(None, named), None)


def _is_statutory(clause: Clause, before: Passage | None) -> bool:
    if clause.words.has(Cue.VOLUNTARY) and not clause.words.has(Cue.STATUTORY):
        return False
    is_a_cancellation = clause.words.has(Cue.RETURN_IF_RECEIVED) and not clause.words.has(Cue.RETURN, Cue.REFUND_WORD)
    return is_a_cancellation or clause.sentence.has(Cue.STATUTORY) or bool(before and before.has(Cue.STATUTORY))


def applicable(offers: list[Offer], items: list[Passage]) -> tuple[Window, ...]:
    """The windows that may apply to this online order. Of those, the card takes the shortest."""
    offers = [offer for offer in offers if not offer.is_for_other_buyers]
    offers = [offer for offer in offers if not offer.policy.has(Cue.CREDIT_ONLY)] or offers
    general = [offer for offer in offers if not offer.is_for_a_category]
    if any(not offer.window.statutory for offer in general):
        offers = [offer for offer in offers if offer in general or any(map(offer.covers, items))]
    return tuple(dict.fromkeys(offer.window for offer in offers))


def without_beaten_law(windows: list[Window]) -> list[Window]:
    """The shop's own window replaces a shorter statutory one."""
    longest_own = max((window.days for window in windows if not window.statutory), default=0)
    return [window for window in windows if not window.statutory or window.days >= longest_own]
