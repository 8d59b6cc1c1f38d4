"""One person's visit, in steps that build on each other: a server and a browser are too dear to start for each."""

import threading

import pytest

from brain import Brain
from tests.notion.export.building import kitchen, laid_out, zipped
from tests.notion.live.stand_in import TOKEN
from tests.notion.live.stand_in_workspace import prop

expect = pytest.importorskip("playwright.sync_api").expect

VAN = (
    "---\ntags: [van]\n---\n# Van\n\n" + "It is white.\n\n" * 60 + "## Tyres\n\nFour tyres cost 640 euros. Buy early.\n"
)
BOILER = "# Boiler\n\nThe yearly service costs 120 euros and is due in October.\n"
ODD_TITLE = "![](/a) :red[x] $a$ :smile: :material/home: www.a.test"
ODD = "![seen](http://127.0.0.1:1/a.png) <img src=http://127.0.0.1:1/b.png onerror=alert(1)> <script>alert(2)</script>"
FILES = {
    "van.md": VAN,
    "boiler.md": BOILER,
    "odd.md": f"---\ntitle: '{ODD_TITLE}'\n---\nThe gadget costs 9 euros {ODD} in all.\n",
    "$b$ [c](d).pdf": b"%PDF-1.4 and no more",
}


def model(name, *abilities):
    return dict.fromkeys(("name", "model"), f"{name}:latest") | {
        "size": 2 * 10**9,
        "capabilities": ["completion", *abilities],
    }


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def settled(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def visit(page, view):
    settled(page)
    page.get_by_test_id("stTopNavLink").filter(has_text=view).first.click()
    if view != "Chat":
        expect(page.get_by_role("heading", name=view, exact=True)).to_be_visible()
    settled(page)


def say(page, message):
    """Sends a message with two presses of Enter, and returns the bubble of its answer."""
    settled(page)
    before = page.get_by_test_id("stChatMessage").count()
    page.get_by_test_id("stChatInputTextArea").fill(message)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    return page.get_by_test_id("stChatMessage").nth(before + 1)


def close_panel(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_visit(page, served, notes, cli):
    with Brain(served.root, "page") as brain:
        an_empty_brain_leads_to_a_first_answer_without_a_model(page, notes(FILES))
        a_citation_opens_its_passage_in_the_document(page, served, notes())
        served.ollama.models, loaded = [model("scripted")], served.count("model")
        a_second_answer_streams_through_a_rerun_and_loads_only_the_checkers_model(page, served, brain)
        notes_and_answers_stay_text(page, served)
        served.ollama.models = []
        a_delete_is_rejected_and_then_approved(page, brain)
        a_conversation_is_reopened(page, brain)
        a_picture_becomes_a_draft_to_correct(page, served, brain)
        search_filters_and_sees_what_another_command_indexed(page, served, notes, cli)
        sources_say_what_failed_and_sync_once(page, served)
        an_export_is_uploaded_and_notion_connected(page, served, brain)
        a_database_is_a_table(page)
        a_comparison_is_a_table_and_a_count_has_its_rows(page)
        memory_is_edited_without_losing_a_fact(page, brain)
        an_upload_and_a_conversation_are_removed(page, brain)
    # The entailment model, which the first written answer needs, is the only one to be loaded later.
    assert served.count("model") - 1 == loaded > 0


def a_comparison_is_a_table_and_a_count_has_its_rows(page):
    visit(page, "Chat")
    compared = say(page, "Compare van.md and boiler.md")
    expect(compared.locator("table")).to_contain_text("640 euros")
    expect(compared.locator("th")).to_have_text(["Said in", "Van", "Boiler"])
    counted = say(page, "How many notes are tagged van?")
    expect(counted).to_contain_text("It covers")
    expect(counted.locator("[class*=st-key-cite] button").first).to_contain_text("Van")


def an_empty_brain_leads_to_a_first_answer_without_a_model(page, folder):
    expect(page.get_by_test_id("stSidebar")).to_contain_text("ollama pull")
    page.get_by_label("Path of a folder").fill(str(folder / "absent"))
    button(page, "Add and sync").click()
    expect(page.locator(".brain.error")).to_contain_text("does not exist")
    page.get_by_label("Path of a folder").fill(f'"{folder}"')
    button(page, "Add and sync").click()
    expect(page.get_by_text("Synced: 3 added")).to_contain_text("1 failed")
    expect(say(page, "What do tyres cost for the van?")).to_contain_text("640 euros")


def a_citation_opens_its_passage_in_the_document(page, served, folder):
    page.locator("[class*=st-key-cite] button").first.click()
    panel = page.get_by_role("dialog")
    expect(panel.locator("mark")).to_contain_text("Four tyres cost 640 euros.")
    expect(panel.locator("mark")).to_be_in_viewport()
    expect(panel.locator("details")).to_contain_text("It is white.")
    panel.get_by_role("button", name="Open the file").click()
    for _ in range(1200):
        if served.count("launch"):
            break
        page.wait_for_timeout(100)
    close_panel(page)
    settled(page)
    assert served.count(f"launch {folder / 'van.md'}") == 1


def a_second_answer_streams_through_a_rerun_and_loads_only_the_checkers_model(page, served, brain):
    seen = threading.Event()
    served.ollama.replies = [
        ["The yearly service costs 120 euros [1]. ", "It is", lambda: seen.wait(300), " due in October."]
    ]
    loaded = served.count("model")
    try:
        answer = say(page, "What does the boiler's yearly service cost?")
        expect(answer).to_contain_text("120 euros")
        expect(answer).not_to_contain_text("October")
        page.locator("[class*=st-key-cite] button").first.click()
        close_panel(page)
    finally:
        seen.set()
    expect(answer.get_by_role("button")).to_contain_text("Boiler")
    expect(answer).to_contain_text("October")
    expect(answer).to_contain_text("Confidence: high")
    assert served.count("model") == loaded + 1
    assert (len(served.ollama.chats), len(brain.conversations.turns("last"))) == (1, 2)


def notes_and_answers_stay_text(page, served):
    blocks = f"- The gadget costs **9 euros** [1].\n\n```html\nif gadget:\n    {ODD}\n```"
    served.ollama.replies = [[f"The gadget costs 9 euros {ODD} in all [1].\n\n{blocks}"]]
    answer = say(page, f"What does the gadget cost? {ODD}")
    cite = answer.get_by_role("button").first
    expect(cite).to_be_visible()
    expect(answer).to_contain_text("<script>alert(2)</script>")
    expect(answer.locator("li strong")).to_have_text("9 euros")
    assert answer.locator("pre").text_content() == f"if gadget:\n    {ODD}"
    assert cite.text_content().replace("\u2060", "") == f"[1] {ODD_TITLE}"
    cite.click()
    expect(page.get_by_role("dialog")).to_contain_text(ODD)
    expect(page.get_by_role("dialog").locator(".title")).to_have_text(ODD_TITLE)
    assert page.locator("img, .katex, .brain script, .brain a, button a").count() == 0
    close_panel(page)


def a_delete_is_rejected_and_then_approved(page, brain):
    expect(say(page, "Note that my locker is 218").locator(".good")).to_contain_text("Saved")
    answer = say(page, "Delete the note about my locker")
    expect(answer.locator(".removed").last).to_contain_text("locker is 218")
    button(answer, "Reject").dblclick()
    expect(answer).to_contain_text("Nothing was changed")
    assert len(brain.notes.all()) == 1
    answer = say(page, "Delete the note about my locker")
    button(answer, "Approve").dblclick()
    expect(answer.locator(".good")).to_contain_text("Deleted")
    assert (brain.notes.all(), [change.action for change in brain.changes.history()]) == ([], ["delete", "add"])


def a_conversation_is_reopened(page, brain):
    bubbles = page.get_by_test_id("stChatMessage")
    page.reload()
    expect(bubbles).to_have_count(12)
    page.get_by_role("button", name="New chat").click()
    expect(bubbles).to_have_count(0)
    page.locator("[class*=st-key-past] button").click()
    expect(bubbles).to_have_count(12)
    assert [one.turns for one in brain.conversations.all()] == [6]


def a_picture_becomes_a_draft_to_correct(page, served, brain):
    served.ollama.models = [model("eye", "vision")]
    served.ollama.replies = [["Buy 3 lemans"]]
    picture = {"name": "list.png", "mimeType": "image/png", "buffer": b"\x89PNG, which only the model reads"}
    page.get_by_test_id("stChatInput").locator("input[type=file]").set_input_files(picture)
    page.get_by_test_id("stChatInputSubmitButton").click()
    draft = page.get_by_label("Correct the text")
    assert "lemans" in draft.input_value() and brain.notes.all() == []
    draft.fill("Buy 3 lemons")
    button(page, "Approve").click()
    expect(page.get_by_test_id("stChatMessage").last.locator(".good")).to_contain_text("Saved")
    assert brain.show(brain.notes.all()[0].id).text.strip() == "Buy 3 lemons"


def search_filters_and_sees_what_another_command_indexed(page, served, notes, cli):
    visit(page, "Search")
    notes({"bike.md": "---\ntags: [bike]\n---\nBicycle tyres are 40 euros each."})
    cli("index", "--keyword-only", "--profile", "page", env={"BRAIN_HOME": str(served.root)}, code=3)
    results = page.locator("[class*=st-key-open] button")
    page.get_by_label("Search for").fill("tyres")
    page.get_by_text("Filters").click()
    page.get_by_text("Keywords", exact=True).click()
    button(page, "Search").click()
    expect(results).to_have_count(2)
    page.get_by_label("Tags").fill("bike")
    button(page, "Search").click()
    expect(results).to_have_text(["bike"])
    page.get_by_role("textbox", name="Properties").fill("![](//127.0.0.1:1)colour=red")
    button(page, "Search").click()
    expect(page.locator(".brain.error")).to_be_visible()


def sources_say_what_failed_and_sync_once(page, served):
    visit(page, "Sources")
    expect(page.get_by_test_id("stExpander")).to_contain_text("$b$ [c](d).pdf")
    before = served.count("sync")
    page.get_by_role("button", name="Sync all").dblclick()
    expect(page.get_by_text("Synced: 0 added")).to_be_visible()
    assert served.count("sync") == before + 1


def an_export_is_uploaded_and_notion_connected(page, served, brain):
    page.get_by_role("tab", name="Upload an export").click()
    export = {"name": "Export.zip", "mimeType": "application/zip", "buffer": zipped(laid_out(kitchen()))}
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(export)
    button(page, "Upload and sync").click()
    expect(page.get_by_text("Uploaded ·")).to_be_visible()
    jobs = served.notion.database(ODD_TITLE)
    served.notion.page("Roof", "Replace the slates.", jobs, properties={ODD: prop("status", {"name": ODD})})
    for token, told in (("ntn_wrong", "wrong or revoked"), (TOKEN, "Connected to Harbour Works")):
        assert not (brain.home / ".env").exists()
        page.get_by_role("tab", name="Connect Notion").click()
        expect(button(page, "Connect and sync")).to_be_enabled()
        page.get_by_role("textbox", name="Token").fill(token)
        button(page, "Connect and sync").click()
        expect(page.locator(".brain.error, .brain.note").filter(has_text=told)).to_be_visible()
    expect(page.get_by_text("Synced: 1 added")).to_be_visible()
    expect(page.locator("input[type=password]")).to_have_value("")
    assert TOKEN not in page.content() + served.log.read_text(encoding="utf-8")
    assert TOKEN in (brain.home / ".env").read_text(encoding="utf-8")


def a_database_is_a_table(page):
    visit(page, "Databases")
    grid = page.get_by_test_id("stDataFrame")
    expect(grid.locator("td").last).to_have_text(ODD)
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="Recipes").click()
    expect(page.get_by_text("3 of 3 rows")).to_be_visible()
    page.get_by_role("textbox", name="Only rows where").fill("Serves<5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 3 rows")).to_be_visible()
    expect(grid.locator("tbody")).to_contain_text("In Progress")
    settled(page)
    grid.hover(position={"x": 16, "y": 52})
    grid.click(position={"x": 16, "y": 52}, delay=50)
    expect(page.get_by_role("dialog")).to_contain_text("Simmer the leeks.")
    assert page.get_by_role("link", name="Open in Notion").get_attribute("href").startswith("https://")
    close_panel(page)


def memory_is_edited_without_losing_a_fact(page, brain):
    visit(page, "Memory")
    brain.memory.add("I keep bees")
    page.get_by_label("MEMORY.md").fill("- I live in Leeds")
    button(page, "Save").click()
    expect(page.locator(".brain.error")).to_contain_text("I keep bees")
    assert brain.memory.facts() == ["I keep bees"]
    page.get_by_label("MEMORY.md").fill("- I live in Leeds\n- I keep bees")
    button(page, "Save").click()
    expect(page.locator(".brain.good")).to_have_text("Saved.")
    assert brain.memory.facts() == ["I live in Leeds", "I keep bees"]


def an_upload_and_a_conversation_are_removed(page, brain):
    visit(page, "Sources")
    page.locator("[class*=st-key-ask-][class*=Export] button:visible").click()
    button(page, "Remove from the brain").click()
    expect(page.locator(".brain.good")).to_contain_text("Removed Export.zip")
    assert list(brain.uploads.folder.iterdir()) == []
    visit(page, "Chat")
    page.get_by_role("button", name="Delete this chat").click()
    button(page, "Delete it").click()
    expect(page.get_by_role("heading", name="Ask your notes")).to_be_visible()
    assert brain.conversations.all() == []
