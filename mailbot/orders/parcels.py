"""An order's parcels and their dates. In doubt, two notices are one parcel, and the earlier date counts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from mailbot.domain.notice import Mention
from mailbot.domain.order import Parcel
from mailbot.domain.reading import MailType
from mailbot.orders.linking import PARCEL_NEWS, Source


@dataclass
class _Notices:
    """The mentions of one parcel."""

    tracking_number: str | None = None
    mentions: list[Mention] = field(default_factory=list)

    def parcel(self) -> Parcel:
        return Parcel(
            tracking_number=self.tracking_number,
            items=next((mention.items for mention in self.mentions if mention.items), ()),
            ship_date=_earliest(mention.ship_date for mention in self.mentions if not mention.in_transit),
            in_transit_on=_earliest(mention.ship_date for mention in self.mentions if mention.in_transit),
            delivery_date=_earliest(mention.delivery_date for mention in self.mentions),
        )

    def shares_an_item(self, mention: Mention) -> bool:
        return any(same_item(a, b) for known in self.mentions for a in known.items for b in mention.items)


def same_item(one: str, other: str) -> bool:
    """Shops cut names short and add sizes, so one only has to lie within the other."""
    one, other = (name.casefold().rstrip(".… ") for name in (one, other))
    return one in other or other in one


def parcels_of(sources: list[Source]) -> tuple[Parcel, ...]:
    """`sources` come oldest first."""
    keyed = [source for source in sources if not source.hinted and _is_outbound(source)]
    tracked: dict[str, _Notices] = {}
    for source in keyed:
        for number in source.mention.tracking_numbers:
            tracked.setdefault(number, _Notices(number)).mentions.append(source.mention)
    notices = list(tracked.values())
    untracked = [source.mention for source in keyed if not source.mention.tracking_numbers]
    for mention in untracked:
        if mention.ship_date and not mention.delivery_date:
            _place_shipment(mention, notices)
    _place_deliveries([mention for mention in untracked if mention.delivery_date], notices)
    parcels = [each.parcel() for each in notices]
    dated = [parcel for parcel in parcels if parcel.ship_date or parcel.in_transit_on or parcel.delivery_date]
    return _with_hints(dated or parcels[:1] or [Parcel()], [source for source in sources if source.hinted])


def _is_outbound(source: Source) -> bool:
    return source.facts.type in (MailType.CONFIRMATION, *PARCEL_NEWS)


def _earliest(days: Iterable[date | None]) -> date | None:
    return min(filter(None, days), default=None)


def _holds_other_items(mention: Mention, notices: list[_Notices]) -> bool:
    """Whether the mention is plainly about a parcel that is none of these."""
    return bool(mention.items) and all(each.parcel().items and not each.shares_an_item(mention) for each in notices)


def _place_shipment(mention: Mention, notices: list[_Notices]) -> None:
    if not notices or _holds_other_items(mention, notices):
        notices.append(_Notices(mentions=[mention]))
    else:
        next((each for each in notices if each.shares_an_item(mention)), notices[0]).mentions.append(mention)


def _place_deliveries(mentions: list[Mention], notices: list[_Notices]) -> None:
    """Deliveries that name no parcel go by their items, or else to the parcels still under way, in turn."""
    for mention in mentions:
        if not notices or _holds_other_items(mention, notices):
            notices.append(_Notices(mentions=[mention]))
        elif named := [each for each in notices if each.shares_an_item(mention)]:
            for each in named:
                each.mentions.append(mention)
        elif not any(each.parcel().delivery_date == mention.delivery_date for each in notices):
            (_under_way(notices, mention) or notices)[0].mentions.append(mention)
    if mentions and not (last := mentions[-1]).more_to_come and not last.items:
        # "Your order has arrived" covers every parcel that had left.
        for each in _under_way(notices, last):
            each.mentions.append(last)


def _under_way(notices: list[_Notices], delivery: Mention) -> list[_Notices]:
    day = delivery.delivery_date or date.min
    return [
        each for each in notices if not (parcel := each.parcel()).delivery_date and (parcel.ship_date or day) <= day
    ]


def _with_hints(parcels: list[Parcel], hints: list[Source]) -> tuple[Parcel, ...]:
    """A hint fills only the date of its own type, and only when no keyed mail gives one."""
    shipped = _Notices(mentions=[hint.mention for hint in hints if hint.facts.type is MailType.SHIPPING]).parcel()
    filled: dict[str, date | None] = {}
    if not any(parcel.ship_date for parcel in parcels):
        filled["ship_date"] = shipped.ship_date
        if not any(parcel.in_transit_on for parcel in parcels):
            filled["in_transit_on"] = shipped.in_transit_on
    if not any(parcel.delivery_date for parcel in parcels):
        deliveries = (hint.mention.delivery_date for hint in hints if hint.facts.type is MailType.DELIVERY)
        filled["delivery_date"] = _earliest(deliveries)
    return tuple(parcel.model_copy(update=filled) for parcel in parcels)
