"""Which notices are the same order. Only keys and the one-candidate hint decide, never likeness."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum
from typing import TypeVar

from mailbot.domain.card import MailRef
from mailbot.domain.notice import Notice
from mailbot.domain.reading import Facts, MailType, Outcome, Reading
from mailbot.domain.shop import Shop, shop_handle
from mailbot.orders.refs import own_key, plain_id

HINT_REACH = timedelta(days=30)
PARCEL_MAIL = (MailType.SHIPPING, MailType.DELIVERY)
REVERSAL_MAIL = (MailType.CANCELLATION, MailType.RETURN, MailType.REFUND)
_DISTINCT_NUMBER = 6  # characters, from which a number is taken to be one shop's alone

T = TypeVar("T")


class LinkReason(StrEnum):
    """How a notice found its order. These names appear in the log."""

    NEW_ORDER = "NEW_ORDER"
    TEMP_ORDER_KEY = "TEMP_ORDER_KEY"  # starts an order that has no order id
    MERGE_BY_ORDER_ID = "MERGE_BY_ORDER_ID"
    MERGE_BY_TRACKING = "MERGE_BY_TRACKING"
    MERGE_BY_RETURN = "MERGE_BY_RETURN"
    MERGE_AS_COPY = "MERGE_AS_COPY"
    HINT_ATTACH = "HINT_ATTACH"
    SET_ASIDE = "SET_ASIDE"


@dataclass(frozen=True)
class Source:
    """One notice, with the mail it came in."""

    mail: MailRef
    facts: Facts
    notice: Notice
    own_key: str  # what tells it from the other notices of its mail
    may_start_order: bool
    link: LinkReason = LinkReason.NEW_ORDER
    borrowed: bool = False

    @property
    def ref(self) -> str:
        return self.notice.ref

    @property
    def hinted(self) -> bool:
        return self.link is LinkReason.HINT_ATTACH


@dataclass(eq=False)
class Group:
    """The sources of one order."""

    sources: list[Source] = field(default_factory=list)
    partial: bool = False
    set_aside: list[Source] = field(default_factory=list)  # unverified mail that names this order

    @property
    def shop(self) -> str:
        return surest_of_the_shop(self.sources).merchant_domain

    @property
    def purchase_date(self) -> date:
        keyed = [source for source in self.sources if not source.hinted]
        stated = [source.notice.purchase_date for source in keyed if source.notice.purchase_date]
        return min(stated or [source.facts.sent_on for source in keyed])


def sources_of(readings: Iterable[Reading]) -> list[Source]:
    """The same list, in whatever order the readings come. Their notices must have refs."""
    return sorted((source for reading in readings for source in _sources(reading)), key=by_time)


def link(sources: list[Source]) -> list[Group]:
    labels = {number for source in sources for number in source.notice.return_tracking_numbers}
    sources = [kept for source in sources if (kept := _without_return_labels(source, labels))]

    groups = _by_order_id([source for source in sources if _has_order_id(source)])
    unkeyed = _attach_receipts([source for source in sources if not _has_order_id(source)], groups)
    loose = connected(unkeyed, _parcel_and_copy_keys)
    unowned = _attach_by_tracking(loose, groups)
    groups = [group for group in groups if any(source.may_start_order for source in group.sources)]
    groups += [_start(cluster) for cluster in unowned if _has_confirmation(cluster)]
    return groups + _attach_by_hint([cluster for cluster in unowned if not _has_confirmation(cluster)], groups)


def surest_of_the_shop(sources: list[Source]) -> Facts:
    """The first of those that know the shop's own domain, if any does."""
    return min((source.facts for source in sources), key=lambda facts: (facts.from_carrier, facts.is_known_by_name))


def by_time(source: Source) -> tuple[object, ...]:
    return source.facts.sent_at, source.mail.mail_id, source.own_key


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


def _sources(reading: Reading) -> Iterable[Source]:
    if not (facts := reading.facts):
        return
    mail = MailRef(mail_id=reading.mail_id, message_id=reading.message_id, type=facts.type, sent_on=facts.sent_on)
    for place, notice in enumerate(facts.notices):
        yield Source(mail, facts, notice, own_key(reading, place), may_start_order=reading.outcome is Outcome.ORDER)


def _has_order_id(source: Source) -> bool:
    return bool(source.notice.order_id) and not source.facts.from_carrier


def _has_confirmation(cluster: list[Source]) -> bool:
    return any(source.facts.type is MailType.CONFIRMATION and source.may_start_order for source in cluster)


def _only_numbers(source: Source, numbers: Iterable[str]) -> Source:
    return replace(source, notice=source.notice.model_copy(update={"tracking_numbers": tuple(numbers)}))


def _without_return_labels(source: Source, labels: set[str]) -> Source | None:
    """News of a parcel on its way back to the shop must not read as a delivery to the user."""
    numbers = source.notice.tracking_numbers
    if labels.isdisjoint(numbers):
        return source
    outbound = [number for number in numbers if number not in labels]
    if outbound or source.facts.type not in PARCEL_MAIL:
        return _only_numbers(source, outbound)
    if source.facts.type is MailType.SHIPPING and not source.notice.in_transit:
        return None  # carriers also write when a label has only been made
    receipt = Notice(ref=source.ref, return_tracking_numbers=numbers, handed_over=True)
    as_return = {"type": MailType.RETURN}
    mail, facts = source.mail.model_copy(update=as_return), source.facts.model_copy(update=as_return)
    return replace(source, mail=mail, facts=facts, notice=receipt, may_start_order=False)


def return_keys(notice: Notice) -> list[str]:
    number = [f"return {plain_id(notice.return_number)}"] if notice.return_number else []
    return number + [f"parcel {label}" for label in notice.return_tracking_numbers]


def _attach_receipts(sources: list[Source], groups: list[Group]) -> list[Source]:
    """Gives news of a return to the one order with its number, its label or its id, and returns the rest."""
    owners: dict[str, set[Group]] = defaultdict(set)
    for group in groups if any(source.facts.type in REVERSAL_MAIL for source in sources) else ():
        for source in group.sources:
            for key in (*return_keys(source.notice), plain_id(source.notice.order_id or "")):
                owners[key].add(group)
    rest = []
    for source in sources:
        keys = [*return_keys(source.notice), *map(plain_id, filter(None, [source.notice.order_id]))]
        found = {group for key in keys for group in owners[key] if _may_share(key, source, group)}
        if source.facts.type in REVERSAL_MAIL and len(found) == 1:
            found.pop().sources.append(replace(source, link=LinkReason.MERGE_BY_RETURN, borrowed=True))
        else:
            rest.append(source)
    return rest


def _may_share(key: str, source: Source, group: Group) -> bool:
    """A short number is only the same within one shop."""
    is_distinct = len(key.rpartition(" ")[2]) >= _DISTINCT_NUMBER
    return is_distinct or source.facts.merchant_domain == group.shop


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
        if len(alike) == 1:
            orders[orders.index(alike[0])] = alike[0] + order
        else:
            orders.append(order)
    return orders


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
                        replace(_only_numbers(source, ours), link=LinkReason.MERGE_BY_TRACKING, borrowed=True)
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
