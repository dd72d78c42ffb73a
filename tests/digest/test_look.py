"""The mails in a real browser."""

import pytest
from playwright.sync_api import sync_playwright

from tests.commands.test_items import ITEMS
from tests.household import FROM_DELIVERY, html_of
from tests.programs import need

# The lowest WCAG contrast ratio between any text and what is behind it.
LOWEST_CONTRAST = """() => {
    const light = (color) => {
        const [r, g, b] = color.match(/[\\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (node) => {
        const color = getComputedStyle(node).backgroundColor;
        return color === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : color;
    };
    const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
    return Math.min(...[...document.body.querySelectorAll("*")].filter(hasText).map((node) => {
        const ratio = light(getComputedStyle(node).color) / light(behind(node));
        return Math.max(ratio, 1 / ratio);
    }));
}"""


@pytest.fixture
def page():
    program = need("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page(viewport={"width": 360, "height": 700})


@pytest.mark.slow
def test_digest_and_answer_fit_a_phone_and_are_readable_light_and_dark(house, page):
    code = house.buy("W" * 200, left=1, price="12999.50", return_portal_link=f"https://{'returns' * 8}.example/")
    several = house.buy(left=5, items=ITEMS, price="150")
    house.do(f"returned {several} pants\nrefunded {several} $45\nreturn {several} size M")
    house.buy(left=None, windows=[FROM_DELIVERY])
    house.buy(left=None)
    house.buy(left=None, on=-12, policy_link="https://aldergoods.example/returns")
    house.account.health.report("imap", "The mailbox cannot be read.", house.at())
    digest = house.digest()
    requests = []
    page.on("request", requests.append)
    for mail in (digest, house.reply(f"show {code}\nkeep {code}\nhelp\nsnoze", to=digest)):
        backgrounds = set()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.set_content(html_of(mail))
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert page.evaluate(LOWEST_CONTRAST) >= 4.5
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
    assert requests == []
