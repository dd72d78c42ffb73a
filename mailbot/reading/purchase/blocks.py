"""Proposes the blocks that may be items: a name, and the cells up to the next name."""

from collections.abc import Iterator
from dataclasses import dataclass

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.cells import Cell, Part, can_be_a_name
from mailbot.reading.purchase.names import name_features
from mailbot.reading.purchase.sums import LabelledSum, SumKind
from mailbot.reading.purchase.weights import score

_MOST_CELLS = 18
_MOST_BEFORE_A_NAME = 7
_MOST_UNMARKED = 6  # cells between a name and its first mark; half as many between two marks


@dataclass(frozen=True, eq=False)
class Block:
    """Its numbers count cells."""

    name: Passage
    start: int
    head: int  # where the name is
    end: int  # just after its last mark
    shape: tuple[object, ...]
    has_price: bool
    has_quantity: bool
    worth: float


def propose_blocks(cells: list[Cell], sums: list[LabelledSum], marked_up: list[str]) -> list[Block]:
    """They overlap: each name comes with every place where its block could end."""
    past_the_total = _past_the_total(cells, sums)
    blocks: list[Block] = []
    for head, cell in enumerate(cells):
        if not (name := _name_at(cell)):
            continue
        start = _start(cells, head)
        if ends := list(_ends(cells, start, head)):
            features = name_features(cells, head, name, marked_up)
            worth = score(features | {"item": 1, "below_the_total": head in past_the_total})
            blocks += [_block(cells, name, range(start, end), head, worth) for end in ends]
    return blocks


def _name_at(cell: Cell) -> Passage | None:
    if cell.part is Part.TEXT:
        return cell.marks.words
    if cell.part is Part.MARK and cell.place.pictures and " " in cell.place.pictures[-1]:
        pictured = Passage(cell.place.pictures[-1])
        return pictured if can_be_a_name(pictured) else None
    return None


def _past_the_total(cells: list[Cell], sums: list[LabelledSum]) -> set[int]:
    """From the last total to the next heading of items, if any items can have stood above it."""
    totals = [
        each.index for each in sums if each.kind in (SumKind.GRAND_TOTAL, SumKind.TOTAL) and not each.in_a_sentence
    ]
    if not totals or not any(cell.is_marked for cell in cells[: totals[-1]]):
        return set()
    below = range(totals[-1], len(cells))
    return set(range(totals[-1], next((index for index in below if cells[index].part is Part.HEADING), len(cells))))


def _start(cells: list[Cell], head: int) -> int:
    """A count, a code or a price may come first. The block starts at the widest break among them."""
    start = head
    for index in range(head - 1, max(head - _MOST_BEFORE_A_NAME, 0) - 1, -1):
        is_in_its_row = cells[index].line is cells[head].line and _is_a_table_row(cells[head])
        if cells[index].part not in (Part.MARK, Part.NOTE) and not (is_in_its_row and cells[index].part is Part.TEXT):
            break
        if cells[index].place.depth < cells[start].place.depth:
            start = index
    return start


def _ends(cells: list[Cell], start: int, head: int) -> Iterator[int]:
    """After the last mark before each cell that could be the next name, and after the last mark of all."""
    last = head if any(_has_marks(cell) for cell in cells[start : head + 1]) else None
    given = None
    for index in range(head + 1, min(head + _MOST_CELLS, len(cells))):
        cell = cells[index]
        is_too_far = index - head > _MOST_UNMARKED if last is None else index - last > _MOST_UNMARKED // 2 + 1
        has_left = last is not None and cell.place.depth < cells[start].place.depth
        is_the_next_row = cell.line is not cells[head].line and _is_a_table_row(cell) and _is_a_table_row(cells[head])
        if cell.part in (Part.END, Part.HEADING) or is_too_far or has_left or is_the_next_row:
            break
        may_start_the_next = (
            cell.part is Part.TEXT or cell.place.pictures or cell.place.depth <= cells[start].place.depth
        )
        if last is not None and last != given and (may_start_the_next or _opens_a_row(cells, index)):
            yield (given := last) + 1
        if _has_marks(cell):
            last = index
    if last is not None and last != given:
        yield last + 1


def _is_a_table_row(cell: Cell) -> bool:
    return len(cell.line.cells) > 2 and cell.line.has_digit


def _opens_a_row(cells: list[Cell], index: int) -> bool:
    return cells[index].line is not cells[index - 1].line and len(cells[index].line.cells) > 1


def _has_marks(cell: Cell) -> bool:
    return cell.is_marked or bool(cell.marks.reductions) or is_a_bare_count(cell)


def is_a_bare_count(cell: Cell) -> bool:
    is_a_size = cell.label is not None and cell.label.has(Cue.ITEM_DETAIL)
    return bool(cell.count) and not cell.sums and cell.place.column is not None and not is_a_size


def _block(cells: list[Cell], name: Passage, span: range, head: int, worth: float) -> Block:
    own = cells[span.start : span.stop]
    first_mark = next((index for index in range(head, span.stop) if cells[index].is_marked), head)
    depths = [cell.place.depth for cell in cells[head + 1 : first_mark + 1]]
    rivals = [cell for cell in cells[head + 1 : first_mark + 1] if cell.part is Part.TEXT]
    above_a_rival = cells[head + 1 : cells.index(rivals[-1], head)] if rivals else []
    has_price = any(cell.marks.prices for cell in own)
    quantities = [cell.marks.quantity for cell in own if cell.marks.quantity]
    features = {
        "price": has_price,
        "quantity": bool(quantities),
        "second_quantity": len(set(quantities)) > 1,
        "bare_count": not quantities and any(map(is_a_bare_count, own)),
        "counted_in_its_row": not quantities
        and any(is_a_bare_count(c) and c.line is cells[head].line for c in own)
        and _is_a_table_row(cells[head]),
        "detail": any(cell.marks.detail for cell in own),
        "struck_price": has_price and any(cell.place.struck for cell in own),
        "beside_its_mark": any(cell.is_marked and cell.line is cells[head].line for cell in own),
        "text_before_its_mark": len(rivals),
        "above_the_order_number": any(
            c.text.has_digit and c.text.has(Cue.ORDER, Cue.ORDER_NUMBER) for c in above_a_rival
        ),
        "mark_in_another_block": min(depths, default=cells[span.start].place.depth) < cells[span.start].place.depth,
    }
    shape = cells[head].place.shape
    return Block(name, span.start, head, span.stop, shape, has_price, bool(quantities), worth + score(features))
