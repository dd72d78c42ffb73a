"""The cells around a mail's prices and quantities, in the order written, each with the part that it can play."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from mailbot.reading.document.layout import Line
from mailbot.reading.document.rows import Place
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.language.passage import Passage
from mailbot.reading.language.tagging import Tag
from mailbot.reading.purchase.marks import COUNTED, Marks, Price, read_marks

LONGEST_NAME = 250
OTHER_LABELS = (
    *(Cue.OTHER_LABEL, Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.TRACKING_NUMBER, Cue.ORDER_DATE, Cue.SHIP_DATE),
    *(Cue.DELIVERY_DATE, Cue.BUTTON, Cue.ORDER, Cue.RETURN_LABEL, Cue.CHARGE_ROW, Cue.MEANS_OF_PAYMENT),
    *(Cue.ITEM_NOTE, Cue.FOREIGN_NUMBER, Cue.SOLD_BY, Cue.GREETING, Cue.NOT_TOTAL, Cue.TOTAL, Cue.GRAND_TOTAL),
)

_LINES_ABOVE, _LINES_BELOW = 8, 5
_MOST_CELLS = 3000
_SEEDS = (Cue.QUANTITY, Cue.ITEM_DETAIL, Cue.ITEMS_HEADING)
_NEVER_A_NAME = (
    *OTHER_LABELS,
    Cue.COLUMN_HEADING,
    Cue.STEP,
    Cue.FINAL_SALE,
    Cue.PREORDER,
    Cue.UNIT_PRICE,
    Cue.OLD_PRICE,
)
_COUNT = re.compile(r"\(?(\d{1,3})(?:[.,]0{1,3})?\)?(?: [A-Z0-9]++-[A-Z0-9-]++)?")  # perhaps run into an article number
_COUNT_WITH_UNIT = re.compile(r"(\d{1,3}) ?[^\W\d]{1,6}\.?")
_CODE = re.compile(r"[A-Z#./_-]*+\d[A-Z0-9#./_-]*+|[A-Z]{1,4}(?:-[A-Z]{2,4})+")
_MASKED_CARD = re.compile(r"[x*•]{4}[ -]{0,3}\d{4}\b")
_PICTURE_TEXT = re.compile(r"\[(?:image: )?([^\[\]]{3,250})\] ?(?:<[^<>]*>)?")
_POSTCODE = re.compile(
    r"\b[A-Z]{2},? \d{5}(?:-\d{4})?(?:,? [A-Za-z ]{2,14})?$|^\d{4,5} (?:[A-Z]{2} )?[A-ZÀ-Ý][a-zà-ÿ-]+$"
    r"|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}$|\b[A-Z]\d[A-Z] \d[A-Z]\d\b|, [A-Z][a-z]+(?: [A-Z][a-z]+)?,? \d{5}$"
)


class Part(Enum):
    TEXT = auto()  # words that may be a name or a variant, with or without marks
    MARK = auto()  # marks alone
    NOTE = auto()  # may stand among an item's lines, but names nothing
    COLUMN = auto()  # a column's heading
    HEADING = auto()  # of a list of items
    END = auto()  # of any item: an address, a charge, a total


class _Role(NamedTuple):
    """What a cell's own words say, whatever stands around it."""

    part: Part
    marks: Marks
    number: int | None = None  # alone in the cell
    label: Passage | None = None


@dataclass(eq=False, slots=True)
class Cell:
    text: Passage
    line: Line
    place: Place
    sums: list[WrittenMoney]
    part: Part = Part.NOTE
    marks: Marks = field(default_factory=Marks)
    count: int | None = None  # a number alone, which may be a quantity, a size or a position
    label: Passage | None = None  # its column's heading, or a label in the cell before
    follows_its_label: bool = False

    @property
    def is_marked(self) -> bool:
        return self.part is not Part.END and bool(self.marks.quantity or self.marks.prices or self.marks.detail)


def cells_of(lines: list[Line]) -> list[Cell]:
    near: set[int] = set()
    for index, line in enumerate(lines):
        if line.money or line.has(*_SEEDS) or (line.has_digit and COUNTED.search(line.normalized)):
            near.update(range(max(index - _LINES_ABOVE, 0), min(index + _LINES_BELOW, len(lines))))
    cells = [cell for index in sorted(near)[:_MOST_CELLS] for cell in _cut(lines[index])]
    cells = _with_picture_texts(sorted(cells, key=lambda cell: cell.place.order))
    for cell in cells:
        _read(cell)
    cells = _without_phone_copies(cells)
    _apply_headings(cells)
    _apply_labels(cells)
    return cells


