"""The one check of evidence, for what the rules find and for what a model claims."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from mailbot.domain.policy import LastDay, Window
from mailbot.reading.document.document import Document
from mailbot.reading.language.dates import WrittenDate, find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import Passage, Span
from mailbot.reading.limits import MAX_QUOTE_CHARACTERS
from mailbot.reading.policy.clauses import clause_around, is_lookalike


def window_fault(window: Window, document: Document, *, in_approval: bool = False) -> str | None:
    """Why the window's quote does not prove it, in words with no mail text in them. None if it does."""
    if fault := quote_fault(window.quote, document):
        return fault
    for sentence, offset in _sentences_of(window.quote, document):
        durations = find_durations(sentence, with_hours=in_approval)
        meant = [each for each in durations if each.days == window.days and not each.is_range]
        if meant := [each for each in meant if _is_inside(each, offset, window.quote)]:
            return _subject_fault(sentence, meant, durations, in_approval)
    return "the number of days is not written in the quote"


def last_day_fault(last_day: LastDay, document: Document, *, in_approval: bool = False) -> str | None:
    if fault := quote_fault(last_day.quote, document):
        return fault
    for sentence, offset in _sentences_of(last_day.quote, document):
        dates = find_dates(sentence)
        meant = [each for each in dates if last_day.day in _meanings(each, document.sent_on)]
        if meant := [each for each in meant if _is_inside(each, offset, last_day.quote)]:
            return _subject_fault(sentence, meant, dates, in_approval)
    return "the date is not written in the quote"


def quote_fault(quote: str, document: Document) -> str | None:
    if len(collapse(quote)) > MAX_QUOTE_CHARACTERS:
        return "the quote is too long"
    if not quote.strip() or collapse(quote) not in collapse(document.text):
        return "the quote is not a passage of the mail"
    return None


def amount_is_written(amount: Decimal, document: Document) -> bool:
    return any(money.amount == amount for line in document.lines for money in line.money)


def _meanings(written: WrittenDate, sent_on: date) -> list[date | None]:
    return [written.next_from(sent_on, day_first) for day_first in (True, False)]


def _sentences_of(quote: str, document: Document) -> list[tuple[Passage, int]]:
    """The whole sentences that a quote touches, since it may leave their subject out, and its start in each."""
    quote = collapse(quote)
    line = next((line for line in document.lines if quote in line.text.replace("\t", " ")), None) or Passage(quote)
    offset = line.text.replace("\t", " ").index(quote)
    found = []
    for sentence in line.sentences:
        found.append((sentence, offset))
        offset -= len(sentence.text) + 1
    return found


def _is_inside(value: Span, offset: int, quote: str) -> bool:
    return offset < value.end <= offset + len(collapse(quote))


def _subject_fault(sentence: Passage, meant: Sequence[Span], values: Sequence[Span], in_approval: bool) -> str | None:
    if all(is_lookalike(clause_around(sentence, value, values), in_approval=in_approval) for value in meant):
        return "the quote is about something other than returning the order"
    return None
