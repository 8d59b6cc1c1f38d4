"""Writes the pictures of the web page in docs/, from the sample notes. It needs Chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from page_process import running_page
from playwright.sync_api import sync_playwright

from brain import Brain

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"


def take(entrance: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 600})
        page.set_default_timeout(300_000)
        page.goto(entrance)
        page.get_by_label("Ask your notes").fill("What do tyres cost for the van?")
        page.keyboard.press("Enter")
        page.locator(".citations a").first.wait_for()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=DOCS / "ask.png")
        page.locator(".citations a").first.click()
        page.get_by_role("heading", name="Related notes").wait_for()
        page.screenshot(path=DOCS / "ui.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        with Brain(home) as brain:
            brain.index(ROOT / "data" / "sample")
        with running_page(home) as entrance:
            take(entrance)
