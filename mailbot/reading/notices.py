"""What a mail says about each of its orders, or a carrier's mail about each of its parcels."""

from dataclasses import replace

from mailbot.domain.item import LineItem
from mailbot.domain.notice import Notice
from mailbot.domain.reading import MailType
from mailbot.reading.classification import Classification
from mailbot.reading.document.layout import Line
from mailbot.reading.extract import links, sale
from mailbot.reading.extract.currency import currency_of
from mailbot.reading.extract.order_ids import SUBJECT
from mailbot.reading.extract.support import support_address
from mailbot.reading.extract.timeline import Timeline
from mailbot.reading.extract.tracking import Tracked
from mailbot.reading.extraction import REVERSALS, Extraction, Section
from mailbot.reading.goods import is_not_goods
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.final_sale import mark_on
from mailbot.reading.policy.windows import applicable
from mailbot.reading.purchase.items import Item
from mailbot.reading.reversal_notices import with_handover, with_reversal
from mailbot.reading.reversals.listed_items import sort_items
from mailbot.reading.reversals.news import is_of_a_replacement
from mailbot.reading.reversals.resent import total_as_placed
from mailbot.reading.senders import has_private_sellers
from mailbot.reading.statements import statements


def notices_of(found: Extraction) -> tuple[Notice, ...]:
    if found.from_carrier and found.classification.cue is Cue.RETURN_RECEIVED:
        return (_receipt(found),)
    if found.from_carrier:
        return tuple(_parcel(found, parcel) for parcel in found.tracked)
    sections = found.sections
    with_goods = [s for s in sections if not s.items or not all(is_not_goods(item.name) for item in s.items)]
    shared = _shared_fields(found)
    return tuple(_order(found, section).model_copy(update=shared) for section in with_goods or sections)


def _shared_fields(found: Extraction) -> dict[str, object]:
    document, domain = found.document, found.sender.domain
    return {
        "policy_link": links.policy_link(document),
        "support_address": support_address(document, domain),
        "custom_made": sale.is_custom_made(document, found.names),
        "bought_in_store": found.classification.type is MailType.CONFIRMATION and sale.is_bought_in_store(document),
        "other_seller": sale.names_another_seller(document, domain),
        "private_sellers": has_private_sellers(domain) or Cue.PRIVATE_SELLER in document.cues,
    }


def _receipt(found: Extraction) -> Notice:
    """A carrier's word that it has a return."""
    numbers = tuple(each.number for each in found.tracked)
    ids = (each.value for each in found.order_ids if each.is_the_orders and each.value not in numbers)
    return with_handover(Notice(order_id=next(ids, None), return_tracking_numbers=numbers), found)


def _parcel(found: Extraction, parcel: Tracked) -> Notice:
    """A notice about several parcels may give each its own news and day, on its own line."""
    if parcel.is_return or found.classification.type is MailType.RETURN:
        return Notice(return_tracking_numbers=(parcel.number,))
    classification, lines = found.classification, found.document.main
    if len(found.tracked) > 1 and parcel.place != SUBJECT:
        end = min((each.place for each in found.tracked if each.place > parcel.place), default=parcel.place + 4)
        own = lines[parcel.place : end]
        if said := [statement for line in own for statement in statements(line)]:
            classification, lines = Classification(said[0].cue, [], said), own
    link = links.tracking_link(found.document, [parcel.number])
    notice = Notice(tracking_numbers=(parcel.number,), tracking_link=link)
    return _with_parcel_dates(notice, replace(found.timeline, classification=classification), lines)


