"""From a fresh install to a paired panel."""

import json
import textwrap

from playwright.sync_api import expect

from mailbot.web.addresses import pairing_link
from tests.sidebar.browser import badge, button, link, paste, titles
from tests.worker.helpers import eventually, expiring, imported


def test_one_paste_pairs_however_the_link_was_copied(start, panel, mailbot, receive):
    receive(expiring())
    start("serve")
    printed = mailbot("pair")
    own = printed.stdout.strip()
    for pasted in (
        printed.stdout,
        f'  "{own}"\r\n',
        f"“{own}”.",
        f"<{own}>",
        f"\ufeff{own[:40]}\u200b{own[40:]}\u00a0",
        "\n  ".join(textwrap.wrap(own, 19)),
        f"$ mailbot pair\n{printed.stderr}{own}\nsam@laptop:~$ ",
    ):
        paste(panel, pasted)
        expect(titles(panel)).to_have_text(["Wool jacket"])
        panel.reload()
        link(panel, "Shop rules and pairing").click()
        button(panel, "Unpair").click()
    panel.reload()
    expect(panel.get_by_label("Pairing link")).to_be_visible()
    eventually(lambda: badge(panel) == "")


def test_a_paste_that_cannot_work_says_what_to_do(start, panel, account):
    problem = panel.get_by_role("main").get_by_role("alert")
    paste(panel, account.api_token)
    expect(problem).to_contain_text("That is not the link")
    paste(panel, pairing_link(account))
    expect(problem).to_contain_text(f"does not answer at 127.0.0.1:{account.settings.port}. Start mailbot run")
    start("serve")
    paste(panel, pairing_link(account)[:-3])
    expect(problem).to_contain_text("cut short or out of date")


def test_a_token_that_stops_working_leads_back_to_pairing(open_panel, panel, account, open_accounts, receive):
    receive(expiring())
    open_panel("serve")
    open_accounts().erase(account)
    expect(panel.get_by_text("no longer accepts this pairing")).to_be_visible()
    expect(titles(panel)).to_have_count(0)


def test_the_link_opens_the_same_page_in_any_browser(start, browser, receive, monkeypatch, open_accounts):
    monkeypatch.setenv("MAILBOT_API_TOKEN", "own+token/=.")
    receive(expiring())
    start("serve")
    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(pairing_link(open_accounts().choose()))
    link(page, "Wool jacket").click()
    button(page, "Keep").click()
    page.reload()
    expect(page.get_by_text("Kept", exact=True)).to_be_visible()
    page.go_back()
    expect(page.get_by_text("No open deadlines")).to_be_visible()
    assert not [url for url in (page.url, *requested) if "token" in url]


def opened(browser, address):
    page = browser.new_page()
    page.goto(address)
    expect(link(page, "Shop rules and pairing")).to_be_visible()
    return page


def test_each_tab_keeps_its_account_until_unpair_empties_them_all(start, browser, account, receive, open_accounts):
    receive(expiring())
    other = imported(open_accounts(), expiring("1002", item="Desk lamp"))
    start("serve")
    first, second = opened(browser, pairing_link(account)), opened(browser, pairing_link(other))
    for page, owner, title in ((first, account, "Wool jacket"), (second, other, "Desk lamp")):
        page.reload()
        expect(titles(page)).to_have_text([title])
        expect(page.get_by_text(owner.address)).to_be_visible()

    link(first, "All purchases").click()
    first.get_by_label("Search purchases").fill("wool")
    link(first, "Wool jacket").click()
    first.get_by_label("Note").fill("A secret")
    link(second, "Shop rules and pairing").click()
    button(second, "Unpair").click()
    for page in (first, second):
        expect(page.get_by_label("Pairing link")).to_be_visible()
        assert page.evaluate("[{ ...localStorage }, { ...sessionStorage }]") == [{"pairing": "[]"}, {}]
    first.get_by_label("Pairing link").fill(pairing_link(account))
    button(first, "Connect").click()
    link(first, "All purchases").click()
    expect(first.get_by_label("Search purchases")).to_have_value("")
    link(first, "Wool jacket").click()
    expect(first.get_by_label("Note")).to_have_value("")


def test_a_renewed_link_outlives_the_old_tab_and_serves_it_too(start, browser, account, receive, mailbot):
    receive(expiring())
    start("serve")
    old, waiting = opened(browser, pairing_link(account)), []
    with old.expect_request("**/summary"):
        old.route("**/summary", lambda route: waiting.append(route), times=1)
    new = opened(browser, mailbot("pair", "--renew").stdout.strip())
    with old.expect_response(lambda response: response.status == 401):
        waiting[0].continue_()
    link(old, "Wool jacket").click()
    button(old, "Keep").click()
    new.reload()
    expect(new.get_by_text("No open deadlines")).to_be_visible()


def test_the_pairing_of_release_0_1_0_still_opens_and_is_ended_in_every_panel(start, browser, panel, account, receive):
    receive(expiring())
    start("serve")
    saved = json.dumps({"address": pairing_link(account).partition("#")[0], "token": account.api_token})
    panel.evaluate("pairing => chrome.storage.local.set({ pairing })", saved)
    second = opened(browser, panel.url)
    expect(titles(panel)).to_have_text(["Wool jacket"])
    eventually(lambda: badge(panel) == "1")
    link(second, "Shop rules and pairing").click()
    button(second, "Unpair").click()
    expect(panel.get_by_label("Pairing link")).to_be_visible()
    eventually(lambda: badge(panel) == "")


def test_the_toolbar_icon_opens_the_page_as_a_side_panel(panel):
    eventually(lambda: panel.evaluate("chrome.sidePanel.getPanelBehavior()")["openPanelOnActionClick"])
    window = panel.evaluate("chrome.windows.getCurrent()")["id"]
    panel.evaluate("windowId => chrome.sidePanel.open({ windowId })", window)
    side_panels = "chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] })"
    eventually(lambda: [each["documentUrl"] for each in panel.evaluate(side_panels)] == [panel.url])
