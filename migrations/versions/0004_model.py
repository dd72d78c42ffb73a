"""Questions for the model, its cached answers, and its daily usage."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    columns: dict[str, list[sa.schema.SchemaItem]] = {
        "model_questions": [
            sa.Column("mail_id", sa.Text, primary_key=True),
            sa.Column("on_request", sa.Boolean, nullable=False),
            sa.Column("is_waiting", sa.Boolean, nullable=False),
        ],
        "model_answers": [
            sa.Column("question_key", sa.Text, primary_key=True),
            sa.Column("answer", sa.Text, nullable=False),
        ],
        "model_usage": [
            sa.Column("day", sa.Date, primary_key=True),
            *(
                sa.Column(n, sa.Integer, nullable=False)
                for n in ("calls", "input_tokens", "output_tokens", "cache_hits")
            ),
        ],
    }
    for table, own in columns.items():
        owner = sa.ForeignKey("accounts.account_id", ondelete="CASCADE")
        op.create_table(table, sa.Column("account_id", sa.Integer, owner, primary_key=True), *own)
