"""One mailbox's settings and data: what every other part is handed."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from mailbot.orders.cards import Rules
from mailbot.orders.deadlines.catalog import USER_CATALOG_FILE, load_catalog
from mailbot.settings import Settings
from mailbot.store.database import Database
from mailbot.store.health import WorkerHealth
from mailbot.store.ledger import Ledger
from mailbot.store.mails import Mails


def rules_from(settings: Settings) -> Rules:
    catalog = load_catalog(settings.home / USER_CATALOG_FILE) if settings.use_catalog else None
    return Rules(catalog, settings.default_window_days)


@dataclass(eq=False)
class Account:
    id: int
    address: str | None  # None for the local account, which only imports
    settings: Settings  # with this mailbox's own connection and zone
    database: Database
    reply_token: str = field(repr=False)  # a mail must carry it to be obeyed
    api_token: str = field(repr=False)
    login_error: str | None = None  # why a saved login cannot be used

    def __post_init__(self) -> None:
        self.mails = Mails(self.database, self.id)
        self.ledger = Ledger(self.database, self.id, rules_from(self.settings))
        self.health = WorkerHealth(self.database, self.id)

    @property
    def is_connected(self) -> bool:
        return self.address is not None and self.settings.has_credentials

    def today(self, now: datetime | None = None) -> date:
        return (now or datetime.now(UTC)).astimezone(self.settings.zone).date()
