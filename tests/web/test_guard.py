"""Who is turned away, and what errors give away."""

import logging
import sqlite3
from contextlib import closing

import pytest

from mailbot.store.database import DATABASE_FILE
from mailbot.web.addresses import extension_origin
from mailbot.web.guard import MAX_BODY_BYTES, RateLimit
from tests.web.conftest import bearer
from tests.worker.helpers import expiring, statuses

READS = ["orders", "orders/48213", "status", "sidebar/summary", "sidebar/lists", "sidebar/orders/48213"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        ({"Host": "other.example"}, 400),
        ({"Host": "127.0.0.1.other.example"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "chrome-extension://" + "a" * 32}, 403),
    ],
)
def test_a_stranger_gets_no_data_and_changes_nothing(start_api, receive, account, headers, status):
    receive(expiring())
    api = start_api(password="secret")
    api.headers = {name: value for name, value in (bearer(account.api_token) | headers).items() if value}
    responses = [api.get(f"/api/{path}") for path in READS]
    responses += [api.post(f"/api/{path}", json={"text": "keep 48213"}) for path in ("commands", "scan")]
    for response in responses:
        assert (response.status_code, list(response.json())) == (status, ["detail"])
        assert "access-control-allow-origin" not in response.headers
    assert statuses(account) == {"48213": "expiring_soon"}
    assert not account.health.activity().scan_requested


def test_a_token_in_the_address_opens_nothing_and_no_token_is_logged(start_api, account, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.WARNING, "httpx2")
    caplog.handler.setLevel(logging.DEBUG)
    api = start_api()
    assert api.get("/api/orders").status_code == 200
    api.headers.clear()
    assert api.get("/api/orders", params={"token": account.api_token}).status_code == 401
    assert "The API and the sidebar" in caplog.text
    assert account.api_token not in caplog.text


def test_the_own_page_the_extension_and_the_public_address_are_let_in(start_api, port):
    api = start_api(public_url="HTTPS://Returns.Example.org:443")
    for headers in (
        {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"},
        {"Host": "[::1]:9000", "Origin": "http://[::1]:9000"},
        {"Host": "returns.example.org", "Origin": "https://returns.example.org"},
        {"Origin": extension_origin()},
    ):
        assert api.get("/api/orders", headers=headers).status_code == 200
    without_tls = {"Host": "returns.example.org", "Origin": "http://returns.example.org"}
    assert api.get("/api/orders", headers=without_tls).status_code == 403


def test_a_token_from_the_settings_replaces_the_generated_one(start_api):
    api = start_api(api_token="my own token")
    assert api.get("/api/orders").status_code == 401
    assert api.get("/api/orders", headers={"Authorization": "bearer  my own token"}).status_code == 200


def test_every_response_has_the_security_headers(api):
    responses = [api.get(path) for path in ("/", "/panel/main.js", "/api/orders", "/nowhere")]
    responses.append(api.get("/", headers={"Host": "other.example"}))
    assert [response.status_code for response in responses] == [200, 200, 200, 404, 400]
    for response in responses:
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
        assert (response.headers["x-content-type-options"], response.headers["cache-control"]) == (
            "nosniff",
            "no-store",
        )
        assert "server" not in response.headers


@pytest.mark.parametrize("states_its_length", [True, False])
def test_a_huge_body_is_refused(api, receive, account, states_its_length):
    receive(expiring())
    body = b'{"text": "keep 48213"' + b" " * MAX_BODY_BYTES + b"}"
    content = body if states_its_length else iter([body])
    response = api.post("/api/commands", content=content, headers={"Content-Type": "application/json"})
    assert response.status_code == 413
    assert "2 MB" in response.json()["detail"]
    assert statuses(account) == {"48213": "expiring_soon"}


def test_wrong_tokens_are_slowed_down_without_locking_the_owner_out(api):
    responses = (api.get("/api/orders", headers=bearer("wrong")) for _ in range(1000))
    slowed = next(response for response in responses if response.status_code != 401)
    assert (slowed.status_code, slowed.headers["retry-after"]) == (429, "1")
    assert api.get("/api/orders").status_code == 200


def test_an_allowance_comes_back_with_time_but_does_not_pile_up():
    limit = RateLimit(burst=2, per_second=1)
    seconds = [100, 100, 100, 100.5, 101, 101, 900, 900, 900]
    assert [limit.take(now) for now in seconds] == [True, True, False, False, True, False, True, True, False]


@pytest.mark.parametrize(
    ("damage", "status", "logged"),
    [
        ("DROP TABLE decisions", 503, DATABASE_FILE),
        ("""UPDATE decisions SET decision = '"a private note"'""", 500, "ValidationError"),
    ],
)
def test_a_fault_is_told_to_the_log_and_not_to_the_caller(api, receive, home, caplog, damage, status, logged):
    receive(expiring())
    api.post("/api/commands", json={"text": "keep 48213"})
    with closing(sqlite3.connect(home / DATABASE_FILE, isolation_level=None)) as database:
        database.execute(damage)
    response = api.get("/api/sidebar/lists")
    assert response.status_code == status
    assert logged in caplog.text
    assert logged not in response.text
    assert "a private note" not in response.text + caplog.text
