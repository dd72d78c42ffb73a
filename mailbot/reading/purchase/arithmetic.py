"""The ways in which charges and discounts lead from the goods to a total."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from mailbot.reading.purchase.sums import LabelledSum, SumKind

Steps = list[tuple[LabelledSum, int]]  # each sum that counts, with its sign

ROUNDING = (Decimal(0), Decimal("0.01"), Decimal("-0.01"))

# The usual sign comes first. Tax may be included already, and a discount repeated or already taken off.
_SIGNS = {
    SumKind.POSTAGE: (1, 0),
    SumKind.POSTAGE_DISCOUNT: (-1, 0),
    SumKind.TAX: (1, 0),
    SumKind.DISCOUNT: (-1, 0),
    SumKind.GIFT_CARD: (-1, 0),
    SumKind.PAYMENT: (0, -1),
    SumKind.OTHER: (1, 0, -1),
}
_MOST_STEPS = 10
_MOST_SURPRISES = 3


def ways_to(total: Decimal, above: list[LabelledSum]) -> Iterator[tuple[Decimal, Steps]]:
    """Each amount from which these sums lead to the total, with the fewest unusual signs first."""
    rows = [each for each in above if each.kind in _SIGNS and each.amount and not each.in_a_sentence][-_MOST_STEPS:]
    usual = [_SIGNS[each.kind][0] for each in rows]
    start = total - sum(each.amount * sign for each, sign in zip(rows, usual, strict=True))
    surprises = [(place, sign) for place, each in enumerate(rows) for sign in _SIGNS[each.kind][1:]]
    for count in range(_MOST_SURPRISES + 1):
        for chosen in combinations(surprises, count):
            if len(signs := dict(chosen)) == count:
                base = start - sum(rows[place].amount * (sign - usual[place]) for place, sign in chosen)
                steps = [(each, signs.get(place, usual[place])) for place, each in enumerate(rows)]
                yield base, [step for step in steps if step[1]]


def steps_between(base: Decimal, above: list[LabelledSum], total: Decimal) -> Steps | None:
    return next((steps for start, steps in ways_to(total, above) if start - base in ROUNDING), None)