def _cut(line: Line) -> list[Cell]:
    cells, start = [], 0
    for number, text in enumerate([] if line.is_only_a_link else line.cells):
        end = start + len(text.text)
        sums = [
            WrittenMoney(max(m.start - start, 0), m.end - start, m.amount, m.currency, m.negative)
            for m in line.money
            if start < m.end <= end
        ]
        cells.append(Cell(text, line, line.places[min(number, len(line.places) - 1)], sums))
        start = end + 1
    return cells


def _with_picture_texts(cells: list[Cell]) -> list[Cell]:
    """Plain text writes a picture as "[its text]", above the name."""
    kept: list[Cell] = []
    for cell in cells:
        if kept and (picture := _PICTURE_TEXT.fullmatch(kept[-1].text.text)) and not cell.sums:
            cell.place = replace(cell.place, pictures=(picture[1],), depth=kept.pop().place.depth)
        kept.append(cell)
    return kept


def _without_phone_copies(cells: list[Cell]) -> list[Cell]:
    """A name and its details, written twice before their one price."""
    texts, copies = [cell.text.text for cell in cells], set[int]()
    for first, cell in enumerate(cells):
        if cell.part is Part.TEXT and texts[first] in texts[first + 1 : first + _LINES_ABOVE]:
            second = texts.index(texts[first], first + 1)
            end = 2 * second - first
            is_unpriced = not any(each.marks.prices for each in cells[first:second])
            if texts[first:second] == texts[second:end] and is_unpriced and any(c.sums for c in cells[end : end + 2]):
                copies.update(range(second, end))
    return [cell for index, cell in enumerate(cells) if index not in copies]


def _read(cell: Cell) -> None:
    text = cell.text
    cell.part, marks, cell.count, cell.label = _role(text.text, text.normalized, text.tags, tuple(cell.sums))
    # Later steps change a cell's marks, so it needs its own.
    cell.marks = Marks(marks.words, marks.quantity, [*marks.prices], [*marks.reductions], marks.detail)


@lru_cache(maxsize=2048)  # labels, headings, counts and sizes come again in every mail
def _role(written: str, normalized: str, tags: tuple[Tag, ...], sums: tuple[WrittenMoney, ...]) -> _Role:
    text = Passage(written, normalized, tags)
    if count := _COUNT.fullmatch(written):
        return _Role(Part.MARK, Marks(prices=[Price(money.amount) for money in sums]), int(count[1]))
    if len(written) > 2 * LONGEST_NAME or _MASKED_CARD.search(normalized):
        return _Role(Part.NOTE, Marks())
    if text.starts_with(Cue.ADDRESS_HEADING) or (text.has_digit and _POSTCODE.search(written)):
        return _Role(Part.END, Marks())
    if text.is_only(Cue.FREE):
        return _Role(Part.MARK, Marks(prices=[Price(Decimal("0.00"))]))
    named = _after_an_item_label(text)
    if not named and not sums and text.starts_with(Cue.ITEMS_HEADING):
        return _Role(Part.HEADING, Marks())
    marks = read_marks(text.cut(named), [_moved(money, named) for money in sums])
    if marks.words and sums and " " not in marks.words.text:
        marks.words = Passage(marks.words.text)  # alone, the "Sale" of "Sale $9" is known for a note
    if marks.words and can_be_a_name(marks.words):
        part = Part.TEXT
    else:
        part = Part.MARK if marks.quantity or marks.prices or marks.detail else Part.NOTE
    return _Role(part, marks, label=text.cut(0, named) if named else None)


def _moved(money: WrittenMoney, by: int) -> WrittenMoney:
    return WrittenMoney(money.start - by, money.end - by, money.amount, money.currency, money.negative) if by else money


def _after_an_item_label(text: Passage) -> int:
    label = text.starts_with(Cue.ITEM_LABEL)
    colon = label and re.match(r" ?[:\]] ?(?=\w)", text.normalized[label.end :])
    return label.end + colon.end() if label and colon else 0


