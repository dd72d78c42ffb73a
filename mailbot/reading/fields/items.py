"""What was bought. An item is a name that has a price, a quantity or an article's details beside or under it."""

import re
from dataclasses import dataclass, field

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.folding import collapse
from mailbot.reading.language.passage import MASK, Passage
from mailbot.reading.text.layout import Line

LONGEST_NAME = 200

_TIMES = re.compile(
    r"(?<![\w.,])(?<!\d )[x×] ?\d{1,3}(?![\w.,]|\s?(?:cm|mm|in|ft)\b)|^\W{0,3}\d{1,3} ?[x×](?: (?!\d+ ?(?:cm|mm|in|ft))|$)"
)
_LEADING = re.compile(r"^[^\w\"“„(]*(?:\d{1,2}[.)]? (?=[^\W\d]|\d+[A-Za-z]))?")
_TRAILING = " \t-–—:,;|*·•@(=]"
_BULLET = re.compile(r"[-*•·] ")
_CODE = re.compile(r"[A-Z0-9#./_-]*\d[A-Z0-9#./_-]*")
_POSTCODE = re.compile(r"\b[A-Z]{2},? \d{5}\b|^\d{4,5} (?:[A-Z]{2} )?[A-Z][a-z]+$|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b")
_NOT_A_NAME = (
    *(Cue.CHARGE_ROW, Cue.NOT_TOTAL, Cue.TOTAL, Cue.GRAND_TOTAL, Cue.PAID, Cue.REFUND_TOTAL, Cue.OTHER_LABEL),
    *(Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.TRACKING_NUMBER, Cue.ORDER_DATE, Cue.SHIP_DATE, Cue.DELIVERY_DATE),
    *(Cue.ADDRESS_HEADING, Cue.ITEMS_HEADING, Cue.BUTTON, Cue.ORDER, Cue.RETURN_LABEL, Cue.GIFT_CARD),
)
_NEWS = (Cue.SHIPPED, Cue.DELIVERED, Cue.CONFIRMED, Cue.THANKED, Cue.IN_TRANSIT, Cue.PENDING, Cue.CANCELLED)


@dataclass
class Item:
    name: Passage
    lines: list[Line] = field(default_factory=list)  # its own, with variant and notes
    marks: set[str] = field(default_factory=set)


def find_items(lines: list[Line]) -> list[Item]:
    finder = _Finder()
    for line in lines:
        finder.read(line)
    return list({item.name.folded: item for item in finder.items or finder.listed}.values())


def item_name(name: Passage) -> str:
    return collapse(name.text)[:LONGEST_NAME]


class _Finder:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.listed: list[Item] = []  # bare names, under a heading or after a bullet
        self._names: list[tuple[Passage, Line]] = []  # that still wait for a price or a quantity
        self._current: Item | None = None
        self._heading: Cue | None = None

    def read(self, line: Line) -> None:
        if line.is_only_a_link:
            return
        if label := _label_of(line):
            self._names, self._current = [], None
            self._heading = self._heading if self._heading is Cue.TOTAL and label is Cue.OTHER_LABEL else label
            return
        marks, name = _marks(line), _name_in(line)
        if self._heading is Cue.TOTAL and self.items:
            return
        if marks and not (name is None and _is_prose(line)):
            self._read_marked(line, marks, name)
        elif name and self._heading is not Cue.ADDRESS_HEADING:
            self._read_bare(line, name)
        elif name and (line.opens or line.has(Cue.PRODUCT)):
            self._names = [(name, line)]
        elif _is_prose(line) or _POSTCODE.search(line.text):
            self._names, self._current = [], None
            self._heading = Cue.ITEMS_HEADING if line.text.endswith(":") else None
        if self._current:
            self._current.lines.append(line)

    def _read_bare(self, line: Line, name: Passage) -> None:
        self._names = [*self._names[-3:], (name, line)]
        is_listed = self._heading is Cue.ITEMS_HEADING and (not self.listed or line.has(Cue.PRODUCT))
        is_named = line.has(Cue.PRODUCT) and (line.opens or bool(line.links)) and " " in name.text
        if not _is_variant(name) and (is_listed or is_named or (_BULLET.match(line.text) and self._heading)):
            self.listed.append(Item(name, [line]))

    def _read_marked(self, line: Line, marks: set[str], name: Passage | None) -> None:
        waiting = _likeliest(self._names)
        if name and (marks == {"detail"} or _is_variant(name)) and (waiting or self._current):
            name = None
        if name and waiting and not line.opens and self._names[-1][1].opens and not self._current:
            name = name if name.has(Cue.PRODUCT) or not waiting.has(Cue.PRODUCT) else None
        # Marks that the last item still lacks are its own, and the words between were its variant.
        is_new = not self._current or bool(marks & self._current.marks) or bool(waiting and waiting.has(Cue.PRODUCT))
        if name := name or (waiting if is_new else None):
            self._current = Item(name, [above for _, above in self._names if name is waiting])
            self.items.append(self._current)
            self._heading = None
        if self._current:
            self._current.marks |= marks
        self._names = []


