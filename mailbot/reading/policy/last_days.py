"""Stated last days, with the purchase period that one may be tied to."""

from collections.abc import Iterator
from datetime import date, timedelta

from mailbot.domain.policy import LastDay
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import WrittenDate, find_dates
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.vocabulary import languages
from mailbot.reading.policy.clauses import (
    Clause,
    carries_on_about_returns,
    clause_around,
    is_lookalike,
    speaks_of_returning,
)
from mailbot.reading.policy.quotes import quote_around

_FURTHEST = timedelta(days=800)
_FURTHEST_WITHOUT_YEAR = timedelta(days=300)  # beyond that, it is a day that has just passed


def last_days_in(
    sentence: Passage, before: Passage | None, sent_on: date, day_first: bool | None, *, in_approval: bool
) -> Iterator[LastDay]:
    dates = find_dates(sentence)
    period = _purchase_period(sentence, dates)
    replaced = [written for written in dates if sentence.just_before(written.start, Cue.FORMERLY, reach=3)]
    candidates = [written for written in dates if written not in period + replaced]
    for written in candidates:
        clause = clause_around(sentence, written, candidates)
        is_a_deadline = _is_a_deadline(written, clause) or (in_approval and _ends_the_label(written, dates, sentence))
        is_to_send = in_approval and _is_the_day_to_send(written, sentence)
        if not is_to_send and (not is_a_deadline or is_lookalike(clause, in_approval=in_approval)):
            continue
        # A missed drop-off date leaves the card's later one standing, so in an approval any deadline may be it.
        is_drop_off = in_approval and (clause.words.has(Cue.DROP_OFF) or not clause.words.has(Cue.REFUND_WORD))
        if not (
            is_to_send or is_drop_off or speaks_of_returning(clause.words) or carries_on_about_returns(clause, before)
        ):
            continue
        if clause.words.has(Cue.OTHER_BUYERS) and not clause.words.has(Cue.ONLINE):
            continue
        order = True if _is_in_day_first_language(clause.words) else day_first
        if day := _day(written, sent_on, order):
            first, last = _bounds(sentence, period, sent_on, order)
            quote = quote_around(sentence, written.start, written.end)
            extends = sentence.has(Cue.EXTENDED) or bool(before and before.has(Cue.EXTENDED))
            yield LastDay(day=day, quote=quote, extends=extends, bought_from=first, bought_until=last)


def _is_a_deadline(written: WrittenDate, clause: Clause) -> bool:
    sentence = clause.sentence
    if sentence.just_before(written.start, Cue.ORDER_DATE, Cue.SHIP_DATE, Cue.DELIVERY_DATE, reach=3):
        return False
    if sentence.just_before(written.start, Cue.UNTIL, reach=8) or _is_followed_by(written, sentence, Cue.UNTIL_AFTER):
        return True
    if clause.words.has(Cue.NEGATION, Cue.FINAL_SALE) and sentence.just_before(written.start, Cue.TIME_LIMIT):
        return True  # "no returns after 1 April"
    return any(tag.start < written.start for tag in sentence.find(Cue.DEADLINE)) or (
        clause.words.has(Cue.DEADLINE) and len(find_dates(clause.words)) == 1
    )


def _is_the_day_to_send(written: WrittenDate, sentence: Passage) -> bool:
    """In an approval: the day by which it is handed over, or on which it is collected, whatever else is said."""
    if sentence.has(Cue.REFUND_TIMING, Cue.CREDIT, Cue.ADVERT) or sentence.just_before(written.start, Cue.ORDER_DATE):
        return False
    leading = sentence.cut(0, written.start)
    is_limited = leading.has(Cue.DROP_OFF) and sentence.just_before(written.start, Cue.UNTIL, reach=14)
    return bool(is_limited) or leading.has(Cue.COLLECTION_BOOKED)


def _is_followed_by(written: WrittenDate, sentence: Passage, cue: Cue) -> bool:
    return any(0 <= tag.start - written.end <= 7 for tag in sentence.find(cue))


def _ends_the_label(written: WrittenDate, dates: list[WrittenDate], sentence: Passage) -> bool:
    """As in "The label is valid from 10 March to 10 April"."""
    leading = sentence.cut(0, written.start)
    is_only_a_start = sentence.just_before(written.start, Cue.PERIOD_START, reach=6)
    return written is dates[-1] and leading.has(Cue.POSTAGE) and leading.has(Cue.VALIDITY) and not is_only_a_start


def _is_in_day_first_language(words: Passage) -> bool:
    tags = words.find(Cue.RETURN, Cue.UNTIL, Cue.DEADLINE)
    return bool(tags) and all(languages()[tag.language].day_first for tag in tags)


def _day(written: WrittenDate, sent_on: date, day_first: bool | None) -> date | None:
    day = written.next_from(sent_on, day_first)
    if day and day - sent_on <= (_FURTHEST if written.year else _FURTHEST_WITHOUT_YEAR):
        return day
    return None


def _purchase_period(sentence: Passage, dates: list[WrittenDate]) -> list[WrittenDate]:
    """The one or two dates in "orders placed between 1 November and 24 December"."""
    for index, written in enumerate(dates[:2]):
        if _is_followed_by(written, sentence, Cue.BOUGHT_AFTER):
            return dates[: index + 1]
    for index, written in enumerate(dates[:-1]):
        bought = sentence.just_before(written.start, Cue.BOUGHT, reach=30)
        if bought and not sentence.cut(bought.end, written.start).has(Cue.RETURN):
            following = dates[index + 1]
            is_pair = following.start - written.end <= 20 and len(dates) > 2
            return [written, following] if is_pair else [written]
    # The period may also follow the last day.
    for index, written in enumerate(dates[1:], 1):
        bought = sentence.just_before(written.start, Cue.BOUGHT, reach=30)
        if (
            bought
            and bought.start >= dates[index - 1].end
            and not sentence.cut(bought.end, written.start).has(Cue.RETURN)
        ):
            return dates[index : index + 2]
    return []


def _bounds(
    sentence: Passage, period: list[WrittenDate], sent_on: date, day_first: bool | None
) -> tuple[date | None, date | None]:
    days = [written.nearest(sent_on, day_first) for written in period]
    if len(days) == 2:
        return days[0], days[1] and days[0] and period[1].next_from(days[0], day_first)
    if not days:
        return None, None
    if sentence.just_before(period[0].start, Cue.PERIOD_START, reach=6) or _is_followed_by(
        period[0], sentence, Cue.SINCE_AFTER
    ):
        return days[0], None
    return None, days[0]
