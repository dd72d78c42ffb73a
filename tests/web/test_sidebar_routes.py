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
    assert [(section["heading"], [row["title"] for row in section["rows"]]) for section in lists["sections"]] == [
        ("Expiring soon", ["Urgent"]),
        ("Money owed", ["Scarf"]),
        ("Active", ["Sooner", "Late"]),
        ("May have closed", ["Lapsed"]),
    ]
    assert (lists["rows"][0]["title"], lists["returnable"]) == ("Undated", "$360")
    assert lists["undated"] == "1 open order has no date"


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
def test_a_worker_that_reads_no_mail_is_pointed_out(start_api, account, worker_lock, silence, title):
    account.health.beat(silence and datetime.now(UTC) - timedelta(minutes=silence))
    banner = start_api(password="secret").get("/api/sidebar/summary").json()["banner"]
    assert banner["title"] == title
    assert "`mailbot run`" in banner["text"]


def test_a_typed_refund_is_a_sum_however_it_is_written_and_never_anything_else(receive, api, account):
    receive(order("48213", total="$2,000.00"), order("1002"))
    api.post("/api/commands", json={"text": "returned 48213"})

    def noted(typed):
        answer = api.post("/api/sidebar/orders/48213/refunds", json={"typed": typed}).json()
        amounts = [str(decision.amount) for decision in account.decisions.all()[1:]]
        assert answer["done"] == bool(amounts), answer
        if amounts:
            api.post("/api/commands", json={"text": answer["undo"]})
        return amounts

    for typed in ("1002", " $1,002 ", "1.002,00", "1\u00a0002,00", "１００２", "1002 usd", "1002.0"):
        assert noted(typed) == ["1002.00"], typed
    for typed in ("", "all", "3rd", "-45", "0", "€45", "45; keep 1002", "item 1", "99999"):
        assert noted(typed) == [], typed


def test_an_undo_takes_back_only_the_change_that_was_shown(receive, api, account):
    receive(order("1001"), order("1002"))

    def changes_after(text):
        assert api.post("/api/commands", json={"text": text}).json()["ok"]
        return {each["label"]: each["id"] for each in api.get("/api/sidebar/orders/1001").json()["changes"]}

    def undo(change):
        return api.post("/api/sidebar/orders/1001/undo", json={"change": change}).json()["done"]

    [stale] = changes_after("snooze 1001").values()
    [kept] = changes_after("undo\nkeep 1001").values()
    assert [undo(stale), undo(kept), undo(kept)] == [False, True, False]
    changes = changes_after("merge 1001 1002\nnote 1001 one\nreturned 1001\nnote 1001 two")
    assert list(changes) == ["Undo “note”", "Undo “returned”"]
    assert undo(changes["Undo “note”"])
    assert [card.notes for card in account.cards(account.today())] == ["one"]


def test_scheduled_steps_need_no_running_worker_until_a_scan_is_asked_for(start_api, account):
    account.health.scanned(datetime.now(UTC))
    api = start_api(password="secret")
    assert api.get("/api/sidebar/summary").json()["banner"] is None
    api.post("/api/scan")
    assert api.get("/api/sidebar/summary").json()["banner"]["title"] == "The worker is stopped"
