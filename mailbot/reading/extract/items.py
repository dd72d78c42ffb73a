"""What was bought. An item is a name that has a price, a quantity or an article's details beside or under it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from mailbot.reading.document.layout import Line
from mailbot.reading.extract.item_lines import Mark, ends_a_list, is_variant, label_of, marks_of, name_in
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage

_MOST_ITEMS = 200
_LINES_OF_AN_ITEM = 4  # before its first mark
_WARES = (Cue.PRODUCT, Cue.NOT_GOODS_ITEM)
_BULLET = re.compile(r"[-*•·] ")


@dataclass
class Item:
    name: Passage
    lines: list[Line]  # its own, with variant and notes
    marks: set[Mark] = field(default_factory=set)


def find_items(lines: list[Line]) -> list[Item]:
    lines = [line for line in lines if not line.is_only_a_link]
    items = _named_in_full(_marked_items(lines)) or _bare_items(lines)
    return list({item.name.normalized: item for item in items}.values())[:_MOST_ITEMS]


def _marked_items(lines: list[Line]) -> list[Item]:
    items: list[Item] = []
    unmarked: list[Line] = []
    current = heading = None
    for line in lines:
        if label := label_of(line):
            unmarked, current = [], None
            # Past the total, only a new heading or a new order brings more items.
            is_past_total = heading is Cue.GRAND_TOTAL and label not in (Cue.ITEMS_HEADING, Cue.ORDER_NUMBER, Cue.ORDER)
            heading = heading if is_past_total else label
        elif items and (heading is Cue.GRAND_TOTAL or (heading is Cue.TOTAL and _is_small_talk(line, unmarked))):
            continue
        elif not (marks := marks_of(line)):
            unmarked.append(line)
            if current and len(unmarked) == 1:
                current.lines.append(line)
        else:
            above = _block_above(unmarked, is_under_address=heading is Cue.ADDRESS_HEADING)
            current = _item_of(line, marks, above, current if len(above) == len(unmarked) else None)
            if current and not (items and items[-1] is current):
                items.append(current)
                heading = None
            unmarked = []
    return items


def _is_small_talk(line: Line, above: list[Line]) -> bool:
    """A sum with no ware near it, as in "Give $25, get $25". A plain total may be only one item's."""
    return marks_of(line) == {Mark.PRICE} and not any(each.has(*_WARES) for each in [line, *above[-2:]])


def _named_in_full(items: list[Item]) -> list[Item]:
    """Where the price stands beside the brand or model, the rest of the name is on the next line."""
    taken = {item.name.text for item in items}
    for item in items:
        if not item.name.has(*_WARES) and item.lines[0].money and len(item.lines) > 1:
            below = name_in(item.lines[1])
            if below and below.has(Cue.PRODUCT) and below.text not in taken:
                item.name = Passage(f"{item.name.text} {below.text}")
    return items


def _block_above(unmarked: list[Line], *, is_under_address: bool) -> list[Line]:
    near = list(takewhile(lambda line: not ends_a_list(line), reversed(unmarked[-_LINES_OF_AN_ITEM:])))[::-1]
    if is_under_address and len(near) == len(unmarked):
        starts = [index for index, line in enumerate(near) if line.has(Cue.PRODUCT) or (index and line.opens)]
        return near[starts[-1] :] if starts else near if len(near) == 1 else []
    return near


def _item_of(line: Line, marks: set[Mark], above: list[Line], current: Item | None) -> Item | None:
    """The item that a marked line starts or continues."""
    beside, waiting = name_in(line), _likeliest_name(above)
    is_prose = marks == {Mark.PRICE} and line.text.endswith((".", "!")) and not line.has(*_WARES)
    if (not beside and ends_a_list(line)) or (is_prose and len(line.text) - line.money[0].end > 6):
        return None
    if beside and (waiting or current) and (marks == {Mark.DETAIL} or is_variant(beside)):
        beside = None
    if beside and waiting and waiting.has(Cue.PRODUCT) and not (current or line.opens or beside.has(Cue.PRODUCT)):
        beside = None
    if beside:
        return Item(beside, [line], marks)
    # Marks that the last item still lacks are its own, and the words between were its variant.
    is_under_a_brand = current and current.lines[0].money and not current.name.has(*_WARES)
    if waiting and (not current or marks & current.marks or (waiting.has(Cue.PRODUCT) and not is_under_a_brand)):
        return Item(waiting, [*above, line], marks)
    if current:
        current.marks |= marks
        current.lines += [*above, line]
    return current


def _likeliest_name(above: list[Line]) -> Passage | None:
    """Of the lines above a price: one that names a product, or starts their block, or is a link, or the longest."""
    heads = [line for line, below in pairwise(above) if line.opens and not below.opens]
    named = [(line, name) for line in above if (name := name_in(line)) and not is_variant(name)]

    def likelihood(candidate: tuple[Line, Passage]) -> tuple[bool, bool, bool, int]:
        line, name = candidate
        is_head = line in heads[-1:]
        return name.has(*_WARES), is_head, bool(line.links), len(name.text)

    return max(named, key=likelihood)[1] if named else None


def _bare_items(lines: list[Line]) -> list[Item]:
    """Names with no mark at all: under a heading, after a bullet, or plainly a product's."""
    items: list[Item] = []
    is_first = False  # under a heading, or under a sentence that ends in a colon
    for line in lines:
        label = label_of(line)
        is_listed = is_first or _is_labelled_as_an_item(line) or (bool(items) and bool(_BULLET.match(line.text)))
        name = (
            name_in(line)
            if (not label or _is_labelled_as_an_item(line)) and (is_listed or line.has(*_WARES, Cue.MATERIAL))
            else None
        )
        if name and not is_variant(name) and (is_listed or _is_plainly_a_ware(name)):
            items.append(Item(name, [line]))
        introduces_items = line.text.endswith(":") and line.has(Cue.COLUMN_HEADING, Cue.ORDER, Cue.PARCEL, Cue.RETURN)
        is_first = label is Cue.ITEMS_HEADING or (not label and introduces_items)
    return items


def _is_labelled_as_an_item(line: Line) -> bool:
    label = line.starts_with(Cue.ITEM_LABEL)
    return bool(label and re.match(r" ?[:\t]\s*\w", line.text[label.end :]))


def _is_plainly_a_ware(name: Passage) -> bool:
    return (
        name.has(*_WARES, Cue.MATERIAL)
        and " " in name.text
        and (not name.text.endswith(".") or name.text.endswith(".."))
    )
