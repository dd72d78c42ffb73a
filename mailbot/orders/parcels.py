"""An order's parcels and their dates. In doubt, two notices are one parcel, and the earlier date counts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from mailbot.domain.notice import Notice
from mailbot.domain.order import Parcel
from mailbot.domain.reading import MailType
from mailbot.orders.sources import PARCEL_MAIL, Source


@dataclass
class _ParcelNotices:
    """The notices of one parcel."""

    tracking_number: str | None = None
    notices: list[Notice] = field(default_factory=list)

    def parcel(self) -> Parcel:
        return Parcel(
            tracking_number=self.tracking_number,
            items=next((notice.item_names for notice in self.notices if notice.item_names), ()),
            ship_date=_earliest(notice.ship_date for notice in self.notices if not notice.in_transit),
            in_transit_on=_earliest(notice.ship_date for notice in self.notices if notice.in_transit),
            delivery_date=_earliest(notice.delivery_date for notice in self.notices),
        )

    def shares_an_item(self, notice: Notice) -> bool:
        return any(same_item(a, b) for seen in self.notices for a in seen.item_names for b in notice.item_names)


def same_item(one: str, other: str) -> bool:
    """Shops cut names short and add sizes, so one only has to lie within the other."""
    one, other = (name.casefold().rstrip(".… ") for name in (one, other))
    return one in other or other in one


def parcels_of(sources: list[Source]) -> tuple[Parcel, ...]:
    """`sources` come oldest first. A replacement may bear its item's name, and is a parcel of its own all the same."""
    exchange = next((source for source in sources if source.notice.is_exchange and not _is_outbound(source)), None)
    replacing = _replacing(sources, exchange)
    parcels = _parcels([source for source in sources if source not in replacing])
    if replacing:
        return (*parcels, *(parcel.model_copy(update={"is_replacement": True}) for parcel in _parcels(replacing)))
    if exchange and any(source.notice.replacements for source in sources):
        return (*parcels, Parcel(in_transit_on=exchange.facts.sent_on, is_replacement=True))  # it cannot leave earlier
    return parcels


def _replacing(sources: list[Source], exchange: Source | None) -> list[Source]:
    """The news of parcels that say so, or that are first heard of after an exchange."""
    if not exchange and not any(source.notice.is_replacement for source in sources):
        return []
    first_parcels: set[str] = set()
    replacing: list[Source] = []
    for source in (source for source in sources if source.facts.type in PARCEL_MAIL):
        is_after = replacing or (exchange and source.facts.sent_at > exchange.facts.sent_at)
        if (is_after or source.notice.is_replacement) and first_parcels.isdisjoint(source.notice.tracking_numbers):
            replacing.append(source)
        else:
            first_parcels.update(source.notice.tracking_numbers)
    return replacing


def _parcels(sources: list[Source]) -> tuple[Parcel, ...]:
    keyed = [source for source in sources if not source.hinted and _is_outbound(source)]
    tracked: dict[str, _ParcelNotices] = {}
    for source in keyed:
        for number in source.notice.tracking_numbers:
            tracked.setdefault(number, _ParcelNotices(number)).notices.append(source.notice)
    known = list(tracked.values())
    untracked = [source.notice for source in keyed if not source.notice.tracking_numbers]
    for notice in untracked:
        if notice.ship_date and not notice.delivery_date:
            _place_shipment(notice, known)
    _place_deliveries([notice for notice in untracked if notice.delivery_date], known)
    parcels = [each.parcel() for each in known]
    dated = [parcel for parcel in parcels if parcel.ship_date or parcel.in_transit_on or parcel.delivery_date]
    return _with_hints(dated or parcels[:1] or [Parcel()], [source for source in sources if source.hinted])


def _is_outbound(source: Source) -> bool:
    return source.facts.type in (MailType.CONFIRMATION, *PARCEL_MAIL)


def _earliest(days: Iterable[date | None]) -> date | None:
    return min(filter(None, days), default=None)


def _holds_other_items(notice: Notice, known: list[_ParcelNotices]) -> bool:
    """Whether the notice is plainly about a parcel that is none of these."""
    return bool(notice.item_names) and all(each.parcel().items and not each.shares_an_item(notice) for each in known)


def _place_shipment(notice: Notice, known: list[_ParcelNotices]) -> None:
    if not known or _holds_other_items(notice, known):
        known.append(_ParcelNotices(notices=[notice]))
    else:
        next((each for each in known if each.shares_an_item(notice)), known[0]).notices.append(notice)


def _place_deliveries(notices: list[Notice], known: list[_ParcelNotices]) -> None:
    """Deliveries that name no parcel go by their items, or else to the parcels still under way, in turn."""
    for notice in notices:
        if not known or _holds_other_items(notice, known):
            known.append(_ParcelNotices(notices=[notice]))
        elif named := [each for each in known if each.shares_an_item(notice)]:
            for each in named:
                each.notices.append(notice)
        elif not any(each.parcel().delivery_date == notice.delivery_date for each in known):
            (_under_way(known, notice) or known)[0].notices.append(notice)
    if notices and not (last := notices[-1]).more_to_come and not last.items:
        # "Your order has arrived" covers every parcel that had left.
        for each in _under_way(known, last):
            each.notices.append(last)


def _under_way(known: list[_ParcelNotices], delivery: Notice) -> list[_ParcelNotices]:
    day = delivery.delivery_date or date.min
    return [each for each in known if not (parcel := each.parcel()).delivery_date and (parcel.ship_date or day) <= day]


def _with_hints(parcels: list[Parcel], hints: list[Source]) -> tuple[Parcel, ...]:
    """A hint fills only the date of its own type, and only when no keyed mail gives one."""
    shipped = _ParcelNotices(notices=[hint.notice for hint in hints if hint.facts.type is MailType.SHIPPING]).parcel()
    filled: dict[str, date | None] = {}
    if not any(parcel.ship_date for parcel in parcels):
        filled["ship_date"] = shipped.ship_date
        if not any(parcel.in_transit_on for parcel in parcels):
            filled["in_transit_on"] = shipped.in_transit_on
    if not any(parcel.delivery_date for parcel in parcels):
        deliveries = (hint.notice.delivery_date for hint in hints if hint.facts.type is MailType.DELIVERY)
        filled["delivery_date"] = _earliest(deliveries)
    return tuple(parcel.model_copy(update=filled) for parcel in parcels)
