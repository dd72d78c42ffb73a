"""What one mail says. This is all that is ever stored of it, so a new field needs a default."""

from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

# Raise it when the reader improves: the worker then reads stored mail again.
READER_VERSION = 1


class Value(BaseModel):
    """An immutable record that round-trips through JSON."""

    model_config = ConfigDict(frozen=True)


class MailType(StrEnum):
    CONFIRMATION = "confirmation"
    SHIPPING = "shipping"
    DELIVERY = "delivery"
    CANCELLATION = "cancellation"
    RETURN = "return"
    REFUND = "refund"
    OTHER = "other"


class Outcome(StrEnum):
    ORDER = "order"
    UPDATE = "update"  # can only change an order that other mail made
    IGNORED = "ignored"
    UNREADABLE = "unreadable"


class Anchor(StrEnum):
    """The event that a window counts from."""

    ORDER = "order"
    SHIP = "ship"
    DELIVERY = "delivery"


class Window(Value):
    """A number of days to return in, as a mail states it."""

    days: int
    months: int | None = None  # set when written in months or years, which never run past the calendar's
    starts: Anchor | None = None  # None when the text names no event
    statutory: bool = False  # the law's minimum, which the shop's own longer window replaces
    quote: str
    by_model: bool = False


class LastDay(Value):
    """A last day to return, or to drop off a requested return, as a mail states it."""

    day: date
    quote: str
    extends: bool = False  # worded as an extension, so it may replace an earlier mail's earlier day
    bought_from: date | None = None  # the purchase period that it is tied to
    bought_until: date | None = None
    by_model: bool = False


class Mention(Value):
    """What a mail says about one order, or a carrier's mail about one parcel."""

    order_id: str | None = None
    tracking_numbers: tuple[str, ...] = ()
    return_tracking_numbers: tuple[str, ...] = ()  # labels for the way back, never the order's parcels
    items: tuple[str, ...] = ()  # in a cancellation, return or refund: the items concerned
    amount: Decimal | None = None  # the order's total as placed
    currency: str | None = None
    purchase_date: date | None = None  # stated, or a confirmation's own day
    ship_date: date | None = None  # only when this mail says that the parcel has left
    delivery_date: date | None = None  # only when this mail says that it has arrived
    in_transit: bool = False  # out for delivery or a failed attempt: its ship date yields to any other mail's
    preorder: bool = False
    more_to_come: bool = False  # this parcel is only a part of the order
    windows: tuple[Window, ...] = ()
    last_days: tuple[LastDay, ...] = ()
    drop_off_windows: tuple[Window, ...] = ()  # in an approved return: counted from this mail
    final_sale_quote: str | None = None
    return_portal_link: str | None = None
    tracking_link: str | None = None
    in_part: bool = False  # the cancellation, return or refund says that it covers only a part
    in_full: bool = False  # it says that it covers everything; with neither, items and amounts decide
    handed_over: bool = False  # the return was dropped off or received, not only requested
    refund_amount: Decimal | None = None
    by_model: bool = False


class Facts(Value):
    type: MailType
    sent_at: datetime  # aware; for a forward, the original's
    sent_on: date  # in the user's time zone
    merchant_domain: str  # the carrier's own when `from_carrier`
    merchant_name: str
    from_carrier: bool = False  # a carrier's notice, which links by tracking number alone
    fingerprint: str  # equal for copies of one mail: resent, forwarded or saved another way
    mentions: tuple[Mention, ...]


class Reading(Value):
    """The reader's verdict on one mail."""

    mail_id: str  # the same for one mail from any folder, file or reader version
    message_id: str | None = None  # the header, without angle brackets, for links to the mail
    outcome: Outcome
    reason: str  # a sentence with no mail text or address in it
    facts: Facts | None = None  # set for ORDER and UPDATE
    sender_domain: str | None = None  # with `sent_on`, lets the user find an unreadable mail
    sent_on: date | None = None
    rejected_quotes: tuple[str, ...] = ()  # why the evidence check refused each, without its text
