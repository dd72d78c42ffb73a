"""A block, read as an item: its full name, its variant, its quantity, and what its amount can be."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.purchase.blocks import Block, is_a_bare_count
from mailbot.reading.purchase.cells import OTHER_LABELS, Cell, Part
from mailbot.reading.purchase.marks import Price
from mailbot.reading.purchase.names import is_like_a_variant, picture_naming

_MOST_AFTER_THE_MARKS = 4
_LONGEST_VARIANT = 120
_ARTICLE_NUMBER = re.compile(r"\d{5}|\d-\d{4}|^sku|^\d+\.\d{3}")
_EXACT_UNIT_PRICE = re.compile(r"[0-9]{1,6}\.[0-9]{3,5}")
_SIZE = re.compile(r"[\w.,/½ -]{1,9}")


@dataclass
class Item:
    name: Passage
    variant: str | None = None
    quantity: int | None = None
    amount: Decimal | None = None  # without arithmetic to go by, and None if that would be a guess
    amounts: list[Decimal] = field(default_factory=list)  # all that it can be, the likeliest first
    lines: list[Line] = field(default_factory=list)
    block: Block | None = None
    is_elsewhere: bool = False  # in the order, but not in the parcel or cancellation that the mail is about


def read_items(cells: list[Cell], blocks: list[Block]) -> list[Item]:
    # A refund may give every price a minus.
    are_credits = not any(block.has_price for block in blocks)
    starts = [
        _start_with_brand(cells, block, before.end if before else 0)
        for before, block in zip([None, *blocks], blocks, strict=False)
    ]
    spans = {
        block: cells[start : _end_with_variant(cells, block, limit)]
        for block, start, limit in zip(blocks, starts, [*starts[1:], len(cells)], strict=False)
    }
    names = {block: _full_name(cells, block, own) for block, own in spans.items()}
    # Where one name goes on under its brand, so do those in like blocks.
    branded = {block.shape for block, (name, _) in names.items() if name.text.startswith(f"{block.name.text} ")}
    items, prices = [], []
    for block, own in spans.items():
        is_branded = bool(block.shape) and block.shape in branded
        name, rest = _full_name(cells, block, own, under_a_brand=True) if is_branded else names[block]
        written = [price for cell in own for price in cell.marks.prices]
        if are_credits and not written:
            written = [Price(amount) for cell in own for amount in cell.marks.reductions]
        counter = _counter(own, cells[block.head], written)
        quantity = counter and (counter.marks.quantity or counter.count)
        variant = _variant([cell for cell in rest if cell is not counter or cell.count is None], cells[block.head])
        lines = list(dict.fromkeys(cell.line for cell in own))
        items.append(Item(name, variant, quantity or (1 if written else None), lines=lines, block=block))
        prices.append((written, own, counter))
    units = {
        (item.name.text, p.amount)
        for item, (own, _, _) in zip(items, prices, strict=True)
        if item.quantity == 1
        for p in own
    }
    for item, (written, own, counter) in zip(items, prices, strict=True):
        _price(
            item, [Price(p.amount, True) if (item.name.text, p.amount) in units else p for p in written], own, counter
        )
    headings = [
        index for index, cell in enumerate(cells) if cell.text.has(Cue.OTHER_ITEMS) and len(cell.text.text) < 50
    ]
    for item, block in zip(items, blocks, strict=True):
        item.is_elsewhere = any(blocks[0].head < index < block.head for index in headings)
    return items


def _start_with_brand(cells: list[Cell], block: Block, floor: int) -> int:
    """A short line that opens the name's own block is a brand."""
    index = block.head - 1
    if index < floor or block.start < block.head:
        return block.start
    above, head = cells[index], cells[block.head]
    is_short = above.part is Part.TEXT and not above.is_marked and above.text.text.count(" ") < 4
    is_plain = not (
        above.text.has(Cue.PROSE, *OTHER_LABELS) or above.text.text.endswith(":") or above.follows_its_label
    )
    inside = min((cell.place.depth for cell in cells[block.head + 1 : block.end]), default=head.place.depth)
    opens = above.place.depth < head.place.depth >= inside and not head.place.pictures
    return index if is_short and is_plain and opens and above.place.pictures else block.start


def _end_with_variant(cells: list[Cell], block: Block, limit: int) -> int:
    inside = min((cell.place.depth for cell in cells[block.start + 1 : block.end]), default=None)
    edge, end = cells[block.start].place.depth, block.end
    for cell in cells[block.end : min(limit, block.end + _MOST_AFTER_THE_MARKS)]:
        depth = cell.place.depth
        is_inside = depth > edge and (inside is None or depth >= inside or (end == block.end and not block.shape))
        belongs = (
            is_like_a_variant(cell.text)
            or cell.text.has(Cue.FINAL_SALE)
            or (end == block.end and cell.text.has(Cue.PRODUCT))
        )
        if cell.part in (Part.END, Part.HEADING, Part.COLUMN) or not (is_inside or (belongs and depth >= edge)):
            break
        end += 1
    return end


