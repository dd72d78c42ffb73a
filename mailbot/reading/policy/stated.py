"""All that one mail says about returning its order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from mailbot.domain.policy import LastDay, Window
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.clauses import speaks_of_returning
from mailbot.reading.policy.drop_off import drop_off_windows_in
from mailbot.reading.policy.final_sale import final_sale_in
from mailbot.reading.policy.last_days import last_days_in
from mailbot.reading.policy.quotes import quote_around
from mailbot.reading.policy.windows import Offer, offers_in

_TOPICS = (Cue.RETURN, Cue.RETURN_IF_RECEIVED, Cue.RETURN_HINT, Cue.ANY_REASON, Cue.DROP_OFF, Cue.DEADLINE)
_TOPICS_AND_FINAL_SALE = frozenset((*_TOPICS, Cue.FINAL_SALE, Cue.ALL_SALES_FINAL))
_LOOKALIKES = (Cue.LOOKALIKE, Cue.REFUND_TIMING, Cue.DELIVERY_TIMING, Cue.DAMAGE)
_LONGEST_LABEL = 45
MOST_STATEMENTS = 50


@dataclass
class StatedPolicy:
    offers: list[Offer] = field(default_factory=list)
    last_days: list[tuple[Line, LastDay]] = field(default_factory=list)
    drop_off_windows: list[Window] = field(default_factory=list)
    final_sale_quote: str | None = None
    open_passage: str | None = None  # speaks of returns beside a duration or a date, but was not understood


def read_policy(
    lines: list[Line], items: list[Passage], sent_on: date, day_first: bool | None, *, in_approval: bool
) -> StatedPolicy:
    policy = StatedPolicy()
    sentences = list(sentences_of(lines if in_approval else near_the_topic(lines)))
    for index, (line, sentence) in enumerate(sentences):
        before = sentences[index - 1][1] if index else None
        after = sentences[index + 1][1] if index + 1 < len(sentences) else None
        policy.final_sale_quote = policy.final_sale_quote or final_sale_in(sentence, items)
        if not (in_approval or sentence.has(*_TOPICS) or (before and before.has(*_TOPICS))):
            continue
        if len(policy.offers) + len(policy.last_days) + len(policy.drop_off_windows) >= MOST_STATEMENTS:
            break
        stated = list(last_days_in(sentence, before, sent_on, day_first, in_approval=in_approval))
        drop_off = list(drop_off_windows_in(sentence)) if in_approval and not stated else []
        policy.drop_off_windows += drop_off
        policy.offers += [
            offer for offer in offers_in(sentence, before, after) if all(offer.window.days != w.days for w in drop_off)
        ]
        policy.last_days += [(line, last_day) for last_day in stated]
        policy.open_passage = policy.open_passage or _open_passage(sentence)
    if policy.offers or policy.last_days or policy.drop_off_windows or policy.final_sale_quote:
        policy.open_passage = None
    return policy


def near_the_topic(lines: list[Line]) -> list[Line]:
    places = [place for place, line in enumerate(lines) if not line.cues.isdisjoint(_TOPICS_AND_FINAL_SALE)]
    near = {place + step for place in places for step in range(-1, 3)}
    return [line for place, line in enumerate(lines) if place in near]


def sentences_of(lines: list[Line]) -> Iterator[tuple[Line, Passage]]:
    """A label and the value under it are one sentence, and so is one that a line break cuts in two."""
    index = 0
    while index < len(lines):
        line, joined = lines[index], None
        if index + 1 < len(lines) and _runs_on(line, lines[index + 1]):
            index += 1
            joined = Passage(f"{line.text} {lines[index].text}")
        index += 1
        yield from ((line, sentence) for sentence in (joined or line).sentences)


def _runs_on(line: Line, below: Line) -> bool:
    if line.text.endswith((".", "!", "?")) or not (line.has(*_TOPICS) or below.has(*_TOPICS)):
        return False
    if len(line.text) > _LONGEST_LABEL:
        is_cut_short = below.text[0].islower() and not line.text[-1].isdigit()
        return is_cut_short or bool(line.just_before(len(line.text), Cue.UNTIL, Cue.SINCE))
    if not line.has(*_TOPICS):
        durations = find_durations(line)
        return bool(durations) and durations[0].start == 0 and len(line.text) - durations[0].end < 2
    starts = [value.start for value in (*find_dates(below), *find_durations(below))]
    return bool(starts) and min(starts) < 12 and not re.search(r"\d", line.text) and not below.has(*_LOOKALIKES)


def _open_passage(sentence: Passage) -> str | None:
    if not speaks_of_returning(sentence) or sentence.find(*_LOOKALIKES, unless=(Cue.NOT_LOOKALIKE,)):
        return None
    values = [*find_durations(sentence), *find_dates(sentence)]
    return quote_around(sentence, values[0].start, values[0].end) if values else None
