"""Shops announce one refund twice, as issued and as paid. It counts once."""

from collections.abc import Sequence
from datetime import timedelta

from mailbot.domain.item import LineItem
from mailbot.domain.order import Reversal
from mailbot.domain.reading import MailType
from mailbot.orders.returns.matching import are_alike

_WITHIN = timedelta(10)


def without_repeats(reversals: Sequence[Reversal]) -> list[Reversal]:
    """The first announcement takes what only the second says. `reversals` come oldest first."""
    kept: list[Reversal] = []
    for reversal in reversals:
        first = next((place for place in range(len(kept)) if _repeats(reversal, kept, place)), None)
        if first is None:
            kept.append(reversal)
            continue
        told = reversal.notice.model_dump(exclude_defaults=True).keys()
        known = kept[first].notice.model_dump(exclude_defaults=True).keys()
        notice = kept[first].notice.model_copy(update={name: getattr(reversal.notice, name) for name in told - known})
        kept[first] = Reversal(mail=kept[first].mail, notice=notice)
    return kept


def _repeats(later: Reversal, earlier: list[Reversal], place: int) -> bool:
    first = earlier[place]
    if not (first.is_payment and later.mail.type is MailType.REFUND and later.is_payment):
        return False
    sums = {first.notice.refund_amount, later.notice.refund_amount} - {None}
    if len(sums) > 1 or later.mail.sent_on - first.mail.sent_on > _WITHIN:
        return False
    if first.notice.items and later.notice.items:
        return _are_among(later.notice.items, first.notice.items)
    before = [item for each in earlier[: place + 1] for item in each.notice.items]
    since = [item for each in earlier[place + 1 :] if not each.is_payment for item in each.notice.items]
    return not before or _are_among([*since, *later.notice.items], before)


def _are_among(items: Sequence[LineItem], others: Sequence[LineItem]) -> bool:
    return all(any(are_alike(item, other) for other in others) for item in items)
