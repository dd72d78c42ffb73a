"""Makes docs/images/digest.png: the demo mailbox's digest on a phone, light and dark. Needs Chromium on the PATH."""

import shutil
import sys
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from playwright.sync_api import sync_playwright

from mailbot.accounts.registry import Accounts
from mailbot.demo.mails import OWNER, demo_mails
from mailbot.digest.contents import WELCOME, gather
from mailbot.digest.rendering import digest_draft
from mailbot.domain.message import Message
from mailbot.settings import Settings

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "digest.png"
NOW = datetime(2026, 3, 19, 12, tzinfo=ZoneInfo("America/New_York"))
WIDTH, HEIGHT, GAP = 390, 820, 20


def demo_digest(home: Path) -> str:
    # Built without validation, so that nothing comes from the environment or the user's own settings.
    accounts = Accounts(Settings.model_construct(home=home, timezone=str(NOW.tzinfo)))
    account = accounts.choose(OWNER, create=True)
    account.ingest.record(account.ingest.read([Message(*mail) for mail in demo_mails(NOW)]), datetime.now(UTC))
    draft = digest_draft(account, gather(account, NOW.date(), told={WELCOME: NOW.date()}))
    accounts.database.close()
    return draft.html


def side_by_side(html: str) -> str:
    frame = (
        f"width: {WIDTH}px; height: {HEIGHT}px; border: 1px solid #8884; border-radius: 18px; box-sizing: border-box"
    )
    schemes = [html, html.replace("(prefers-color-scheme: dark)", "all")]
    frames = "".join(f'<iframe scrolling="no" style="{frame}" srcdoc="{escape(page)}"></iframe>' for page in schemes)
    return f'<body style="margin: 0; display: flex; gap: {GAP}px">{frames}</body>'


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("Chromium is missing: install it, on Debian with `apt-get install chromium`.")
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 2 * WIDTH + GAP, "height": HEIGHT}, device_scale_factor=1.5)
        page.set_content(side_by_side(demo_digest(Path(home))))
        page.screenshot(path=PICTURE, omit_background=True)
    print(PICTURE)


if __name__ == "__main__":
    main()
