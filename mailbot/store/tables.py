"""The core tables. Others are declared on the same `metadata`, beside their queries."""

from datetime import UTC, datetime

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData()

_FLAGS = ("flagged_for", "urgent_mails", "warning", "undated_shop")  # see flags.py


class Moment(TypeDecorator[datetime]):
    """An aware datetime, stored as UTC, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def account_id(*, primary_key: bool = True) -> Column[int]:
    """Every table has it, and erasing an account cascades along it."""
    owner = ForeignKey("accounts.account_id", ondelete="CASCADE")
    return Column("account_id", Integer, owner, primary_key=primary_key, nullable=False)


accounts = Table(
    "accounts",
    metadata,
    Column("account_id", Integer, primary_key=True),
    Column("address", Text, unique=True),  # null for the local account, which only imports
    Column("sealed_settings", Text),  # what `login` saved, encrypted
    Column("timezone", Text),
    Column("reply_token", Text, nullable=False),
    Column("api_token", Text, nullable=False),
    Column("revision", Integer, nullable=False),  # rises with every change to mails or decisions
    Column("fold_version", Integer),  # of the code that wrote `orders`
    Column("last_scan_at", Moment),
    Column("heartbeat_at", Moment),
    Column("scan_requested_at", Moment),  # null once a step that began after it has ended
    Column("joined_to", Text),  # the address of the account that this mailbox was added to
    Column("gets_digest", Boolean),  # of such a mailbox
    sqlite_autoincrement=True,  # an erased account's id is never given out again
)

mails = Table(
    "mails",
    metadata,
    account_id(),
    Column("mail_id", Text, primary_key=True),
    Column("outcome", Text, nullable=False),
    Column("reading", Text, nullable=False),  # a Reading as JSON
    Column("reader_version", Integer, nullable=False),
    Column("link", Text),  # how it found its order; null until folded
    Column("check_requested", Boolean, nullable=False),
    Column("recorded_at", Moment, nullable=False),
    *(Index(f"mails_by_{column}", "account_id", column) for column in ("reader_version", "check_requested")),
)

decisions = Table(
    "decisions",
    metadata,
    account_id(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("command_number", Integer, nullable=False),  # shared by the decisions of one command
    Column("decision", Text, nullable=False),  # a Decision as JSON
)

decision_keys = Table(
    "decision_keys",
    metadata,
    account_id(),
    Column("key", Text, primary_key=True),  # a ref, or a kind of decision
    Column("number", Integer, primary_key=True, autoincrement=False),
)

orders = Table(
    "orders",
    metadata,
    account_id(),
    Column("order_key", Text, primary_key=True),
    Column("number", Integer, nullable=False),  # the order in which names were given
    Column("code", Text, nullable=False),
    Column("refs", Text, nullable=False),  # separated by spaces
    Column("body", Text),  # an Order as JSON; null when the name leads none
    Column("merged_into", Text),
    *(Column(name, Text) for name in ("shop_domain", "shop_name", "search_text")),  # null when `body` is
    *(Column(name, Text) for name in _FLAGS),
    Column("purchase_date", Date),
    *(Index(f"orders_by_{column}", "account_id", column) for column in ("code", "number", "merged_into", *_FLAGS)),
    Index("orders_by_shop", "account_id", "shop_domain", "shop_name", "number"),
)

problems = Table(
    "problems",
    metadata,
    account_id(),
    Column("kind", Text, primary_key=True),
    Column("message", Text, nullable=False),
    Column("is_fault", Boolean, nullable=False),
    Column("since", Moment, nullable=False),
)
