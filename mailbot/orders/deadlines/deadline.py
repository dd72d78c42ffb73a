"""A candidate for a parcel's last day, and all that candidates are made from."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from mailbot.domain.card import DeadlineSource, MailRef
from mailbot.domain.decision import Decision
from mailbot.domain.order import Order, Parcel
from mailbot.domain.policy import Anchor
from mailbot.domain.reading import MailType
from mailbot.orders.deadlines.catalog import ShopPolicy
from mailbot.orders.deadlines.counting import Sum, count_from
from mailbot.orders.deadlines.laws import Law
from mailbot.orders.deadlines.shop_statements import ShopStatements


class Ground(Enum):
    """What a deadline, or the lack of one, rests on. It is finer than the public `deadline_source`."""

    USER_DATE = auto()
    UNTIED_PARCEL = auto()
    FINAL_SALE = auto()
    STATED_DAY = auto()
    USER_RULE = auto()
    STATED_WINDOW = auto()
    DROP_OFF = auto()
    CATALOG = auto()
    NO_LIMIT = auto()
    VARIES = auto()
    SHOP_WINDOW = auto()
    ANNOUNCEMENT = auto()
    DEFAULT = auto()
    LAW = auto()
    UNKNOWN = auto()


_SOURCES = {
    Ground.USER_DATE: DeadlineSource.USER,
    Ground.STATED_DAY: DeadlineSource.EMAIL_DATE,
    Ground.USER_RULE: DeadlineSource.USER_POLICY,
    Ground.STATED_WINDOW: DeadlineSource.EMAIL_WINDOW,
    Ground.DROP_OFF: DeadlineSource.EMAIL_WINDOW,
    Ground.CATALOG: DeadlineSource.CATALOG,
    Ground.SHOP_WINDOW: DeadlineSource.SHOP_MAIL,
    Ground.ANNOUNCEMENT: DeadlineSource.SHOP_MAIL,
    Ground.DEFAULT: DeadlineSource.DEFAULT,
    Ground.LAW: DeadlineSource.LAW,
}


@dataclass(frozen=True)
class Deadline:
    ground: Ground
    day: date | None = None
    sum: Sum | None = None
    starts: Anchor | None = None
    from_order: date | None = None  # set when the start is assumed: the last day if it counts from the order
    quote: str | None = None
    mail: MailRef | None = None
    by_model: bool = False
    rivals: tuple["Deadline", ...] = ()  # candidates that lost but may hold, so the card shows them
    extended_from: date | None = None  # the last day without the shop's announcement
    legal_day: date | None = None  # set when the law gives longer than the shop
    lapsed_on: date | None = None  # a requested return's last day, which has passed

    @property
    def source(self) -> DeadlineSource | None:
        return _SOURCES.get(self.ground)

    @property
    def provisional(self) -> bool:
        return bool(self.sum and self.sum.provisional)

    @property
    def final_sale(self) -> bool:
        return self.ground is Ground.FINAL_SALE

    @property
    def no_limit(self) -> bool:
        return self.ground is Ground.NO_LIMIT

    @property
    def is_for_return(self) -> bool:
        """Whether it is the time to hand over a return that was asked for, rather than the shop's window."""
        is_in_return_mail = self.mail is not None and self.mail.type is MailType.RETURN
        return self.ground is Ground.DROP_OFF or (self.ground is Ground.STATED_DAY and is_in_return_mail)

    @property
    def earlier_day(self) -> date | None:
        """The earliest other day on which the window may end. The user is warned of it too."""
        others = [self.from_order, *(rival.earlier_day or rival.day for rival in self.rivals)]
        return min((day for day in others if day and self.day and day < self.day), default=None)


@dataclass(frozen=True)
class DeadlineInputs:
    """All that bears on one parcel's deadline."""

    order: Order
    parcel: Parcel
    user_date: Decision | None
    user_policy: Decision | None
    shop_policy: ShopPolicy | None  # as it holds for this order's currency
    shop_statements: ShopStatements
    default_window: Decision | None
    law: Law | None  # only if it covers this order
    today: date
    has_items_staying: bool = False  # beside any whose return was requested

    def counted(self, ground: Ground, days: int, starts: Anchor | None, months: int | None = None) -> Deadline:
        """With no start named, the catalog's for this shop is assumed, or else delivery."""
        usual = self.shop_policy.starts if self.shop_policy and self.shop_policy.days else Anchor.DELIVERY
        total = count_from(starts or usual, self.order, self.parcel, days, months)
        from_order = None if starts else count_from(Anchor.ORDER, self.order, self.parcel, days, months).last_day
        return Deadline(ground, total.last_day, total, starts or usual, from_order)
