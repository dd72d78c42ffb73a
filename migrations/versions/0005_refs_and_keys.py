"""Each notice keeps the ref that its decisions are stored against, and mail is indexed by its keys."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "mail_keys",
        sa.Column("account_id", sa.Integer, sa.ForeignKey("accounts.account_id", ondelete="CASCADE"), primary_key=True),
        sa.Column("mail_id", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
    )
    op.create_index("mail_keys_by_key", "mail_keys", ["account_id", "key", "mail_id"])
    for column in ("code", "number", "merged_into"):
        op.create_index(f"orders_by_{column}", "orders", ["account_id", column])

    op.rename_table("sightings", "locations")
    for column in ("key", "task", "mail_id", "is_labelled"):
        op.drop_index(f"sightings_by_{column}", "locations")
        op.create_index(f"locations_by_{column}", "locations", ["account_id", column])

    connection = op.get_bind()
    purchases = sa.text("SELECT account_id, mail_id, reading FROM mails WHERE outcome IN ('order', 'update')")
    change = sa.text("UPDATE mails SET reading = :reading WHERE account_id = :account_id AND mail_id = :mail_id")
    for row in connection.execute(purchases).mappings().all():
        connection.execute(change, dict(row, reading=json.dumps(with_refs(json.loads(row["reading"])))))


def with_refs(reading: dict[str, Any]) -> dict[str, Any]:
    """The refs are those that release 0.1.0 worked out anew at each fold."""
    notices = reading["facts"]["notices"] = reading["facts"].pop("mentions")
    for place, notice in enumerate(notices):
        key = notice.get("order_id") or "".join(notice.get("tracking_numbers", [])) or str(place)
        suffix = "/" + "".join(filter(str.isalnum, key.casefold())) if len(notices) > 1 else ""
        notice["ref"] = reading["mail_id"] + suffix
    return reading
