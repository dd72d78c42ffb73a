"""Getting what a server will give of a batch that it refuses as a whole."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from mailbot.mail.faults import RefusedError

Value = TypeVar("Value")

_MOST_IN_A_ROW = 32  # by then the fault is the server's, not a mail's


def around_refusals(
    uids: Sequence[int], fetch: Callable[[Sequence[int]], Mapping[int, Value]]
) -> tuple[dict[int, Value], list[int]]:
    """What was given, and the UIDs that were refused. A refused batch is halved until they are known."""
    given: dict[int, Value] = {}
    refused: list[int] = []
    batches, in_a_row = [list(uids)], 0
    while batches and in_a_row < _MOST_IN_A_ROW:
        batch = batches.pop()
        try:
            given |= fetch(sorted(batch))
            in_a_row = 0
        except RefusedError:
            in_a_row += 1
            if len(batch) <= 1:
                refused += batch
            else:
                random.shuffle(batch)  # lest a run of bad mails hide the same good ones at every try
                batches += batch[::2], batch[1::2]
    return dict(sorted(given.items())), refused + [uid for batch in batches for uid in batch]
