"""An account's data as one of its mailboxes sees it: what every other part is handed."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import cached_property

from sqlalchemy import Connection

from mailbot.domain.card import Card
from mailbot.domain.decision import ShopRules
from mailbot.domain.pickup import Job, shown_job
from mailbot.domain.shop import Shop
from mailbot.ingest.writer import Ingest
from mailbot.orders.cards import Rules, cards_of
from mailbot.orders.codes import CodedOrder
from mailbot.orders.deadlines.catalog import USER_CATALOG_FILE, load_catalog
from mailbot.settings import Settings
from mailbot.store.courier_jobs import CourierJobs
from mailbot.store.courier_secrets import CourierSecrets
from mailbot.store.database import Database
from mailbot.store.decisions import Decisions
from mailbot.store.flags import Flags
from mailbot.store.health import LOGGED_OUT, READING, Problem, WorkerHealth
from mailbot.store.locations import Locations
from mailbot.store.mails import Mails
from mailbot.store.orders import Orders
from mailbot.store.outbox import SENDING
from mailbot.store.revision import Revision
from mailbot.store.shop_mails import ShopMails
from mailbot.store.shop_searches import ShopSearches

_ORDERS_AT_ONCE = 250
_NO_MAILBOX = "No mailbox is connected, so new orders are not read. Run `mailbot login`."


def rules_from(settings: Settings) -> Rules:
    if not settings.use_catalog:
        return Rules(default_days=settings.default_window_days)
    return Rules(load_catalog(settings.home / USER_CATALOG_FILE), settings.default_window_days, settings.home_country)


def _with_pickup(card: Card, jobs: list[Job]) -> Card:
    now, refs = datetime.now(UTC), card.all_refs
    job = shown_job([job for job in jobs if not refs.isdisjoint(job.refs)], now)
    return card.model_copy(update={"pickup": job.pickup(now)}) if job else card


@dataclass(eq=False)
class Account:
    id: int  # of the cards, decisions and digest, which its mailboxes share
    mailbox_id: int  # of this mailbox's login, locations, health and locks
    address: str | None  # None for the local account, which only imports
    settings: Settings  # with this mailbox's own connection and zone
    database: Database
    reply_token: str = field(repr=False)  # a mail must carry it to be obeyed
    api_token: str = field(repr=False)
    login_error: str | None = None  # why a saved login cannot be used
    gets_digest: bool = True
    mailboxes: list["Account"] = field(default_factory=list, repr=False)  # all of them; the account's own comes first

    def __post_init__(self) -> None:
        self.mails = Mails(self.database, self.id)
        self.decisions = Decisions(self.database, self.id)
        self.orders = Orders(self.database, self.id)
        self.flags = Flags(self.database, self.id)
        self.shop_mails = ShopMails(self.database, self.id)
        self.shop_searches = ShopSearches(self.database, self.mailbox_id)
        self.revision = Revision(self.database, self.id)
        self.ingest = Ingest(self.database, self.id, self.settings)
        self.courier_jobs = CourierJobs(self.database, self.id)
        self.courier_secrets = CourierSecrets(self.database, self.id, self.settings)
        self.health = WorkerHealth(self.database, self.mailbox_id)
        self.locations = Locations(self.database, self.mailbox_id)

    @cached_property
    def rules(self) -> Rules:
        return rules_from(self.settings)

    @cached_property
    def rules_checksum(self) -> int:
        return zlib.crc32(repr(self.rules).encode())

    @property
    def is_connected(self) -> bool:
        return self.address is not None and self.settings.has_credentials

    @property
    def others(self) -> list["Account"]:
        return [each for each in self.mailboxes if each is not self]

    @property
    def is_first(self) -> bool:
        return self.mailbox_id == self.id

    def is_failing(self) -> bool:
        return not self.is_connected or any(each.kind in (*READING, SENDING) for each in self.health.problems())

    def sends_digest(self) -> bool:
        """The first mailbox that works does, so that it can tell of the others."""
        if not self.others:
            return True
        working = [each for each in self.mailboxes if not each.is_failing()]
        return self is next(iter(working or [each for each in self.mailboxes if each.is_connected]), self)

    def digest_addresses(self) -> list[str]:
        """A mailbox that stands in for a failing one gets the digest too."""
        wanted = [each for each in self.mailboxes if each.gets_digest and (each.is_connected or each.login_error)]
        if not self.others or all(each.is_failing() for each in wanted):
            wanted.append(self)
        return list(dict.fromkeys(each.address or "" for each in wanted))

    def holders_of(self, mail_id: str) -> list["Account"]:
        """The mailboxes in which that mail was seen."""
        return [each for each in self.mailboxes if each.locations.of_mails([mail_id])]

    def request_scan(self) -> None:
        for each in self.mailboxes:
            if each is self or each.is_connected:
                each.health.request_scan()

    def problems(self) -> list[Problem]:
        """Of all its mailboxes, each under its address if there are several."""
        if not any(each.is_connected or each.login_error for each in self.others):
            return self._own_problems()
        return [
            replace(
                problem,
                kind=problem.kind if each is self else f"{problem.kind} at {each.address}",
                message=f"{each.address}: {problem.message}",
            )
            for each in self.mailboxes
            if each.is_connected or each.login_error
            for problem in each.health.problems()
        ]

    def _own_problems(self) -> list[Problem]:
        """Those that the worker has met. After a logout they are over, and the logout is the problem."""
        activity = self.health.activity()
        # Another process may have a login in its variables. It would beat, or do the scan that a logout asks for.
        has_login = self.is_connected or self.login_error or activity.heartbeat_at
        if self.address and not has_login and (since := activity.scan_requested_at):
            return [Problem(LOGGED_OUT, _NO_MAILBOX, is_fault=True, since=since)]
        return self.health.problems()

    def today(self, now: datetime | None = None) -> date:
        return (now or datetime.now(UTC)).astimezone(self.settings.zone).date()

    def cards(self, today: date, orders: Iterable[CodedOrder] | None = None) -> list[Card]:
        """Of every order, closed ones too, or of the given ones. Newest purchase first. It writes nothing."""
        if orders is None:
            return sorted(self.each_card(today), key=lambda card: (card.purchase_date, card.refs), reverse=True)
        with self.database.reading():
            orders = list(orders)
            domains = {domain for coded in orders if (domain := coded.order.merchant_domain)}
            refs = {ref for coded in orders for ref in (*coded.order.refs, *coded.order.borrowed_refs)}
            decisions = self.decisions.bearing_on(refs)
            cards = cards_of(orders, decisions, self.rules, today, self.shop_mails.of_shops(domains))
            jobs = self.courier_jobs.about(refs) if self.settings.has_courier else []
        return [_with_pickup(card, jobs) for card in cards] if jobs else cards

    def each_card(self, today: date, keys: Iterable[str] | None = None) -> Iterator[Card]:
        """In no order, and with only a few in memory at once. Use it up: it holds a transaction open."""
        with self.database.reading():
            keys = list(self.orders.keys() if keys is None else keys)
            for start in range(0, len(keys), _ORDERS_AT_ONCE):
                yield from self.cards(today, self.orders.with_keys(keys[start : start + _ORDERS_AT_ONCE]))

    def shops(self) -> dict[Shop, int]:
        """Those that have cards, and how many."""
        ignored = ShopRules(self.decisions.preferences().ignored)
        return {shop: count for shop, count in self.orders.shops().items() if not ignored.of(shop)}

    def transaction(self) -> AbstractContextManager[Connection]:
        """For writing, with no other writer of this account beside it."""
        return self.revision.locked()