def _full_name(
    cells: list[Cell], block: Block, own: list[Cell], *, under_a_brand: bool = False
) -> tuple[Passage, list[Cell]]:
    """With the cells that are no part of it. A name may be cut short, or go on from a brand to a second line."""
    head, name = cells[block.head], block.name
    place = own.index(head)
    if name.text.endswith(("...", "…")) and (whole := picture_naming(name, head)) and len(whole) > len(name.text):
        return Passage(whole), own
    if place and own[0].part is Part.TEXT:
        brand = own[0].text.text
        return name if brand.casefold() in name.text.casefold() else Passage(f"{brand} {name.text}"), own[1:]
    below = next((cell for cell in own[place + 1 :] if cell.part is not Part.MARK or cell.marks.detail), None)
    words = below.marks.words if below and below.part is Part.TEXT and not below.follows_its_label else None
    # A brand may start with a product's word, as "Boots & Co" does.
    wares = [
        tag for tag in name.find(Cue.PRODUCT, Cue.NOT_GOODS_ITEM) if not under_a_brand or tag.end == len(name.text)
    ]
    is_whole = wares or picture_naming(name, head)
    if words and not is_whole and _is_a_variant(words):
        is_longer = name.text.count(" ") < 2 <= words.text.count(" ") + under_a_brand and not words.has(Cue.VARIANT)
        goes_on = words.has(Cue.PRODUCT) or (is_longer and not is_like_a_variant(words))
        if goes_on and ":" not in words.text:
            return Passage(f"{name.text} {words.text}"), [cell for cell in own if cell is not below]
    return name, own


def _counter(own: list[Cell], head: Cell, prices: list[Price]) -> Cell | None:
    """The cell with the quantity: one that the prices bear out, or a labelled one, or the last bare number."""
    units = {Decimal(cell.text.text) for cell in own if _EXACT_UNIT_PRICE.fullmatch(cell.text.text)}
    amounts = {price.amount for price in prices if price.amount}
    numbers = [cell for cell in own if cell.count and not cell.sums]
    labelled = sorted((cell for cell in own if cell.marks.quantity), key=lambda cell: cell is head)
    proven = [
        cell
        for cell in [*labelled, *numbers]
        if (count := cell.marks.quantity or cell.count or 0)
        and any(round(unit * count, 2) in amounts for unit in (units | amounts if count > 1 else units))
    ]
    if labelled:
        return next((cell for cell in proven if cell in labelled), labelled[0])
    is_headed = any(cell.part is Part.COLUMN and cell.text.has(Cue.QUANTITY) for cell in own)
    apart = [
        cell for cell in numbers if is_headed or (is_a_bare_count(cell) and cell.place.column != head.place.column)
    ]
    return next(reversed(proven or apart), None)


def _variant(cells: list[Cell], head: Cell) -> str | None:
    parts: list[str] = []
    for cell in cells:
        words, is_below = cell.marks.words, cell.place.order > head.place.order
        if cell.count is not None and is_below and not cell.sums:
            parts.append(cell.text.text)
        elif words and is_below and not cell.marks.reductions and _is_a_variant(words):
            is_named = cell.follows_its_label and cell.label and not _is_a_variant(cell.label)
            if not is_named and (
                cell.part is Part.TEXT or (_SIZE.fullmatch(words.text) and not words.has(Cue.COLUMN_HEADING))
            ):
                parts.append(words.text + ":" * cell.text.text.endswith(":"))
        for detail in re.split(r" \| |; |, (?=\w+:)", cell.marks.detail):
            if detail and _is_a_variant(Passage(detail)):
                parts.append(detail)
    text = ", ".join(
        part for part in dict.fromkeys(parts) if part not in head.text.text or head.marks.detail or len(part) < 3
    )
    return text.replace(":, ", ": ")[:_LONGEST_VARIANT].rstrip(":, ") or None


def _is_a_variant(words: Passage) -> bool:
    is_other = words.starts_with(*OTHER_LABELS) or words.has(
        Cue.PROSE, Cue.FOREIGN_NUMBER, Cue.SOLD_BY, Cue.ITEM_NOTE, Cue.OLD_PRICE
    )
    if is_other and not words.is_only(Cue.VARIANT, Cue.ITEM_DETAIL):
        return False
    return (
        len(words.text) <= 80
        and not _ARTICLE_NUMBER.search(words.normalized)
        and not words.has(Cue.FINAL_SALE, Cue.ITEM_NOTE)
    )


def _price(item: Item, prices: list[Price], own: list[Cell], counter: Cell | None) -> None:
    """An old price is the higher one. A lone price beside a quantity may be the unit's or the line's."""
    count = item.quantity or 1
    written = sorted({price.amount for price in prices if price.amount} or {price.amount for price in prices})
    if not written:
        return
    proven = [amount * count for amount in written if count > 1 and amount * count in written]
    per_line = sorted(price.amount for price in prices if price.is_per_line)
    per_unit = sorted(price.amount * count for price in prices if price.is_per_unit and count > 1)
    lowest, is_divisible = written[0], not written[0] * 100 % count
    sure = [*per_line[:1], *proven, *per_unit] or ([] if is_divisible else [lowest * count])
    # The last column of a row is the line's, and so is $39.98 for two at $19.99.
    ends_its_row = counter and any(
        cell.marks.prices and cell.line is counter.line and cell.place.column == 0 for cell in own
    )
    if not sure and (count == 1 or ends_its_row or (lowest / count * 100 % 100 in (99, 95))):
        sure = [lowest]
    reductions = [amount for cell in own for amount in cell.marks.reductions]
    plain = [*sure, *written, *(amount * count for amount in written)]
    reduced = [amount - less for amount in plain for less in reductions[:2] if amount > less]
    free = [price.amount for price in prices if not price.amount]
    item.amount, item.amounts = next(iter(sure), None), list(dict.fromkeys([*plain, *reduced, *free]))
