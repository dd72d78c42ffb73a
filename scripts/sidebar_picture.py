"""Makes docs/images/sidebar.png: the running demo's watch list and one order. Needs Chromium on the PATH."""

import base64
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "sidebar.png"
WIDTH, HEIGHT, GAP, SCALE = 340, 720, 20, 1.5


def screens(browser: Browser, link: str) -> list[bytes]:
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=SCALE)
    page.goto(link)
    page.get_by_text("Scanned just now").wait_for()
    watch_list = page.screenshot()
    page.get_by_role("link", name="duvet").click()
    page.locator("mark").wait_for()
    order = page.screenshot()
    page.emulate_media(color_scheme="dark")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("link", name="headphones").click()
    page.get_by_role("button", name="Returned").click()
    page.get_by_role("button", name="Undo", exact=True).wait_for()
    return [watch_list, order, page.screenshot()]


def side_by_side(pictures: list[bytes]) -> str:
    frame = f"width: {WIDTH}px; border-radius: 18px; outline: 1px solid #8884; outline-offset: -1px"
    sources = [f"data:image/png;base64,{base64.b64encode(picture).decode()}" for picture in pictures]
    images = "".join(f'<img style="{frame}" src="{source}">' for source in sources)
    return f'<body style="margin: 0; display: flex; gap: {GAP}px">{images}</body>'


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("Chromium is missing: install it, on Debian with `apt-get install chromium`.")
    command = [sys.executable, "-m", "mailbot", "demo", "--serve"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo,
        sync_playwright() as playwright,
    ):
        try:
            link = next(line.strip() for line in demo.stdout or () if "#token=" in line)
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(
                viewport={"width": 3 * WIDTH + 2 * GAP, "height": HEIGHT}, device_scale_factor=SCALE
            )
            page.set_content(side_by_side(screens(browser, link)))
            page.screenshot(path=PICTURE, omit_background=True)
        finally:
            demo.terminate()
    print(PICTURE)


if __name__ == "__main__":
    main()
