"""The unpacked extension in real Chromium, and the real worker on the sandbox."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from mailbot.resources import EXTENSION
from mailbot.web.addresses import extension_origin, pairing_link
from tests.programs import need
from tests.sidebar.browser import launch
from tests.web.conftest import port  # noqa: F401
from tests.web.processes import running, wait_for_api

expect.set_options(timeout=30_000)


@pytest.fixture
def account(sandbox, port, monkeypatch, open_accounts):  # noqa: F811
    # In UTC, like the dates of the test mails, so that a countdown is the same at any hour.
    for name, value in (sandbox.env() | {"MAILBOT_TIMEZONE": "UTC"}).items():
        monkeypatch.setenv(name, value)
    return open_accounts().choose()


@pytest.fixture
def start(account):
    """Starts `mailbot run` or `mailbot serve`."""
    with ExitStack() as processes:

        def start_(command):
            process = processes.enter_context(running(command))
            wait_for_api(account.settings.port)
            return process

        yield start_


@pytest.fixture
def extension():
    return EXTENSION


@pytest.fixture
def browser(tmp_path, extension):
    chromium, errors = need("chromium", "chromium"), []
    with (
        sync_playwright() as playwright,
        launch(playwright, chromium, tmp_path / "profile", extension=extension) as context,
    ):
        context.on("weberror", lambda failure: errors.append(failure.error))
        yield context
    assert not errors


@pytest.fixture
def panel(browser):
    """The side panel's page, in a tab as narrow as the panel gets."""
    page = browser.new_page()
    page.goto(f"{extension_origin()}/index.html")
    return page


@pytest.fixture
def open_panel(start, panel, account):
    """Starts the command and pairs the panel with it."""

    def open_(command="run"):
        process = start(command)
        panel.get_by_label("Pairing link").fill(pairing_link(account))
        panel.get_by_role("button", name="Connect").click()
        expect(panel.get_by_role("link", name="Shop rules and pairing")).to_be_visible()
        return process

    return open_
