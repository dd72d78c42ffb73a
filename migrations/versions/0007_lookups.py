"""What lets a command or a new mail find its orders and decisions without going through all of them."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("shop_domain", "shop_name", "search_text", "flagged_for", "urgent_mails", "warning", "undated_shop"):
        op.add_column("orders", sa.Column(name, sa.Text))
    op.add_column("orders", sa.Column("purchase_date", sa.Date))
    op.create_index("orders_by_shop", "orders", ["account_id", "shop_domain", "shop_name", "number"])
    for name in ("flagged_for", "urgent_mails", "warning", "undated_shop"):
        op.create_index(f"orders_by_{name}", "orders", ["account_id", name])
    op.execute("UPDATE accounts SET fold_version = NULL")  # the next fold fills the new columns
    op.create_index("mails_by_reader_version", "mails", ["account_id", "reader_version"])
    op.create_index("mails_by_check_requested", "mails", ["account_id", "check_requested"])

    owner = sa.ForeignKey("accounts.account_id", ondelete="CASCADE")
    keys = op.create_table(
        "decision_keys",
        sa.Column("account_id", sa.Integer, owner, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    )
    stored = op.get_bind().execute(sa.text("SELECT account_id, number, decision FROM decisions"))
    rows = [{"account_id": id_, "key": key, "number": number} for id_, number, body in stored for key in _keys(body)]
    op.bulk_insert(keys, rows)


def _keys(body: str) -> set[str]:
    decision = json.loads(body)
    return {*(decision.get("refs") or ["*standing"]), *(["*reshaping"] * (decision["action"] in ("merge", "add")))}
