"""The event that a window counts from."""

import re

from mailbot.domain.policy import Anchor
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage

_EVENTS = {Cue.AT_ORDER: Anchor.ORDER, Cue.AT_SHIPMENT: Anchor.SHIP, Cue.AT_DELIVERY: Anchor.DELIVERY}
_STOP = re.compile(r"[,;:(\t—]| [-–] ")
_LONGEST_EVENT = 70  # characters


def anchor_after(words: Passage, position: int) -> Anchor | None:
    """As in "30 days from the day it ships", where the duration ends at the position."""
    leads = [tag.end for tag in words.longest(Cue.COUNTS_FROM, Cue.SINCE) if 0 <= tag.start - position <= 70]
    return next(filter(None, (_event_at(words, lead) for lead in leads)), None) or _anchor_before(words, position)


def _anchor_before(words: Passage, position: int) -> Anchor | None:
    """As in 商品到着後7日, "goods arrival after 7 days"."""
    for since in reversed(words.find(Cue.SINCE_AFTER)):
        if 0 <= position - since.end <= 20 and (
            event := words.just_before(since.start, *_EVENTS, Cue.PURCHASE_NOUN, reach=5)
        ):
            return _EVENTS.get(event.cue, Anchor.ORDER)
    return None


def anchor_named(passage: Passage) -> Anchor | None:
    """As in "The window starts when you order"."""
    return next(filter(None, (_event_at(passage, tag.end) for tag in passage.longest(Cue.COUNTS_FROM))), None)


def _event_at(words: Passage, start: int) -> Anchor | None:
    stop = _STOP.search(words.normalized, start + 2)
    ends = [tag.start for tag in words.find(Cue.ANCHOR_END) if tag.start > start]
    end = min([start + _LONGEST_EVENT, *ends, *([stop.start()] if stop else [])])
    tags = [tag for tag in words.longest(*_EVENTS, Cue.PURCHASE_NOUN) if tag.end > start and tag.start < end]
    events = [_EVENTS[tag.cue] for tag in tags if tag.cue in _EVENTS]
    if len(tags) > 1 and any(tags[0].end <= either.start <= tags[1].start for either in words.find(Cue.OR)):
        # "Purchase or delivery": the earlier event gives the date that cannot be late.
        return min((_EVENTS.get(tag.cue, Anchor.ORDER) for tag in tags[:2]), key=list(Anchor).index)
    return events[0] if events else Anchor.ORDER if tags else None
