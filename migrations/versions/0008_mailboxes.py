"""Several mailboxes in one account. Each keeps a row of its own, and every stored one stays alone."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("joined_to", sa.Text))
    op.add_column("accounts", sa.Column("gets_digest", sa.Boolean))
    op.add_column("outbox", sa.Column("sender", sa.Text))
