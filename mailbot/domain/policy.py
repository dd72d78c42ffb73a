"""What a shop says about returning things, with the words that say it."""

from datetime import date
from enum import StrEnum

from mailbot.domain.value import Value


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


class ShopTerms(Value):
    """What one mail says about all of its shop's orders. Mail that makes no card can have them too."""

    domain: str
    sent_on: date  # in the user's time zone; for a forward, the original's
    windows: tuple[Window, ...] = ()  # general ones: for no single item, category, seller, channel or promotion
    announcements: tuple[LastDay, ...] = ()  # each with the start of its purchase period, its end, or both
