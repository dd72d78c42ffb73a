"""A mail's labelled sums: subtotal, charges, totals. A label finds its sum beside it, under it or in a like column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.cells import Cell, Part
from mailbot.reading.purchase.marks import Price


class SumKind(Enum):
    SUBTOTAL = auto()
    POSTAGE = auto()
    POSTAGE_DISCOUNT = auto()
    TAX = auto()
    DISCOUNT = auto()
    GIFT_CARD = auto()
    PAYMENT = auto()
    OTHER = auto()
    GRAND_TOTAL = auto()
    TOTAL = auto()
    PAID = auto()
    REFUND = auto()


TOTALS = (SumKind.GRAND_TOTAL, SumKind.TOTAL, SumKind.PAID)

_OF_GOODS = (SumKind.TOTAL, SumKind.SUBTOTAL)
_NAMED = {
    Cue.REFUND_TOTAL: SumKind.REFUND,
    Cue.SUBTOTAL: SumKind.SUBTOTAL,
    Cue.GRAND_TOTAL: SumKind.GRAND_TOTAL,
    Cue.TOTAL: SumKind.TOTAL,
    Cue.PAID: SumKind.PAID,
}
_CHARGES = (Cue.GIFT_CARD, Cue.CHARGE_ROW, Cue.SHIPPING_COST, Cue.TAX, Cue.DISCOUNT, Cue.MEANS_OF_PAYMENT)
_LABELS = (Cue.REFUND_TOTAL, Cue.SUBTOTAL, Cue.NOT_TOTAL, Cue.GRAND_TOTAL, Cue.TOTAL, Cue.PAID, *_CHARGES)
_ASIDE = re.compile(r"\([^()]{0,60}\)")
_REACH = 40  # characters between a label and its sum
_LONGEST_LABEL = 70
_CELLS_OF_A_SUMMARY = 30


@dataclass(frozen=True)
class LabelledSum:
    kind: SumKind
    money: WrittenMoney
    index: int  # of the cell that holds it
    in_a_sentence: bool = False

    @property
    def amount(self) -> Decimal:
        return self.money.amount


def find_sums(cells: list[Cell]) -> list[LabelledSum]:
    """In the order written. Their cells become ends of items, so that "Shipping $5" is no product."""
    sums: list[LabelledSum] = []
    taken: set[int] = set()
    for index, cell in enumerate(cells):
        if index in taken or not _is_a_label(cells, index):
            continue
        if own := list(_in_one_cell(cell, index)):
            found, used = own, [index]
        else:
            found, used = _in_later_cells(cells, index)
        sums += found
        taken.update(used)
        for place in used:
            # An item's own discount may stand between its name and its price.
            is_soft = all(each.kind is SumKind.DISCOUNT for each in found)
            cells[place].part, cells[place].marks.prices = Part.NOTE if is_soft else Part.END, []
    sums = _without_line_totals(cells, sums)
    return sorted([*sums, *_unlabelled(cells, sums, taken)], key=lambda each: each.index)


def _without_line_totals(cells: list[Cell], sums: list[LabelledSum]) -> list[LabelledSum]:
    """A "Total" just under a quantity, with more items or a subtotal to come, is that item's price."""
    last_quantity = max((index for index, cell in enumerate(cells) if cell.marks.quantity), default=-1)
    last_subtotal = max((each.index for each in sums if each.kind is SumKind.SUBTOTAL), default=-1)
    kept: list[LabelledSum] = []
    for place, each in enumerate(sums):
        cell, following = cells[each.index], sums[place + 1 : place + 2]
        start = each.index if cell.text.has(*_NAMED) else each.index - 1
        above = cells[max(start - 3, 0) : start]
        is_counted = any(other.marks.quantity for other in above) and above[-1].part is not Part.END
        leads_to_charges = any(s.index - each.index < 4 and s.kind not in _OF_GOODS for s in following)
        is_early = following and each.index < max(last_quantity, last_subtotal) and not leads_to_charges
        if each.kind in _OF_GOODS and is_counted and is_early:
            cells[start].part = Part.NOTE
            cell.part, cell.marks.prices = Part.MARK, [Price(money.amount, is_per_line=True) for money in cell.sums]
        else:
            kept.append(each)
    return kept


