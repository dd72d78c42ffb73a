"""Which units a mail or a decision means: by name and variant, then by amount. In doubt, none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import product
from math import prod

from mailbot.domain.decision import ChosenItem
from mailbot.domain.item import LineItem, with_plain_sizes
from mailbot.orders.parcels import same_item
from mailbot.orders.returns.records import Unit

Rank = Callable[[Unit], int]  # of like units, the lowest is meant

_MOST_COMBINATIONS = 4096
_CENTS = Decimal("0.05")


def units_named(named: Iterable[LineItem], units: list[Unit], rank: Rank) -> list[Unit] | None:
    """None unless every named item is found."""
    chosen: list[Unit] = []
    for item in named:
        free = [unit for unit in units if unit not in chosen]
        fitting = _by_words(item, units)
        if fitting and all(unit in chosen for unit in fitting):
            continue  # the mail lists it twice
        if not (found := _among(item, [unit for unit in fitting if unit in free] or _by_price(item, free), rank)):
            return None
        for unit in found:
            if unit.price is None and item.amount is not None:
                unit.price = item.amount / len(found)
        chosen += found
    return chosen


def units_worth(amount: Decimal, units: list[Unit]) -> list[Unit]:
    """The one set of units that comes to this sum, before or after discounts and tax."""
    rows = list(_by_row(units).values())
    if any(unit.price is None for unit in units) or prod(len(row) + 1 for row in rows) > _MOST_COMBINATIONS:
        return []
    fitting = []
    for counts in product(*(range(len(row) + 1) for row in rows)):
        chosen = [unit for row, count in zip(rows, counts, strict=True) for unit in row[:count]]
        sums = (sum(getattr(unit, kind) or 0 for unit in chosen) for kind in ("price", "value", "promised"))
        if chosen and any(abs(each - amount) <= _CENTS for each in sums):
            fitting.append(chosen)
    return fitting[0] if len(fitting) == 1 else []


def units_chosen(chosen: ChosenItem, units: list[Unit], rank: Rank) -> list[Unit]:
    """A new reading may have moved or reworded the item since the user chose it."""
    item = LineItem(name=chosen.name, variant=chosen.variant)
    exact = [unit for unit in units if unit.item and (unit.item.name, unit.item.variant) == (item.name, item.variant)]
    rows = _by_row(exact or _by_words(item, units))
    row = rows.get(chosen.index) or (next(iter(rows.values())) if exact or len(rows) == 1 else [])
    return sorted(row, key=rank)[: chosen.quantity]


def rows_named(name: str, units: list[Unit]) -> list[Unit]:
    return _by_words(LineItem(name=name), units)


def are_alike(one: LineItem, other: LineItem) -> bool:
    """A mail that leaves the variant out may mean any."""
    words, other_words = _words(one.variant), _words(other.variant)
    names, other_names = _words(one.name), _words(other.name)
    is_cut_short = any(item.name.endswith(("…", "...")) for item in (one, other)) and same_item(one.name, other.name)
    same_name = is_cut_short or names <= other_names | other_words or other_names <= names | words
    return same_name and (words <= other_words | other_names or other_words <= words | names)


def _among(item: LineItem, fitting: list[Unit], rank: Rank) -> list[Unit]:
    if len(_kinds(fitting)) > 1:
        fitting = _by_price(item, fitting) or fitting
    count = item.quantity or _count_by_amount(item, fitting)
    fitting = sorted(fitting, key=rank)
    likeliest = [unit for unit in fitting if rank(unit) == rank(fitting[0])]
    if not count:
        count = len(likeliest) if likeliest and likeliest[0].goes_in else 1
    is_clear = len(_kinds(likeliest)) == 1 or count >= len(likeliest)
    return fitting[:count] if is_clear else []


def _count_by_amount(item: LineItem, units: list[Unit]) -> int | None:
    price = units[0].price if units else None
    return round(item.amount / price) if item.amount and price else None


def _by_words(named: LineItem, units: list[Unit]) -> list[Unit]:
    """The units that share the most words with it."""
    name, words = _words(named.name), _words(f"{named.name} {named.variant or ''}")
    scores: dict[int, tuple[int, bool]] = {}
    for row, (unit, *_) in _by_row(units).items():
        if not (item := unit.item):
            continue
        own_name, own = _words(item.name), _words(f"{item.name} {item.variant or ''}")
        is_within = name <= own or own_name <= words or same_item(named.name, item.name)
        if is_within or len(name & own_name) * 3 >= max(len(name), len(own_name)) * 2:
            scores[row] = len(words & own), name == own_name
    return [unit for unit in units if unit.row in scores and scores[unit.row] == max(scores.values())]


def _by_price(item: LineItem, units: list[Unit]) -> list[Unit]:
    if not item.amount:
        return []
    each = item.amount / (item.quantity or 1)
    return [u for u in units if any(price and abs(price - each) <= _CENTS for price in (u.price, u.value))]


def _words(text: str | None) -> set[str]:
    words = re.findall(r"\w+", with_plain_sizes(text or "").casefold())
    return {word.removesuffix("s") if len(word) > 3 else word for word in words} - {"size", "color", "colour"}


def _kinds(units: list[Unit]) -> set[tuple[str, str | None]]:
    return {(unit.item.name, unit.item.variant) for unit in units if unit.item}


def _by_row(units: list[Unit]) -> dict[int, list[Unit]]:
    rows: dict[int, list[Unit]] = defaultdict(list)
    for unit in units:
        rows[unit.row].append(unit)
    return dict(rows)
