"""The public routes."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from mailbot.store.health import NEEDS_LOGIN
from tests.mails import confirmation, delivery
from tests.web.conftest import bearer
from tests.worker.helpers import day, expiring, order, statuses

OTHER_SHOP = "Tern Audio <orders@ternaudio.example>"


@pytest.fixture
def three_orders(receive):
    receive(
        expiring("1001"),
        order("20-02", item="Café headphones", total="$80.50", sender=OTHER_SHOP),
        confirmation("3003", on=day(-1), item="Desk lamp", policy=""),
    )


def ids(response):
    return sorted(each["order_id"] for each in response.json()["orders"])


def test_the_orders_are_those_of_the_command_line(three_orders, api, mailbot):
    orders = api.get("/api/orders").json()["orders"]
    assert len(orders) == 3
    assert orders == json.loads(mailbot("orders", "--json").stdout)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("status=expiring_soon", ["1001"]),
        ("status=expiring_soon&status=active", ["1001", "20-02", "3003"]),
        ("status=returned", []),
        ("alertable=false", ["3003"]),
        ("q=CAFE+tern", ["20-02"]),
        ("q=%232002", ["20-02"]),
        ("q=alder&status=active", ["3003"]),
    ],
)
def test_filters(three_orders, api, query, expected):
    assert ids(api.get(f"/api/orders?{query}")) == expected


def test_a_wrong_filter_names_the_choices(api):
    response = api.get("/api/orders?status=lost")
    assert response.status_code == 422
    assert "`status`" in response.json()["detail"]
    assert "'expiring_soon'" in response.json()["detail"]


def test_one_order_has_its_evidence_and_timeline(receive, api):
    receive(confirmation("A/77-12", on=day(-9)), delivery("A/77-12", on=day(-5)))
    [listed] = api.get("/api/orders").json()["orders"]
    for name in (listed["order_key"], listed["code"].lower(), listed["order_id"]):
        detail = api.get(f"/api/orders/{name}").json()
        assert detail.items() >= listed.items()
    assert "within 30 days" in detail["evidence_quote"]
    assert [event["day"] for event in detail["timeline"]] == [str(day(offset)) for offset in (-9, -5, 25)]
    assert [mail["type"] for mail in detail["mails"]] == ["confirmation", "delivery"]
    assert detail.keys() - listed.keys() == {"timeline", "mails", "refund", "snoozed_until"}


def test_an_unknown_or_shared_order_id_is_not_guessed(receive, api):
    receive(order("1001"), order("1001", sender=OTHER_SHOP))
    assert api.get("/api/orders/9999").status_code == 404
    shared = api.get("/api/orders/1001")
    assert shared.status_code == 409
    assert all(each["code"] in shared.json()["detail"] for each in api.get("/api/orders").json()["orders"])


def test_commands_are_answered_line_by_line_and_can_be_undone(three_orders, api, account):
    answer = api.post("/api/commands", json={"text": "returned 1001\nkeap 3003"}).json()
    done, unclear = answer["results"]
    assert (answer["ok"], done["done"], unclear["done"], unclear["suggestion"]) == (False, True, False, "keep 3003")
    assert done["orders"] == api.get("/api/orders?status=returned").json()["orders"]
    assert api.post("/api/commands", json={"text": done["undo"]}).json()["ok"]
    assert statuses(account)["1001"] == "expiring_soon"


@pytest.mark.parametrize("body", [b"", b"keep 1001", b"[]", b'{"text": 1}', b'{"command": "keep 1001"}', b'"\xff"'])
def test_a_wrong_body_is_explained_and_not_repeated(api, body):
    response = api.post("/api/commands", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["detail"].startswith('Send a body such as {"text": "list"}')


def test_half_a_character_is_no_fault(three_orders, api):
    body = rb'{"text": "note 1001 gift \ud83c\nodd \u0000\udc00"}'
    response = api.post("/api/commands", content=body, headers={"Content-Type": "application/json"})
    assert [result["done"] for result in response.json()["results"]] == [True, False]


def test_status_has_counts_and_sums(three_orders, api):
    status = api.get("/api/status").json()
    assert (status["orders"]["active"], status["orders"]["expiring_soon"], status["urgent"]) == (2, 1, 1)
    assert status["money"]["returnable"] == {"USD": "200.50"}


def test_a_scan_is_passed_on_to_the_worker(start_api, account):
    assert start_api(password="secret").post("/api/scan").status_code == 202
    assert account.health.activity().scan_requested


def test_a_scan_needs_a_mailbox(api):
    response = api.post("/api/scan")
    assert response.status_code == 409
    assert "mailbot login" in response.json()["detail"]


@pytest.mark.parametrize(
    ("beat", "scan", "fault", "worker", "status"),
    [
        (0, 0, None, "running", 200),
        (0, None, None, "starting", 200),
        (None, 600, None, "stopped", 200),
        (10, 10, None, "stalled", 503),
        (0, 45, None, "stalled", 503),
        (0, None, "imap", "stalled", 503),
        (0, 5, NEEDS_LOGIN, "needs_login", 503),
    ],
)
@pytest.mark.usefixtures("worker_lock")
def test_health_tells_a_stalled_worker_from_a_healthy_one(start_api, account, beat, scan, fault, worker, status):
    now = datetime.now(UTC)
    for record, minutes_ago in ((account.health.beat, beat), (account.health.scanned, scan)):
        if minutes_ago is not None:
            record(now - timedelta(minutes=minutes_ago))
    if fault:
        account.health.report(fault, "Something private.", now)
    api = start_api(password="secret")
    assert api.get("/api/status").json()["problems"] == (["Something private."] if fault else [])
    api.headers.clear()
    response = api.get("/healthz")
    assert (response.status_code, response.json()) == (status, {"ok": status == 200, "worker": worker})
    assert api.head("/healthz").status_code == status


def test_a_killed_worker_is_stopped_at_once_and_fails_the_health_check_if_it_stays_away(
    either_database, start_api, account, worker_lock
):
    api, now = start_api(password="secret"), datetime.now(UTC)
    account.health.beat(now)
    assert api.get("/healthz").json()["worker"] == "starting"
    worker_lock.release()
    assert api.get("/healthz").json() == {"ok": True, "worker": "stopped"}
    account.health.beat(now - timedelta(minutes=4))
    assert api.get("/healthz").json() == {"ok": False, "worker": "stalled"}
    assert api.get("/api/sidebar/summary").json()["banner"]["title"] == "The worker is stopped"
    assert worker_lock.acquire()


def test_each_token_opens_only_its_own_account(three_orders, api, account, open_accounts):
    accounts = open_accounts()
    other = accounts.choose("kim@example.org", create=True)
    as_other = bearer(other.api_token)
    assert ids(api.get("/api/orders", headers=as_other)) == []
    assert api.get("/api/orders/1001", headers=as_other).status_code == 404
    assert not api.post("/api/commands", json={"text": "keep 1001"}, headers=as_other).json()["ok"]
    assert statuses(account)["1001"] == "expiring_soon"
    accounts.erase(other)
    assert api.get("/api/orders", headers=as_other).status_code == 401
    assert len(ids(api.get("/api/orders"))) == 3


def test_the_description_lists_just_the_public_routes(api):
    paths = api.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/api/orders", "/api/orders/{order}", "/api/commands", "/api/scan", "/api/status", "/healthz"}
    needing_token = {path for path, methods in paths.items() if all("security" in each for each in methods.values())}
    assert needing_token == set(paths) - {"/healthz"}
