"""Every screen at 300 px, light and dark, as axe-core sees it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.mails import confirmation, shipping
from tests.programs import missing
from tests.sidebar.browser import button, group, link, paste, titles
from tests.sidebar.shopping import credit, unclear_return, wardrobe
from tests.worker.helpers import day, expiring, order

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FINDINGS = """async () => {
  const { violations } = await axe.run({ preload: false, rules: { "target-size": { enabled: true } } });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""


@pytest.fixture
def audit(panel):
    if not AXE.exists():
        missing("axe-core is missing: run `npm ci`")
    panel.evaluate(AXE.read_text(encoding="utf-8"))

    def audit_(landmark):
        expect(landmark).to_be_visible()
        for scheme in ("light", "dark"):
            panel.emulate_media(color_scheme=scheme)
            assert panel.evaluate(FINDINGS) == []
        assert panel.evaluate("document.documentElement.scrollWidth") <= 300

    return audit_


def test_no_screen_has_a_finding_or_scrolls_sideways(audit, open_panel, panel, receive):
    paste(panel, "no link")
    audit(panel.get_by_text("That is not the link"))
    api = open_panel("serve")
    audit(panel.get_by_text("No orders yet"))

    receive(order("1001", left=1, item="Boots"), expiring("1002", item="Unbroken" * 9, total="$12,345.67"))
    receive(confirmation("1003", on=day(-5), item="Desk lamp"), shipping("1003", on=day(-4)))
    receive(confirmation("1004", on=day(-12), item="Scarf", policy="", sender="Birch <orders@birch.example>"))
    audit(titles(panel).nth(3))
    link(panel, "Desk lamp").click()
    panel.get_by_text("Set date").click()
    audit(panel.get_by_label("Last day to return"))
    button(panel, "Returned").click()
    audit(button(panel, "Undo"))
    link(panel, "Back").click()
    link(panel, "All purchases").click()
    audit(panel.get_by_text("4 purchases"))
    link(panel, "Scarf").click()
    audit(button(panel, "Check its mail again"))
    panel.get_by_label("Days to return").fill("30")
    button(panel, "Use for all its orders").click()
    audit(button(panel, "Undo"))
    link(panel, "Back").click()
    receive(wardrobe(), unclear_return(), order("1005", item="Rug"), credit("1005"))
    link(panel, "Linen shirt").click()
    audit(panel.get_by_text("Which went back?"))
    button(group(panel, "Wide pants"), "Returned").click()
    expect(button(panel, "Undo")).to_be_visible()
    button(group(panel, "Blue / M"), "Return").click()
    audit(panel.get_by_text("Marked as going back"))
    panel.get_by_text("Enter a sum").click()
    panel.get_by_label("Sum that came").fill("20")
    button(panel, "Save").click()
    button(panel, "Chase").click()
    audit(link(panel, "Open the draft"))
    link(panel, "Back").click()
    link(panel, "Return Watch").click()
    audit(titles(panel, "Store credit"))
    link(panel, "Shop rules and pairing").click()
    api.kill()
    audit(panel.get_by_text("The worker is offline"))
