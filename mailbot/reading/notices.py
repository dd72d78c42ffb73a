"""What a mail says about each of its orders, or a carrier's mail about each of its parcels."""

from dataclasses import replace

from mailbot.domain.notice import Mention
from mailbot.domain.reading import MailType
from mailbot.reading.classification import News
from mailbot.reading.document.layout import Line
from mailbot.reading.extract import links, totals
from mailbot.reading.extract.order_ids import SUBJECT
from mailbot.reading.extract.timeline import Timeline
from mailbot.reading.extract.tracking import Tracked
from mailbot.reading.extraction import Findings, Section
from mailbot.reading.goods import is_not_goods
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.final_sale import every_item_marked
from mailbot.reading.policy.windows import applicable
from mailbot.reading.statements import statements

AFTERMATH = (MailType.CANCELLATION, MailType.RETURN, MailType.REFUND)


def mentions_of(found: Findings) -> tuple[Mention, ...]:
    if found.from_carrier:
        return tuple(_parcel(found, parcel) for parcel in found.tracked)
    sections = found.sections
    with_goods = [s for s in sections if not s.items or not all(is_not_goods(item.name) for item in s.items)]
    return tuple(_order(found, section) for section in with_goods or sections)


def _parcel(found: Findings, parcel: Tracked) -> Mention:
    """A notice about several parcels may give each its own news and day, on its own line."""
    if parcel.is_return or found.news.type is MailType.RETURN:
        return Mention(return_tracking_numbers=(parcel.number,))
    news, lines = found.news, found.letter.main
    if len(found.tracked) > 1 and parcel.place != SUBJECT:
        end = min((each.place for each in found.tracked if each.place > parcel.place), default=parcel.place + 4)
        own = lines[parcel.place : end]
        if said := [statement for line in own for statement in statements(line)]:
            news, lines = News(said[0].cue, [], said), own
    link = links.tracking_link(found.letter, [parcel.number])
    mention = Mention(tracking_numbers=(parcel.number,), tracking_link=link)
    return _with_parcel_dates(mention, replace(found.timeline, news=news), lines)


def _order(found: Findings, section: Section) -> Mention:
    letter, kind, is_alone = found.letter, found.news.type, len(found.sections) == 1
    names = found.names if is_alone else [item.name for item in section.items]
    outbound = [each.number for each in section.tracked if not each.is_return and kind is not MailType.RETURN]
    lines = letter.main if is_alone else section.lines + _shared_lines(found)
    mention = Mention(
        order_id=section.order_id,
        tracking_numbers=tuple(outbound),
        return_tracking_numbers=tuple(each.number for each in section.tracked if each.number not in outbound),
        items=tuple(name.text for name in [name for name in names if not is_not_goods(name)] or names),
        purchase_date=found.timeline.ordered(lines + letter.progress, is_confirmation=kind is MailType.CONFIRMATION),
        preorder=kind is MailType.CONFIRMATION and Cue.PREORDER in letter.cues,
        more_to_come=kind not in AFTERMATH and Cue.MORE_TO_COME in letter.cues,
        return_portal_link=links.return_link(letter),
        tracking_link=None if kind in AFTERMATH else links.tracking_link(letter, outbound),
    )
    mention = _with_terms(mention, found, section, names)
    if kind in AFTERMATH:
        return _with_aftermath(mention, found, section)
    total = totals.find_total(section.lines, or_paid=kind is MailType.CONFIRMATION)
    if total := total or (totals.marked_up_total(letter) if is_alone else None):
        currency = totals.currency_of(total, letter, found.sender.domain)
        mention = mention.model_copy(update={"amount": total.amount, "currency": currency})
    return _with_parcel_dates(mention, found.timeline, lines)


def _shared_lines(found: Findings) -> list[Line]:
    first = min((each.place for each in found.order_ids if each.place != SUBJECT), default=0)
    return found.letter.main[: first + 1]


def _with_parcel_dates(mention: Mention, timeline: Timeline, lines: list[Line]) -> Mention:
    cue, sent_on = timeline.news.cue, timeline.letter.sent_on
    if cue is Cue.DELIVERED:
        return mention.model_copy(
            update={"delivery_date": timeline.delivered(lines), "ship_date": timeline.shipped(lines)}
        )
    if cue in (Cue.SHIPPED, Cue.IN_TRANSIT):
        stated = timeline.shipped(lines)
        stated = stated if stated and stated <= sent_on else None
        return mention.model_copy(
            update={"ship_date": stated or sent_on, "in_transit": cue is Cue.IN_TRANSIT and not stated}
        )
    return mention


def _with_terms(mention: Mention, found: Findings, section: Section, names: list[Passage]) -> Mention:
    terms = found.terms
    windows = applicable(terms.offers, names)
    if found.news.type in AFTERMATH:
        # Days to post a return count from its approval, which is no event of the order.
        windows = tuple(window for window in windows if window.starts)
    own = [last_day for line, last_day in terms.last_days if line in section.lines]
    return mention.model_copy(
        update={
            "windows": windows,
            "last_days": tuple(
                dict.fromkeys(own if own and len(found.sections) > 1 else (day for _, day in terms.last_days))
            ),
            "drop_off_windows": tuple(dict.fromkeys(terms.drop_off_windows)),
            "final_sale_quote": terms.final_sale_quote or every_item_marked(section.items),
        }
    )


def _with_aftermath(mention: Mention, found: Findings, section: Section) -> Mention:
    news = found.news
    in_part = Cue.PART in found.letter.headline.cues or any(
        sentence.has(Cue.PART) and not sentence.has(Cue.CONDITION)
        for line in found.letter.main
        for sentence in line.sentences
    )
    is_whole = any(statement.sentence.has(Cue.WHOLE) for statement in news.in_subject + news.in_body)
    refund = totals.find_refund(section.lines, news) if news.saying(Cue.REFUNDED) else None
    return mention.model_copy(
        update={
            "in_part": in_part,
            "in_full": is_whole and not in_part,
            "handed_over": news.cue is Cue.RETURN_RECEIVED,
            "refund_amount": refund.amount if refund and refund.amount else None,
        }
    )
