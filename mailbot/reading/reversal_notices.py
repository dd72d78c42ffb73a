"""A notice, completed with all that its cancellation, return or refund says."""

from decimal import Decimal

from mailbot.domain.item import LineItem
from mailbot.domain.notice import Notice, RefundTime
from mailbot.domain.reading import MailType
from mailbot.reading.document.document import Document
from mailbot.reading.extraction import Extraction, Section
from mailbot.reading.language.cues import Cue
from mailbot.reading.purchase.items import Item
from mailbot.reading.reversals import handover
from mailbot.reading.reversals.amounts import Amounts, read_amounts
from mailbot.reading.reversals.credit import credit_expiry, is_all_credit
from mailbot.reading.reversals.listed_items import Sides, refunded_of_the_order, sort_items
from mailbot.reading.reversals.sentences import affirms, told
from mailbot.reading.reversals.worded_items import items_in_words

_TOP_LINES = 8
_CENT = Decimal("0.01")


def with_reversal(notice: Notice, found: Extraction, section: Section) -> Notice:
    document, kind = found.document, found.classification.type
    amounts = read_amounts(section.lines, document.headline)
    sides = _sides(found, section, amounts)
    is_adjustment = kind is MailType.REFUND and _is_an_adjustment(found)
    in_part = is_adjustment or sides.has_others or _says_part(document)
    news = found.classification.in_subject + found.classification.in_body
    notice = notice.model_copy(
        update={
            "items": _rows(sides.going_back),
            "replacements": _rows(sides.replacements),
            "in_part": in_part,
            "in_full": not in_part and any(statement.sentence.has(Cue.WHOLE) for statement in news),
            "is_adjustment": is_adjustment,
            "is_exchange": bool(sides.replacements) or (kind is MailType.RETURN and _is_an_exchange(document)),
        }
    )
    notice = _with_money(notice, found, section, amounts)
    return notice if kind is MailType.CANCELLATION else with_handover(notice, found)


def with_handover(notice: Notice, found: Extraction) -> Notice:
    document, handed_over = found.document, found.classification.cue is Cue.RETURN_RECEIVED
    others = {each.value for each in found.order_ids} | {each.number for each in found.tracked}
    return notice.model_copy(
        update={
            "handed_over": handed_over,
            "handed_over_on": handover.handed_over_on(document, found.timeline.day_first) if handed_over else None,
            "return_number": handover.return_number(document, others),
            "drop_off_place": handover.drop_off_place(document) if found.is_approval else None,
        }
    )


def _rows(items: list[Item]) -> tuple[LineItem, ...]:
    return tuple(
        LineItem(name=item.name.text, variant=item.variant, quantity=item.quantity, amount=item.amount)
        for item in items
    )


def _sides(found: Extraction, section: Section, amounts: Amounts) -> Sides:
    shop, purchase = found.sender.name, section.purchase
    listed = sort_items([item for item in section.items if item.name.text.casefold() != shop.casefold()], section.lines)
    refund, total = amounts.refund, purchase.total
    # Under the order's own total, the list is the order's and not the refund's.
    is_the_order = refund and total and refund + (amounts.fee or 0) + (purchase.charges.postage or 0) < total.amount
    is_unmarked = len(listed.going_back) > 1 and not listed.has_others
    if refund and is_the_order and is_unmarked and found.classification.type is MailType.REFUND:
        listed = Sides(refunded_of_the_order(listed.going_back, purchase, refund), has_others=True)
    if listed.going_back or len(found.sections) > 1:
        return listed
    worded = items_in_words(found.document, shop)
    return Sides(worded.going_back, listed.replacements or worded.replacements, listed.has_others)


def _says_part(document: Document) -> bool:
    sentences = (sentence for line in document.main for sentence in line.sentences)
    return document.headline.has(Cue.PART) or any(s.has(Cue.PART) and not s.has(Cue.CONDITION) for s in sentences)


