"""Chooses the items and the total together. What adds up wins, and a narrow margin leaves the field empty."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal

from mailbot.domain.notice import Charges
from mailbot.reading.document.layout import Line
from mailbot.reading.document.markup import Markup
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.purchase.arithmetic import ROUNDING, ways_to
from mailbot.reading.purchase.blocks import Block, propose_blocks
from mailbot.reading.purchase.cells import cells_of
from mailbot.reading.purchase.items import Item, read_items
from mailbot.reading.purchase.sums import TOTALS, LabelledSum, SumKind, find_sums
from mailbot.reading.purchase.totals import Total, propose_totals, summary_above
from mailbot.reading.purchase.unmarked import bare_items, marked_up_items, marked_up_total
from mailbot.reading.purchase.weights import MARGIN, WEIGHTS, score

_MOST_ITEMS = 200
_MOST_SUMS = 60  # the last ones; a list may give each of its lines a "Total"
_BIASES = (0.0, 2.0, -2.0)  # added to each block's worth, for a list with more items and one with fewer
_KEPT = 150  # partial lists and partial sums that a search goes on from
_NEXT_TO = 8  # cells between two items of one list

_Choice = tuple[float, tuple[Decimal | None, ...]]  # what it gains, and each item's amount


@dataclass(frozen=True)
class Purchase:
    items: list[Item] = field(default_factory=list)
    total: WrittenMoney | None = None
    is_only_paid: bool = False  # the total is a payment that nothing adds up to
    charges: Charges = field(default_factory=Charges)
    refund: WrittenMoney | None = None


@dataclass(frozen=True)
class _List:
    worth: float
    items: list[Item]
    adds_up: bool = False


def resolve(lines: list[Line], markup: Markup) -> Purchase:
    cells = cells_of(lines)
    sums, marked_up = find_sums(cells)[-_MOST_SUMS:], marked_up_items(markup)[:_MOST_ITEMS]
    blocks = propose_blocks(cells, sums, [item.name.text for item in marked_up])
    targets = _targets(sums)
    best = _priced(marked_up, WEIGHTS["marked_up_item"] * len(marked_up), targets)
    tried: list[list[Block]] = [[]]
    for bias in _BIASES:
        worth, chain = _best_chain(blocks, bias)
        if chain not in tried:
            tried.append(chain)
            listed = _priced(read_items(cells, chain[:_MOST_ITEMS]), worth, targets)
            if listed.worth > best.worth and (listed.adds_up or not bias):
                best = listed
        if not targets or (best.adds_up and best.items[0].block):
            break
    items = best.items if best.adds_up else _parted_at_the_sums(best.items, sums, targets)
    amounts = [item.amount for item in items if item.amount is not None and (best.adds_up or not item.is_elsewhere)]
    totals = propose_totals(sums, amounts, marked_up_total(markup))
    refund = next((each.money for each in reversed(sums) if each.kind is SumKind.REFUND), None)
    if not totals and not refund and (unnamed := _unnamed_total(items, lines)):
        return unnamed
    items = items or bare_items(lines)[:_MOST_ITEMS]
    if not (total := _best_total(totals)):
        return Purchase(items, refund=refund)
    if not best.adds_up:
        items = [replace(item, amount=None) if _is_out_of_scale(item, total) else item for item in items]
    return Purchase(items, total.money, total.is_only_paid, total.charges, refund)


def _parted_at_the_sums(items: list[Item], sums: list[LabelledSum], targets: dict[Decimal, float]) -> list[Item]:
    """If the items above the sums add up to them, those below are the rest of the order."""
    first = next((each.index for each in sums if each.kind in (SumKind.SUBTOTAL, SumKind.REFUND, *TOTALS)), 0)
    above = [item for item in items if item.block and item.block.head < first]
    if 0 < len(above) < len(items) and (own := _priced(above, 0.0, targets)).adds_up:
        return [*own.items, *(replace(item, is_elsewhere=True) for item in items[len(above) :])]
    return items


def _best_chain(blocks: list[Block], bias: float) -> tuple[float, list[Block]]:
    """The blocks that do not overlap and are worth most together, with that worth before the bias."""
    ending: list[tuple[float, list[Block]]] = []
    for block in blocks:
        before: tuple[float, list[Block]] = (0.0, [])
        for worth, chain in ending:
            if chain[-1].end <= block.start and (joined := worth + _likeness(chain[-1], block)) > before[0]:
                before = joined, chain
        ending.append((before[0] + block.worth + bias, [*before[1], block]))
        if len(ending) > 2 * _KEPT:
            ending = sorted(ending, key=lambda each: each[0])[-_KEPT:]
    worth, chain = max([(0.0, []), *ending], key=lambda each: each[0])
    return worth - bias * len(chain), chain


def _likeness(one: Block, other: Block) -> float:
    is_alike = (one.shape, one.has_price, one.has_quantity) == (other.shape, other.has_price, other.has_quantity)
    if not is_alike:
        return WEIGHTS["unlike_sibling"]
    return WEIGHTS["like_sibling"] if other.start - one.end <= _NEXT_TO else 0.0


def _targets(sums: list[LabelledSum]) -> dict[Decimal, float]:
    """What the items can add up to, each with what it is worth if they do."""
    targets: dict[Decimal, float] = {}
    subtotals = [each for each in sums if each.kind is SumKind.SUBTOTAL]
    totals = [each for each in sums if each.kind in (*TOTALS, SumKind.REFUND)]
    for row in [*subtotals[-3:], *totals[-3:]]:
        worth = score({"items_add_up": 1, "past_the_subtotal": bool(subtotals) and row in totals})
        for base, _ in ways_to(row.amount, summary_above(row, sums)):
            for rounding in ROUNDING if base > 0 else ():
                targets.setdefault(base + rounding, worth - abs(float(rounding)))
    return targets


def _priced(items: list[Item], worth: float, targets: dict[Decimal, float]) -> _List:
    """The list with the amounts that add up, less what stands in the way of that. Else as it reads at first sight."""
    copies = _copies(items) | dict.fromkeys(_strays(items), True)
    kept = [item for place, item in enumerate(items) if not copies.get(place)]
    worth -= sum(item.block.worth for place, item in enumerate(items) if item.block and copies.get(place))
    best = _List(worth, kept)
    for cost, amounts in _choices(items, copies, targets):
        if worth + cost > best.worth:
            chosen = [(item, amount) for item, amount in zip(items, amounts, strict=True) if amount is not None]
            priced = [replace(item, amount=amount if item.amounts else None) for item, amount in chosen]
            best = _List(worth + cost, [item for item in priced if item.amounts or item.quantity], adds_up=True)
    return best


def _choices(items: list[Item], copies: dict[int, bool], targets: dict[Decimal, float]) -> Iterator[_Choice]:
    """An amount for each item, or None to leave it out, such that they add up; with what that gains."""
    reached: dict[Decimal, _Choice] = {Decimal(0): (0.0, ())}
    for place, item in enumerate(items if targets else ()):
        options = _options(item, copies.get(place))
        further: dict[Decimal, _Choice] = {}
        for so_far, (gain, amounts) in reached.items():
            for amount, extra in options:
                total = so_far + (amount or 0)
                if total not in further or further[total][0] < gain + extra:
                    further[total] = (gain + extra, (*amounts, amount))
        reached = dict(sorted(further.items(), key=lambda each: -each[1][0])[:_KEPT])
    yield from ((gain + targets[total], amounts) for total, (gain, amounts) in reached.items() if total in targets)
    # A long list of unit prices is too unlikely, item by item, for the search to keep.
    per_unit = tuple(min(item.amounts, default=Decimal(0)) * (item.quantity or 1) for item in items)
    if items and (total := sum(per_unit, Decimal(0))) in targets:
        yield targets[total] + WEIGHTS["less_likely_price"] * 3, per_unit


def _options(item: Item, is_a_copy: bool | None) -> list[tuple[Decimal | None, float]]:
    doubt = WEIGHTS["copy_in_doubt"]
    keeping = doubt if is_a_copy else 0.0
    own = item.block.worth if item.block else WEIGHTS["marked_up_item"]
    leaving = min(-own, doubt) if is_a_copy is None else 0.0 if is_a_copy else doubt
    amounts = item.amounts[:6] or [Decimal(0)]
    return [*((a, keeping + WEIGHTS["less_likely_price"] * rank) for rank, a in enumerate(amounts)), (None, leaving)]


def _copies(items: list[Item]) -> dict[int, bool]:
    """The items that repeat an earlier one: True for a phone's copy of it, False for what may be a second unit."""
    copies = {}
    seen: dict[str, list[Item]] = {}
    names = [(item.name.text, item.variant) for item in items]
    half = len(items) // 2
    is_doubled = len(set(names)) > 1 and names[:half] == names[half:]
    for place, item in enumerate(items):
        for other in seen.setdefault(item.name.normalized, []):
            if item.block and other.block and _repeats(item, other):
                is_unlike = item.block.shape != other.block.shape or not item.quantity
                copies[place] = is_unlike or is_doubled
        if not copies.get(place):
            seen[item.name.normalized].append(item)
    return copies


