"""Whether cancellation, return and refund mail covers the whole order. In doubt the card stays open."""

from datetime import date
from decimal import Decimal

from mailbot.domain.card import Status
from mailbot.domain.notice import Notice
from mailbot.domain.order import ReturnSummary
from mailbot.domain.reading import MailType
from mailbot.orders.linking import Source
from mailbot.orders.parcels import same_item

# Shops keep postage and fees. A refund of every item that falls further short than this is a price adjustment.
LEAST_SHARE_OF_A_FULL_REFUND = Decimal("0.75")


def summarize_returns(
    sources: list[Source], items: tuple[str, ...], amount: Decimal | None, delivered: date | None
) -> ReturnSummary:
    cancellations = [source for source in sources if source.facts.type is MailType.CANCELLATION]
    returns = [source for source in sources if source.facts.type is MailType.RETURN]
    handed_over = [source for source in returns if source.notice.handed_over]
    refunds = [source for source in sources if source.facts.type is MailType.REFUND]
    refunded = _total([source.notice for source in refunds])

    status = None
    if _covers_everything(cancellations, items):
        status = Status.CANCELLED
    elif _is_full_refund(refunds, items, refunded, amount):
        status = Status.REFUNDED
    elif _covers_everything(handed_over, items) and not _answers_partial_request(handed_over, returns, items):
        status = Status.RETURNED
    return ReturnSummary(
        status=status,
        return_requested_on=_last_day([source for source in returns if not source.notice.handed_over]),
        returned_on=_last_day(handed_over),
        refunded_on=_last_day([source for source in refunds if source.facts.sent_on >= (delivered or date.min)]),
        refunded=refunded,
        partly_cancelled=bool(cancellations) and status is not Status.CANCELLED,
    )


def _last_day(sources: list[Source]) -> date | None:
    return max((source.facts.sent_on for source in sources), default=None)


def _total(refunds: list[Notice]) -> Decimal | None:
    """Shops announce one refund twice, as issued and as paid, so equal sums count once unless the items differ."""
    distinct: list[Notice] = []
    for refund in refunds:
        twins = [seen for seen in distinct if seen.refund_amount == refund.refund_amount]
        if all(seen.item_names and refund.item_names and seen.item_names != refund.item_names for seen in twins):
            distinct.append(refund)
    sums = [refund.refund_amount for refund in distinct if refund.refund_amount]
    return sum(sums, Decimal()) if sums else None


def _names_every_item(sources: list[Source], items: tuple[str, ...]) -> bool:
    named: list[str] = []
    for source in sources:
        named += [item for item in source.notice.item_names if not any(same_item(item, seen) for seen in named)]
    return bool(named) and len(named) >= len(items)


def _covers_everything(sources: list[Source], items: tuple[str, ...]) -> bool:
    notices = [source.notice for source in sources]
    if any(notice.in_full for notice in notices):
        return True
    if any(notice.in_part for notice in notices):
        # Parts can add up to the whole, but one mail that says "part" is believed.
        return (
            len(items) > 1
            and len({m.item_names for m in notices if m.item_names}) > 1
            and _names_every_item(sources, items)
        )
    return _names_every_item(sources, items) if any(notice.item_names for notice in notices) else bool(notices)


def _answers_partial_request(handed_over: list[Source], returns: list[Source], items: tuple[str, ...]) -> bool:
    """A bare "we have your return" is about whatever the request named."""
    is_bare = not any(source.notice.in_full or source.notice.item_names for source in handed_over)
    return is_bare and not _covers_everything(returns, items)


def _is_full_refund(
    refunds: list[Source], items: tuple[str, ...], refunded: Decimal | None, amount: Decimal | None
) -> bool:
    if not (refunded and amount) or any(source.notice.in_full for source in refunds):
        return _covers_everything(refunds, items)
    if refunded >= amount:
        return True
    is_for_every_item = _covers_everything(refunds, items) and (len(items) == 1 or _names_every_item(refunds, items))
    return is_for_every_item and refunded >= amount * LEAST_SHARE_OF_A_FULL_REFUND
