"""What one line can be in a list of items: a heading, a name, or a mark such as a price."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.dates import find_dates
from mailbot.reading.language.passage import MASK, Passage
from mailbot.reading.language.tagging import Tag

LONGEST_NAME = 200

_UNIT = r" ?(?:cm|mm|in|ft|ml|g)\b"
_TIMES = re.compile(
    rf"(?<![\w.,])(?<!\d )[x×] ?\d{{1,3}}(?![\w.,]|{_UNIT})"  # "Scarf x 2"
    r"|(?<= )(?:x ?1|× ?\d)(?=\t|$| [$€£])"  # "Pegasus 41 x 1", but not "Print 5 x 7"
    rf"|(?:^|(?<=\t))\W{{0,3}}\d{{1,3}} ?[x×](?: (?!\d+{_UNIT})|$)"  # "2 x Scarf"
)
_LEADING = re.compile(r"[^\w\"“„(]*(?:Pos\. ?(?=\d))?(?:(?:\d{1,2}[.)]?|\d{6,14}) (?=[^\W\d]|\d+[A-Za-z]))?")
_TRAILING = " \t-–—:,;|*·•@(=]"
_CODE = re.compile(r"[A-Z0-9#./_-]*+")
_MASKED_CARD = re.compile(r"[x*•]{4} ?\d{4}\b")
_COUNT_BETWEEN_DASHES = re.compile(r" [-–—|] \d\d?(?: [a-z]{2,5}\.?)? [-–—|] ")
_COUNT_CELL = re.compile(r"(?:^|\t)\d\d?\t|\t\d\d?$")
_POSTCODE = re.compile(r"\b[A-Z]{2},? \d{5}\b|^\d{4,5} (?:[A-Z]{2} )?[A-Z][a-z]+$|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b")
_LABELS = (
    *(Cue.CHARGE_ROW, Cue.NOT_TOTAL, Cue.TOTAL, Cue.GRAND_TOTAL, Cue.PAID, Cue.REFUND_TOTAL, Cue.OTHER_LABEL),
    *(Cue.ORDER_NUMBER, Cue.OTHER_NUMBER, Cue.TRACKING_NUMBER, Cue.ORDER_DATE, Cue.SHIP_DATE, Cue.DELIVERY_DATE),
    *(Cue.ADDRESS_HEADING, Cue.ITEMS_HEADING, Cue.BUTTON, Cue.ORDER, Cue.RETURN_LABEL, Cue.GIFT_CARD),
)
_NEWS = (
    *(Cue.SHIPPED, Cue.DELIVERED, Cue.CONFIRMED, Cue.THANKED, Cue.IN_TRANSIT, Cue.PENDING, Cue.CANCELLED),
    *(Cue.RETURN, Cue.REFUNDED),
)


class Mark(Enum):
    PRICE = auto()
    QUANTITY = auto()
    DETAIL = auto()  # a size, an article number, a seller


def marks_of(line: Line) -> set[Mark]:
    marks = {Mark.DETAIL} if _details(line) else set()
    if Cue.QUANTITY in line.cues or (
        line.has_digit and (_TIMES.search(line.normalized) or _COUNT_CELL.search(line.text))
    ):
        marks.add(Mark.QUANTITY)
    if line.money:
        marks.add(Mark.PRICE)
    return marks


def _details(passage: Passage) -> list[Tag]:
    """Without the word that only starts a name, as in "Colour Block Sweater"."""
    tags = passage.find(Cue.ITEM_DETAIL)
    if (
        tags
        and not tags[0].start
        and passage.has(Cue.PRODUCT)
        and re.match(r" [a-z]", passage.normalized[tags[0].end :])
    ):
        return [tag for tag in tags if tag.start or " " in passage.words_of(tag)]
    return tags


def label_of(line: Line) -> Cue | None:
    """What the line is, if it is a heading or a labelled value that belongs to no item."""
    if line.heads_a_table:
        return Cue.ITEMS_HEADING
    if Cue.COLUMN_HEADING in line.cues and not line.has_digit and line.is_only(Cue.COLUMN_HEADING):
        return None if line.is_only(Cue.QUANTITY, Cue.ITEM_DETAIL) and len(line.cells) == 1 else Cue.ITEMS_HEADING
    is_a_reduction = line.money and line.money[0].negative and line.text[line.money[0].start] != "("
    if is_a_reduction or _MASKED_CARD.search(line.normalized):
        return Cue.CHARGE_ROW
    if not line.has(*_LABELS):
        return None
    if not (label := line.starts_with(*_LABELS)):
        return Cue.OTHER_LABEL if line.has(Cue.ORDER_NUMBER, Cue.TRACKING_NUMBER) and not line.money else None
    first = line.cells[0]
    if first.find(Cue.PRODUCT, unless=_LABELS) and label.cue is not Cue.BUTTON and ":" not in first.text:
        return None  # "Delivery Van Toy"
    if label.cue is Cue.ITEMS_HEADING and line.text.startswith(":", label.end) and Mark.QUANTITY in marks_of(line):
        return None  # "Contents: 1 x Scarf"
    if label.cue is Cue.GIFT_CARD and Mark.QUANTITY in marks_of(line):
        return None  # bought, not paid with
    return label.cue


def name_in(line: Line) -> Passage | None:
    """Of the cells that could be a name: the first that names a product, or else the first that is no code."""
    names = list(_names_in(line))
    return max(names, key=lambda name: (name.has(Cue.PRODUCT), not _CODE.fullmatch(name.text)), default=None)


def _names_in(line: Line) -> Iterator[Passage]:
    """Each without its quantity, price and details."""
    offset = 0
    for cell in line.cells[:4]:
        start, end = _name_span(cell)
        for money in (money for money in line.money if start <= money.start - offset < end):
            if money.start - offset == start and cell.text[start] == "(":
                start = money.end - offset  # "1 x ($7.99) Scarf"
            else:
                end = min(end, money.start - offset)
        start += len(leading[0]) if (leading := _LEADING.match(cell.text[start:end])) else 0
        name = cell.cut(start, start + len(cell.text[start:end].rstrip(_TRAILING)))
        if _is_name(name):
            yield name
        offset += len(cell.text) + 1


def _name_span(cell: Passage) -> tuple[int, int]:
    start, ends = 0, [len(cell.normalized.partition(MASK)[0])]
    label = cell.starts_with(Cue.QUANTITY, Cue.ITEM_DETAIL, Cue.ITEM_LABEL)
    if label and label.cue is Cue.ITEM_LABEL and (colon := re.match(" ?:", cell.text[label.end :])):
        start = label.end + colon.end()
    ends += [count.start() for count in _COUNT_BETWEEN_DASHES.finditer(cell.normalized)]
    for times in _TIMES.finditer(cell.normalized):
        if times.start():
            ends.append(times.start())
        else:
            start = times.end()
    return start, min(ends + [tag.start for tag in cell.find(Cue.QUANTITY) + _details(cell)])


def _is_name(name: Passage) -> bool:
    if sum(map(str.isalpha, name.text)) < 3 or len(name.text) > LONGEST_NAME or ends_a_list(name):
        return False
    if (name.has_digit and _CODE.fullmatch(name.text)) or name.is_only(Cue.COLUMN_HEADING, Cue.ITEM_LABEL, Cue.STEP):
        return False
    return not any(written.end - written.start > len(name.text) / 3 for written in find_dates(name))


def ends_a_list(passage: Passage) -> bool:
    """A sentence or an address."""
    text = passage.text.rstrip()
    if (passage.has(*_NEWS) and not passage.has(Cue.FINAL_SALE)) or (
        "\n" in passage.normalized and text.count(" ") > 8
    ):
        return True
    if text.endswith(("!", "?", ",")) or (text.endswith(".") and not text.endswith("..") and text.count(" ") > 3):
        return True
    prose = {tag.start for tag in passage.find(Cue.PROSE)}
    # Marketplace titles are long, and may hold one such word. So may a name, if it writes the word as a name.
    tolerates_one = passage.has(Cue.PRODUCT) and (len(text) > 45 or all(at and text[at].isupper() for at in prose))
    return len(prose) > tolerates_one or bool(_POSTCODE.search(text))


def is_variant(name: Passage) -> bool:
    if name.has(Cue.PRODUCT, Cue.NOT_GOODS_ITEM):
        return False
    is_options = bool(re.search(r" [/·|] ", name.text)) and len(name.text) < 35
    return is_options or ":" in name.text[:12] or name.is_only(Cue.VARIANT, Cue.FINAL_SALE, Cue.PREORDER)
