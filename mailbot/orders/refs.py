"""A notice's ref, which decisions and codes are stored against. It stays with its order when the mail is read again."""

from collections.abc import Callable, Iterator
from itertools import count

from mailbot.domain.notice import Notice
from mailbot.domain.reading import Reading


def plain_id(order_id: str) -> str:
    return "".join(filter(str.isalnum, order_id.casefold()))


def mail_of(ref: str) -> str:
    """The id of its mail. A purchase that the user added has no mail, and its ref stands for one."""
    return ref.partition("/")[0]


def with_refs(reading: Reading, earlier: Reading | None = None) -> Reading:
    """Each notice takes the ref of the earlier one that it replaces. Refs left over are kept, in case they return."""
    current, former = (earlier.notices, earlier.former_notices) if earlier else ((), ())
    unclaimed, refs = [*current, *former], dict[int, str]()

    def claim(is_same: Callable[[Notice, Notice], bool]) -> None:
        for place, notice in enumerate(reading.notices):
            if place not in refs and (old := next((old for old in unclaimed if is_same(old, notice)), None)):
                refs[place] = old.ref
                unclaimed.remove(old)

    for is_same in (_same_id, _same_parcel, _same_goods):
        claim(is_same)
    claim(lambda old, _: old in current)  # what is left was misread, and pairs up in the order of the mail
    claim(lambda old, new: not (old.order_id and new.order_id))

    taken, notices = {old.ref for old in (*current, *former)}, []
    for place, notice in enumerate(reading.notices):
        ref = refs.get(place) or next(ref for ref in _new_refs(reading, place) if ref not in taken)
        taken.add(ref)
        notices.append(notice.model_copy(update={"ref": ref}))
    facts = reading.facts and reading.facts.model_copy(update={"notices": tuple(notices)})
    return reading.model_copy(update={"facts": facts, "former_notices": tuple(map(_keys_only, unclaimed))})


def own_key(reading: Reading, place: int) -> str:
    """What tells a notice from the others of its mail. Empty when it is alone."""
    notice = reading.notices[place]
    return plain_id(notice.order_id or "".join(notice.tracking_numbers) or str(place)) if reading.notices[1:] else ""


def _new_refs(reading: Reading, place: int) -> Iterator[str]:
    yield f"{reading.mail_id}/{own_key(reading, place)}".removesuffix("/")
    yield from (f"{reading.mail_id}/{number}" for number in count())


def _same_id(old: Notice, new: Notice) -> bool:
    return bool(old.order_id and new.order_id and plain_id(old.order_id) == plain_id(new.order_id))


def _same_parcel(old: Notice, new: Notice) -> bool:
    return not set(old.tracking_numbers).isdisjoint(new.tracking_numbers)


def _same_goods(old: Notice, new: Notice) -> bool:
    return bool(old.amount and old.amount == new.amount) or not set(old.item_names[:1]).isdisjoint(new.item_names)


def _keys_only(notice: Notice) -> Notice:
    return Notice(ref=notice.ref, order_id=notice.order_id, tracking_numbers=notice.tracking_numbers)
