"""The keys under which a mail is indexed, so that a change finds all the mail that must be folded with it.

Mails that share an id, parcel, copy or order key are always folded together. A hint depends on its shop's orders of
the 30 days before it, so a `hint` key looks back to `placed` keys, and a changed `placed` key looks ahead to hints.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from mailbot.domain.reading import Reading
from mailbot.orders.linking import HINT_REACH
from mailbot.orders.receipts import possible_order_ids, return_keys
from mailbot.orders.refs import plain_id
from mailbot.orders.sources import PARCEL_MAIL, Group

KeysByMail = dict[str, set[str]]

_HINT, _PLACED, _ORDER = "hint ", "placed ", "order "


def link_keys(reading: Reading) -> set[str]:
    if not (facts := reading.facts):
        return set()
    keys = {f"copy {facts.fingerprint}"}
    for notice in facts.notices:
        keys |= {f"parcel {number}" for number in notice.tracking_numbers} | set(return_keys(notice))
        keys |= set(map(id_key, possible_order_ids(notice)))
    return keys


def id_key(order_id: str) -> str:
    """Without the shop, so that it also finds the order that a user names."""
    return f"id {plain_id(order_id)}"


def membership_key(order_key: str) -> str:
    return _ORDER + order_key


def order_keys_among(keys: Iterable[str]) -> set[str]:
    return {key.removeprefix(_ORDER) for key in keys if key.startswith(_ORDER)}


def is_shared(key: str) -> bool:
    """Whether all the mail under it is folded together."""
    return not key.startswith((_HINT, _PLACED))


def hint_keys(readings: Iterable[Reading], groups: list[Group]) -> KeysByMail:
    """Of the mail that may be a hint, and of the orders that may take one."""
    keys: KeysByMail = defaultdict(set)
    owned = {source.ref for group in groups for source in group.sources if source.borrowed and not source.hinted}
    for reading in readings:
        facts, is_loose = reading.facts, any(not each.order_id and each.ref not in owned for each in reading.notices)
        if facts and is_loose and facts.type in PARCEL_MAIL and not facts.from_carrier:
            keys[reading.mail_id].add(f"{_HINT}{facts.merchant_domain} {facts.sent_on}")
    for group in groups:
        for source in [] if group.partial else group.sources:
            if not source.hinted:
                keys[source.mail.mail_id].add(f"{_PLACED}{group.shop} {group.purchase_date}")
    return keys


def orders_in_reach(keys: Iterable[str]) -> Iterator[str]:
    """The keys of the orders that these hints may belong to."""
    return _within_reach(keys, _HINT, _PLACED, -1)


def hints_in_reach(keys: Iterable[str]) -> Iterator[str]:
    """The keys of the hints that may belong to these orders."""
    return _within_reach(keys, _PLACED, _HINT, 1)


def _within_reach(keys: Iterable[str], kind: str, other_kind: str, direction: int) -> Iterator[str]:
    for key in keys:
        if key.startswith(kind):
            shop, _, day = key.removeprefix(kind).rpartition(" ")
            for days in range(HINT_REACH.days + 1):
                yield f"{other_kind}{shop} {date.fromisoformat(day) + timedelta(days * direction)}"
