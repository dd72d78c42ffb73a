"""What the worker words for the sidebar."""

from datetime import UTC, datetime, timedelta

import pytest

from mailbot.domain.decision import Action, Decision
from mailbot.domain.message import Message
from tests.mails import confirmation, shipping
from tests.web.conftest import bearer
from tests.worker.helpers import day, expiring, order, statuses


def written(offset):
    return f"{day(offset):%B %d, %Y}"


def test_the_watch_list_is_sorted_by_urgency_and_leaves_out_undated_orders(receive, api):
    receive(
        order("1001", left=40, item="Late"),
        order("1002", left=20, item="Sooner"),
        expiring("1003", item="Urgent"),
        order("1004", item="Scarf"),
        confirmation("1005", on=day(-1), item="Undated", policy="", sender="Birch <orders@birch.example>"),
        confirmation("1006", on=day(-36), item="Lapsed"),
        shipping("1006", on=day(-34)),
    )
    api.post("/api/commands", json={"text": "returned 1004"})
    lists = api.get("/api/sidebar/lists").json()
    titles = {row["key"]: row["title"] for row in lists["rows"]}
    assert [(section["heading"], [titles[key] for key in section["keys"]]) for section in lists["sections"]] == [
        ("Expiring soon", ["Urgent"]),
        ("Active", ["Sooner", "Late"]),
        ("May have closed", ["Lapsed"]),
        ("Refund awaited", ["Scarf"]),
    ]
    assert (lists["rows"][0]["title"], lists["returnable"]) == ("Undated", "$360")


@pytest.mark.parametrize(
    ("policy", "marked"),
    [
        ("Return any item within 30 days of delivery, and we refund within 5 days.", ["30 days"]),
        ("🎁 You can return any item within two weeks of delivery.", ["two weeks"]),
        (f"Return by {written(9)}.", [written(9)]),
        ("This order is final sale and cannot be returned.", []),
    ],
)
def test_the_words_that_give_the_deadline_are_marked(receive, api, policy, marked):
    receive(confirmation(on=day(-3), policy=policy))
    parts = api.get("/api/sidebar/orders/48213").json()["quote"]
    assert "".join(part["text"] for part in parts) == api.get("/api/orders/48213").json()["evidence_quote"]
    assert [part["text"] for part in parts if part["is_marked"]] == marked


def test_view_email_opens_the_right_gmail_account(receive, api, open_accounts):
    receive(expiring())
    assert api.get("/api/sidebar/orders/48213").json()["links"] == []
    other = open_accounts().choose("kim@gmail.com", create=True)
    other.ingest.record(other.ingest.read([Message(expiring(), datetime.now(UTC))]), datetime.now(UTC))
    [link] = api.get("/api/sidebar/orders/48213", headers=bearer(other.api_token)).json()["links"]
    assert link["label"] == "View email"
    assert link["url"].startswith("https://mail.google.com/mail/u/0/?authuser=kim%40gmail.com#search/rfc822msgid:")


def test_a_name_cannot_add_a_command_to_the_removal_of_its_rule(receive, api, account):
    receive(expiring())
    name = "Corner; keep 48213; policy x"
    account.ingest.decide(Decision(action=Action.POLICY, made_on=day(0), shop=name, text=name, days=45))
    [rule] = api.get("/api/sidebar/lists").json()["rules"]
    assert api.post("/api/commands", json={"text": rule["forget"]}).json()["ok"]
    assert api.get("/api/sidebar/lists").json()["rules"] == []
    assert statuses(account) == {"48213": "expiring_soon"}


@pytest.mark.parametrize(("silence", "title"), [(None, "The worker is stopped"), (10, "New mail is not being read")])
def test_a_worker_that_reads_no_mail_is_pointed_out(start_api, account, silence, title):
    account.health.beat(silence and datetime.now(UTC) - timedelta(minutes=silence))
    banner = start_api(password="secret").get("/api/sidebar/summary").json()["banner"]
    assert banner["title"] == title
    assert "`mailbot run`" in banner["text"]


def test_scheduled_steps_need_no_running_worker_until_a_scan_is_asked_for(start_api, account):
    account.health.scanned(datetime.now(UTC))
    api = start_api(password="secret")
    assert api.get("/api/sidebar/summary").json()["banner"] is None
    api.post("/api/scan")
    assert api.get("/api/sidebar/summary").json()["banner"]["title"] == "The worker is stopped"