def _is_a_label(cells: list[Cell], index: int) -> bool:
    cell = cells[index]
    text = cell.text
    if cell.part is Part.COLUMN:
        return False
    if cell.marks.quantity and not text.starts_with(Cue.SUBTOTAL):
        # "Total, 2 pieces: $50" is one item's, unless it is the last total.
        return bool(text.starts_with(Cue.TOTAL)) and not any(each.text.has(*_NAMED) for each in cells[index + 1 :])
    if not text.has(*_LABELS):
        is_in_a_short_row = not cell.line.heads_a_table and len(cell.line.cells) < 3
        return is_in_a_short_row and text.is_only(Cue.ITEM_LABEL) and not text.has(Cue.ITEM_DETAIL)  # "Items: $50"
    words = cell.marks.words
    if cell.part is not Part.TEXT or not words or words.is_only(*_LABELS) or ":" in text.text:
        return True
    # "Total Body Lotion", "Delivery Van Toy"
    is_counted = any(each.marks.quantity or each.marks.detail for each in cells[index + 1 : index + 3])
    is_a_product = words.find(Cue.PRODUCT, unless=_LABELS) and not words.has(Cue.PROSE, Cue.SUBTOTAL)
    is_taken_off = any(money.negative for money in cell.line.money[-1:])
    return is_taken_off or not (is_counted or is_a_product or words.text in cell.place.pictures)


def _kind(label: Passage, money: WrittenMoney) -> SumKind:
    tags = label.longest(*_LABELS)
    if not tags:
        return (
            SumKind.SUBTOTAL if label.is_only(Cue.ITEM_LABEL) else SumKind.DISCOUNT if money.negative else SumKind.OTHER
        )
    first = tags[0].cue
    if first in _NAMED and not (first is Cue.PAID and label.has(Cue.GIFT_CARD)):
        return _NAMED[first]
    if label.has(Cue.GIFT_CARD):
        return SumKind.GIFT_CARD
    if label.has(Cue.SHIPPING_COST) and not label.starts_with(Cue.TAX):
        return SumKind.POSTAGE_DISCOUNT if money.negative or label.has(Cue.DISCOUNT) else SumKind.POSTAGE
    for cue, kind in (
        (Cue.DISCOUNT, SumKind.DISCOUNT),
        (Cue.TAX, SumKind.TAX),
        (Cue.MEANS_OF_PAYMENT, SumKind.PAYMENT),
    ):
        if label.has(cue):
            return kind
    return SumKind.DISCOUNT if money.negative else SumKind.OTHER


def _outside_asides(cell: Cell) -> list[WrittenMoney]:
    """Not the tax in "Total (inc. VAT £7.74)", but the "($5.00)" that some write for a minus."""
    asides = [aside.span() for aside in _ASIDE.finditer(cell.text.normalized)]
    return [money for money in cell.sums if not any(start < money.start < end for start, end in asides)]


def _in_one_cell(cell: Cell, index: int) -> Iterator[LabelledSum]:
    text, read_to = cell.text, 0
    is_a_sentence = text.has(Cue.PROSE) and text.text.count(" ") > 5
    sums = _outside_asides(cell) or ([] if len(cell.line.money) > len(cell.sums) else cell.sums)
    for money in sums:
        label = text.cut(max(read_to, text.normalized.rfind("\n", 0, money.start) + 1), money.start)
        tags = label.longest(*(_LABELS[:6] if is_a_sentence else _LABELS))
        if is_a_sentence and tags:
            label = label.cut(tags[0].start)
        if tags and len(_ASIDE.sub("", label.normalized)) - tags[-1].end <= _REACH:
            yield LabelledSum(_kind(label, money), money, index, is_a_sentence)
        elif not read_to and label.is_only(Cue.ITEM_LABEL):
            yield LabelledSum(SumKind.SUBTOTAL, money, index)
        read_to = money.end


def _value(cell: Cell) -> WrittenMoney | None:
    """The sum that a cell starts with."""
    if cell.sums and sum(map(str.isalpha, cell.text.text[: cell.sums[0].start])) < 4:
        return cell.sums[0]
    return WrittenMoney(0, 0, Decimal("0.00"), None, False) if cell.text.starts_with(Cue.FREE) else None


def _in_later_cells(cells: list[Cell], index: int) -> tuple[list[LabelledSum], list[int]]:
    label, ahead = cells[index], range(index + 1, min(index + 12, len(cells)))
    first = next((place for place in ahead if _value(cells[place])), None)
    if first is None or len(label.text.text) > _LONGEST_LABEL:
        return [], []
    labels = list(range(index, first))
    values = list(range(first, next((p for p in range(first, len(cells)) if not _value(cells[p])), len(cells))))
    between = [cells[place] for place in labels[1:]]
    if any(_outside_asides(cell) for cell in between):
        return [], []
    if values[1:] and sum(cells[place].text.has(*_LABELS) for place in labels) > 1 and len(labels) <= len(values) + 2:
        pairs = _stacked(cells, labels, values)
    elif under := _under_its_heading(cells, index):
        pairs = [(index, under)]
    elif len(between) < 3 and all(_only_adds_to(label, cell, cells[first]) for cell in between):
        pairs = [(index, first)]
    else:
        return [], []
    sums = []
    for name, place in pairs:
        if money := _value(cells[place]):
            sums.append(LabelledSum(SumKind.OTHER if name is None else _kind(cells[name].text, money), money, place))
    return sums, sorted(
        {*(labels if not _under_its_heading(cells, index) or pairs[1:] else [index]), *(p for _, p in pairs)}
    )


