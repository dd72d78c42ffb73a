"""`login --oauth`, with the real library against a loopback consent page and token endpoint."""

import os
import subprocess
import sys

import pytest
import requests


@pytest.fixture
def client_file(sandbox, tmp_path, monkeypatch):
    monkeypatch.delenv("MAILBOT_OAUTH_TOKEN_URL")  # the file names the loopback one
    path = tmp_path / "client.json"
    path.write_text(sandbox.oauth.client_json())
    return path


@pytest.fixture
def log_in(sandbox, client_file):
    """`browse(url)` plays the user's browser, and gives what the user then pastes."""

    def run(browse, *options, env=None):
        command = [sys.executable, "-m", "mailbot", "login", "--oauth", client_file, "--account", sandbox.address]
        environment = os.environ | sandbox.server_env() | (env or {})
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*command, *options], env=environment, text=True, **pipes) as login:
            try:
                print(browse(login.stdout.readline().strip()), file=login.stdin, flush=True)
                login.wait(60)  # with standard input still open, as on a terminal
            finally:
                login.kill()
            return login.returncode, login.stdout.read() + login.stderr.read()

    return run


def on_this_machine(url):
    requests.get(url, timeout=30)
    return ""


def on_another_machine(url):
    return requests.get(url, allow_redirects=False, timeout=30).headers["Location"]


@pytest.mark.parametrize("browse", [on_this_machine, on_another_machine])
def test_consent_ends_in_a_login_that_works(sandbox, log_in, mailbot, browse):
    code, said = log_in(browse, "--no-browser")
    assert code == 0, said
    assert sandbox.oauth.refresh_token not in said
    sandbox.oauth.expire_access_token()
    mailbot("run", "--once")


def test_the_browser_is_opened_where_there_is_one(log_in):
    browser = f"{sys.executable} -c 'import sys, requests; requests.get(sys.argv[1])' %s"
    assert log_in(lambda url: "", env={"BROWSER": browser})[0] == 0


def test_a_wrong_paste_can_be_corrected(log_in):
    code, said = log_in(lambda url: f"{url}\nhello\n{on_another_machine(url)}", "--no-browser")
    assert (code, said.count("That is not it")) == (0, 2)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"user_consents": False}, "was not allowed"),
        ({"scope": "openid"}, "tick the box"),
        ({"outage": 503}, "try again"),
    ],
)
def test_a_consent_that_fails_is_explained_and_saves_nothing(sandbox, log_in, open_accounts, change, advice):
    vars(sandbox.oauth).update(change)
    code, said = log_in(on_this_machine, "--no-browser")
    assert code == 1
    assert advice in said
    assert "Traceback" not in said
    assert open_accounts().all() == []


@pytest.mark.parametrize("content", ["", "[]", '{"web": {}}', '{"installed": {"client_id": 1}}'])
def test_a_file_that_is_no_desktop_client_is_refused(mailbot, client_file, content):
    client_file.write_text(content)
    assert "Desktop app" in mailbot("login", "--oauth", client_file, stdin="sam@example.com\n", code=1).stderr


def test_logout_revokes_the_grant_where_it_was_given(sandbox, log_in, mailbot, open_accounts):
    log_in(on_this_machine, "--no-browser")
    granted = sandbox.oauth.refresh_token
    assert "is revoked" in mailbot("logout").stdout
    assert sandbox.oauth.refresh_token != granted
    assert not open_accounts().choose().is_connected


def test_logout_forgets_even_when_it_cannot_revoke(sandbox, mailbot, open_accounts):
    mailbot("login", env=sandbox.oauth_env())
    assert "myaccount.google.com/permissions" in mailbot("logout").stdout  # the tests' own token URL leads nowhere
    assert not open_accounts().choose().is_connected
