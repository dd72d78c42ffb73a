"""What a shop's mail says about all its orders, and when the mailbox is next searched for such mail."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "shop_mails",
        _account_id(),
        sa.Column("mail_id", sa.Text, primary_key=True),
        sa.Column("domain", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("shop_mails_by_domain", "shop_mails", ["account_id", "domain"])
    op.create_table(
        "shop_searches",
        _account_id(),
        sa.Column("domain", sa.Text, primary_key=True),
        sa.Column("due_at", sa.DateTime),
        sa.Column("name", sa.Text),
        sa.Column("asked_on", sa.Date),
    )


def _account_id() -> sa.Column[int]:
    owner = sa.ForeignKey("accounts.account_id", ondelete="CASCADE")
    return sa.Column("account_id", sa.Integer, owner, primary_key=True)
