"""Which of the items that a mail lists go back, and which come in their place. The rest stay with the buyer."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations, pairwise

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.items import Item
from mailbot.reading.purchase.resolver import Purchase

_SIDES = (Cue.NEW_GOODS, Cue.STAYING, Cue.OTHER_ITEMS, Cue.GOING_BACK)
_NO_GOODS = (
    *(*_SIDES, Cue.RETURN_FEE, Cue.REFUND_WORD, Cue.REFUND_TOTAL, Cue.CREDIT, Cue.CREDIT_ISSUED, Cue.ADJUSTMENT),
    *(Cue.RETURN_NUMBER, Cue.DROP_OFF_PLACE, Cue.SHOP_LABEL, Cue.SPEND_BY, Cue.VALIDITY, Cue.REVERSAL_LABEL),
)
_LONGEST_HEADING = 60
_LINES_OF_AN_ITEM = 4
_MOST_COMBINED = 10
_CENTS = Decimal("0.02")


@dataclass(frozen=True)
class Sides:
    going_back: list[Item] = field(default_factory=list)
    replacements: list[Item] = field(default_factory=list)
    has_others: bool = False  # the mail lists more of the order than goes back


def sort_items(items: list[Item], lines: list[Line]) -> Sides:
    items = [_without_labels(item) for item in items if _is_goods(item.name) and not _is_a_sentence(item)]
    place_of = {id(line): place for place, line in enumerate(lines)}
    places = [_place(item, lines, place_of) for item in items]
    sides = [_side(item, place, lines, places) for item, place in zip(items, places, strict=True)]
    is_headed = any(side not in (None, Cue.GOING_BACK) for side in sides)
    if not is_headed and any(marks := _marked(places, lines)):
        sides = [Cue.GOING_BACK if mark else Cue.STAYING for mark in marks]
    back, new = [], []
    for item, side in zip(items, sides, strict=True):
        if side is Cue.NEW_GOODS:
            new.append(item)
        elif side in (None, Cue.GOING_BACK) and not item.is_elsewhere:
            back.append(item)
    return Sides(back, new, has_others=len(back) + len(new) < len(items))


def refunded_of_the_order(items: list[Item], purchase: Purchase, refund: Decimal) -> list[Item]:
    """A refund may list the whole order with its total. It is for the one set of items that comes to its sum."""
    amounts = [item.amount or Decimal() for item in items]
    if len(items) > _MOST_COMBINED or not all(amounts):
        return []
    charges, goods = purchase.charges, sum(amounts, Decimal())
    rates = {Decimal(1), (goods - (charges.discount or 0) + (charges.tax or 0)) / goods}
    fitting = [
        chosen
        for count in range(1, len(items) + 1)
        for chosen in combinations(range(len(items)), count)
        if any(abs(sum(amounts[place] for place in chosen) * rate - refund) <= _CENTS for rate in rates)
    ]
    return [items[place] for place in fitting[0]] if len(fitting) == 1 else []


def _is_goods(name: Passage) -> bool:
    return (name.has(Cue.PRODUCT) and not name.has(Cue.RETURN_FEE)) or not name.has(*_NO_GOODS)


def _is_a_sentence(item: Item) -> bool:
    return item.amount is None and bool(item.name.starts_with(Cue.PROSE))


def _without_labels(item: Item) -> Item:
    """What follows an item in such mail, "Refunded" or "Credit code", can pass for its variant."""
    parts = item.variant.split(", ") if item.variant else []
    return replace(item, variant=", ".join(part for part in parts if not Passage(part).has(*_NO_GOODS)) or None)


def _place(item: Item, lines: list[Line], place_of: dict[int, int]) -> int | None:
    own = [place_of[id(line)] for line in item.lines if id(line) in place_of]
    named = [place for place in own or range(len(lines)) if item.name.text in lines[place].text]
    return next(iter(named or own), None)


def _side(item: Item, place: int | None, lines: list[Line], places: list[int | None]) -> Cue | None:
    """By a label in its own row, or else by the nearest heading above it."""
    if place is None:
        return None
    if own := _said_by(lines[place], beside=item.name.text):
        return own
    above = (lines[at] for at in reversed(range(place)) if at not in places)
    return next(filter(None, map(_heads, above)), None)


def _said_by(line: Line, *, beside: str) -> Cue | None:
    start = line.text.find(beside)
    tags = [tag for tag in line.longest(*_SIDES) if start < 0 or not start <= tag.start < start + len(beside)]
    return tags[0].cue if tags else None


def _heads(line: Line) -> Cue | None:
    last = line.sentences[-1]
    is_a_heading = last.text.endswith(":") or (len(line.text) <= _LONGEST_HEADING and not line.text.endswith("."))
    if not is_a_heading or line.money or (len(line.cells) > 1 and not line.heads_a_table):
        return None
    tags = last.longest(*_SIDES)
    return tags[-1].cue if tags else None


def _marked(places: list[int | None], lines: list[Line]) -> list[bool]:
    """In a list of the whole order, "Refunded" or "Cancelled" stands beside or under those that are."""
    known = [place for place in places if place is not None]
    if len(known) < len(places) or len(known) < 2 or known != sorted(known):
        return []
    if any(line.is_only(Cue.ITEM_STATUS) for line in lines[max(known[0] - 1, 0) : known[0]]):
        return []  # then each is a heading
    subtotal = next((at for at in range(known[-1], len(lines)) if lines[at].has(Cue.SUBTOTAL)), None)
    end = min(subtotal or len(lines), known[-1] + _LINES_OF_AN_ITEM)
    last = [line for at, line in enumerate(lines[known[-1] : end]) if subtotal or not at or not line.money]
    spans = [*(lines[start:stop] for start, stop in pairwise(known)), last]
    return [any(cell.is_only(Cue.ITEM_STATUS) for line in span for cell in line.cells) for span in spans]
