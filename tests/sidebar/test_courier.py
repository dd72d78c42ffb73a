"""A courier in the panel, on the real worker."""

from playwright.sync_api import expect

from tests.courier.stand_in import DEPOT, HOME
from tests.mails import mail
from tests.sidebar.browser import button, link
from tests.worker.helpers import day, expiring


def test_a_return_goes_by_courier_to_a_checked_refund(uber, open_panel, panel, sandbox, mailbot):
    badge = panel.locator(".pill.courier")

    def press(name):
        button(panel, name).click()
        expect(panel.locator("body.sending")).to_have_count(0)

    def book():
        press("Get a quote to depot")
        expect(badge).to_have_text("Courier quoted, not booked")
        press("Book for $8.99")
        expect(badge).to_have_text("Courier booked")
        expect(link(panel, "Track the courier")).to_have_attribute("href", uber.deliveries[-1]["tracking_url"])

    sandbox.deliver(expiring())
    open_panel()
    link(panel, "Wool jacket").click()
    press("Return")
    link(panel, "Save your home").click()
    for name, _, address in (place.removeprefix("place ").partition(": ") for place in (HOME, DEPOT)):
        panel.get_by_label("Name", exact=True).fill(name)
        panel.get_by_label("Address and phone").fill(address.replace(", ", "\n"))
        press("Save place")
        expect(button(panel, f"Remove {name}")).to_be_visible()
        expect(panel.get_by_label("Address and phone")).to_be_empty()
    panel.go_back()
    book()
    press("Cancel pickup")
    expect(badge).to_have_text("Courier cancelled")
    book()
    uber.reach("delivered")
    mailbot("run", "--once")  # has the worker look now
    expect(badge).to_have_text("Delivered by courier")
    expect(panel.get_by_text("Returned, refund awaited")).to_be_visible()
    sandbox.deliver(mail("Your refund for order #48213", "We have refunded $90.00 for order #48213.", on=day(0)))
    expect(panel.locator(".refund .pill")).to_contain_text("$30")
    assert [delivery["status"] for delivery in uber.deliveries] == ["canceled", "delivered"]
