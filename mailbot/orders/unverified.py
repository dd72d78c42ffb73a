"""Mail that failed its sender check. It may start a card of its own, and is otherwise set aside."""

from collections import defaultdict
from collections.abc import Iterable

from mailbot.domain.reading import MailType, Reading
from mailbot.orders.linking import connected, link
from mailbot.orders.receipts import return_keys
from mailbot.orders.refs import plain_id
from mailbot.orders.sources import Group, Source, sources_of


def link_with_care(readings: Iterable[Reading]) -> list[Group]:
    sources = sources_of(readings)
    failed = [source for source in sources if source.facts.is_unverified]
    if not failed:
        return link(sources)
    believed = [source for source in sources if not source.facts.is_unverified]
    taken = {key for source in believed if starts_a_card(source) for key in _keys(source)}
    free = [source for source in failed if starts_a_card(source) and taken.isdisjoint(_keys(source))]
    firsts = [min(same, key=lambda s: s.facts.type is not MailType.CONFIRMATION) for same in connected(free, _keys)]
    first_refs = {source.ref for source in firsts}
    groups = link([source for source in sources if not source.facts.is_unverified or source.ref in first_refs])

    owners: dict[str, set[Group]] = defaultdict(set)
    for group in groups:
        for key in (key for source in group.sources for key in _keys(source)):
            owners[key].add(group)
    for source in (source for source in failed if source.ref not in first_refs):
        for group in {group for key in _keys(source) for group in owners[key]}:
            group.set_aside.append(source)
    return groups


def starts_a_card(source: Source) -> bool:
    return source.may_start_order and not source.facts.from_carrier


def _keys(source: Source) -> list[str]:
    """All that could link it. A shop's name can stand for its domain."""
    notice, facts = source.notice, source.facts
    keys = [f"parcel {number}" for number in notice.tracking_numbers] + return_keys(notice)
    if notice.order_id:
        order_id = plain_id(notice.order_id)
        keys += [f"{shop} {order_id}" for shop in (facts.merchant_domain, plain_id(facts.merchant_name))]
    return [*keys, f"copy {facts.fingerprint} {source.own_key}"]
