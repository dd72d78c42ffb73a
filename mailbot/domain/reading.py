"""What one mail says. This is all that is ever stored of it, so a new field needs a default."""

from datetime import date, datetime
from enum import StrEnum

from mailbot.domain.notice import Notice
from mailbot.domain.policy import ShopTerms
from mailbot.domain.value import Value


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


class Facts(Value):
    type: MailType
    sent_at: datetime  # aware; for a forward, the original's
    sent_on: date  # in the user's time zone
    merchant_domain: str  # the carrier's own when `from_carrier`
    merchant_name: str
    is_known_by_name: bool = False  # the domain may not be the shop's own, so its name links too
    from_carrier: bool = False  # a carrier's notice, which links by tracking number alone
    fingerprint: str  # equal for copies of one mail: resent, forwarded or saved another way
    notices: tuple[Notice, ...]
    has_passed: bool | None = None  # the sender check of the user's provider, if it gives a verdict

    @property
    def is_unverified(self) -> bool:
        return self.has_passed is False


class Reading(Value):
    """The reader's verdict on one mail."""

    mail_id: str  # the same for one mail from any folder, file or reader version
    message_id: str | None = None  # the header, without angle brackets, for links to the mail
    outcome: Outcome
    reason: str  # a sentence with no mail text or address in it
    facts: Facts | None = None  # set for ORDER and UPDATE
    terms: ShopTerms | None = None  # whatever the outcome, if the mail states any
    sender_domain: str | None = None  # with `sent_on`, lets the user find an unreadable mail
    sent_on: date | None = None
    rejected_quotes: tuple[str, ...] = ()  # why the evidence check refused each, without its text
    has_unread_pdf: bool = False  # the body gave `facts`, and `reason` says why its PDF added nothing
    former_notices: tuple[Notice, ...] = ()  # the keys of those that only an earlier reading found

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.facts.notices if self.facts else ()
