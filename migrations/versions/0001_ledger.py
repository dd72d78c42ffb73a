"""Accounts, their mails and decisions, the orders that follow, and the worker's problems."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def account_id() -> sa.Column[int]:
    return sa.Column(
        "account_id", sa.Integer, sa.ForeignKey("accounts.account_id", ondelete="CASCADE"), primary_key=True
    )


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("account_id", sa.Integer, primary_key=True),
        sa.Column("address", sa.Text, unique=True),
        sa.Column("sealed_settings", sa.Text),
        sa.Column("timezone", sa.Text),
        sa.Column("reply_token", sa.Text, nullable=False),
        sa.Column("api_token", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("fold_version", sa.Integer),
        sa.Column("last_scan_at", sa.DateTime),
        sa.Column("heartbeat_at", sa.DateTime),
        sa.Column("scan_requested_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "mails",
        account_id(),
        sa.Column("mail_id", sa.Text, primary_key=True),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("reader_version", sa.Integer, nullable=False),
        sa.Column("link", sa.Text),
        sa.Column("check_requested", sa.Boolean, nullable=False),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "decisions",
        account_id(),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("command_number", sa.Integer, nullable=False),
        sa.Column("decision", sa.Text, nullable=False),
    )
    op.create_table(
        "orders",
        account_id(),
        sa.Column("order_key", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("refs", sa.Text, nullable=False),
        sa.Column("body", sa.Text),
        sa.Column("merged_into", sa.Text),
    )
    op.create_table(
        "problems",
        account_id(),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("is_fault", sa.Boolean, nullable=False),
        sa.Column("since", sa.DateTime, nullable=False),
    )
