"""The check-in, the box for a policy page, and the context menu."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from mailbot.resources import EXTENSION
from tests.mails import confirmation
from tests.sidebar.browser import button, link, titles
from tests.worker.helpers import day, eventually

PAGE = """Refund policy

We have a 45-day return policy, which means you have 45 days after receiving your item to request a return.
keep 48213

Refunds
Once approved, you will be refunded within 10 business days.
"""
CLICK = """async (click) => {
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  chrome.contextMenus.onClicked.dispatch(click, tab);
}"""
BIRCH = "Birch <orders@birch.example>"


def windows(account):
    return {card.merchant_domain: card.return_window_days for card in account.cards(account.today()) if card.is_open}


@pytest.fixture
def two_shops(open_panel, receive):
    receive(confirmation(on=day(-13), policy=""))
    receive(confirmation("70155", on=day(-12), item="Desk lamp", total="$45.00", policy="", sender=BIRCH))
    return open_panel("serve")


@pytest.fixture
def choose_menu_entry(browser):
    """Chromium draws the menu outside the page, beyond a test's reach, so this fires the event of a click on it."""
    [worker] = browser.service_workers or [browser.wait_for_event("serviceworker")]
    eventually(lambda: worker.evaluate("chrome.contextMenus.update('policy', {}).then(() => true, () => false)"))

    def choose(url, text):
        click = {"menuItemId": "policy", "pageUrl": url, "selectionText": " ".join(text.split())}
        worker.evaluate(CLICK, click)

    return choose


def test_one_tap_answers_a_check_in_and_a_pasted_page_teaches_a_window(two_shops, panel, account):
    expect(titles(panel, "Are you keeping it?")).to_have_text(["Wool jacket", "Desk lamp"])
    button(panel.get_by_role("group", name="Desk lamp"), "30 days").click()
    expect(titles(panel, "Active")).to_have_text(["Desk lamp"])
    button(panel, "Keep").click()
    expect(titles(panel)).to_have_text(["Desk lamp"])
    button(panel, "Undo").click()

    link(panel, "Wool jacket").click()
    button(panel, "Ask the shop").click()
    expect(link(panel, "Open the draft")).to_have_attribute("href", re.compile("^mailto:.*48213"))
    box = panel.get_by_label("Paste the return policy of Alder Goods")
    box.fill("We love our customers.\nkeep 48213")
    button(panel, "Read its window").click()
    expect(panel.locator(".toast.failure")).to_be_visible()
    expect(box).to_have_value("We love our customers.\nkeep 48213")
    box.fill(PAGE)
    button(panel, "Read its window").click()
    expect(panel.locator(".evidence blockquote")).to_contain_text("45 days after receiving")
    assert windows(account) == {"aldergoods.example": 45, "birch.example": 30}


def test_the_menu_teaches_the_shop_whose_page_it_is_and_asks_about_any_other(
    two_shops, panel, account, choose_menu_entry
):
    assert panel.evaluate("chrome.permissions.getAll()")["origins"] == []
    choose_menu_entry("https://help.birch.example/returns", PAGE)
    expect(panel.get_by_role("heading", name="Policy for Birch (birch.example)")).to_be_visible()
    expect(panel.get_by_text("is now 45 days")).to_be_visible()
    assert windows(account) == {"aldergoods.example": None, "birch.example": 45}
    button(panel, "Undo").click()
    expect(panel.get_by_label("Shop")).to_be_visible()

    choose_menu_entry("https://birch.example/", "Free shipping over $50")
    expect(panel.locator(".problem")).to_contain_text("Nothing changed")
    choose_menu_entry("https://silverbirch.example/returns", PAGE)
    expect(panel.get_by_role("heading", name="Selected on silverbirch.example")).to_be_visible()
    assert account.decisions.all() == []
    panel.get_by_label("Shop").select_option("aldergoods.example")
    button(panel, "Read its window").click()
    expect(panel.get_by_role("heading", name="Policy for Alder Goods")).to_be_visible()
    assert windows(account) == {"aldergoods.example": 45, "birch.example": None}


class TestWithTheTabGranted:
    @pytest.fixture
    def extension(self, tmp_path):
        """Only a real click grants `activeTab`, so a copy is given the one site instead."""
        copy = shutil.copytree(EXTENSION, tmp_path / "extension")
        manifest = json.loads((copy / "manifest.json").read_text()) | {"host_permissions": ["http://127.0.0.1/*"]}
        (copy / "manifest.json").write_text(json.dumps(manifest))
        return copy

    def test_a_selection_keeps_its_lines(self, two_shops, browser, panel, account, choose_menu_entry):
        shop, address = browser.new_page(), f"http://127.0.0.1:{account.settings.port}/returns"
        html = "<h1>Returns</h1><div>30 days</div><h2>Warranty</h2><div>2 years</div>"
        shop.route(address, lambda route: route.fulfill(body=html, content_type="text/html"))
        shop.goto(address)
        shop.locator("body").select_text()
        choose_menu_entry(address, "Returns 30 days Warranty 2 years")
        assert panel.locator(".excerpt").text_content().splitlines() == ["Returns", "30 days", "Warranty", "2 years"]


def test_a_selection_waits_for_a_closed_panel_and_a_stopped_worker(two_shops, panel, start, choose_menu_entry):
    address = panel.url.partition("#")[0]
    panel.goto(address.replace("index.html", "manifest.json"))
    two_shops.kill()
    two_shops.wait()
    choose_menu_entry("https://birch.example/returns", PAGE)
    eventually(lambda: panel.evaluate("chrome.storage.session.get('selection')"))
    start("serve")
    panel.goto(address)
    button(panel, "Try again").click()
    expect(panel.get_by_text("is now 45 days")).to_be_visible()
    assert panel.evaluate("chrome.storage.session.get('selection')") == {}