def _is_an_adjustment(found: Extraction) -> bool:
    """A late return that is taken "as a courtesy" is still a return."""
    if found.classification.saying(Cue.RETURN_RECEIVED, Cue.CANCELLED):
        return False
    sentences = told(found.document, _TOP_LINES)
    if any(
        affirms(each, Cue.RETURN, unless=(Cue.NOT_NEWS, Cue.REFUNDED)) and each.has(Cue.REFUNDED) for each in sentences
    ):
        return False
    return any(
        affirms(each, Cue.ADJUSTMENT) or (each.has(Cue.ADJUSTMENT) and each.has(Cue.REFUNDED)) for each in sentences
    )


def _is_an_exchange(document: Document) -> bool:
    sentences = (each for each in told(document, _TOP_LINES) if not each.has(Cue.BUTTON, Cue.UNFULFILLED))
    return any(
        affirms(each, Cue.EXCHANGE, Cue.REPLACEMENT, unless=(Cue.NO_EXCHANGE, Cue.SPARE_PART)) for each in sentences
    )


def _with_money(notice: Notice, found: Extraction, section: Section, amounts: Amounts) -> Notice:
    document, kind, sentences = found.document, found.classification.type, told(found.document)
    is_paid = kind is MailType.REFUND or (kind is MailType.CANCELLATION and _says_paid(found))
    is_paid = is_paid or (amounts.refund is not None and _is_completed(found))
    is_free = kind is MailType.CANCELLATION and Cue.NOT_CHARGED in document.cues and not is_paid
    is_promised = not (is_paid or is_free) and (
        amounts.refund is not None or any(affirms(each, Cue.REFUND_PROMISED) for each in sentences)
    )
    refund = amounts.refund or (_plain_total(notice, section) if is_paid else None)
    is_credit = is_all_credit(document) or (refund is not None and amounts.credit == refund)
    credit = (amounts.credit or (refund if is_credit else None)) if is_paid else None
    wait = max(found.refund_waits, key=lambda each: each.weeks, default=None)
    return notice.model_copy(
        update={
            "refund_amount": refund if is_paid else None,
            "refund_promised": refund if is_promised else None,
            "promises_refund": is_promised,
            "refund_fee": amounts.fee or _fee_by_percent(amounts, notice),
            "refund_fee_percent": amounts.fee_percent,
            "refund_time": wait and RefundTime(days=wait.days, business=wait.is_business),
            "as_credit": is_credit,
            "credit_amount": credit,
            "credit_expires_on": credit_expiry(document, found.timeline.day_first) if credit else None,
            "more_follows": is_paid and any(affirms(each, Cue.MORE_FOLLOWS) for each in sentences),
            # The day on which credit lapses is no day to return by.
            "last_days": () if credit or (is_credit and not found.is_approval) else notice.last_days,
        }
    )


def _says_paid(found: Extraction) -> bool:
    """Of a cancellation. The bare word in "Cancellation and refund" pays nothing."""
    return any(statement.tag.cue is Cue.REFUNDED for statement in found.classification.saying(Cue.REFUNDED))


def _is_completed(found: Extraction) -> bool:
    """A finished return's mail is often the shop's last, and its sum is paid unless it is worded as still to come."""
    if found.classification.cue is not Cue.RETURN_RECEIVED or Cue.REFUND_PROMISED in found.document.cues:
        return False
    return any(affirms(each, Cue.RETURN_COMPLETED) for each in told(found.document, _TOP_LINES))


def _plain_total(notice: Notice, section: Section) -> Decimal | None:
    """A refund's only total is its sum, unless the mail lists more of the order than is refunded."""
    purchase = section.purchase
    if purchase.refund or not purchase.total:
        return (purchase.refund.amount or None) if purchase.refund else None
    listed, meant = (sum(item.amount or 0 for item in items) for items in (section.items, notice.items))
    is_the_orders = notice.in_part and meant < listed <= purchase.total.amount + (purchase.charges.discount or 0)
    return None if is_the_orders else purchase.total.amount


def _fee_by_percent(amounts: Amounts, notice: Notice) -> Decimal | None:
    if not (percent := amounts.fee_percent):
        return None
    if notice.items and all(item.amount for item in notice.items):
        return (sum((item.amount or Decimal() for item in notice.items), Decimal()) * percent / 100).quantize(_CENT)
    return amounts.refund and (amounts.refund * percent / (100 - percent)).quantize(_CENT)