def _order(found: Extraction, section: Section) -> Notice:
    document, kind, is_alone = found.document, found.classification.type, len(found.sections) == 1
    names = found.names if is_alone else [item.name for item in section.items]
    outbound = [each.number for each in section.tracked if not each.is_return and kind is not MailType.RETURN]
    lines = document.main if is_alone else section.lines + _shared_lines(found)
    notice = Notice(
        order_id=section.order_id,
        tracking_numbers=tuple(outbound),
        return_tracking_numbers=tuple(each.number for each in section.tracked if each.number not in outbound),
        charges=section.purchase.charges,
        purchase_date=found.timeline.ordered(lines + document.progress, is_confirmation=kind is MailType.CONFIRMATION),
        preorder=kind is MailType.CONFIRMATION and Cue.PREORDER in document.cues,
        more_to_come=kind not in REVERSALS and Cue.MORE_TO_COME in document.cues,
        return_portal_link=links.return_link(document),
        tracking_link=None if kind in REVERSALS else links.tracking_link(document, outbound),
    )
    notice = _with_policy(notice, found, section, names)
    if kind in REVERSALS:
        return with_reversal(notice, found, section)
    items = [item for item in section.items if item.name in names] or [Item(name) for name in names]
    if is_of_a_replacement(document):
        items = sort_items(items, section.lines).replacements or items
        notice = notice.model_copy(update={"is_replacement": True})
    notice = _with_items(notice, items, found.policy.final_sale_quote)
    if (total := section.purchase.total) and (kind is MailType.CONFIRMATION or not section.purchase.is_only_paid):
        currency = currency_of(total, document, found.sender.domain)
        notice = notice.model_copy(
            update={"amount": total_as_placed(total.amount, section.purchase, section.lines), "currency": currency}
        )
    return _with_parcel_dates(notice, found.timeline, lines)


def _with_items(notice: Notice, found: list[Item], final_sale_quote: str | None) -> Notice:
    """The order is final sale when the mail says so of all of it, or of each item."""
    items = [item for item in found if not is_not_goods(item.name)] or found
    marks = [mark_on(item) for item in items]
    if final_sale_quote and any(mark and (mark in final_sale_quote or final_sale_quote in mark) for mark in marks):
        final_sale_quote = None  # "This item cannot be returned", under one of them
    rows = tuple(
        LineItem(
            name=item.name.text,
            variant=item.variant,
            quantity=item.quantity,
            amount=item.amount,
            final_sale=bool(mark or final_sale_quote),
        )
        for item, mark in zip(items, marks, strict=True)
    )
    quote = final_sale_quote or (marks[0] if marks and all(marks) else None)
    return notice.model_copy(update={"items": rows, "final_sale_quote": quote})


def _shared_lines(found: Extraction) -> list[Line]:
    first = min((each.place for each in found.order_ids if each.place != SUBJECT), default=0)
    return found.document.main[: first + 1]


def _with_parcel_dates(notice: Notice, timeline: Timeline, lines: list[Line]) -> Notice:
    cue, sent_on = timeline.classification.cue, timeline.document.sent_on
    if cue is Cue.DELIVERED:
        return notice.model_copy(
            update={"delivery_date": timeline.delivered(lines), "ship_date": timeline.shipped(lines)}
        )
    if cue in (Cue.SHIPPED, Cue.IN_TRANSIT):
        stated = timeline.shipped(lines)
        stated = stated if stated and stated <= sent_on else None
        return notice.model_copy(
            update={"ship_date": stated or sent_on, "in_transit": cue is Cue.IN_TRANSIT and not stated}
        )
    return notice


def _with_policy(notice: Notice, found: Extraction, section: Section, names: list[Passage]) -> Notice:
    policy = found.policy
    windows = applicable(policy.offers, names)
    if found.classification.type in REVERSALS:
        # Days to post a return count from its approval, which is no event of the order.
        windows = tuple(window for window in windows if window.starts)
    own = [last_day for line, last_day in policy.last_days if line in section.lines]
    return notice.model_copy(
        update={
            "windows": windows,
            "last_days": tuple(
                dict.fromkeys(own if own and len(found.sections) > 1 else (day for _, day in policy.last_days))
            ),
            "drop_off_windows": tuple(dict.fromkeys(policy.drop_off_windows)),
        }
    )
