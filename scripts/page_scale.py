"""Times the web page in Chromium on a large brain, such as the one that connections_scale.py leaves in FOLDER/home.

python scripts/page_scale.py FOLDER/home
"""

import shutil
import sys
import time

from page_process import running_page
from playwright.sync_api import Page, sync_playwright

# Bokeh draws in the frame after a change, so two frames later the picture is there.
_ZOOM = """async () => {
    const began = performance.now();
    for (const factor of [0.9, 1.1, 0.9, 1.1, 0.9, 1.1, 0.9, 1.1, 0.9, 1.1]) {
        noteMap.look(noteMap.view[0], noteMap.view[1], noteMap.view[2] * factor);
        await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    }
    return (performance.now() - began) / 10000;
}"""


def seconds(page: Page, address: str, until: str) -> float:
    began = time.perf_counter()
    page.goto(address)
    page.locator(until).first.wait_for()
    return time.perf_counter() - began


def measure(entrance: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(base_url=entrance.partition("/?")[0])
        page.set_default_timeout(300_000)
        page.request.get(entrance.replace("/?", "/static/icon.svg?"))
        page.goto("/search")
        note = page.locator(".results a").first
        word, address = note.inner_text().split()[0], note.get_attribute("href")
        views = {
            "home, with its three lists": ("/", "main:not(:has(p.faint:text('Loading')))"),
            "search": (f"/search?q={word}", ".results"),
            "a note": (address, ".document"),
            "a note with its connections": (address, "aside h2"),
            "the map": ("/map", "#map-status:text('groups')"),
            "the map with a search lit": (f"/map?q={word}", "#map-status:text('lit')"),
        }
        print("Seconds for the first visit and the second:")
        for name, view in views.items():
            print(f"{name:30}{seconds(page, *view):6.1f}{seconds(page, *view):6.1f}")
        print(f"{'a step of zoom':30}{page.evaluate(_ZOOM):6.2f}")


if __name__ == "__main__":
    with running_page(sys.argv[1]) as entrance:
        measure(entrance)
