"""News of a return that names no order of its shop, but a return number or a label."""

from collections import defaultdict
from dataclasses import replace

from mailbot.domain.notice import Notice
from mailbot.domain.reading import MailType
from mailbot.orders.refs import plain_id
from mailbot.orders.sources import PARCEL_MAIL, REVERSAL_MAIL, Group, LinkReason, Source, with_parcels

_DISTINCT_NUMBER = 6  # characters, from which a number is taken to be one shop's alone


def without_return_labels(source: Source, labels: set[str]) -> Source | None:
    """News of a parcel on its way back to the shop must not read as a delivery to the user."""
    numbers = source.notice.tracking_numbers
    if labels.isdisjoint(numbers):
        return source
    outbound = [number for number in numbers if number not in labels]
    if outbound or source.facts.type not in PARCEL_MAIL:
        return with_parcels(source, outbound)
    if source.facts.type is MailType.SHIPPING and not source.notice.in_transit:
        return None  # carriers also write when a label has only been made
    receipt = Notice(ref=source.ref, return_tracking_numbers=numbers, handed_over=True)
    as_return = {"type": MailType.RETURN}
    mail, facts = source.mail.model_copy(update=as_return), source.facts.model_copy(update=as_return)
    return replace(source, mail=mail, facts=facts, notice=receipt, may_start_order=False)


def return_keys(notice: Notice) -> list[str]:
    number = [f"return {plain_id(notice.return_number)}"] if notice.return_number else []
    return number + [f"parcel {label}" for label in notice.return_tracking_numbers]


def possible_order_ids(notice: Notice) -> list[str]:
    """In "your return for #1042", the number may be the order's."""
    return [number] if (number := notice.order_id or notice.return_number) else []


def attach_receipts(sources: list[Source], groups: list[Group]) -> list[Source]:
    """Gives news of a return to the one order with its number, its label or its id, and returns the rest."""
    owners: dict[str, set[Group]] = defaultdict(set)
    for group in groups if any(source.facts.type in REVERSAL_MAIL for source in sources) else ():
        for source in group.sources:
            for key in (*return_keys(source.notice), plain_id(source.notice.order_id or "")):
                owners[key].add(group)
    rest = []
    for source in sources:
        keys = [*return_keys(source.notice), *map(plain_id, possible_order_ids(source.notice))]
        found = {group for key in keys for group in owners[key] if _may_share(key, source, group)}
        if source.facts.type in REVERSAL_MAIL and len(found) == 1:
            found.pop().sources.append(replace(source, link=LinkReason.MERGE_BY_RETURN, borrowed=True))
        else:
            rest.append(source)
    return rest


def _may_share(key: str, source: Source, group: Group) -> bool:
    """A short number is only the same within one shop."""
    is_distinct = len(key.rpartition(" ")[2]) >= _DISTINCT_NUMBER
    is_a_guess = " " not in key and not source.notice.order_id
    return (is_distinct and not is_a_guess) or source.facts.merchant_domain == group.shop
