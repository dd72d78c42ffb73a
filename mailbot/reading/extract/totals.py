"""The order's total as placed, and the sum of a refund."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from mailbot.reading.classification import Classification
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line, values_after
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import WrittenMoney, currency_named, find_money
from mailbot.reading.senders import known

_LABELS = (Cue.REFUND_TOTAL, Cue.NOT_TOTAL, Cue.GRAND_TOTAL, Cue.TOTAL, Cue.GIFT_CARD, Cue.PAID, Cue.CHARGE_ROW)
_TOTALS = (Cue.GRAND_TOTAL, Cue.TOTAL, Cue.PAID)  # best first
_ASIDE = re.compile(r"\([^()]{0,60}\)")
_REACH = 32  # characters between a label and its sum


@dataclass(frozen=True)
class _Sum:
    label: Cue
    money: WrittenMoney


def find_total(lines: list[Line], *, or_paid: bool) -> WrittenMoney | None:
    sums = list(_labelled_sums(lines))
    totals = [each for each in sums if each.label in _TOTALS[: 3 if or_paid else 2] and not each.money.negative]
    gifts = [each for each in sums if each.label is Cue.GIFT_CARD and each.money.amount]
    if not totals:
        return _by_arithmetic(lines) if or_paid else None
    if gifts and (before := [each for each in sums[: sums.index(gifts[0])] if each in totals]):
        return _best(before).money
    total = _best(totals)
    taken_off = [gift.money.amount for gift in gifts if _was_taken_off(gift, total, sums)]
    amount = total.money.amount + sum(taken_off)
    return replace(total.money, amount=amount) if amount else None


def _by_arithmetic(lines: list[Line]) -> WrittenMoney | None:
    """Whatever its label, the last sum is the total if the others add up to it."""
    sums = [line.money[-1] for line in lines if line.money]
    return sums[-1] if len(sums) > 2 and _added_up(sums[:-1]) == sums[-1].amount else None


def _added_up(sums: Iterable[WrittenMoney]) -> Decimal:
    return sum((-money.amount if money.negative else money.amount for money in sums), Decimal())


def _best(totals: list[_Sum]) -> _Sum:
    """The best label; of equal ones the last, in the currency that the order was priced in."""
    best = min(_TOTALS.index(each.label) for each in totals)
    equal = [each for each in totals if _TOTALS.index(each.label) == best]
    alike = [
        each for each in equal if each.money.currency in (equal[0].money.currency, None) or not equal[0].money.currency
    ]
    return next((each for each in reversed(alike) if each.money.amount), alike[-1])


def _was_taken_off(gift: _Sum, total: _Sum, sums: list[_Sum]) -> bool:
    if gift.money.negative or not total.money.amount:
        return True
    charges = (each.money for each in sums[: sums.index(total)] if each.label in (Cue.CHARGE_ROW, Cue.NOT_TOTAL))
    return _added_up(charges) == total.money.amount + gift.money.amount


def _labelled_sums(lines: list[Line]) -> Iterator[_Sum]:
    for index, line in enumerate(lines):
        if not line.has(*_LABELS) or line.heads_a_table or not any(other.money for other in lines[index : index + 2]):
            continue
        read_to = 0
        for label in line.longest(*_LABELS):
            if label.start >= read_to and (money := _sum_after(lines, index, label.end)):
                # "Total incl. VAT" is one label, and so is "Shipping total": the first word decides.
                read_to = label.end + money.end
                is_gift = label.cue is not Cue.GRAND_TOTAL and line.cut(label.start, read_to).has(Cue.GIFT_CARD)
                yield _Sum(Cue.GIFT_CARD if is_gift and label.cue is not Cue.TOTAL else label.cue, money)


def _sum_after(lines: list[Line], index: int, position: int) -> WrittenMoney | None:
    line = lines[index]
    # A label may end inside its aside: "Total (inc. VAT £7.74)".
    around = (aside.end() for aside in _ASIDE.finditer(line.normalized) if aside.start() < position < aside.end())
    if (after_aside := next(around, 0)) and any(money.start >= after_aside for money in line.money):
        position = after_aside
    rest = line.cut(position)
    if rest.text and not line.money and len(line.text) < 50 and len(line.cells) == 1:
        position = len(line.text)  # the label runs on, and its sum is on the next line
    for place, passage in enumerate(values_after(lines, index, position)):
        asides = [aside.span() for aside in _ASIDE.finditer(passage.normalized)]
        sums = find_money(passage)
        money = next((m for m in sums if not any(start < m.start < end for start, end in asides)), None)
        money = money or next(iter(sums), None)
        between = _ASIDE.sub("", passage.normalized[: money.start]).rstrip(" .:\t") if money else ""
        if money and len(between) <= (4 if place else _REACH) and "\n" not in between:
            return replace(money, end=len(line.text)) if place else money
    return None


def find_refund(lines: list[Line], classification: Classification) -> WrittenMoney | None:
    sums = list(_labelled_sums(lines))
    labelled = [each.money for each in sums if each.label is Cue.REFUND_TOTAL]
    in_prose = [money for said in classification.saying(Cue.REFUNDED) for money in find_money(said.sentence)]
    return labelled[-1] if labelled else next(iter(in_prose), None) or find_total(lines, or_paid=False)


def marked_up_total(document: Document) -> WrittenMoney | None:
    price = document.markup.first("Order.price", "Order.totalPrice", "Invoice.totalPaymentDue") or ""
    code = document.markup.first("Order.priceCurrency", "Offer.priceCurrency") or ""
    if not re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]{1,2})?", price) or not Decimal(price):
        return None
    return WrittenMoney(
        0, 0, Decimal(price).quantize(Decimal("0.01")), code if re.fullmatch("[A-Z]{3}", code) else None, False
    )


def currency_of(money: WrittenMoney | None, document: Document, domain: str) -> str | None:
    """A bare number, "$" or "kr" takes its meaning from the mail's other sums, or else from the shop's country."""
    written = [each.currency for line in document.main for each in line.money if each.currency]
    sign = (money and money.currency) or next(iter(written), None)
    if not sign:
        return currency_named(document.text)
    if sign not in ("$", "kr"):
        return sign
    possible = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN") if sign == "$" else ("SEK", "NOK", "DKK")
    named = re.search(rf"\b(?:{'|'.join(possible)})\b", document.text.upper())
    by_country = known()["currencies"].get(domain.rpartition(".")[2])
    codes = [*written, named and named[0], by_country]
    return next((code for code in codes if code in possible), "USD" if sign == "$" else None)
