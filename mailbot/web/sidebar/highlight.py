"""Which words of a quote the deadline rests on."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailbot.domain.card import Card
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage, Span


@dataclass(frozen=True)
class QuotePart:
    text: str
    is_marked: bool = False


def highlighted(card: Card) -> list[QuotePart]:
    """The parts join to the whole quote."""
    quote, parts, place = card.evidence_quote or "", [], 0
    for span in _decisive(card, Passage(quote)):
        parts += [QuotePart(quote[place : span.start]), QuotePart(quote[span.start : span.end], is_marked=True)]
        place = span.end
    return [part for part in (*parts, QuotePart(quote[place:])) if part.text]


def _decisive(card: Card, quote: Passage) -> Sequence[Span]:
    if not (day := card.return_by_date):
        return []
    if card.return_window_days is None:
        return [written for written in find_dates(quote) if day in written.readings(day, day_first=None)]
    return [length for length in find_durations(quote) if length.days == card.return_window_days]
