"""A card: one order as the user sees it on one day."""

from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from mailbot.domain.item import LineItem
from mailbot.domain.pickup import Pickup
from mailbot.domain.policy import Anchor
from mailbot.domain.reading import MailType
from mailbot.domain.shop import Shop
from mailbot.domain.value import Value

RECENT = timedelta(120)


class Status(StrEnum):
    ACTIVE = "active"
    EXPIRING_SOON = "expiring_soon"
    EXPIRED = "expired"
    RETURNED = "returned"
    REFUNDED = "refunded"
    CANCELLED = "cancelled"
    DISMISSED = "dismissed"


class ItemStatus(StrEnum):
    OPEN = "open"
    RETURNING = "returning"
    RETURNED = "returned"
    REFUNDED = "refunded"
    CANCELLED = "cancelled"
    KEPT = "kept"


class RefundStatus(StrEnum):
    AWAITED = "awaited"
    OVERDUE = "overdue"
    SHORT = "short"
    COMPLETE = "complete"


class DeadlineSource(StrEnum):
    USER = "user"
    EMAIL_DATE = "email_date"
    USER_POLICY = "user_policy"
    EMAIL_WINDOW = "email_window"
    CATALOG = "catalog"
    SHOP_MAIL = "shop_mail"
    DEFAULT = "default"
    LAW = "law"


class MailRef(Value):
    mail_id: str
    message_id: str | None
    type: MailType
    sent_on: date


class Event(Value):
    """A line of a card's timeline."""

    day: date
    what: str


class Refund(Value):
    """The second clock: money on its way back."""

    status: RefundStatus | None = None
    expected: Decimal | None = None
    awaited_since: date | None = None  # set from the return until a refund comes
    awaited: Decimal | None = None  # unknown for a partial return
    received: Decimal | None = None
    shortfall: Decimal | None = None
    returned_on: date | None = None  # the latest drop-off, also once it is paid
    paid_on: date | None = None  # the latest refund
    tracking_numbers: tuple[str, ...] = ()  # of the parcels that went back
    credit: Decimal | None = None
    credit_expires_on: date | None = None
    other: Decimal | None = None  # goodwill, a lower price, or a refund for nothing that is known to have gone back


class PendingReturn(Value):
    """What the shop's mail says of a return that is not dropped off yet. Its last day is the card's."""

    mail: MailRef | None = None  # the one with the label or code
    number: str | None = None
    place: str | None = None  # where to drop it off
    fee: Decimal | None = None


class CardItem(LineItem):
    """An item, and where it stands."""

    final_sale: bool = Field(default=False, exclude=True)
    status: ItemStatus = ItemStatus.OPEN
    settled: int = Field(default=0, exclude=True)  # how many of the row are no longer open or returning
    is_exchanged: bool = Field(default=False, exclude=True)
    sent_back: int = Field(default=0, exclude=True)  # how many of those went back for money
    returning: int = Field(default=0, exclude=True)  # how many of the row are marked to go back

    @property
    def is_open(self) -> bool:
        return self.status in (ItemStatus.OPEN, ItemStatus.RETURNING)

    def share(self, quantity: int) -> Decimal | None:
        """What so many of the row cost."""
        return None if self.amount is None else round(self.amount * quantity / (self.quantity or 1), 2)


class PublicCard(Value):
    """The Order object of the command line and the HTTP API. Its fields are never renamed or removed."""

    order_key: str
    code: str
    merchant_domain: str | None
    merchant_display_name: str
    order_id: str | None
    tracking_numbers: tuple[str, ...]
    item_summary: str | None
    amount: Decimal | None
    currency: str | None
    purchase_date: date
    ship_date: date | None
    delivery_date: date | None
    return_window_days: int | None
    window_starts: Anchor | None
    return_by_date: date | None
    days_remaining: int | None
    deadline_confidence: Literal["exact", "estimated", "unknown"]
    deadline_source: DeadlineSource | None
    status: Status
    provisional: bool
    alertable: bool
    final_sale: bool
    partial: bool
    evidence_quote: str | None
    evidence_message_id: str | None
    return_portal_link: str | None
    tracking_link: str | None
    notes: str | None
    source_email_ids: tuple[str, ...]
    basis: str  # where the date comes from, or why there is none: a sentence
    date_sum: str | None  # delivered 3 Mar + 30 days = 2 Apr
    caveats: tuple[str, ...]  # sentences: assumptions, disagreements, exceptions, parcels
    policy_link: str | None
    read_by_model: bool
    check_in_date: date | None  # when an open order with no date is asked about. It is no deadline
    items: tuple[CardItem, ...]
    refund_expected: Decimal | None
    refund_received: Decimal | None
    refund_status: RefundStatus | None
    unverified: bool
    pickup: Pickup | None = None


class Card(PublicCard):
    refs: tuple[str, ...]  # what a decision about this card is stored against
    borrowed_refs: tuple[str, ...]  # a decision that was stored against one of these counts too
    former_names: tuple[str, ...]  # keys and codes of the cards merged into it
    other_order_ids: tuple[str, ...]  # of the cards merged into it
    mails: tuple[MailRef, ...]  # oldest first
    timeline: tuple[Event, ...]
    earlier_date: date | None  # a possible last day before `return_by_date`, which the digest warns of too
    is_minor: bool  # under the user's `ignore under` sum: listed, but never a reason to write
    preorder: bool  # and not shipped yet
    snoozed_until: date | None  # the day it is back in the digest; never after the day before the last day
    refund: Refund
    at_stake: Decimal | None  # the money in the open items
    pending_return: PendingReturn | None  # set while anything is `returning`
    unclear_mail: MailRef | None = None  # a return or refund that does not tell which items it means

    @property
    def all_refs(self) -> set[str]:
        return {*self.refs, *self.borrowed_refs}

    @property
    def item_descriptions(self) -> tuple[str, ...]:
        return tuple(item.description for item in self.items)

    @property
    def is_open(self) -> bool:
        return self.status in (Status.ACTIVE, Status.EXPIRING_SOON)

    @property
    def is_urgent(self) -> bool:
        """Whether it gets the label and counts in a subject line or badge."""
        return self.alertable and self.status is Status.EXPIRING_SOON

    @property
    def is_minimum(self) -> bool:
        """Whether the true last day may well be later: its start is not known yet, or it is only the law's."""
        return self.provisional or self.deadline_source is DeadlineSource.LAW

    @property
    def may_have_closed(self) -> bool:
        return self.is_minimum and self.status is Status.EXPIRED

    @property
    def title(self) -> str:
        if self.item_summary:
            return self.item_summary
        if self.order_id:
            return f"Order {self.order_id}"
        return f"Parcel {self.tracking_numbers[0]}" if self.tracking_numbers else "Order"

    @property
    def shop(self) -> Shop:
        return Shop(self.merchant_display_name, self.merchant_domain)

    def is_recent(self, today: date) -> bool:
        return self.timeline[-1].day >= today - RECENT

    def public(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(PublicCard.model_fields))
