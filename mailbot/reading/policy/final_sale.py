"""Whether "final sale" is said of this order, and not of some category."""

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.durations import find_durations
from mailbot.reading.language.normalizing import collapse
from mailbot.reading.language.passage import Passage
from mailbot.reading.limits import MAX_QUOTE_CHARACTERS
from mailbot.reading.policy.quotes import quote_around
from mailbot.reading.purchase.items import Item

_SHORTEST_QUOTE = 10


def final_sale_in(sentence: Passage, items: list[Passage]) -> str | None:
    tags = sentence.find(Cue.ALL_SALES_FINAL, Cue.FINAL_SALE)
    if not tags or _is_denied_or_conditional(sentence, tags[0].start):
        return None
    is_about_some = bool(sentence.find(Cue.SOME_ITEMS, unless=(Cue.THIS_ORDER,)))
    if sentence.has(Cue.THIS_ORDER):
        applies = not is_about_some and not (sentence.has(Cue.PART) and len(items) > 1)
    elif sentence.has(Cue.ALL_SALES_FINAL):
        applies = not is_about_some and not sentence.has(Cue.CATEGORY, Cue.ELECTRONICS, Cue.GIFT_CARD)
    else:
        is_named = bool(items) and all(item.normalized in sentence.normalized for item in items)
        applies = is_named or (
            sentence.is_only(Cue.FINAL_SALE) and len(items) < 2 and bool(sentence.find(Cue.FINAL_SALE)[1:])
        )
    return quote_around(sentence, tags[0].start, tags[0].end) if applies else None


def _is_denied_or_conditional(sentence: Passage, position: int) -> bool:
    if sentence.text.endswith("?") or sentence.just_before(position, Cue.NEGATION, reach=12):
        return True
    if any(tag.start < position for tag in sentence.find(Cue.CONDITION, Cue.EXCEPT, Cue.NONE_OF)):
        return True
    # "This order cannot be returned after 30 days" states a window.
    if any(tag.start >= position for tag in sentence.find(Cue.TIME_LIMIT)):
        return True
    values = [*find_dates(sentence), *find_durations(sentence)]
    return any(sentence.just_before(value.start, Cue.TIME_LIMIT) for value in values)


def mark_on(item: Item) -> str | None:
    """The words among its own lines that make it final sale."""
    cells = (cell for line in item.lines if _is_a_mark(line) for cell in line.cells if cell.has(Cue.FINAL_SALE))
    quote = next((collapse(cell.text) for cell in cells), "")
    return quote[:MAX_QUOTE_CHARACTERS] if len(quote) >= _SHORTEST_QUOTE else None


def _is_a_mark(line: Passage) -> bool:
    return line.has(Cue.FINAL_SALE) and not line.has(Cue.SOME_ITEMS, Cue.CONDITION) and len(line.text) < 120
