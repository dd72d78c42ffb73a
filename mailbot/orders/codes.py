"""Keys and codes. Once given out, each stays with its order through new mail, merges and undone merges."""

import hashlib
from collections.abc import Callable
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
    codes: tuple[Code, ...]  # the first is shown; the others belonged to orders merged into it


def assign_codes(
    orders: list[Order], given: list[Code], is_in_use: Callable[[str], bool] = lambda _: False
) -> list[CodedOrder]:
    """`given` comes oldest first. `is_in_use` knows the codes of the account's other orders."""
    borrower = {ref: place for place, order in enumerate(orders) for ref in order.borrowed_refs}
    owner = {ref: place for place, order in enumerate(orders) for ref in order.refs}
    own: list[list[Code]] = [[] for _ in orders]
    inherited: list[list[Code]] = [[] for _ in orders]
    for code in given:
        if places := [owner[ref] for ref in code.refs if ref in owner]:
            own[places[0]].append(code)
        elif places := [borrower[ref] for ref in code.refs if ref in borrower]:
            inherited[places[0]].append(code)

    taken, coded = {code.code for code in given}, []
    for order, codes in zip(orders, map(list.__add__, own, inherited), strict=True):
        first, *others = codes or [_new_code(order, lambda code: code in taken or is_in_use(code))]
        taken.add(first.code)
        # The refs it already had stay in front, so that it goes back to them if a merge is undone.
        refs = tuple(dict.fromkeys([*(ref for ref in first.refs if ref in order.refs), *order.refs]))
        coded.append(CodedOrder(order, (replace(first, refs=refs), *others)))
    return coded


def _new_code(order: Order, is_taken: Callable[[str], bool]) -> Code:
    for attempt in count():
        digest = hashlib.sha256(f"{order.refs[0]} {attempt}".encode()).digest()
        alphabets = [(_LETTERS, _DIGITS)[place % 2] for place in range(3 + attempt // _TRIES_PER_LENGTH)]
        code = "".join(alphabet[byte % len(alphabet)] for alphabet, byte in zip(alphabets, digest[8:], strict=False))
        if not is_taken(code):
            break
    return Code(digest[:8].hex(), code, order.refs)
