"""The courier: its jobs, the user's places and its token, and answers that wait for one of its calls."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "courier_jobs",
        _account_id(),
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("refs", sa.Text, nullable=False),
        sa.Column("is_due", sa.Boolean, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "courier_secrets",
        _account_id(),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("sealed", sa.Text, nullable=False),
    )
    op.create_table(
        "held_answers",
        _account_id(),
        sa.Column("reply_id", sa.Text, primary_key=True),
        sa.Column("sender", sa.Text),
        sa.Column("held_at", sa.DateTime, nullable=False),
        sa.Column("sealed", sa.Text, nullable=False),
    )


def _account_id() -> sa.Column[int]:
    owner = sa.ForeignKey("accounts.account_id", ondelete="CASCADE")
    return sa.Column("account_id", sa.Integer, owner, primary_key=True)
