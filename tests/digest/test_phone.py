"""The digest in a real browser, at the width of a small phone."""

from decimal import Decimal

import pytest
from playwright.sync_api import sync_playwright

from mailbot.domain.reading import MailType
from tests.commands.test_items import ITEMS
from tests.programs import need


@pytest.mark.slow
def test_buttons_are_44_px_high_and_four_currencies_fit(house):
    for currency in ("USD", "EUR", "GBP", "CHF"):
        house.buy(left=1, price="12345.67", currency=currency, items=ITEMS)
        house.buy(order_id=f"77{currency}", price="1234.56", currency=currency)
        house.hear(MailType.REFUND, f"77{currency}", on=0, refund_amount=Decimal("1000.10"))
    house.buy("Lamp", left=None, shop="Birch", on=-12)
    house.account.health.report("login", "Run `mailbot login`.", house.at())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium", "chromium"))
        page = browser.new_page(viewport={"width": 320, "height": 640})
        page.set_content(house.preview().html)
        heights = page.eval_on_selector_all(".button, .action", "all => all.map(each => each.offsetHeight)")
        assert (len(heights) > 20, min(heights)) == (True, 44)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert "`" not in page.inner_text("body")
