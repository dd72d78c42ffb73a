"""The fields found in one mail, and its division into a section for each order."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from mailbot.domain.reading import MailType
from mailbot.reading import limits
from mailbot.reading.approvals import is_an_unspoken_approval
from mailbot.reading.classification import Classification, classify
from mailbot.reading.document.document import Document
from mailbot.reading.document.layout import Line
from mailbot.reading.document.markup import Markup
from mailbot.reading.document.quotation import without_the_question
from mailbot.reading.extract.currency import currency_of
from mailbot.reading.extract.named_items import items_in_prose
from mailbot.reading.extract.order_ids import SUBJECT, OrderId, find_order_ids
from mailbot.reading.extract.timeline import Timeline, writes_day_first
from mailbot.reading.extract.tracking import Tracked, find_tracking
from mailbot.reading.language.cues import Cue
from mailbot.reading.language.passage import Passage
from mailbot.reading.policy.stated import StatedPolicy, read_policy
from mailbot.reading.purchase.items import Item
from mailbot.reading.purchase.resolver import Purchase, resolve
from mailbot.reading.reversals.news import corrected
from mailbot.reading.reversals.timing import Wait, refund_waits
from mailbot.reading.senders import Sender, SenderKind, known

REVERSALS = (MailType.CANCELLATION, MailType.RETURN, MailType.REFUND)


@dataclass(frozen=True)
class Section:
    """The part of a mail that is about one order."""

    order_id: str | None
    lines: list[Line]
    tracked: list[Tracked]
    markup: Markup = field(default_factory=Markup)  # only of a mail's one order

    @cached_property
    def purchase(self) -> Purchase:
        return resolve(self.lines, self.markup)

    @property
    def items(self) -> list[Item]:
        return self.purchase.items


@dataclass(frozen=True)
class Extraction:
    """A mail's fields, each found when it is first needed."""

    document: Document
    sender: Sender

    @cached_property
    def order_ids(self) -> list[OrderId]:
        return find_order_ids(self.document)

    @cached_property
    def tracked(self) -> list[Tracked]:
        is_carrier = self.sender.kind is SenderKind.CARRIER
        ids = {each.value for each in self.order_ids if each.is_the_orders and not is_carrier}
        found = find_tracking(self.document, ids, from_carrier=is_carrier)
        limits.enforce(len(found), limits.MAX_ORDERS, "parcels in a mail")
        return found

    @cached_property
    def from_carrier(self) -> bool:
        if self.sender.kind is SenderKind.CARRIER:
            return True
        sounds_like_one = any(word in self.sender.domain for word in known()["names"]["carrier_words"])
        return sounds_like_one and bool(self.tracked) and not self.order_ids and not self.sections[0].items

    @cached_property
    def classification(self) -> Classification:
        document, has_tracking = self.document, any(not each.is_return for each in self.tracked)
        classification = classify(document, has_tracking=has_tracking, has_order_id=bool(self.order_ids))
        classification = corrected(document, classification)
        if self.order_ids and is_an_unspoken_approval(document, classification):
            return replace(classification, cue=Cue.RETURN_REQUESTED)
        if classification.cue is None and self.order_ids and self._is_a_receipt():
            return replace(classification, cue=Cue.THANKED)
        return classification

    def _is_a_receipt(self) -> bool:
        """With an order's number, a total needs no words. Nor do prices and an address."""
        lines = self.document.main
        has_address = Cue.SHIPPING_ADDRESS in self.document.cues
        return (has_address and any(line.money for line in lines)) or any(each.purchase.total for each in self.sections)

    @cached_property
    def sections(self) -> list[Section]:
        tracked = {each.number for each in self.tracked}
        ids = [each for each in self.order_ids if each.value.upper() not in tracked]
        return _sections(self.document.main, ids, self.tracked, self.document.markup)

    @cached_property
    def names(self) -> list[Passage]:
        """Of every item in the mail."""
        listed = [item.name for section in self.sections for item in section.items]
        listed = [name for name in listed if name.text.casefold() != self.sender.name.casefold()]
        return listed or items_in_prose(self.document, self.classification, self.sender.name)

    @cached_property
    def timeline(self) -> Timeline:
        currency = currency_of(None, self.document, self.sender.domain)
        return Timeline(
            self.document, self.classification, writes_day_first(self.document, self.sender.domain, currency)
        )

    @property
    def is_approval(self) -> bool:
        return self.classification.cue is Cue.RETURN_REQUESTED

    @cached_property
    def shops_lines(self) -> list[Line]:
        return without_the_question(self.document.lines)

    @cached_property
    def policy(self) -> StatedPolicy:
        document, day_first = self.document, self.timeline.day_first
        policy = read_policy(self.shops_lines, self.names, document.sent_on, day_first, in_approval=self.is_approval)
        for wait in self.refund_waits:
            policy.offers = [offer for offer in policy.offers if not wait.is_read_as(offer.window)]
            policy.drop_off_windows = [window for window in policy.drop_off_windows if not wait.is_read_as(window)]
        return policy

    @cached_property
    def refund_waits(self) -> list[Wait]:
        return refund_waits(self.document.main) if self.classification.type in REVERSALS else []


def _sections(lines: list[Line], ids: list[OrderId], tracked: list[Tracked], markup: Markup) -> list[Section]:
    """Each line belongs to the order named last above it. What stands above all of them is shared."""
    values = list(dict.fromkeys(each.value for each in ids))
    limits.enforce(len(values), limits.MAX_ORDERS, "orders in a mail")
    if len(values) < 2:
        return [Section(next(iter(values), None), lines, tracked, markup)]
    named: dict[int, list[str]] = {}
    for each in ids:
        named.setdefault(each.place, []).append(each.value)
    owners: list[list[str]] = []
    for place in range(len(lines)):
        owners.append(named.get(place) or (owners[-1] if owners else []))
    sections = []
    for value in values:
        own = [each for each in tracked if each.place != SUBJECT and value in owners[each.place]]
        shared = [each for each in tracked if len(tracked) == 1 or each.place == SUBJECT or not owners[each.place]]
        its_lines = [line for line, owner in zip(lines, owners, strict=True) if owner == [value]]
        sections.append(Section(value, its_lines, own or shared))
    return sections
