"""What a person does on the page."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

VAN = "---\ntags: [van]\n---\n# Van\n\n" + "It is white.\n\n" * 60
VAN += (
    "## Tyres\n\nThey are **black**. Four tyres cost 640 euros. Buy early, says [[Garage]].\n\n" + "It runs.\n\n" * 60
)
NOTES = {
    "van.md": VAN,
    "garage.md": "# Garage\n\nThe garage on Mill Road fits tyres and checks the brakes of the van.\n",
    "boiler.md": "# Boiler\n\nThe yearly service costs 120 euros and is due in October.\n\n- [ ] Bleed the radiators\n",
}
ODD = "![seen](http://127.0.0.1:1/a.png) <img src=http://127.0.0.1:1/b.png onerror=alert(1)> <script>alert(2)</script>"
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010806000000"
    "1f15c4890000000d49444154789c63f8cfc0f01f00050001ff89993d1d0000000049454e44ae426082"
)


def model(name, *abilities):
    names = dict.fromkeys(("name", "model"), f"{name}:latest")
    return names | {"size": 2 * 10**9, "capabilities": ["completion", *abilities]}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def press(page, name, within=None):
    """A button that leads to another view, or to the same one anew."""
    with page.expect_navigation():
        button(within or page, name).click()


def visit(page, view):
    with page.expect_navigation():
        link(page.get_by_role("navigation", name="Views"), view).click()


def say(page, message, waits=True):
    """Sends a message twice, as an impatient person does, and returns its turn."""
    turn = page.locator(".turn").nth(page.locator(".turn").count())
    page.get_by_label("Message").fill(message)
    with page.expect_navigation():
        page.evaluate("const form = document.querySelector('.composer'); form.requestSubmit(); form.requestSubmit()")
    if waits:
        answered(page, turn)
    return turn


def answered(page, turn):
    expect(turn.locator(".judged, .message:not(.aside)").first).to_be_attached()
    page.wait_for_load_state()


def upload(page, *files):
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files]
    page.get_by_label("An export, or any documents").set_input_files(given)
    press(page, "Upload and sync")
    return synced(page)


def synced(page):
    outcome = page.locator("#outcome")
    expect(outcome).to_be_visible()
    page.wait_for_load_state()
    return outcome
