"""An order: all that its mails say, joined. It depends on neither the day nor the user's rules."""

from datetime import date
from decimal import Decimal

from mailbot.domain.card import MailRef
from mailbot.domain.item import LineItem
from mailbot.domain.notice import Charges, Notice
from mailbot.domain.policy import LastDay, ShopTerms, Window
from mailbot.domain.reading import MailType
from mailbot.domain.value import Value

# Raise it when linking, joining or these records change: stored orders are then rebuilt from the facts.
FOLD_VERSION = 9


class Parcel(Value):
    tracking_number: str | None = None
    items: tuple[str, ...] = ()
    ship_date: date | None = None
    in_transit_on: date | None = None  # it had left by then, on a day that no mail gives
    delivery_date: date | None = None
    is_replacement: bool = False


class StatedWindow(Value):
    window: Window
    mail: MailRef


class StatedDay(Value):
    last_day: LastDay
    mail: MailRef
    tracking_numbers: tuple[str, ...]  # the parcels that its mail was about


class StatedFinalSale(Value):
    quote: str
    mail: MailRef


class ShopMail(Value):
    """A shop's terms for all of its orders, with the mail that states them."""

    terms: ShopTerms
    mail: MailRef


class Reversal(Value):
    """What one cancellation, return or refund mail says about the order."""

    mail: MailRef
    notice: Notice

    @property
    def is_payment(self) -> bool:
        """A refund mail that names no sum is one too, unless it only promises."""
        is_unsummed = self.mail.type is MailType.REFUND and not self.notice.refund_promised
        return is_unsummed or self.notice.refund_amount is not None


class Order(Value):
    refs: tuple[str, ...]  # the notices that are this order's for good
    borrowed_refs: tuple[str, ...] = ()  # attached by a hint or a parcel, so they may move or be shared
    merchant_domain: str | None
    merchant_name: str
    order_ids: tuple[str, ...] = ()  # more than one only after the user's `merge`
    tracking_numbers: tuple[str, ...] = ()
    items: tuple[LineItem, ...] = ()
    amount: Decimal | None = None
    charges: Charges = Charges()
    currency: str | None = None
    purchase_date: date
    purchase_date_is_stated: bool = True
    parcels: tuple[Parcel, ...] = (Parcel(),)  # never empty
    preorder: bool = False
    partial: bool = False
    windows: tuple[StatedWindow, ...] = ()
    last_days: tuple[StatedDay, ...] = ()  # oldest mail first
    drop_off_windows: tuple[StatedWindow, ...] = ()
    final_sale: StatedFinalSale | None = None
    return_portal_link: str | None = None
    tracking_link: str | None = None
    policy_link: str | None = None  # the shop's page about returns, from its own mail
    support_address: str | None = None
    custom_made: bool = False
    bought_in_store: bool = False
    other_seller: bool = False
    private_sellers: bool = False
    reversals: tuple[Reversal, ...] = ()  # oldest first
    mails: tuple[MailRef, ...] = ()
    unverified: bool = False  # the mail that started it failed its sender check
    set_aside: tuple[MailRef, ...] = ()  # other mail about it that failed
    if_believed: "Order | None" = None  # with that mail, which may only warn of an earlier day
    by_model: bool = False

    @property
    def item_names(self) -> tuple[str, ...]:
        return tuple(item.name for item in self.items)

    @property
    def ship_date(self) -> date | None:
        shipped = [parcel.ship_date for parcel in self.parcels if parcel.ship_date]
        return min(shipped or [parcel.in_transit_on for parcel in self.parcels if parcel.in_transit_on], default=None)

    @property
    def delivery_date(self) -> date | None:
        return min((parcel.delivery_date for parcel in self.parcels if parcel.delivery_date), default=None)

    @property
    def has_shipped(self) -> bool:
        return bool(self.ship_date or self.delivery_date)
