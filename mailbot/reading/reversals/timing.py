"""How long a shop says that a refund takes."""

from collections.abc import Iterator
from dataclasses import dataclass

from mailbot.domain.policy import Window
from mailbot.reading.document.layout import Line
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.durations import Duration, find_durations
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.stated import sentences_of

_MONEY = (Cue.REFUND_WORD, Cue.REFUND_PROMISED, Cue.REFUNDED, Cue.MONEY_BACK, Cue.FUNDS)
_OF_THE_SHOP = (*_MONEY, Cue.REFUND_TIMING)
_OF_THE_BUYER = (Cue.SEND_IT, Cue.DROP_OFF, Cue.RETURNED_WITHIN, Cue.VALIDITY, Cue.DEADLINE, Cue.KEEP_THE_PROOF)
_OTHER_WAITS = (Cue.REPLACEMENT, Cue.EXCHANGE, Cue.ADJUSTMENT, Cue.DAMAGE)
_PLAUSIBLE_DAYS = range(1, 61)


@dataclass(frozen=True)
class Wait:
    days: int
    is_business: bool
    sentence: Passage

    @property
    def weeks(self) -> float:
        return self.days / (5 if self.is_business else 7)

    def is_read_as(self, window: Window) -> bool:
        """Whether the window is this very duration, mistaken for the time to return in."""
        return window.days == self.days and window.quote in self.sentence.text.replace("\t", " ")


def refund_waits(lines: list[Line]) -> list[Wait]:
    """Of a range, its end."""
    return list(_waits([sentence for _, sentence in sentences_of(lines)]))


def _waits(sentences: list[Passage]) -> Iterator[Wait]:
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        goes_on = before is not None and before.has(*_MONEY)
        if not (sentence.has(*_OF_THE_SHOP) or goes_on):
            continue
        for duration in find_durations(sentence, with_hours=True):
            if duration.days in _PLAUSIBLE_DAYS and _times_the_money(duration, sentence, goes_on=goes_on):
                kinds = sentence.find(Cue.BUSINESS_DAYS)
                is_business = any(duration.start <= tag.start <= duration.end + 2 for tag in kinds)
                yield Wait(duration.days, is_business, sentence)


def _times_the_money(duration: Duration, sentence: Passage, *, goes_on: bool) -> bool:
    """Of the shop's part and the buyer's, the one named last before the duration is its subject."""
    leading, rest = sentence.cut(0, duration.start), sentence.cut(duration.end)
    if rest.starts_with(Cue.AGO) or rest.cut(0, 40).find(Cue.SINCE_THE_SALE, unless=(Cue.SINCE_THE_RETURN,)):
        return False
    if sentence.just_before(duration.start, Cue.ALLOWANCE, reach=12) or rest.starts_with(Cue.RETURN, Cue.LOOKALIKE):
        return False
    if sentence.has(*_OTHER_WAITS) and not sentence.has(*_MONEY):
        return False
    shops = sentence.find(*_OF_THE_SHOP, unless=(Cue.REFUND_AS_REMEDY, Cue.NOT_LOOKALIKE))
    shops += sentence.find(Cue.REFUND_PROMISED)
    buyers = sentence.find(*_OF_THE_BUYER, unless=(Cue.REFUND_TIMING, Cue.REFUND_PROMISED, Cue.SINCE_THE_RETURN))
    if last := max((tag for tag in shops + buyers if tag.start < duration.start), key=lambda t: t.start, default=None):
        return last in shops
    if buyers or (sentence.has(Cue.RETURN, Cue.LOOKALIKE) and not shops):
        return False
    return bool(shops) or (goes_on and (duration.is_range or leading.has(Cue.HEDGE)) and not sentence.has(Cue.ORDER))