def _strays(items: list[Item]) -> list[int]:
    """Where the surest item has a quantity, those that look different and have none are adverts, unless they add up."""
    blocks = [item.block for item in items if item.block]
    surest = max(blocks, key=lambda block: block.worth, default=None)
    if not surest or not surest.has_quantity:
        return []
    return [place for place, block in enumerate(blocks) if not block.has_quantity and block.shape != surest.shape]


def _repeats(item: Item, other: Item) -> bool:
    """A copy may leave things out, but says nothing else."""
    words, other_words = (set(re.findall(r"\w+", each.variant or "")) for each in (item, other))
    is_priced_apart = item.amounts and other.amounts and set(item.amounts).isdisjoint(other.amounts)
    return (words <= other_words or other_words <= words) and not is_priced_apart


def _best_total(totals: list[Total]) -> Total | None:
    ranked = sorted(totals, key=lambda total: -score(total.features))
    rival = next((total for total in ranked if total.money.amount != ranked[0].money.amount), None)
    is_close = rival and score(ranked[0].features) - score(rival.features) < MARGIN
    return ranked[0] if ranked and not is_close else None


def _unnamed_total(items: list[Item], lines: list[Line]) -> Purchase | None:
    """Whatever its label, the last sum is the total if the others add up to it, with or without a subtotal."""
    sums = [line.money[-1] for line in lines if line.money]
    running, first_sum = Decimal(0), None
    for place, money in enumerate(sums):
        if place > 1 and money.amount == running:
            first_sum = first_sum or money
        else:
            running += -money.amount if money.negative else money.amount
    if (
        not first_sum
        or running != sums[-1].amount
        or (items and items[-1].block and items[-1].block.has_quantity and items[-1].amount == running)
    ):
        return None
    goods = next((place for place, item in enumerate(items) if place and item.amount == first_sum.amount), len(items))
    return Purchase(items[:goods], sums[-1], is_only_paid=True)


def _is_out_of_scale(item: Item, total: Total) -> bool:
    """Plain text made from HTML writes raised cents as "17900€"."""
    return item.amount is not None and item.amount > 20 * total.money.amount
