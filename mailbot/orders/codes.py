"""Keys and codes. Once given out, each stays with its order through new mail, merges and undone merges."""

import hashlib
from dataclasses import dataclass, replace
from itertools import count

from mailbot.domain.order import Order

# Letters and digits take turns, so a code is never a word. Those easily misread are left out.
_LETTERS, _DIGITS = "ABCDEFGHJKMNPQRTVWXY", "2346789"
_TRIES_PER_LENGTH = 4


@dataclass(frozen=True)
class Code:
    key: str
    code: str
    refs: tuple[str, ...]  # its order's own refs when it last led one


@dataclass(frozen=True)
class CodedOrder:
    order: Order
    names: tuple[Code, ...]  # the first is shown; the others belonged to orders merged into it


def assign_codes(orders: list[Order], given: list[Code]) -> list[CodedOrder]:
    """`given` comes oldest first."""
    borrower = {ref: place for place, order in enumerate(orders) for ref in order.borrowed_refs}
    owner = {ref: place for place, order in enumerate(orders) for ref in order.refs}
    own: list[list[Code]] = [[] for _ in orders]
    inherited: list[list[Code]] = [[] for _ in orders]
    for name in given:
        if places := [owner[ref] for ref in name.refs if ref in owner]:
            own[places[0]].append(name)
        elif places := [borrower[ref] for ref in name.refs if ref in borrower]:
            inherited[places[0]].append(name)

    taken = {name.code for name in given} | {name.key for name in given}
    coded = []
    for order, names in zip(orders, map(list.__add__, own, inherited), strict=True):
        first, *others = names or [_new_code(order, taken)]
        # The refs it already had stay in front, so that it goes back to them if a merge is undone.
        refs = tuple(dict.fromkeys([*(ref for ref in first.refs if ref in order.refs), *order.refs]))
        coded.append(CodedOrder(order, (replace(first, refs=refs), *others)))
    return coded


def _new_code(order: Order, taken: set[str]) -> Code:
    for attempt in count():
        digest = hashlib.sha256(f"{order.refs[0]} {attempt}".encode()).digest()
        alphabets = [(_LETTERS, _DIGITS)[place % 2] for place in range(3 + attempt // _TRIES_PER_LENGTH)]
        code = "".join(alphabet[byte % len(alphabet)] for alphabet, byte in zip(alphabets, digest[8:], strict=False))
        key = digest[:8].hex()
        if taken.isdisjoint((key, code)):
            break
    taken.update((key, code))
    return Code(key, code, order.refs)
