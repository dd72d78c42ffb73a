"""Which notices are the same order. Only keys and the one-candidate hint decide, never likeness."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from datetime import date, timedelta
from typing import TypeVar

from mailbot.domain.reading import MailType
from mailbot.domain.shop import Shop, shop_handle
from mailbot.orders.receipts import attach_receipts, without_return_labels
from mailbot.orders.refs import plain_id
from mailbot.orders.sources import PARCEL_MAIL, Group, LinkReason, Source, by_time, with_parcels

HINT_REACH = timedelta(days=30)

T = TypeVar("T")


def link(sources: list[Source]) -> list[Group]:
    labels = {number for source in sources for number in source.notice.return_tracking_numbers}
    sources = [kept for source in sources if (kept := without_return_labels(source, labels))]

    groups = _by_order_id([source for source in sources if _has_order_id(source)])
    unkeyed = attach_receipts([source for source in sources if not _has_order_id(source)], groups)
    loose = connected(unkeyed, _parcel_and_copy_keys)
    unowned = _attach_by_tracking(loose, groups)
    groups = [group for group in groups if any(source.may_start_order for source in group.sources)]
    groups += [_start(cluster) for cluster in unowned if _has_confirmation(cluster)]
    return groups + _attach_by_hint([cluster for cluster in unowned if not _has_confirmation(cluster)], groups)


def connected(things: list[T], keys_of: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    """Things that share a key, directly or through others, each set in the order given."""
    leader = list(range(len(things)))

    def root(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_with: dict[Hashable, int] = {}
    for index, thing in enumerate(things):
        for key in keys_of(thing):
            leader[root(index)] = root(first_with.setdefault(key, index))
    sets: dict[int, list[T]] = defaultdict(list)
    for index, thing in enumerate(things):
        sets[root(index)].append(thing)
    return list(sets.values())


def _has_order_id(source: Source) -> bool:
    return bool(source.notice.order_id) and not source.facts.from_carrier


def _has_confirmation(cluster: list[Source]) -> bool:
    return any(source.facts.type is MailType.CONFIRMATION and source.may_start_order for source in cluster)


def _by_order_id(sources: list[Source]) -> list[Group]:
    by_id: dict[str, dict[str, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        by_id[plain_id(source.notice.order_id or "")][source.facts.merchant_domain].append(source)
    orders = (sorted(order, key=by_time) for shops in by_id.values() for order in _joined_by_name(shops.values()))
    return [Group([first, *(replace(s, link=LinkReason.MERGE_BY_ORDER_ID) for s in rest)]) for first, *rest in orders]


def _joined_by_name(by_domain: Collection[list[Source]]) -> list[list[Source]]:
    """Of the mail with one order id: that which shows only its shop's name joins the one shop of that name."""
    orders = [order for order in by_domain if not _is_known_by_name(order)]
    for order in filter(_is_known_by_name, by_domain):
        names = {shop_handle(source.facts.merchant_name) for source in order}
        alike = [other for other in orders if any(_shop(s).answers_to(name) for s in other for name in names)]
        if len(alike) == 1 and not _are_namesakes(order, alike[0]):
            orders[orders.index(alike[0])] = alike[0] + order
        else:
            orders.append(order)
    return orders


def _are_namesakes(*orders: list[Source]) -> bool:
    """Each was confirmed from a domain that the other does not show. Small shops all count from #1001."""
    return all(_has_confirmation(order) and all(s.facts.is_known_by_name for s in order) for order in orders)


def _is_known_by_name(sources: list[Source]) -> bool:
    return any(source.facts.is_known_by_name for source in sources)


def _shop(source: Source) -> Shop:
    return Shop(source.facts.merchant_name, source.facts.merchant_domain)


def _parcel_and_copy_keys(source: Source) -> Iterable[Hashable]:
    return [*source.notice.tracking_numbers, (source.facts.fingerprint, source.own_key)]


def _attach_by_tracking(clusters: list[list[Source]], groups: list[Group]) -> list[list[Source]]:
    """Gives each cluster to every order that names one of its parcels, and returns the rest."""
    owners: dict[str, set[Group]] = defaultdict(set)
    for group in groups:
        for source in group.sources:
            for number in source.notice.tracking_numbers:
                owners[number].add(group)
    unowned = []
    for cluster in clusters:
        found = {group for source in cluster for number in source.notice.tracking_numbers for group in owners[number]}
        for group in found:
            for source in cluster:
                # One mail can report the parcels of two orders: each order takes only its own.
                ours = [n for n in source.notice.tracking_numbers if group in owners[n] or not owners[n]]
                if ours or not source.notice.tracking_numbers:
                    group.sources.append(
                        replace(with_parcels(source, ours), link=LinkReason.MERGE_BY_TRACKING, borrowed=True)
                    )
        if not found:
            unowned.append(cluster)
    return unowned


def _start(cluster: list[Source], *, partial: bool = False) -> Group:
    first, *rest = cluster
    links = [
        LinkReason.MERGE_AS_COPY if s.facts.fingerprint == first.facts.fingerprint else LinkReason.MERGE_BY_TRACKING
        for s in rest
    ]
    followers = [replace(source, link=how) for source, how in zip(rest, links, strict=True)]
    return Group([replace(first, link=LinkReason.TEMP_ORDER_KEY), *followers], partial)


def _attach_by_hint(clusters: list[list[Source]], groups: list[Group]) -> list[Group]:
    """Gives a shop's unkeyed parcel news to its only recent order. Returns the orders that the rest start."""
    recent = _OrdersByShop(groups)
    started = []
    for cluster in clusters:
        news = [source for source in cluster if source.facts.type in PARCEL_MAIL]
        from_shop = next((source.facts for source in news if not source.facts.from_carrier), None)
        candidates = recent.before(from_shop.merchant_domain, from_shop.sent_on) if from_shop else []
        if len(candidates) == 1 and not any(source.facts.is_unverified for source in cluster):
            candidates[0].sources += [replace(source, link=LinkReason.HINT_ATTACH, borrowed=True) for source in cluster]
        elif any(source.may_start_order and source.notice.tracking_numbers for source in news):
            started.append(_start(cluster, partial=bool(candidates) or not from_shop))
            if not started[-1].partial:
                recent.add(started[-1])
    return started


class _OrdersByShop:
    """Each shop's orders by date, so that a hint costs the same in a large mailbox."""

    def __init__(self, groups: list[Group]) -> None:
        self._orders: dict[str, list[tuple[date, Group]]] = defaultdict(list)
        for group in groups:
            self.add(group)

    def add(self, group: Group) -> None:
        if not any(source.facts.is_unverified for source in group.sources):  # it must not draw a hint away
            insort(self._orders[group.shop], (group.purchase_date, group), key=lambda entry: entry[0])

    def before(self, shop: str, day: date) -> list[Group]:
        """Up to two: a hint only needs to tell one from several."""
        orders = self._orders[shop]
        start = bisect_left(orders, day - HINT_REACH, key=lambda entry: entry[0])
        end = bisect_right(orders, day, key=lambda entry: entry[0])
        return [group for _, group in orders[start : min(end, start + 2)]]
