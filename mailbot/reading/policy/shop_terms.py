"""What one mail says about all of its shop's orders."""

import re
from collections.abc import Iterator
from datetime import date

from mailbot.domain.policy import LastDay, Window
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.last_days import last_days_in
from mailbot.reading.policy.scope import Scope, gives_no_money, limit_in, scope_of
from mailbot.reading.policy.stated import MOST_STATEMENTS, near_the_topic
from mailbot.reading.policy.surroundings import Surrounded, surrounded
from mailbot.reading.policy.windows import offers_in, without_beaten_law

_DAY_WITHOUT_MONTH = re.compile(r"\d\S{0,2} \S{1,7}(?: \w{2,3})? $")  # the "1 and" of "between 1 and 24 December"


def general_sentences(lines: list[Line]) -> list[Surrounded]:
    """Those that assert something, and make no exception for one buyer or item."""
    return [
        around
        for around in surrounded(near_the_topic(lines), is_page=False)
        if not around.sentence.text.endswith("?")
        and not around.sentence.has(Cue.ONE_ITEM)
        and not any(each and each.has(Cue.ONE_OFF) for each in (around.before, around.sentence, around.after))
    ]


def general_windows(sentences: list[Surrounded], subject: Passage) -> list[Window]:
    if subject.has(Cue.PROMOTION) and subject.has(Cue.RETURN):
        return []
    windows: list[Window] = []
    for around in sentences:
        offers = offers_in(around.sentence, around.before, around.after)
        windows += [offer.window for offer in offers if scope_of(offer, around) is Scope.ALL]
        if len(windows) > MOST_STATEMENTS:
            return []
    return without_beaten_law(list(dict.fromkeys(windows)))


def announcements(sentences: list[Surrounded], sent_on: date, day_first: bool | None) -> list[LastDay]:
    dated = [around for around in sentences if find_dates(around.sentence)][:MOST_STATEMENTS]
    found = (_announcement(around, sent_on, day_first) for around in dated)
    return list({(each.day, each.bought_from, each.bought_until): each for each in found if each}.values())


def _announcement(around: Surrounded, sent_on: date, day_first: bool | None) -> LastDay | None:
    for words in _with_neighbours(around):
        days = last_days_in(words, around.before, sent_on, day_first, in_approval=False)
        if tied := [day for day in days if day.bought_from or day.bought_until]:
            if limit_in(words, around) or gives_no_money(words):
                return None
            return _with_whole_period(min(tied, key=lambda day: day.day), words, sent_on)
    return None


def _with_neighbours(around: Surrounded) -> Iterator[Passage]:
    """The purchase period may stand in the sentence before or after the last day."""
    yield around.sentence
    for first, second in ((around.before, around.sentence), (around.sentence, around.after)):
        if first and second and find_dates(first) and find_dates(second):
            yield Passage(f"{first.text} {second.text}")


def _with_whole_period(day: LastDay, words: Passage, sent_on: date) -> LastDay | None:
    if day.bought_from and day.bought_until:
        return day if day.bought_until <= day.day else None
    if words.has(Cue.THIS_ORDER, Cue.ORDER_NUMBER):
        return None  # "your order from 3 March" names no period
    if day.bought_from:
        return day
    end = next((each for each in find_dates(words) if words.just_before(each.start, Cue.BOUGHT, reach=30)), None)
    if not end or not words.just_before(end.start, Cue.UNTIL, Cue.AND, reach=8):
        return None
    if _DAY_WITHOUT_MONTH.search(words.normalized, 0, end.start) or (day.bought_until or sent_on) < sent_on:
        return None
    # "Order by 24 December" promises nothing to those who ordered before the mail.
    return day.model_copy(update={"bought_from": sent_on})
