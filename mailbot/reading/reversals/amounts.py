"""The money of a reversal: the refund, the part of it that is credit, and the fees kept back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.money import WrittenMoney, find_money
from mailbot.reading.language.passage import Passage

CREDITS = (Cue.CREDIT, Cue.GIFT_CARD, Cue.CREDIT_ISSUED)
REFUNDS = (Cue.REFUND_TOTAL, Cue.REFUND_WORD, Cue.REFUNDED, Cue.REFUND_PROMISED, Cue.MONEY_BACK, Cue.CREDIT_ISSUED)

_DESTINATIONS = (*CREDITS, Cue.MEANS_OF_PAYMENT, Cue.TO_THE_CARD)
_PARTS = (Cue.SHIPPING_COST, Cue.TAX, Cue.SUBTOTAL, Cue.DISCOUNT, Cue.REFUND_PART)
_PERCENT = re.compile(r"(?<![\d.,])(\d\d?) ?%")
_LONGEST_LABEL = 70
_REACH = 30  # characters between a sum and the words for it
_MOST_SUMS = 200


@dataclass(frozen=True)
class _Written:
    """A sum with the words on each side of it, as far as the next sum or the sentence's end."""

    money: WrittenMoney
    before: Passage
    after: Passage
    sentence: Passage
    is_a_row: bool

    @property
    def amount(self) -> Decimal:
        return self.money.amount

    def is_followed_by(self, *cues: Cue, reach: int = _REACH) -> bool:
        return any(tag.start <= reach for tag in self.after.find(*cues))

    def goes_to(self, *cues: Cue) -> bool:
        if self.is_a_row:
            return self.before.has(*cues) or self.after.has(*cues)
        named = self.after.longest(*_DESTINATIONS)[:1] or self.before.longest(*_DESTINATIONS)[-1:]
        return any(tag.cue in cues for tag in named)


@dataclass(frozen=True)
class Amounts:
    refund: Decimal | None = None  # the mail's news tells whether it is paid or only promised
    credit: Decimal | None = None  # of the refund, where the sums themselves say so
    fee: Decimal | None = None
    fee_percent: int | None = None


def read_amounts(lines: list[Line], subject: Passage) -> Amounts:
    written = list(_written(lines))[:_MOST_SUMS]
    are_all_negative = all(each.money.negative for each in written if each.is_a_row and each.amount)
    fees = [each for each in written if _is_a_fee(each, by_its_sign=not are_all_negative)]
    others = [each for each in written if each.amount and each not in fees and not _is_another_refund(each)]
    rows, prose = [each for each in others if each.is_a_row], [each for each in others if not each.is_a_row]
    in_subject = [_in_prose(subject, money) for money in find_money(subject)]
    destinations = _destinations(rows)
    parts = _total(rows) or _said(prose) or destinations or _only_parts(rows) or _said(in_subject)
    refund = _sum(parts)
    # The rows tell where the money goes only if they add up to it.
    split = destinations if _sum(destinations) == refund else _shares(prose, refund) or parts
    credit = _sum([each for each in split if each.goes_to(*CREDITS)])
    return Amounts(refund, credit, _fee(fees), _fee_percent(lines))


def _sum(parts: list[_Written]) -> Decimal | None:
    return sum((each.amount for each in parts), Decimal()) or None


def _written(lines: list[Line]) -> Iterator[_Written]:
    for index, line in enumerate(lines):
        for sentence in line.sentences if line.money else ():
            sums = find_money(sentence)
            for money in sums:
                each = _in_prose(sentence, money, sums)
                label = each.before
                if len(sums) == 1 and index and not _has_words(label) and len(each.after.text) < 6:
                    label = _label_above(lines, index) or label
                is_short = len(label.text) <= _LONGEST_LABEL and _has_words(label)
                is_set_off = label is not each.before or label.text.rstrip(" -").endswith(("\t", ":"))
                ends_it = not each.after.has(Cue.PROSE) and len(each.after.text) < _REACH
                is_a_row = is_short and ends_it and (is_set_off or not (label.has(Cue.PROSE) or each.after.text[5:]))
                runs_on = len(sums) > 1 and sentence.has(Cue.PROSE) and "\t" not in sentence.text
                yield _Written(money, label, each.after, sentence, is_a_row and not runs_on)


