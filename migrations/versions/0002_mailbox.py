"""How far each folder has been searched, and where each mail was seen."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "cursors",
        sa.Column("account_id", sa.Integer, sa.ForeignKey("accounts.account_id", ondelete="CASCADE"), primary_key=True),
        sa.Column("folder", sa.Text, primary_key=True),
        sa.Column("uid_validity", sa.BigInteger, nullable=False),
        sa.Column("next_uid", sa.BigInteger, nullable=False),
        sa.Column("first_new_uid", sa.BigInteger, nullable=False),
        sa.Column("since", sa.Date, nullable=False),
    )
    op.create_table(
        "sightings",
        sa.Column("account_id", sa.Integer, sa.ForeignKey("accounts.account_id", ondelete="CASCADE"), primary_key=True),
        sa.Column("folder", sa.Text, primary_key=True),
        sa.Column("uid", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("uid_validity", sa.BigInteger, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("received", sa.DateTime, nullable=False),
        sa.Column("task", sa.Text),
        sa.Column("mail_id", sa.Text),
        sa.Column("is_labelled", sa.Boolean, nullable=False),
    )
    for column in ("key", "task", "mail_id", "is_labelled"):
        op.create_index(f"sightings_by_{column}", "sightings", ["account_id", column])
