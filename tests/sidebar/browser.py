"""Starting Chromium with the extension, and finding things in the panel as a person would."""

from mailbot.resources import EXTENSION

_FLAGS = [
    # Chromium itself calls no server.
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--no-first-run",
]


def launch(playwright, chromium, profile, *, extension=EXTENSION, width=300, height=800, **options):
    viewport = {"width": width, "height": height}
    flags = [f"--disable-extensions-except={extension}", f"--load-extension={extension}", *_FLAGS]
    return playwright.chromium.launch_persistent_context(
        profile, executable_path=chromium, headless=True, args=flags, viewport=viewport, **options
    )


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name)


def titles(page, heading=None):
    holder = page.locator("section", has=page.get_by_role("heading", name=heading)) if heading else page
    return holder.locator(".row .title")


def group(page, name):
    return page.get_by_role("group", name=name)


def badge(page):
    return page.evaluate("chrome.action.getBadgeText({})")


def paste(page, text):
    """Through the clipboard, since a paste alone is meant to pair."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_label("Pairing link").select_text()
    page.get_by_label("Pairing link").press("ControlOrMeta+v")
