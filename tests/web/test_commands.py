"""`serve`, `pair`, `demo --serve`, and the API beside the worker."""

import json
import signal
import socket
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest

from mailbot.resources import EXTENSION
from tests.web.conftest import client_for
from tests.web.processes import running, wait_for_api
from tests.worker.helpers import eventually, expiring

pytestmark = pytest.mark.usefixtures("port")


@pytest.fixture
def connected(sandbox, monkeypatch):
    for name, value in sandbox.env().items():
        monkeypatch.setenv(name, value)
    sandbox.deliver(expiring())


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_serve_needs_no_account_and_shows_what_is_imported_meanwhile(mailbot, port, tmp_path, ending):
    (tmp_path / "order.eml").write_bytes(expiring())
    with running("serve") as process:
        wait_for_api(port)
        with client_for(port, mailbot("pair", "--token").stdout.strip()) as api:
            assert api.get("/api/orders").json() == {"orders": []}
            mailbot("import", tmp_path / "order.eml")
            assert [each["order_id"] for each in api.get("/api/orders").json()["orders"]] == ["48213"]
            process.send_signal(ending)
            assert process.wait(30) == 0


def test_serve_explains_a_port_in_use(mailbot, port):
    with socket.create_server(("127.0.0.1", port)):
        complaint = mailbot("serve", code=1).stderr
    assert f"Port {port} is in use" in complaint
    assert "MAILBOT_PORT" in complaint


def test_run_reads_mail_while_its_port_is_taken_and_serves_once_it_is_free(connected, sandbox, port):
    with socket.create_server(("127.0.0.1", port)) as squatter, running("run", stderr=PIPE) as process:
        eventually(sandbox.labelled)
        squatter.close()
        wait_for_api(port)
        process.terminate()
        assert process.communicate(timeout=30)[1].count(f"Port {port} is in use") == 1
        assert process.returncode == 0


def test_run_reads_mail_although_the_public_address_is_wrong(connected, sandbox, monkeypatch):
    monkeypatch.setenv("MAILBOT_PUBLIC_URL", "returns.example.org")
    with running("run", stderr=PIPE) as process:
        eventually(sandbox.labelled)
        process.terminate()
        assert "MAILBOT_PUBLIC_URL is not usable" in process.communicate(timeout=30)[1]


def test_pair_prints_only_the_link_as_data_and_names_the_folder(mailbot, account, port):
    done = mailbot("pair")
    assert done.stdout == f"http://127.0.0.1:{port}/#token={account.api_token}\n"
    assert str(EXTENSION) in done.stderr


@pytest.mark.parametrize(
    ("env", "link"),
    [
        ({"MAILBOT_HOST": "0.0.0.0"}, "http://127.0.0.1:{port}/"),
        ({"MAILBOT_HOST": "::"}, "http://[::1]:{port}/"),
        ({"MAILBOT_PUBLIC_URL": "https://example.org/returns"}, "https://example.org/returns/"),
    ],
)
def test_the_link_leads_to_where_a_browser_finds_the_worker(mailbot, port, env, link):
    printed = mailbot("pair", env=env | {"MAILBOT_API_TOKEN": "a+b/c."}).stdout
    assert printed == link.format(port=port) + "#token=a%2Bb%2Fc%2E\n"


@pytest.mark.parametrize(
    ("name", "value"), [("MAILBOT_PORT", "0"), ("MAILBOT_PUBLIC_URL", "example.org"), ("MAILBOT_API_TOKEN", "geheim€")]
)
def test_pair_prints_no_link_that_cannot_work(mailbot, name, value):
    done = mailbot("pair", env={name: value}, code=1)
    assert name in done.stderr
    assert not done.stdout


def test_the_demo_keeps_serving(tmp_path, home):
    with running("demo", "--serve", stdout=PIPE, cwd=tmp_path) as process:
        link = urlsplit(next(line.strip() for line in process.stdout if "#token=" in line))
        with client_for(link.port, link.fragment.removeprefix("token=")) as api:
            assert api.get("/api/status").json()["urgent"] == 2
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert not home.exists()


def test_the_extension_asks_for_no_standing_access_to_pages():
    manifest = json.loads((EXTENSION / "manifest.json").read_bytes())
    assert manifest["permissions"] == ["activeTab", "alarms", "contextMenus", "scripting", "sidePanel", "storage"]
    assert not manifest.keys() & {"host_permissions", "content_scripts", "externally_connectable"}


def test_a_renewed_token_replaces_the_old_one_at_once(mailbot, api, port):
    with client_for(port, mailbot("pair", "--renew", "--token").stdout.strip()) as renewed:
        assert (renewed.get("/api/orders").status_code, api.get("/api/orders").status_code) == (200, 401)


def test_a_token_that_a_variable_sets_cannot_be_renewed(mailbot):
    done = mailbot("pair", "--renew", env={"MAILBOT_API_TOKEN": "set-by-the-host"}, code=1)
    assert "MAILBOT_API_TOKEN" in done.stderr
