"""The marks that make a cell part of an item: a quantity, a price, a detail such as a size."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.language.passage import MASK, Passage

# A quick test of a line, before `read_marks`.
COUNTED = re.compile(r"×|(?<![a-z])x ?\d|\d ?x(?![a-z])|\d of:|(?:^|\t)\d\d?(?:\t|$)")

_SUM = "¤"  # stands in for each character of a sum
_LEADING_COUNT = re.compile(
    r"[^\w#]{0,3}(\d{1,3})(?: ?[x×](?![a-z\d])(?! \d+(?: ?(?:cm|mm|in|ft|m)\b|$))| of:| ?@"
    r"| ?un\b\.?(?:\s[x×](?= ?¤)|$))"  # no phrase, as "un" would be taken for the French or Spanish word
)
_BRACKETED_COUNT = re.compile(r"\((\d\d?)\) (?=[^\W\d].{0,70}$)(?!.*\.$)")  # before a sentence, it marks a footnote
_LAST_COUNT = re.compile(
    r"(?:(\d+) )?(?:×|(?<![\w-])x) ?(\d{1,3})(?=\)? ?(?:$|[¤=@\x00]|[-–|,:] ))"  # "Scarf x 2"
    r"|(?<= )\(?(\d{1,3})\)? ?[x×@] ?(?=¤)"  # "Scarf 2 x $9", "Scarf (2) @ $9"
    r"|(?<= )[-–—|] (\d\d?)(?: [a-z]{2,5}\.?)? [-–—|] "  # "Scarf - 2 - $9"
)
_NUMBER = re.compile(r"\d{1,3}")
_NUMBER_AT_THE_END = re.compile(r"(\d{1,3}) ?$")
_BULLET = re.compile(
    r"[^\w\"“„(¤]*+(?:pos\. ?(?=\d))?(?:(?:\d{1,2}[.)]|1|\d{6,14}|[a-z]{2,4}-\d{5,12}) (?=[^\W\d]|\d+[a-z]))?"
)
_AROUND_A_NAME = " -–—:,;|*·•@(=/<"
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_PRICE_LABELS = (Cue.UNIT_PRICE, Cue.OLD_PRICE, Cue.COLUMN_HEADING, Cue.ITEM_NOTE, Cue.TAX, Cue.CHARGE_ROW)


@dataclass(frozen=True)
class Price:
    amount: Decimal
    is_per_unit: bool = False
    is_per_line: bool = False


@dataclass
class Marks:
    words: Passage | None = None  # what is left, and may be a name
    quantity: int | None = None
    prices: list[Price] = field(default_factory=list)
    reductions: list[Decimal] = field(default_factory=list)
    detail: str = ""  # from its label on


def read_marks(cell: Passage, sums: list[WrittenMoney]) -> Marks:
    """`sums` have their places in the cell."""
    marks, text = Marks(), cell.normalized
    label = next(iter(cell.longest(Cue.QUANTITY)), None)
    sums = [m for m in sums if m.currency or not (label and m.start < label.end <= m.end)]  # "Qty 1.00"
    for money in sums:
        text = text[: money.start] + _SUM * (money.end - money.start) + text[money.end :]
    start, ends = 0, [len(text.partition(MASK)[0])]
    if label:
        number = _NUMBER.search(text, label.start, label.end) or _NUMBER_AT_THE_END.search(text, 0, label.start)
        marks.quantity = int(number[0]) if number else None
        ends.append(min(label.start, number.start() if number else label.start))
    elif leading := _LEADING_COUNT.match(text) or _BRACKETED_COUNT.match(text):
        marks.quantity, start = int(leading[1]), leading.end()
    elif cell.has_digit and (last := _last_count(cell, text)):
        marks.quantity = last[0]
        ends.append(last[1])
    start = bullet.end() if (bullet := _BULLET.match(text, start)) else start
    if text.startswith(_SUM, start) and start and (words := _LETTERS.search(text, start)):
        start = words.start()  # "1 x ($7.99) Scarf"
    if (detail := _detail_start(cell)) is not None:
        end = min(place for place in [*ends, text.find(_SUM), len(text)] if place > detail or place == len(text))
        marks.detail = cell.text[detail:end].strip(_AROUND_A_NAME)
        if marks.detail.count(")") > marks.detail.count("("):
            marks.detail = marks.detail.removesuffix(")")
        ends.append(detail)
    if sums and (marks.quantity or _stand_apart(cell, text, sums)):
        _add_prices(marks, cell, text, sums)
        ends += [money.start for money in sums if money.start >= start]
    written = cell.text[start : max(start, min(ends))].rstrip(_AROUND_A_NAME)
    marks.words = cell.cut(start, start + len(written)) if written else None
    return marks


def _last_count(cell: Passage, text: str) -> tuple[int, int] | None:
    """With its place. Not the second measure of "Print 5 x 7", nor the model in "Phone X 2"."""
    for match in _LAST_COUNT.finditer(text):
        before, count = match[1], int(match[2] or match[3] or match[4])
        start = match.end(1) + 1 if before else match.start()
        is_a_measure = (
            before and count > (4 if text[start] == "×" else 1) and (count > 9 or int(before[-4:]) <= 3 * count)
        )
        if not is_a_measure and not (start and count > 1 and cell.text[start] == "X" and not cell.text.isupper()):
            return count, start
    return None


def _detail_start(cell: Passage) -> int | None:
    """Not at a word that only starts a name, as in "Colour Block Sweater"."""
    for tag in cell.longest(Cue.ITEM_DETAIL):
        rest = cell.normalized[tag.end :]
        runs_on = " " not in cell.words_of(tag) and rest[:1] == " " and rest[1:2].isalpha() and ":" not in rest[:12]
        if not (runs_on and (cell.has(Cue.PRODUCT) or (rest.count(" ") > 3 and not cell.has(Cue.VARIANT)))):
            return tag.start
    return None


def _stand_apart(cell: Passage, text: str, sums: list[WrittenMoney]) -> bool:
    """Whether the sums are prices, and not words of a sentence such as "Give $25, get $25 back"."""
    first, after = sums[0], cell.cut(sums[0].end)
    others = [word for word in _LETTERS.findall(text, first.end) if not cell.text.count(word.upper())]
    if others and not (after.has(*_PRICE_LABELS, Cue.DISCOUNT) and len(others) < 5):
        return False
    is_round = not re.search(r"\d[.,]\d\d(?!\d)", cell.text[first.start : first.end])
    follows_a_word = re.search(r"[a-z] $", cell.text[: first.start]) and not cell.cut(0, first.start).is_only(
        *_PRICE_LABELS
    )
    return not (follows_a_word and is_round and not cell.has(Cue.PRODUCT))


def _add_prices(marks: Marks, cell: Passage, text: str, sums: list[WrittenMoney]) -> None:
    is_listed = marks.quantity or (
        cell.text.startswith(("- ", "* ", "• ")) and not cell.has(Cue.DISCOUNT, Cue.GIFT_CARD)
    )
    for money in sums:
        is_an_aside = cell.text[money.start] == "("
        if cell.just_before(money.start, Cue.OLD_PRICE, Cue.TAX) and not cell.just_before(money.start, Cue.CHARGE_ROW):
            continue
        if money.negative and not (is_an_aside and is_listed):
            marks.reductions.append(money.amount)
            continue
        is_per_unit = bool(
            is_an_aside
            or cell.just_before(money.start, Cue.UNIT_PRICE)
            or cell.cut(money.end, money.end + 12).starts_with(Cue.UNIT_PRICE)
            or re.search(r"(?:[\d.)]\s?[x×]|@) ?$", text[: money.start])
            or re.match(r" ?[x×] ?\d", text[money.end :])
        )
        marks.prices.append(Price(money.amount, is_per_unit))
