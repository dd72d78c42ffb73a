"""Each item back to the shop, and the money back to the user."""

import re

from playwright.sync_api import expect

from tests.mails import confirmation, refund
from tests.sidebar.browser import badge, button, group, link, titles
from tests.sidebar.shopping import PORTAL, credit, unclear_return, wardrobe
from tests.worker.helpers import day, eventually, order


def press(panel, item, label, answer):
    button(group(panel, item), label).click()
    expect(panel.get_by_role("status")).to_contain_text(answer)


def test_each_item_has_its_own_actions_and_the_order_stays_open_for_the_rest(open_panel, panel, receive, account):
    receive(wardrobe())
    open_panel("serve")
    link(panel, "Linen shirt").click()
    press(panel, "Blue / M", "Return", "Marked as going back")
    expect(panel.locator("#instructions")).to_be_in_viewport()
    panel.reload()
    expect(panel.locator("#instructions")).to_contain_text("Order number: 55012")
    expect(link(panel.locator("#instructions"), "Start a return")).to_have_attribute("href", PORTAL)

    press(panel, "Blue / M", "Returned", "Marked as returned")
    expect(panel.locator("#instructions")).to_be_hidden()
    press(panel, "Blue / L", "Keep", "Marked as kept")
    press(panel, "Wool socks", "Returned one", "Marked as returned")
    press(panel, "Wide pants", "Exchanged", "Marked as exchanged")
    expect(panel.locator(".items .state")).to_have_text(
        ["returned", "kept", re.compile("exchanged|returned"), "2 still open"]
    )
    expect(panel.get_by_text("A refund of $50 is awaited")).to_be_visible()
    assert badge(panel) == "1"

    press(panel, "Wool socks", "Keep", "Marked as kept")
    eventually(lambda: badge(panel) == "!")  # nothing expires, and no worker reads mail
    button(panel, "Undo “keep” for Linen shirt (Blue / L)").click()
    expect(panel.get_by_role("heading", level=1)).to_have_text("Linen shirt")
    press(panel, "Blue / M", "Refunded", "Marked as refunded")
    [card] = account.cards(account.today())
    assert [item.status for item in card.items[:2]] == ["refunded", "open"]


def test_money_owed_is_listed_chased_and_settled(open_panel, panel, receive, mailbot):
    receive(order("1001", item="Coat", total="$320.00"), order("1002", item="Scarf", total="$30.00"))
    receive(wardrobe(), order("1003", item="Rug"), credit("1003"))
    mailbot("do", f"returned 1001 yesterday\nreturned 1002\nreturned 55012 item 3 {day(-20)}")
    receive(refund("1001", on=day(0), total="$245.00"))
    open_panel("serve")
    expect(titles(panel, "Money owed")).to_have_text(["Coat", "Wide pants", "Scarf"])
    expect(titles(panel, "Expiring soon")).to_have_count(1)
    expect(panel.get_by_text("$175 in all")).to_be_visible()
    expect(link(panel, "Rug")).to_contain_text("$120 in store credit, which expires on")
    expect(group(panel, "Scarf")).to_be_hidden()
    press(panel, "Coat", "Chase", "$75 short")
    expect(link(panel, "Open the draft")).to_have_attribute("href", re.compile("^mailto:.*1001.*%2475"))

    link(panel, "Coat").click()
    panel.get_by_text("Enter a sum").click()
    for typed, answer in (("soon", "not a sum"), ("$50,50", "$24.50 short")):
        panel.get_by_label("Sum that came, in USD").fill(typed)
        panel.keyboard.press("Enter")
        expect(panel.get_by_role("status")).to_contain_text(answer)
    button(panel, "Refunded").click()
    expect(button(panel, "Chase")).to_be_hidden()
    link(panel, "Back").click()
    link(panel, "Wide pants").click()
    button(panel.locator(".refund"), "Refunded").click()
    expect(panel.locator(".items .state")).to_have_text(["refunded"])
    link(panel, "Back").click()
    expect(titles(panel, "Money owed")).to_have_text(["Scarf"])


def test_a_mail_that_names_no_item_is_asked_about(open_panel, panel, receive):
    receive(wardrobe(left=20), unclear_return())
    open_panel("serve")
    titles(panel, "Which items went back?").click()
    expect(panel.get_by_text("Which went back?")).to_be_visible()
    press(panel, "Wide pants", "Returned", "Marked as returned")
    expect(panel.get_by_text("Which went back?")).to_be_hidden()


def test_a_check_in_leads_to_how_to_return_and_a_late_return_is_still_watched(open_panel, panel, receive):
    receive(confirmation(on=day(-13), policy="", sender="Birch <orders@birch.example>"))
    receive(order("1002", left=-1, item="Desk lamp"))
    open_panel("serve")
    press(panel, "Wool jacket", "Return", "Marked as going back")
    expect(panel.locator("#instructions")).to_be_focused()
    link(panel, "Back").click()
    expect(titles(panel, "To send back")).to_have_text(["Wool jacket"])

    link(panel, "All purchases").click()
    link(panel, "Desk lamp").click()
    button(panel, "Returned").click()
    expect(panel.get_by_text("A refund of $120 is awaited")).to_be_visible()