def _label_of(line: Line) -> Cue | None:
    """The kind of heading, if the line is a heading or a labelled value that belongs to no item."""
    if line.is_only(Cue.COLUMN_HEADING) and not any(map(str.isdigit, line.folded)):
        return None if line.is_only(Cue.QUANTITY, Cue.ITEM_DETAIL) and len(line.cells) == 1 else Cue.ITEMS_HEADING
    if not (label := line.starts_with(*_NOT_A_NAME)):
        return Cue.OTHER_LABEL if line.has(Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER) and not line.money else None
    first = line.cells[0]
    if first.find(Cue.PRODUCT, unless=_NOT_A_NAME) and label.cue is not Cue.BUTTON and ":" not in first.text:
        return None  # "Delivery Van Toy Set"
    if label.cue is Cue.GIFT_CARD and (_TIMES.search(line.folded) or line.has(Cue.QUANTITY)):
        return None
    if label.cue in (Cue.ITEMS_HEADING, Cue.ADDRESS_HEADING, Cue.ORDER_NUMBER):
        return label.cue
    return Cue.TOTAL if label.cue is Cue.GRAND_TOTAL else Cue.ORDER if label.cue is Cue.ORDER else Cue.OTHER_LABEL


def _marks(line: Line) -> set[str]:
    has_quantity = line.has(Cue.QUANTITY) or bool(_TIMES.search(line.folded))
    has_quantity = has_quantity or (len(line.cells) > 1 and any(re.fullmatch(r"\d\d?", c.text) for c in line.cells))
    found = {"price": bool(line.money), "quantity": has_quantity, "detail": line.has(Cue.ITEM_DETAIL)}
    return {mark for mark, is_there in found.items() if is_there}


def _name_in(line: Line) -> Passage | None:
    """The first cell that is a name once its quantity, price and details are cut off."""
    offset = 0
    for cell in line.cells[:3]:
        start, end = 0, len(cell.text)
        for times in _TIMES.finditer(cell.folded):
            start, end = (times.end(), end) if not times.start() else (start, min(end, times.start()))
        if label := cell.starts_with(Cue.COLUMN_HEADING):
            start = (
                label.end + 1
                if cell.text[label.end : label.end + 1] == ":" and not cell.starts_with(Cue.QUANTITY, Cue.ITEM_DETAIL)
                else start
            )
        cuts = [tag.start for tag in cell.find(Cue.QUANTITY, Cue.ITEM_DETAIL)]
        cuts += [money.start - offset for money in line.money if money.start >= offset]
        end = min([end, *cuts, *([cell.folded.index(MASK)] if MASK in cell.folded else [])])
        start += len(leading[0]) if (leading := _LEADING.match(cell.text[start:end])) else 0
        name = cell.cut(start, start + len(cell.text[start:end].rstrip(_TRAILING)))
        if _is_name(name):
            return name
        offset += len(cell.text) + 1
    return None


def _is_name(name: Passage) -> bool:
    if sum(map(str.isalpha, name.text)) < 3 or len(name.text) > LONGEST_NAME or _CODE.fullmatch(name.text):
        return False
    if _is_prose(name) or _POSTCODE.search(name.text) or name.is_only(Cue.COLUMN_HEADING, Cue.STEP):
        return False
    return not any(written.end - written.start > len(name.text) / 3 for written in find_dates(name))


def _is_prose(passage: Passage) -> bool:
    if passage.has(*_NEWS, Cue.RETURN, Cue.REFUNDED) and not passage.has(Cue.FINAL_SALE):
        return True
    text = passage.text.rstrip()
    ends_a_sentence = text.endswith(("!", "?", ",")) or (
        text.endswith(".") and not text.endswith("..") and text.count(" ") > 3
    )
    return ends_a_sentence or len(passage.find(Cue.PROSE)) > passage.has(Cue.PRODUCT) * (len(text) > 45)


def _is_variant(name: Passage) -> bool:
    if name.has(Cue.PRODUCT):
        return False
    is_options = bool(re.search(r" [/·|] ", name.text)) and len(name.text) < 35
    return is_options or ":" in name.text[:20] or name.is_only(Cue.VARIANT, Cue.FINAL_SALE, Cue.PREORDER)


def _likeliest(names: list[tuple[Passage, Line]]) -> Passage | None:
    """Of the lines above a price: one that names a product, else a link, else the start of the block."""
    heads = [name for (name, line), (_, below) in zip(names, names[1:], strict=False) if line.opens and not below.opens]
    names = [(name, line) for name, line in names if not _is_variant(name)]
    products = [name for name, _ in names if name.has(Cue.PRODUCT)]
    linked = [name for name, line in names if line.links]
    opening = [name for name, line in names if line.opens]
    block = heads[-1:] or ([max(opening[-2:], key=lambda name: len(name.text))] if opening else [])
    ranked = (
        [name for name in block if name in products] + products + linked[-1:] + block + [name for name, _ in names[-2:]]
    )
    return next(iter(ranked), None)