def _in_prose(sentence: Passage, money: WrittenMoney, sums: list[WrittenMoney] | None = None) -> _Written:
    start = max((other.end for other in sums or () if other.end <= money.start), default=0)
    end = min((other.start for other in sums or () if other.start >= money.end), default=None)
    return _Written(money, sentence.cut(start, money.start), sentence.cut(money.end, end), sentence, False)


def _has_words(passage: Passage) -> bool:
    return sum(map(str.isalpha, passage.normalized)) > 1


def _label_above(lines: list[Line], index: int) -> Passage | None:
    above = lines[index - 1]
    return None if above.money else above.sentences[-1]


def _is_a_fee(each: _Written, *, by_its_sign: bool) -> bool:
    if each.sentence.has(Cue.FEE_WAIVED):
        return False
    if each.is_a_row:
        if each.before.has(Cue.REFUND_TOTAL, Cue.REFUND_PROMISED) or each.before.has(Cue.DISCOUNT):
            return False
        is_taken_off = by_its_sign and each.money.negative and not each.before.has(*REFUNDS)
        return each.before.has(Cue.RETURN_FEE, Cue.DEDUCTED) or (
            is_taken_off and each.before.has(Cue.FEE, Cue.SHIPPING_COST, Cue.RETURN_LABEL)
        )
    end = len(each.before.text)
    if each.after.starts_with(Cue.DISCOUNT) or each.before.just_before(end, Cue.REFUNDED, Cue.REFUND_OF, reach=2):
        return False
    if each.is_followed_by(Cue.LESS, reach=3):
        return False  # "$64 less a fee"
    return bool(
        each.before.just_before(end, Cue.LESS, Cue.DEDUCTED, reach=8)
        or each.before.just_before(end, Cue.RETURN_FEE, Cue.FEE, reach=12)
        or each.is_followed_by(Cue.RETURN_FEE, Cue.FEE, reach=6)
        or each.is_followed_by(Cue.DEDUCTED, reach=15)
    )


def _fee(fees: list[_Written]) -> Decimal | None:
    """A sentence may explain a fee that has a row, and small print may list fees that were not charged."""
    rows = [each for each in fees if each.is_a_row]
    stated = rows or [each for each in fees if not each.sentence.has(Cue.SUPPOSING)] or fees[:1]
    return _sum(list({each.amount: each for each in stated}.values()))


def _fee_percent(lines: list[Line]) -> int | None:
    about_fees = (each for line in lines if line.has(Cue.RETURN_FEE) for each in line.sentences)
    for sentence in about_fees:
        is_stated = sentence.has(Cue.RETURN_FEE) and not sentence.has(Cue.SUPPOSING, Cue.FEE_WAIVED)
        if is_stated and (percent := _PERCENT.search(sentence.normalized)):
            return int(percent[1])
    return None


def _is_another_refund(each: _Written) -> bool:
    """One that was paid before, or the rest that is still to come."""
    others = (Cue.EARLIER_REFUND, Cue.MORE_FOLLOWS, Cue.STILL_OWED)
    if each.is_a_row:
        return each.before.has(*others)
    return bool(each.before.just_before(len(each.before.text), *others, reach=15))


def _is_a_destination(row: _Written) -> bool:
    return row.goes_to(*_DESTINATIONS) and not row.before.has(*_PARTS, Cue.VALIDITY)


