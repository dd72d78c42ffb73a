"""Whether money comes back as store credit or a gift card, and until when that can be spent."""

from datetime import date, timedelta

from mailbot.reading.document.document import Document
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import Duration, find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.reversals.amounts import CREDITS, REFUNDS
from mailbot.reading.reversals.sentences import affirms, told

_LONGEST_ROW = 50


def is_all_credit(document: Document) -> bool:
    """The mail names credit as what the buyer gets, and no card. "Refund or store credit" is only a choice."""
    sentences = [each for each in told(document) if not each.has(Cue.OR, Cue.ADVERT, Cue.BUTTON)]
    if any(affirms(each, Cue.TO_THE_CARD, Cue.MEANS_OF_PAYMENT, unless=(*CREDITS, Cue.INSTEAD)) for each in sentences):
        return False
    return any(affirms(each, *CREDITS) and _names_the_outcome(each, document) for each in sentences)


def _names_the_outcome(sentence: Passage, document: Document) -> bool:
    is_a_row = len(sentence.text) <= _LONGEST_ROW and ("\t" in sentence.text or ":" in sentence.text)
    return is_a_row or sentence.has(*REFUNDS) or sentence.text in document.subject


def credit_expiry(document: Document, day_first: bool | None) -> date | None:
    lines = document.main
    for index, line in enumerate(lines):
        for sentence in line.sentences if line.has(Cue.VALIDITY, Cue.SPEND_BY) else ():
            tags = sentence.find(Cue.VALIDITY, Cue.SPEND_BY)
            if not tags or sentence.has(Cue.NO_EXPIRY, Cue.RETURN_LABEL, Cue.DROP_OFF_PLACE, Cue.MEANS_OF_PAYMENT):
                continue
            if sentence.has(Cue.RETURN, Cue.DISCOUNT) and not sentence.has(*CREDITS):
                continue
            values = (
                [sentence] if sentence.has_digit or len(sentence.text) > 25 else [sentence, *lines[index + 1 :][:1]]
            )
            for value in values:
                if day := _last_day(value, tags[0].start if value is sentence else 0, document.sent_on, day_first):
                    return day
    return None


def _last_day(value: Passage, start: int, sent_on: date, day_first: bool | None) -> date | None:
    days = (written.next_from(sent_on + timedelta(1), day_first) for written in find_dates(value))
    durations = [each for each in find_durations(value) if not each.is_range]
    lengths = [each for each in durations if each.start >= start] or durations
    return next(filter(None, days), None) or (_after(sent_on, lengths[0]) if lengths else None)


def _after(day: date, length: Duration) -> date:
    if not length.months:
        return day + timedelta(length.days)
    years, month = divmod(day.month - 1 + length.months, 12)
    first = date(day.year + years, month + 1, 1)
    last = (first + timedelta(31)).replace(day=1) - timedelta(1)
    return first.replace(day=min(day.day, last.day))
