"""The panel, the running worker and the mailbox, each following the others."""

from playwright.sync_api import expect

from tests.mails import confirmation
from tests.sidebar.browser import badge, button, link, titles
from tests.worker.helpers import day, eventually, expiring, order, reply, statuses


def test_marking_an_order_returned_and_undoing_it_moves_label_and_badge(open_panel, panel, sandbox):
    sandbox.deliver(expiring())
    sandbox.deliver(order("1002", item="Desk lamp", total="$80.00"))
    open_panel()
    expect(titles(panel, "Expiring soon")).to_have_text(["Wool jacket"])
    expect(titles(panel, "Active")).to_have_text(["Desk lamp"])
    expect(panel.get_by_role("heading", level=1)).to_have_text("$200 still returnable")
    expect(link(panel, "Wool jacket")).to_contain_text("4 days left")
    eventually(lambda: sandbox.labelled() and badge(panel) == "1")

    link(panel, "Wool jacket").click()
    expect(panel.locator("mark")).to_have_text(f"{day(4):%B %d, %Y}")
    expect(panel.locator(".timeline li")).to_contain_text(["Ordered", "Last day to return"])
    button(panel, "Returned").dblclick(delay=300)
    expect(panel.get_by_text("Returned, refund awaited")).to_be_visible()
    eventually(lambda: not sandbox.labelled() and badge(panel) == "")

    button(panel, "Undo").click()
    expect(panel.get_by_text("4 days left")).to_be_visible()
    eventually(lambda: sandbox.labelled() and badge(panel) == "1")


def test_mail_shows_in_the_open_panel_and_spares_what_is_being_typed(open_panel, panel, sandbox):
    open_panel()
    expect(panel.get_by_text("The next order confirmation")).to_be_visible()
    sandbox.deliver(expiring())
    link(panel, "Wool jacket").click()
    button(panel, "Snooze").click()
    expect(button(panel, "Undo")).to_be_visible()
    panel.get_by_label("Note").fill("Half a thou")

    eventually(lambda: sandbox.sent)
    sandbox.send_as_owner(reply(sandbox, "keep 48213"))
    expect(panel.get_by_text("Kept", exact=True)).to_be_visible()
    panel.keyboard.type("ght")
    expect(panel.get_by_label("Note")).to_have_value("Half a thought")
    expect(button(panel, "Undo")).to_be_hidden()  # it would now take back the mailed command


def test_the_panel_loses_the_worker_and_recovers(open_panel, start, panel, sandbox, account):
    sandbox.deliver(expiring())
    worker = open_panel()
    link(panel, "Wool jacket").click()
    expect(button(panel, "Keep")).to_be_visible()
    worker.kill()
    expect(panel.get_by_role("alert")).to_contain_text("The worker is offline")
    eventually(lambda: badge(panel) == "?")
    button(panel, "Keep").click()
    expect(panel.get_by_role("status")).to_contain_text("Start mailbot run")
    link(panel, "Back").click()
    expect(titles(panel)).to_have_text(["Wool jacket"])
    button(panel, "Refresh").click()
    expect(panel.get_by_role("status")).to_contain_text("does not answer")

    sandbox.deliver(expiring("1002", item="Desk lamp", total="$80.00"))
    start("run")
    expect(titles(panel)).to_have_text(["Wool jacket", "Desk lamp"])
    expect(panel.get_by_role("alert")).to_be_empty()
    expect(panel.get_by_role("status")).to_be_empty()
    eventually(lambda: badge(panel) == "2")
    assert set(statuses(account).values()) == {"expiring_soon"}


def test_a_refused_login_is_explained_and_refresh_tries_again(open_panel, panel, sandbox):
    open_panel()
    expect(panel.get_by_text("Scanned just now")).to_be_visible()
    password, sandbox.credentials.password = sandbox.credentials.password, "revoked"
    sandbox.drop_connections()
    expect(panel.get_by_role("alert")).to_contain_text("mailbot login")
    eventually(lambda: badge(panel) == "!")
    sandbox.credentials.password = password
    button(panel, "Refresh").click()
    expect(panel.get_by_role("alert")).to_be_empty()


def test_a_worker_that_is_killed_or_stopped_after_a_fault_is_missed_at_once(open_panel, start, panel, sandbox, account):
    open_panel("serve")
    alert, worker = panel.get_by_role("alert"), start("run")
    expect(panel.get_by_text("Scanned just now")).to_be_visible()
    eventually(lambda: badge(panel) == "")
    worker.kill()
    button(panel, "Refresh").click()
    expect(alert).to_contain_text("The worker is stopped")
    expect(panel.get_by_text("Scanning…")).to_be_hidden()
    eventually(lambda: badge(panel) == "!")

    sandbox.credentials.password = "revoked"
    worker = start("run")
    expect(alert).to_contain_text("Log in again")
    worker.terminate()
    expect(alert).to_contain_text("The worker is stopped")


def test_after_a_logout_everything_says_that_no_mailbox_is_connected(
    open_panel, panel, sandbox, account, open_accounts, monkeypatch, mailbot
):
    open_accounts().save_login(account.settings)
    monkeypatch.delenv("MAILBOT_PASSWORD")
    sandbox.deliver(order())
    open_panel()
    expect(panel.get_by_text("Scanned just now")).to_be_visible()
    assert mailbot("orders").stderr == ""
    mailbot("logout")
    expect(panel.get_by_role("alert")).to_contain_text("No mailbox is connected")
    expect(panel.get_by_text("Scanned just now")).to_be_hidden()
    eventually(lambda: badge(panel) == "!")
    eventually(lambda: "No mailbox is connected" in mailbot("orders").stderr)
    assert "No mailbox is connected" in mailbot("digest").stdout

    open_accounts().save_login(account.settings)
    expect(panel.get_by_role("alert")).to_be_empty()


def test_an_undated_order_is_checked_again(open_panel, start, panel, sandbox, receive):
    undated = confirmation(on=day(-2), policy="")
    sandbox.deliver(undated)
    receive(undated)
    api = open_panel("serve")
    link(panel, "All purchases").click()
    link(panel, "Wool jacket").click()
    button(panel, "Check its mail again").click()
    expect(panel.get_by_text("waiting to be read again")).to_be_visible()
    api.kill()
    start("run")
    expect(button(panel, "Check its mail again")).to_be_visible()


def test_the_badge_keeps_up_while_the_panel_is_closed(open_panel, panel, receive):
    open_panel("serve")
    panel.goto(panel.url.replace("index.html", "manifest.json"))
    receive(expiring())
    assert eventually(lambda: panel.evaluate("chrome.alarms.get('badge')"))["periodInMinutes"] == 1
    panel.evaluate("chrome.alarms.create('badge', { when: Date.now() })")
    eventually(lambda: badge(panel) == "1")
