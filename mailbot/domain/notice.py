"""What one mail says about one order. It is stored, so a new field needs a default."""

from datetime import date
from decimal import Decimal

from mailbot.domain.item import LineItem
from mailbot.domain.policy import LastDay, Window
from mailbot.domain.value import Value


class Charges(Value):
    """What lies between the items' amounts and the total. Each is positive, or None if the mail shows none."""

    discount: Decimal | None = None  # on the whole order's goods, not yet taken off the items' amounts
    tax: Decimal | None = None  # only if it was added; None where prices include it
    postage: Decimal | None = None  # after any discount on it


class RefundTime(Value):
    """The longest that a shop says a refund takes."""

    days: int
    business: bool = False


class Notice(Value):
    """What a mail says about one order, or a carrier's mail about one parcel."""

    ref: str = ""  # given when it is stored; see orders/refs.py
    order_id: str | None = None
    tracking_numbers: tuple[str, ...] = ()
    return_tracking_numbers: tuple[str, ...] = ()  # labels for the way back, never the order's parcels
    items: tuple[LineItem, ...] = ()  # in a cancellation, return or refund: the items concerned
    amount: Decimal | None = None  # the order's total as placed
    charges: Charges = Charges()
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
    policy_link: str | None = None  # the shop's page about returns
    support_address: str | None = None  # where the shop takes questions; never a no-reply address
    custom_made: bool = False  # the mail says so of any of this order's goods
    bought_in_store: bool = False
    other_seller: bool = False  # someone other than the shop sold some of the goods
    private_sellers: bool = False  # bought on a marketplace where anyone can sell
    in_part: bool = False  # the cancellation, return or refund says that it covers only a part
    in_full: bool = False  # it says that it covers everything; with neither, items and amounts decide
    handed_over: bool = False  # the return was dropped off or received, not only requested
    handed_over_on: date | None = None  # only if the mail states the day
    return_number: str | None = None
    drop_off_place: str | None = None  # in an approval's own words
    refund_amount: Decimal | None = None  # paid, with all its parts and any credit
    refund_promised: Decimal | None = None  # not paid yet; after any fee
    promises_refund: bool = False  # with or without a sum
    refund_fee: Decimal | None = None
    refund_fee_percent: int | None = None  # where the mail gives nothing to work the fee out from
    refund_time: RefundTime | None = None
    more_follows: bool = False  # this refund says that it is not the last
    is_adjustment: bool = False  # goodwill or a lower price: the goods stay
    as_credit: bool = False  # all of it comes, or will come, as store credit or a gift card
    credit_amount: Decimal | None = None  # the part of `refund_amount` that is credit
    credit_expires_on: date | None = None
    is_exchange: bool = False
    replacements: tuple[LineItem, ...] = ()  # what an exchange sends; never among `items`
    is_replacement: bool = False  # this parcel holds what an exchange sends
    by_model: bool = False

    @property
    def item_names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.items)
