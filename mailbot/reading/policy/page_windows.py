"""Every span of time on a policy page that may be a window, scored by the signs that it is the shop's rule.

A page is known to be about returns, so its rule may be worded in any way. No one sign is enough.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from mailbot.domain.policy import Anchor, Window
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import Duration, find_durations
from mailbot.reading.policy import windows
from mailbot.reading.policy.anchors import anchor_after
from mailbot.reading.policy.clauses import Clause, clause_around, is_lookalike, speaks_of_returning
from mailbot.reading.policy.scope import Scope, scope_of
from mailbot.reading.policy.surroundings import Surrounded, is_bare_value
from mailbot.reading.policy.windows import STATUTORY_DAYS, USUAL_DAYS, Offer

_REACH = 10  # sentences or cells after the last word on returns
_MOST_DURATIONS = 12  # in one sentence, where the work grows with their cube
_LONGEST_ROW = 80  # characters
_COMMON_DAYS = frozenset({14, 15, 21, 28, 30, 45, 60, 90, 100, 120, 180, 365})
_LABELLED = re.compile(r": \D{0,12}\d|\d[^:]{0,25}: ")
_FROM_DAY_ONE = re.compile(r"(?<!\d)[01] ?(?:[-–]|to) ?$")


class Sign(Enum):
    READS_AS_A_WINDOW = auto()  # as it would in a mail
    IS_A_VALUE = auto()  # a table's row, a whole answer, or "you have 30 days"
    COMES_FIRST = auto()  # pages give their rule before its exceptions
    FOR_ALL_GOODS = auto()
    NAMES_ITS_START = auto()
    MONEY_BACK = auto()
    RETURN_WORD = auto()
    ANY_REASON = auto()
    COMMON_LENGTH = auto()
    UNDER_RETURNS = auto()
    UNDER_ANOTHER_HEADING = auto()
    ONLY_EXCHANGES = auto()
    FOR_WHAT_WAS_NAMED = auto()


_WEIGHTS = {
    Sign.READS_AS_A_WINDOW: 6,
    Sign.IS_A_VALUE: 3,
    Sign.COMES_FIRST: 4,
    Sign.FOR_ALL_GOODS: 5,
    Sign.NAMES_ITS_START: 5,
    Sign.MONEY_BACK: 3,
    Sign.RETURN_WORD: 2,
    Sign.ANY_REASON: 2,
    Sign.COMMON_LENGTH: 2,
    Sign.UNDER_RETURNS: 2,
    Sign.UNDER_ANOTHER_HEADING: -3,
    Sign.ONLY_EXCHANGES: -3,
    Sign.FOR_WHAT_WAS_NAMED: -2,
}
_BELIEVABLE = 10
# The other signs fit a seller's payout or a parcel's journey as well.
_OF_RETURNING = {Sign.READS_AS_A_WINDOW, Sign.IS_A_VALUE, Sign.MONEY_BACK, Sign.RETURN_WORD, Sign.ANY_REASON}


@dataclass(frozen=True)
class PageWindow:
    window: Window
    scope: Scope
    signs: frozenset[Sign]
    around: Surrounded

    @property
    def score(self) -> int:
        return sum(_WEIGHTS[sign] for sign in self.signs)


def windows_on_page(sentences: list[Surrounded]) -> Iterator[PageWindow]:
    awaits_rule = True
    for around in _near_returns(sentences):
        for found in _windows_in(around):
            if awaits_rule and found.scope in (Scope.ALL, Scope.NAMED_GOODS) and not found.window.statutory:
                first = replace(found, signs=found.signs | {Sign.COMES_FIRST})
                if first.score >= _BELIEVABLE:
                    awaits_rule, found = False, first
            if found.score >= _BELIEVABLE or (found.scope is not Scope.ALL and _may_be_an_exception(found)):
                yield found


def is_about_returns(around: Surrounded) -> bool:
    return any(speaks_of_returning(topic) or topic.has(Cue.ANY_REASON, Cue.HOW_LONG) for topic in around.topics)


def _may_be_an_exception(found: PageWindow) -> bool:
    return Sign.READS_AS_A_WINDOW in found.signs or {Sign.IS_A_VALUE, Sign.UNDER_RETURNS} <= found.signs


def _near_returns(sentences: list[Surrounded]) -> Iterator[Surrounded]:
    named_at = -_REACH
    for place, around in enumerate(sentences):
        sentence = around.sentence
        if speaks_of_returning(sentence) or sentence.has(Cue.ANY_REASON, Cue.HOW_LONG, Cue.MONEY_BACK, Cue.STATUTORY):
            named_at = place
        if place - named_at < _REACH and not sentence.text.endswith("?"):
            yield around


def _windows_in(around: Surrounded) -> Iterator[PageWindow]:
    durations = find_durations(around.sentence)
    shared = None
    for duration in durations if len(durations) <= _MOST_DURATIONS else ():
        clause = clause_around(around.sentence, duration, durations)
        if _denies_the_law(duration, clause):
            continue
        anchor = windows.anchor_of(duration, clause)
        is_plain = windows.is_a_window(duration, clause, anchor, around.before)
        if is_plain or not _is_something_else(duration, clause, names_its_start=anchor is not None):
            shared = anchor or shared or windows.anchor_nearby(around.sentence, duration, around.before, around.after)
            shared = shared or _event_just_named(around, duration)
            window = _with_heading(windows.window_of(duration, clause, shared, around.before), around)
            offer = Offer(window, clause, names_its_start=anchor is not None)
            scope, signs = scope_of(offer, around), _signs(offer, duration, around, is_plain=is_plain)
            scope = Scope.ALL if scope is Scope.NAMED_GOODS and _is_the_row_for_all(around, signs) else scope
            if scope is not Scope.OTHER_TOPIC and not signs.isdisjoint(_OF_RETURNING):
                yield PageWindow(window, scope, signs, around)


def _denies_the_law(duration: Duration, clause: Clause) -> bool:
    """As in "The statutory 14 days do not apply to fresh food"."""
    rest = clause.sentence.cut(duration.end, clause.end)
    is_one_phrase = any("," not in rest.text[: tag.start] for tag in rest.find(Cue.NEGATION))
    return clause.words.has(Cue.STATUTORY) and is_one_phrase and not rest.has(Cue.SINCE, Cue.ANY_REASON, Cue.CONDITION)


def _is_something_else(duration: Duration, clause: Clause, *, names_its_start: bool) -> bool:
    words, sentence = clause.words, clause.sentence
    if words.has(Cue.MONEY_BACK) and _is_a_row(clause) and _FROM_DAY_ONE.search(sentence.normalized, 0, duration.start):
        duration = replace(duration, is_range=False)  # "0-30 days: full refund"
    if duration.days not in USUAL_DAYS or windows.sets_no_limit(duration, clause):
        return True
    if windows.is_another_span(duration, sentence):
        return True
    if words.has(Cue.REFUND_AS_REMEDY):  # "Within 14 days of ordering, and we'll refund you" does not time the refund
        return is_lookalike(clause) and not names_its_start
    return is_lookalike(clause) or (windows.times_the_refund(duration, clause) and not names_its_start)


def _signs(offer: Offer, duration: Duration, around: Surrounded, *, is_plain: bool) -> frozenset[Sign]:
    sentence, words = around.sentence, offer.policy
    is_an_answer = any(topic.has(Cue.HOW_LONG) for topic in around.topics) or (
        duration.start < 12 and len(sentence.text) - duration.end < 12
    )
    label = around.lead if is_bare_value(sentence) and around.lead else words
    is_on_topic = is_about_returns(around)
    shown = {
        Sign.READS_AS_A_WINDOW: is_plain,
        Sign.IS_A_VALUE: _is_a_row(offer.clause) or is_an_answer or words.has(Cue.ALLOWANCE),
        Sign.FOR_ALL_GOODS: label.has(Cue.ALL_GOODS, Cue.STANDARD, Cue.GENERAL, Cue.EVERYONE, Cue.ONLINE),
        Sign.NAMES_ITS_START: offer.names_its_start,
        Sign.MONEY_BACK: sentence.has(Cue.MONEY_BACK),
        Sign.RETURN_WORD: speaks_of_returning(words) or (is_on_topic and words.has(Cue.HOW_LONG)),
        Sign.ANY_REASON: sentence.has(Cue.ANY_REASON),
        Sign.COMMON_LENGTH: duration.days in _COMMON_DAYS,
        Sign.UNDER_RETURNS: is_on_topic,
        Sign.UNDER_ANOTHER_HEADING: around.heading is not None and not is_on_topic and len(sentence.cells) < 2,
        Sign.ONLY_EXCHANGES: words.has(Cue.EXCHANGE) and not words.find(Cue.RETURN, unless=(Cue.EXCHANGE,)),
        Sign.FOR_WHAT_WAS_NAMED: words.has(Cue.REFERS_BACK),
    }
    return frozenset(sign for sign, is_shown in shown.items() if is_shown)


def _is_the_row_for_all(around: Surrounded, signs: frozenset[Sign]) -> bool:
    return is_bare_value(around.sentence) and Sign.FOR_ALL_GOODS in signs


def _event_just_named(around: Surrounded, duration: Duration) -> Anchor | None:
    """As in "See the day it shipped. You have 60 days from then". Delivery is assumed anyway."""
    if not around.before or not around.sentence.cut(duration.end).starts_with(Cue.SINCE):
        return None
    return (
        Anchor.SHIP if around.before.has(Cue.AT_SHIPMENT) else Anchor.ORDER if around.before.has(Cue.AT_ORDER) else None
    )


def _is_a_row(clause: Clause) -> bool:
    sentence = clause.sentence
    return len(sentence.text) <= _LONGEST_ROW and (len(sentence.cells) > 1 or bool(_LABELLED.search(sentence.text)))


def _with_heading(window: Window, around: Surrounded) -> Window:
    """A heading can say that its section is the law's, and a table's first row what the days count from."""
    if not (heading := around.heading):
        return window
    is_law = heading.has(Cue.STATUTORY) and window.days == STATUTORY_DAYS and not around.sentence.has(Cue.VOLUNTARY)
    starts = window.starts or (anchor_after(heading, 0) if len(heading.cells) > 1 else None)
    return window.model_copy(update={"statutory": window.statutory or is_law, "starts": starts})
