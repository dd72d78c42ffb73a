"""A notice with the mail that it came in, and the group of them that makes one order."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from mailbot.domain.card import MailRef
from mailbot.domain.notice import Notice
from mailbot.domain.reading import Facts, MailType, Outcome, Reading
from mailbot.orders.refs import own_key

PARCEL_MAIL = (MailType.SHIPPING, MailType.DELIVERY)
REVERSAL_MAIL = (MailType.CANCELLATION, MailType.RETURN, MailType.REFUND)


class LinkReason(StrEnum):
    """How a notice found its order. These names appear in the log."""

    NEW_ORDER = "NEW_ORDER"
    TEMP_ORDER_KEY = "TEMP_ORDER_KEY"  # starts an order that has no order id
    MERGE_BY_ORDER_ID = "MERGE_BY_ORDER_ID"
    MERGE_BY_TRACKING = "MERGE_BY_TRACKING"
    MERGE_BY_RETURN = "MERGE_BY_RETURN"
    MERGE_AS_COPY = "MERGE_AS_COPY"
    HINT_ATTACH = "HINT_ATTACH"
    SET_ASIDE = "SET_ASIDE"


@dataclass(frozen=True)
class Source:
    """One notice, with the mail it came in."""

    mail: MailRef
    facts: Facts
    notice: Notice
    own_key: str  # what tells it from the other notices of its mail
    may_start_order: bool
    link: LinkReason = LinkReason.NEW_ORDER
    borrowed: bool = False

    @property
    def ref(self) -> str:
        return self.notice.ref

    @property
    def hinted(self) -> bool:
        return self.link is LinkReason.HINT_ATTACH


@dataclass(eq=False)
class Group:
    """The sources of one order."""

    sources: list[Source] = field(default_factory=list)
    partial: bool = False
    set_aside: list[Source] = field(default_factory=list)  # unverified mail that names this order

    @property
    def shop(self) -> str:
        return surest_of_the_shop(self.sources).merchant_domain

    @property
    def purchase_date(self) -> date:
        keyed = [source for source in self.sources if not source.hinted]
        stated = [source.notice.purchase_date for source in keyed if source.notice.purchase_date]
        return min(stated or [source.facts.sent_on for source in keyed])


def sources_of(readings: Iterable[Reading]) -> list[Source]:
    """The same list, in whatever order the readings come. Their notices must have refs."""
    return sorted((source for reading in readings for source in _sources(reading)), key=by_time)


def surest_of_the_shop(sources: list[Source]) -> Facts:
    """The first of those that know the shop's own domain, if any does."""
    return min((source.facts for source in sources), key=lambda facts: (facts.from_carrier, facts.is_known_by_name))


def by_time(source: Source) -> tuple[object, ...]:
    return source.facts.sent_at, source.mail.mail_id, source.own_key


def _sources(reading: Reading) -> Iterable[Source]:
    if not (facts := reading.facts):
        return
    mail = MailRef(mail_id=reading.mail_id, message_id=reading.message_id, type=facts.type, sent_on=facts.sent_on)
    for place, notice in enumerate(facts.notices):
        yield Source(mail, facts, notice, own_key(reading, place), may_start_order=reading.outcome is Outcome.ORDER)


def with_parcels(source: Source, numbers: Iterable[str]) -> Source:
    return replace(source, notice=source.notice.model_copy(update={"tracking_numbers": tuple(numbers)}))