def can_be_a_name(words: Passage) -> bool:
    text = words.text
    if len(text) > LONGEST_NAME or sum(map(str.isalpha, text)) < 3 or _CODE.fullmatch(text):
        return False
    if words.is_only(*_NEVER_A_NAME) or words.has(Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER):
        return False
    if len(words.longest(Cue.MEANS_OF_PAYMENT)) > 1 and not words.has(Cue.PRODUCT):
        return False  # "3 x $20 on Visa ending in 1018"
    if (label := words.starts_with(*OTHER_LABELS)) and (":" in text[: label.end + 15] or label.cue is Cue.ITEM_NOTE):
        return words.has(Cue.PRODUCT) and ":" not in text
    if text.count(" ") > 3 and len(words.find(Cue.PROSE)) > 1 and text.endswith((".", "!", "?")):
        return text.endswith("..")
    return not (words.has_digit and any(day.end - day.start > len(text) / 3 for day in find_dates(words)))


def _is_a_heading(cell: Cell) -> bool:
    text = cell.text
    is_short = len(text.text) < 30 and not text.has_digit and not text.text.endswith(":")
    return is_short and (cell.line.heads_a_table or text.is_only(Cue.COLUMN_HEADING, Cue.UNIT_PRICE, Cue.QUANTITY))


def _apply_headings(cells: list[Cell]) -> None:
    columns: dict[int | None, Passage] = {}
    for is_heading, group in groupby(cells, key=_is_a_heading):
        run = list(group)
        is_a_row = run[1:] or (len(run[0].line.cells) > 2 and not run[0].line.has_digit)
        if is_heading and is_a_row and not all(cell.text.has(Cue.TOTAL, Cue.NOT_TOTAL, Cue.CHARGE_ROW) for cell in run):
            columns = {cell.place.column: cell.text for cell in run if cell.place.column is not None}
            for cell in run:
                cell.part, cell.marks = Part.HEADING if cell.text.has(Cue.ITEM_LABEL) else Part.COLUMN, Marks()
            continue
        for cell in run:
            if cell.text.has(Cue.SUBTOTAL, Cue.GRAND_TOTAL) and not cell.sums:
                columns = {}
            if not cell.label and (heading := columns.get(cell.place.column)):
                cell.label = heading


def _apply_labels(cells: list[Cell]) -> None:
    """A label that fills its cell is for the next: "Qty", then "2"."""
    for before, cell in zip([None, *cells], cells, strict=False):
        is_taken = before and before.text.has(Cue.OLD_PRICE) and (cell.place.struck or cell.marks.words)
        if (
            before
            and not is_taken
            and _is_a_bare_label(before)
            and cell.part not in (Part.END, Part.HEADING, Part.COLUMN)
        ):
            cell.label, cell.follows_its_label = before.text, True
            if before.marks.detail and not cell.is_marked:
                cell.part, cell.count = Part.MARK, None
                cell.marks, before.marks = Marks(detail=f"{before.text.text} {cell.text.text}"), Marks()
                before.part = Part.NOTE
        if not (label := cell.label):
            continue
        if cell.count is not None and label.has(Cue.QUANTITY):
            cell.marks = Marks(quantity=cell.count)
        elif label.has(Cue.QUANTITY) and (counted := _COUNT_WITH_UNIT.fullmatch(cell.text.text)):
            cell.part, cell.marks = Part.MARK, Marks(quantity=int(counted[1]))
        elif label.has(Cue.OLD_PRICE, Cue.DISCOUNT) or label.is_only(Cue.TAX):
            cell.marks.prices = []
        elif not cell.marks.quantity:
            per_unit, per_line = label.has(Cue.UNIT_PRICE), label.has(Cue.TOTAL, Cue.GRAND_TOTAL, Cue.SUBTOTAL)
            cell.marks.prices = [Price(p.amount, p.is_per_unit or per_unit, per_line) for p in cell.marks.prices]


def _is_one_word(label: Passage) -> bool:
    """Not "Size M", though that is one phrase."""
    return label.is_only(Cue.ITEM_DETAIL) and not label.has(Cue.VARIANT)


def _is_a_bare_label(cell: Cell) -> bool:
    text = cell.text
    if cell.part in (Part.COLUMN, Part.HEADING) or text.has_digit or len(text.text) > 30:
        return False
    if cell.marks.detail:
        return not cell.marks.words and (text.text.endswith((":", "#")) or _is_one_word(text))
    if cell.part is Part.END:
        return True
    is_known = text.is_only(Cue.QUANTITY, Cue.UNIT_PRICE, Cue.OLD_PRICE, Cue.SOLD_BY, Cue.ITEM_LABEL)
    return is_known or (text.text.endswith(":") and not text.has(Cue.PROSE, Cue.ORDER, Cue.PARCEL, Cue.RETURN))
