"""The days that an approval gives to hand a return over. They count from that mail, which is no event of the order."""

from collections.abc import Iterator

from mailbot.domain.policy import Window
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import Duration, find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.anchors import anchor_after
from mailbot.reading.policy.clauses import Clause, clause_around, is_lookalike, speaks_of_returning
from mailbot.reading.policy.quotes import quote_around
from mailbot.reading.policy.windows import sets_no_limit, times_the_refund

PLAUSIBLE_DAYS = range(2, 121)


def drop_off_windows_in(sentence: Passage) -> Iterator[Window]:
    durations = find_durations(sentence, with_hours=True)
    for duration in durations:
        if _limits_the_drop_off(duration, clause_around(sentence, duration, durations)):
            quote = quote_around(sentence, duration.start, duration.end)
            yield Window(days=duration.days, months=duration.months, quote=quote)


def _limits_the_drop_off(duration: Duration, clause: Clause) -> bool:
    words, sentence = clause.words, clause.sentence
    if duration.days not in PLAUSIBLE_DAYS or sets_no_limit(duration, clause) or is_lookalike(clause, in_approval=True):
        return False
    if times_the_refund(duration, clause) or sentence.just_before(duration.start, Cue.KEEP_THE_PROOF, reach=25):
        return False
    rest = sentence.cut(duration.end, clause.end)
    if rest.has(Cue.SINCE_THE_APPROVAL):
        return True
    if rest.has(Cue.SINCE_THE_RETURN) or anchor_after(words, duration.end - clause.start):
        return False  # the shop's time to refund, or the order's own window
    if sentence.just_before(duration.start, Cue.ALLOWANCE, reach=12):
        return True
    is_the_labels = words.has(Cue.POSTAGE) and words.has(Cue.SPEND_BY)
    return is_the_labels or words.has(Cue.DROP_OFF, Cue.DEADLINE, Cue.VALIDITY) or speaks_of_returning(words)