def _total(rows: list[_Written]) -> list[_Written]:
    named = [each for each in rows if each.before.has(*REFUNDS) and not _is_a_destination(each)]
    totals = [each for each in named if each.before.has(Cue.TOTAL) and not each.before.has(Cue.SUBTOTAL, Cue.NOT_TOTAL)]
    whole = [each for each in named if not each.before.has(*_PARTS)]
    if totals or len(whole) < 2:
        return (totals or whole)[-1:]
    largest = max(whole, key=lambda each: each.amount)
    if _sum(whole) == 2 * largest.amount:
        return [largest]
    # Rows with one label and different sums are one for each item.
    is_a_list = len({each.before.normalized for each in whole}) == 1 and len({each.amount for each in whole}) > 1
    return whole if is_a_list else whole[-1:]


def _destinations(rows: list[_Written]) -> list[_Written]:
    """Beside an order's own payments, only those that are called refunds."""
    places = [each for each in rows if _is_a_destination(each)]
    refunded = [each for each in places if each.before.has(*REFUNDS)]
    has_payments = any(
        each.before.has(Cue.TOTAL, Cue.GRAND_TOTAL, Cue.PAID) and not each.before.has(*REFUNDS) for each in rows
    )
    if has_payments or any(not each.before.has(Cue.CREDIT_ISSUED) for each in refunded):
        places = refunded
    # Credit is often named twice, as in "Credit issued" and "Your gift card".
    as_credit = [each for each in places if each.goes_to(*CREDITS)]
    return [each for each in places if each not in as_credit] + as_credit[-1:]


def _only_parts(rows: list[_Written]) -> list[_Written]:
    """As in "Item refund" and "Tax refund", with no total."""
    parts = [each for each in rows if each.before.has(*REFUNDS)]
    return [] if len({each.money.negative for each in parts}) > 1 else parts


def _said(prose: list[_Written]) -> list[_Written]:
    """From the first sentence that gives a refund its sum, and from those after it that name another destination."""
    sentences: dict[int, list[_Written]] = {}
    for each in prose:
        is_an_offer = not each.sentence.has(Cue.REFUNDED) and bool(
            each.sentence.find(Cue.SUPPOSING, Cue.ADVERT, unless=(Cue.REFUND_PROMISED,))
        )
        if each.sentence.has(*REFUNDS, *CREDITS, Cue.TO_THE_CARD) and not is_an_offer:
            sentences.setdefault(id(each.sentence), []).append(each)
    said = list(filter(None, map(_in_one_sentence, sentences.values())))
    if len(said) > 1 and all(len(parts) == 1 for parts in said[:2]):
        (one,), (other,) = said[:2]
        are_sent = one.goes_to(*_DESTINATIONS) and other.goes_to(*_DESTINATIONS)
        is_a_choice = other.sentence.has(Cue.OR, Cue.EXTRA) or other.sentence.has(Cue.PAID)
        if are_sent and one.goes_to(*CREDITS) != other.goes_to(*CREDITS) and not is_a_choice:
            return [one, other]
    return said[0] if said else []


def _in_one_sentence(sums: list[_Written]) -> list[_Written]:
    largest = max(sums, key=lambda each: each.amount)
    sent = [each for each in sums if each.is_followed_by(*_DESTINATIONS)]
    if len(sums) > 2 and _sum(sums) == 2 * largest.amount and len(sent) > 1:
        return [largest]
    if len(sent) > 1 and sent[0].after.has(Cue.AND) and not sums[0].sentence.has(Cue.OR):
        return sent
    led = [each for each in sums if each.before.just_before(len(each.before.text), *REFUNDS, Cue.REFUND_OF, reach=8)]
    followed = [each for each in sums if each.is_followed_by(*REFUNDS, *_DESTINATIONS, reach=12)]
    is_a_price = sums[0].is_followed_by(Cue.PRODUCT, Cue.ORDER, reach=2)
    return (led or followed or (sums if len(sums) == 1 and not is_a_price else []))[:1]


def _shares(prose: list[_Written], refund: Decimal | None) -> list[_Written]:
    sent = [each for each in prose if each.is_followed_by(*_DESTINATIONS) and each.amount != refund]
    return sent if _sum(sent) == refund else []