def _stacked(cells: list[Cell], labels: list[int], values: list[int]) -> list[tuple[int | None, int]]:
    """All labels, then all sums. Where one is missing, those from the total down still go with the last sums."""
    if len(labels) > len(values):
        labels = [place for place in labels if cells[place].text.has(*_LABELS)][-len(values) :]
    totals = [number for number, place in enumerate(labels) if number and cells[place].text.has(*_NAMED)]
    if len(labels) == len(values) or not totals:
        return list(zip(labels, values, strict=False))
    # Which charge lacks its label cannot be told. What is taken off must keep its own, or nothing adds up.
    charges = [p if cells[p].text.has(Cue.DISCOUNT, Cue.GIFT_CARD) else None for p in labels[1 : totals[0]]]
    names = [labels[0], *charges, *[None] * (len(values) - len(labels)), *labels[totals[0] :]]
    return list(zip(names, values, strict=True))


def _under_its_heading(cells: list[Cell], index: int) -> int | None:
    """As in "Order, Date, Total" with the values in the next row."""
    label = cells[index]
    if label.line.has_digit or len(label.line.cells) < 2 or label.line.heads_a_table:
        return None
    place = index + len(label.line.cells)
    is_below = place < len(cells) and len(cells[place].line.cells) == len(label.line.cells)
    return place if is_below and cells[place].place.column == label.place.column and _value(cells[place]) else None


def _only_adds_to(label: Cell, cell: Cell, value: Cell) -> bool:
    """Whether a cell between a label and a sum leaves them a pair: "(incl. VAT)", "3 items", "USD"."""
    text = cell.text
    if label.text.is_only(Cue.ITEM_LABEL):
        return False
    if cell.marks.quantity and label.text.has(Cue.DISCOUNT) and not any(money.negative for money in value.sums):
        return False  # "Offer applied" under an item's name
    if text.text.startswith("(") or len(text.text) < 4 or (text.has_digit and text.is_only(Cue.ITEM_LABEL)):
        return True
    if label.text.has(*_NAMED) and cell.place.depth > value.place.depth and not text.has(*_NAMED):
        return label.place.depth < cell.place.depth and text.has(Cue.TAX)
    is_beside = label.line is value.line and cell.place.depth >= value.place.depth
    return is_beside and not text.has(*_NAMED)


def _is_a_labelled_sum(cells: list[Cell], index: int) -> bool:
    """As in "Economy Mail: $3.99", under items that are written another way."""
    cell = cells[index]
    label = cell if cell.marks.words else cells[index - 1]
    words, is_first = label.marks.words, not any(other.sums for other in cells[:index])
    if not (cell.marks.prices and words) or label.part is not Part.TEXT or label.marks.quantity or is_first:
        return False
    return label.text.text.startswith(":", len(words.text)) and not words.has(Cue.PRODUCT)


def _first_charge(cells: list[Cell], sums: list[LabelledSum]) -> list[int]:
    """With no subtotal, the summary starts at the first labelled sum below a list that has quantities."""
    if not any(cell.marks.quantity for cell in cells):
        return []
    end = min((each.index for each in sums if each.kind in TOTALS), default=0)
    goods = [
        place
        for place, cell in enumerate(cells[:end])
        if cell.marks.quantity or cell.marks.detail or cell.count or cell.text.has(Cue.PRODUCT)
    ]
    return [each.index for each in sums if goods and goods[-1] < each.index < end][:1]


def _unlabelled(cells: list[Cell], sums: list[LabelledSum], taken: set[int]) -> Iterator[LabelledSum]:
    """Reductions, and whatever stands between a subtotal and its total."""
    summary: set[int] = set()
    for start in [each.index for each in sums if each.kind is SumKind.SUBTOTAL] or _first_charge(cells, sums):
        later = (each.index for each in sums if each.kind in TOTALS and each.index > start)
        span = range(start, next(later, start))
        if len(span) <= _CELLS_OF_A_SUMMARY and not any(
            cells[p].marks.quantity or cells[p].place.pictures for p in span
        ):
            summary.update(span)
    for index, cell in enumerate(cells):
        if index not in taken and cell.sums and (index in summary or cell.marks.reductions):
            money = cell.sums[-1]
            above = cells[max(index - 2, 0) : index] if index in summary else []
            label = next((each.text for each in above if each.text.has(*_CHARGES) and each.part is not Part.END), None)
            is_new = label and not taken.intersection(range(index - 2, index))
            kind = _kind(label, money) if label and is_new else SumKind.DISCOUNT if money.negative else SumKind.OTHER
            yield LabelledSum(kind, money, index)
        elif index not in taken and index + 1 in taken and _is_a_labelled_sum(cells, index):
            summary.update(range(index - (not cell.marks.words), index + 1))
            yield LabelledSum(SumKind.OTHER, cell.sums[-1], index)
    for index in summary:
        cells[index].part = Part.END
