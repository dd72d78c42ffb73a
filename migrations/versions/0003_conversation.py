"""The outbox, what its mails announced, the digest's days, and the replies seen."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    tables: dict[str, list[sa.schema.SchemaItem]] = {
        "outbox": [
            sa.Column("outgoing_id", sa.Text, primary_key=True),
            sa.Column("number", sa.Integer, nullable=False),
            sa.Column("kind", sa.Text, nullable=False),
            sa.Column("content", sa.LargeBinary),
            sa.Column("revision", sa.Integer, nullable=False),
            sa.Column("queued_at", sa.DateTime, nullable=False),
            sa.Column("attempted_at", sa.DateTime),
            sa.Column("sent_at", sa.DateTime),
        ],
        "announcements": [
            sa.Column("topic", sa.Text, primary_key=True),
            sa.Column("outgoing_id", sa.Text, primary_key=True),
            sa.Column("day", sa.Date, nullable=False),
            goes_with_its_mail(),
        ],
        "digest_days": [
            sa.Column("day", sa.Date, primary_key=True),
            sa.Column("outgoing_id", sa.Text),
            goes_with_its_mail(),
        ],
        "replies": [
            sa.Column("reply_id", sa.Text, primary_key=True),
            sa.Column("fate", sa.Text, nullable=False),
            sa.Column("seen_at", sa.DateTime, nullable=False),
        ],
    }
    for name, columns in tables.items():
        owner = sa.ForeignKey("accounts.account_id", ondelete="CASCADE")
        op.create_table(name, sa.Column("account_id", sa.Integer, owner, primary_key=True), *columns)


def goes_with_its_mail() -> sa.ForeignKeyConstraint:
    mail = ["outbox.account_id", "outbox.outgoing_id"]
    return sa.ForeignKeyConstraint(["account_id", "outgoing_id"], mail, ondelete="CASCADE")
