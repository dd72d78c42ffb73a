"""What the user has said. Cards are recomputed from these, so `undo` only has to drop one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from enum import StrEnum

from mailbot.domain.policy import Anchor
from mailbot.domain.shop import Shop, shop_handle, shop_handles
from mailbot.domain.value import Value

DEFAULT_SHOP = "default"  # release 0.1.0 stored `policy default` as the rule for a shop of this name


class Action(StrEnum):
    # About the order that `refs` names:
    RETURNING = "returning"  # like the others that close an item: of `items`, or of the whole order
    EXCHANGED = "exchanged"
    RETURNED = "returned"
    RETURNED_PARTLY = "returned_partly"
    REFUNDED = "refunded"  # with `amount`, that much came and nothing else is said
    DISMISSED = "dismissed"
    SNOOZE = "snooze"  # until `day`
    DEADLINE = "deadline"  # is `day`
    DELIVERED = "delivered"  # on `day`
    NOTE = "note"  # `text`
    MERGE = "merge"  # `refs` holds both cards'
    ADD = "add"  # `purchase`, under one new ref; `day` is its last day, if given
    # About `shop`:
    POLICY = "policy"  # `days`, from `starts`; `text` is the shop's name
    FORGET_POLICY = "forget_policy"
    IGNORE = "ignore"
    UNIGNORE = "unignore"
    # About every shop:
    DEFAULT_WINDOW = "default_window"  # `days`, from `starts`; no `days` forgets it
    IGNORE_UNDER = "ignore_under"  # `amount`, in the currency `text` or in any
    # About the digest:
    DIGEST_DAILY = "digest_daily"
    DIGEST_WHEN_NEEDED = "digest_when_needed"
    PAUSE = "pause"
    RESUME = "resume"
    DIGEST_TIME = "digest_time"  # `at`


class AddedPurchase(Value):
    """One that sent no mail."""

    merchant_name: str
    merchant_domain: str | None = None
    item: str
    amount: Decimal | None = None
    currency: str | None = None
    bought_on: date | None = None  # else the day that it was added


class ChosenItem(Value):
    """An item that a decision is about. Name and variant find it again; its place tells like rows apart."""

    name: str
    variant: str | None = None
    index: int
    quantity: int = 1


class Decision(Value):
    action: Action
    made_on: date
    refs: tuple[str, ...] = ()  # a card's `refs`: its mails, which the decision follows through merges and new readings
    day: date | None = None
    text: str | None = None
    purchase: AddedPurchase | None = None
    shop: str | None = None  # its domain, or its name when no domain is known
    days: int | None = None
    months: int | None = None  # when the rule was given in months, which never run past the calendar's
    starts: Anchor | None = None
    quote: str | None = None  # the words of a pasted policy page that the rule was read from
    at: time | None = None
    items: tuple[ChosenItem, ...] = ()
    amount: Decimal | None = None
    in_part: bool = False  # `refunded` means only what went back, and the other items stay open


@dataclass
class Preferences:
    """The standing result of the decisions that are not about one order."""

    policies: dict[str, Decision] = field(default_factory=dict)  # by shop handle
    ignored: dict[str, Decision] = field(default_factory=dict)
    default_window: Decision | None = None  # goes before MAILBOT_DEFAULT_WINDOW_DAYS
    ignored_under: Decision | None = None
    paused: bool = False
    is_daily: bool = False
    digest_time: time | None = None


class ShopRules:
    """Finds a shop's rule, also one that was stored before the shop's own domain was known."""

    def __init__(self, by_handle: dict[str, Decision]) -> None:
        self._by_handle = by_handle
        self._by_name = {shop_handle(rule.text): rule for rule in by_handle.values() if rule.text}

    def of(self, shop: Shop) -> Decision | None:
        if own := next(filter(None, map(self._by_handle.get, shop_handles(shop.domain, shop.name))), None):
            return own
        former = self._by_name.get(shop_handle(shop.name))
        return former if former and shop.succeeds(Shop(former.text or "", former.shop)) else None


def preferences_from(decisions: Iterable[Decision]) -> Preferences:
    """`decisions` come oldest first."""
    preferences = Preferences()
    for decision in decisions:
        shop = shop_handle(decision.shop or "")
        match decision.action:
            case Action.POLICY | Action.FORGET_POLICY if shop == DEFAULT_SHOP:
                preferences.default_window = decision if decision.days else None
            case Action.POLICY:
                preferences.policies[shop] = decision
            case Action.FORGET_POLICY:
                preferences.policies.pop(shop, None)
            case Action.IGNORE:
                preferences.ignored[shop] = decision
            case Action.UNIGNORE:
                preferences.ignored.pop(shop, None)
            case Action.DEFAULT_WINDOW:
                preferences.default_window = decision if decision.days else None
            case _:
                _set_for_the_digest(preferences, decision)
    return preferences


def _set_for_the_digest(preferences: Preferences, decision: Decision) -> None:
    match decision.action:
        case Action.IGNORE_UNDER:
            preferences.ignored_under = decision if decision.amount else None
        case Action.PAUSE | Action.RESUME:
            preferences.paused = decision.action is Action.PAUSE
        case Action.DIGEST_DAILY | Action.DIGEST_WHEN_NEEDED:
            preferences.is_daily = decision.action is Action.DIGEST_DAILY
        case Action.DIGEST_TIME:
            preferences.digest_time = decision.at


def latest(decisions: list[Decision], *actions: Action) -> Decision | None:
    return next((decision for decision in reversed(decisions) if decision.action in actions), None)
