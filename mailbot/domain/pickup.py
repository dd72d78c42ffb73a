"""A courier for a return: the user's places, and one job from its quote to its delivery."""

from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum

from pydantic import Field

from mailbot.domain.decision import ChosenItem
from mailbot.domain.value import Value

HOME = "home"  # the place where the courier collects
CODE_LIFE = timedelta(hours=1)
QUOTED = "quoted"
# Of Uber's statuses, those that mean something here. Any other is shown as it is.
DELIVERED, CANCELED, SENT_BACK = "delivered", "canceled", "returned"
COLLECTED = ("pickup_complete", "dropoff")


class Place(Value):
    name: str
    street: tuple[str, ...]
    city: str
    state: str  # empty in a country that has none
    zip_code: str
    country: str
    phone: str  # as +15555555555

    @property
    def address(self) -> str:
        return ", ".join([*self.street, self.city, f"{self.state} {self.zip_code}".strip(), self.country])


class Route(Value):
    """The places as they were quoted, whatever is saved under their names later."""

    start: Place
    end: Place


class Quote(Value):
    id: str
    fee: Decimal
    currency: str
    expires_at: datetime
    arrives_at: datetime | None = None


class Delivery(Value):
    id: str
    status: str
    fee: Decimal | None = None
    tracking_url: str | None = None
    is_test: bool = False

    @property
    def has_ended(self) -> bool:
        return self.status in (DELIVERED, CANCELED, SENT_BACK)


class JobState(StrEnum):
    ASKING = "asking"  # for a quote
    QUOTED = "quoted"
    BOOKING = "booking"  # confirmed, and no delivery is known yet
    BOOKED = "booked"
    ENDED = "ended"  # its delivery has
    DROPPED = "dropped"  # before it had a delivery


class Pickup(Value):
    """The `pickup` field of an Order."""

    status: str  # "quoted", or the courier's own
    fee: Decimal
    currency: str
    tracking_url: str | None
    state: JobState = Field(default=JobState.QUOTED, exclude=True)


class Job(Value):
    code: str  # what `confirm` names
    key: str  # the idempotency key, which Uber also keeps as the delivery's reference
    refs: tuple[str, ...]  # of its order
    sealed_route: str
    asked_at: datetime
    state: JobState = JobState.ASKING
    quote: Quote | None = None
    confirmed_at: datetime | None = None
    items: tuple[ChosenItem, ...] = ()  # that were going back when it was confirmed; none for the whole order
    last_decision: int = 0  # the number of the account's newest when it was confirmed
    doubt_since: datetime | None = None  # set while Uber may hold a delivery that is not known here
    delivery: Delivery | None = None
    wants_cancel: bool = False
    successor: str | None = None  # the code of the quote that took its place
    refusal: str | None = None  # why what the user last asked for was not done
    delay: str | None = None  # why it is still being tried
    next_try_at: datetime | None = None
    awaited_until: datetime | None = None  # a command's answer is about to tell of it
    told: str | None = None  # the `news` that the user has had

    @property
    def lapses_at(self) -> datetime:
        return self.asked_at + CODE_LIFE

    @property
    def is_live(self) -> bool:
        return self.state in (JobState.BOOKING, JobState.BOOKED)

    @property
    def needs_calls(self) -> bool:
        return self.is_live or self.state is JobState.ASKING or self.doubt_since is not None

    @property
    def news(self) -> str | None:
        """It changes whenever the user has to hear of the job."""
        if delivery := self.delivery:
            step = delivery.status if delivery.has_ended else "collected" if delivery.status in COLLECTED else "booked"
            return f"{step} {self.refusal or ''}"
        return self.refusal or (QUOTED if self.state is JobState.QUOTED else None)

    @property
    def has_news(self) -> bool:
        return self.news not in (None, self.told)

    def is_on_offer(self, now: datetime) -> bool:
        return self.state is JobState.QUOTED and now < self.lapses_at

    def pickup(self, now: datetime) -> Pickup | None:
        """None for a job that came to nothing."""
        quote, delivery = self.quote, self.delivery
        if not quote or not (self.is_live or self.state is JobState.ENDED or self.is_on_offer(now)):
            return None
        return Pickup(
            status=delivery.status if delivery else QUOTED,
            fee=delivery.fee if delivery and delivery.fee is not None else quote.fee,
            currency=quote.currency,
            tracking_url=delivery.tracking_url if delivery else None,
            state=self.state,
        )


def shown_job(jobs: list[Job], now: datetime) -> Job | None:
    """Of one order's jobs, oldest first: the live one, or else the newest that came to something."""
    return max((job for job in reversed(jobs) if job.pickup(now)), key=lambda job: job.is_live, default=None)
