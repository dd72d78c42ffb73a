"""Proposes totals: each labelled one, before gift cards, with how well the sums above it add up to it."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from mailbot.domain.notice import Charges
from mailbot.reading.language.money import WrittenMoney
from mailbot.reading.purchase.arithmetic import Steps, steps_between
from mailbot.reading.purchase.sums import TOTALS, LabelledSum, SumKind

_NEAR = 6  # cells between two sums of one summary
_CHARGED = (SumKind.POSTAGE, SumKind.POSTAGE_DISCOUNT, SumKind.TAX, SumKind.DISCOUNT)


@dataclass
class Total:
    money: WrittenMoney
    features: dict[str, float]
    charges: Charges = field(default_factory=Charges)
    is_only_paid: bool = False  # a payment, which may be for a part


def propose_totals(sums: list[LabelledSum], amounts: list[Decimal], marked_up: WrittenMoney | None) -> list[Total]:
    """`amounts` are the items', if each has one."""
    rows = [each for each in sums if each.kind in TOTALS and not each.money.negative]
    currency = next((each.money.currency for each in sums if each.money.currency not in (None, "$")), None)
    totals = []
    for row in rows:
        above = summary_above(row, sums)
        steps = _steps(row, above, amounts)
        amount = row.amount + _gift_cards(row, above, steps, sums)
        features: dict[str, float] = {
            row.kind.name.lower(): 1,
            "adds_up": steps is not None,
            "leads_to_a_later_total": _leads_on(row, sums),
            "follows_charges": bool(above) and above[-1].kind not in TOTALS,
            "one_line_only": len(amounts) > 1 and row.amount in amounts and steps is None,
            "other_currency": bool(currency) and row.money.currency not in (None, "$", currency),
            "in_a_sentence": row.in_a_sentence,
            "agrees_with_the_markup": marked_up is not None and marked_up.amount == amount,
        }
        is_only_paid = row.kind is SumKind.PAID and steps is None and not (amounts and sum(amounts) <= row.amount)
        if amount:
            totals.append(Total(replace(row.money, amount=amount), features, _charges(above, steps), is_only_paid))
    if totals and not any(total.features["adds_up"] for total in totals):
        max(totals, key=lambda total: total.money.amount).features["largest"] = 1
    return [*totals, Total(marked_up, {"marked_up_total": 1})] if marked_up else totals


def summary_above(row: LabelledSum, sums: list[LabelledSum]) -> list[LabelledSum]:
    """The sums that stand close above one another, down to this one."""
    end = start = sums.index(row)
    while start and sums[start].index - sums[start - 1].index <= _NEAR:
        start -= 1
    return sums[start:end]


def _steps(row: LabelledSum, above: list[LabelledSum], amounts: list[Decimal]) -> Steps | None:
    """From the items if they lead there, since a subtotal may be net of tax or of a discount."""
    bases = [(sum(amounts, Decimal()), 0)] if amounts else []
    bases += [(each.amount, place + 1) for place, each in enumerate(above) if each.kind in (SumKind.SUBTOTAL, *TOTALS)]
    for base, place in bases:
        steps = steps_between(base, above[place:], row.amount)
        is_a_repeat = place and above[place - 1].kind in TOTALS and not steps
        if steps is not None and not is_a_repeat:
            return steps
    return None


def _leads_on(row: LabelledSum, sums: list[LabelledSum]) -> bool:
    """Whether it is a subtotal in all but name: charges follow it, and then a total that includes them."""
    place = sums.index(row)
    for later in sums[place + 1 : place + 8]:
        if later.kind in TOTALS and later.amount not in (0, row.amount) and row in summary_above(later, sums):
            steps = steps_between(row.amount, sums[place + 1 : sums.index(later)], later.amount)
            if steps and any(each.kind in _CHARGED or sign > 0 for each, sign in steps):
                return True
    return False


def _gift_cards(row: LabelledSum, above: list[LabelledSum], steps: Steps | None, sums: list[LabelledSum]) -> Decimal:
    """What they took off the printed total."""
    if steps is not None and (row.amount or steps):
        is_a_payment = (SumKind.GIFT_CARD, SumKind.PAYMENT)
        taken = [each for each, sign in steps if sign < 0 and each.kind in is_a_payment]
        if taken or row.amount:
            return sum((each.amount for each in taken), Decimal())
    gifts = [each for each in (above if row.amount else sums) if each.kind is SumKind.GIFT_CARD]
    return sum((each.amount for each in gifts if each.money.negative or not row.amount), Decimal())


def _charges(above: list[LabelledSum], steps: Steps | None) -> Charges:
    """Only postage is believed without arithmetic: tax may be included, and a discount already taken off."""
    postage = next((each for each in reversed(above) if each.kind is SumKind.POSTAGE), None)
    if steps is None:
        return Charges(postage=postage.amount if postage else None)

    def added(*kinds: SumKind) -> Decimal:
        return sum((each.amount * sign for each, sign in steps if each.kind in kinds), Decimal("0.00"))

    return Charges(
        discount=-added(SumKind.DISCOUNT) or None,
        tax=added(SumKind.TAX) or None,
        postage=max(added(SumKind.POSTAGE, SumKind.POSTAGE_DISCOUNT), Decimal("0.00")) if postage else None,
    )
