import threading

import pytest

from tests.notion.export.building import kitchen, laid_out, zipped
from tests.ui.steps import NOTES, ODD, answered, button, expect, link, model, press, say, visit


@pytest.fixture
def chat(page, brain, notes):
    brain.index(notes(NOTES))
    page.goto("/chat")
    return page


def test_an_answer_streams_through_a_reload_and_has_an_address(chat, ollama, brain):
    seen = threading.Event()
    ollama.models = [model("scripted")]
    ollama.replies = [["The yearly service costs 120 euros [1]. ", "It is", lambda: seen.wait(300), " due in October."]]
    try:
        turn = say(chat, "What does the boiler's yearly service cost?", waits=False)
        expect(turn).to_contain_text("120 euros")
        chat.get_by_label("Message").fill("And the van?")
        chat.keyboard.press("Enter")
        expect(chat.get_by_role("alert")).to_contain_text("Wait for the answer")
        chat.reload()
        expect(turn).to_contain_text("120 euros")
        expect(turn).not_to_contain_text("October")
    finally:
        seen.set()
    answered(chat, turn)
    expect(turn).to_contain_text("October")
    expect(chat.get_by_label("Message")).to_have_value("And the van?")
    (conversation,) = brain.conversations.all()
    assert (len(ollama.chats), conversation.turns) == (1, 1)
    assert chat.url.endswith(f"/chat/{conversation.id}")
    link(chat, "[1] Boiler").click()
    chat.go_back()
    expect(turn).to_contain_text("October")

    ollama.replies = [["Four tyres cost 640 euros [1]. ", "They", ollama.wait_for_hang_up]]
    ollama.done_reason = None
    expect(say(chat, "What do tyres cost for the van?", waits=False)).to_contain_text("640")
    button(chat, "Stop").click()
    expect(chat.locator(".turn").last).to_contain_text("Stopped")
    expect(chat.get_by_label("Message")).to_have_value("What do tyres cost for the van?")

    chat.goto(f"/?conversation={conversation.id}")
    expect(turn.first).to_contain_text("October")


def test_a_models_table_is_a_table_and_its_html_is_text(chat, ollama):
    ollama.models = [model("scripted")]
    table = "| Item | Cost |\n| --- | --- |\n| Yearly service | 120 euros | [1]\n| Moon trip | 9 euros |"
    ollama.replies = [[f"The yearly service costs 120 euros [1].\n\n{table}\n\n{ODD}"]]
    turn = say(chat, f"What does the boiler's yearly service cost? {ODD}")
    expect(turn.locator("td").first).to_have_text("Yearly service")
    expect(turn.locator(".answer")).not_to_contain_text("|")
    expect(turn.locator(".question")).to_contain_text(ODD)
    assert chat.locator("main img, main script").count() == 0


def test_a_proposal_is_decided_by_its_buttons_or_by_yes(chat, brain):
    expect(say(chat, "Note that my locker is 218").locator(".change .good")).to_contain_text("Saved")
    turn = say(chat, "Delete the note about my locker")
    expect(turn.locator(".removed").last).to_contain_text("locker is 218")
    press(chat, "Reject")
    expect(turn).to_contain_text("Nothing was changed")
    assert len(brain.notes.all()) == 1
    turn = say(chat, "Delete the note about my locker")
    say(chat, "Yes.", waits=False)
    expect(turn.locator(".change .good")).to_contain_text("Deleted")
    assert (brain.notes.all(), [change.action for change in brain.changes.history()]) == ([], ["delete", "add"])
    button(chat, "Delete this chat").click()
    button(chat, "Cancel").click()
    assert len(brain.conversations.all()) == 1
    button(chat, "Delete this chat").click()
    press(chat, "Delete it")
    assert brain.conversations.all() == []


def test_a_corrected_transcription_is_kept_and_its_notices_are_shown(chat, ollama, brain):
    def transcribe():
        ollama.replies = [["Buy 3 lemans"]]
        picture = {"name": "list.png", "mimeType": "image/png", "buffer": b"\x89PNG, which only the model reads"}
        chat.get_by_label("Picture").set_input_files(picture)
        return say(chat, "")

    ollama.models, ollama.done_reason = [model("eye", "vision")], "length"
    expect(transcribe()).to_contain_text("The draft stops at the model's length limit")
    draft = chat.get_by_label("Correct the text")
    assert draft.input_value() == "Buy 3 lemans" and brain.notes.all() == []
    draft.fill("Buy 3 lemons")
    visit(chat, "Search")
    chat.go_back()
    chat.reload()
    expect(draft).to_have_value("Buy 3 lemons")
    say(chat, "yes", waits=False)
    assert (brain.notes.all()[0].title, brain.notes.body("last")) == ("Buy 3 lemons", "Buy 3 lemons")

    expect(transcribe()).to_contain_text("The draft stops at the model's length limit")
    draft.fill("Buy 4 limes")
    ollama.models = []
    say(chat, "What do tyres cost for the van?")
    expect(chat.get_by_label("Your corrected text").last).to_have_value("Buy 4 limes")
    press(chat, "Save it as a note")
    expect(chat.locator(".document")).to_have_text("Buy 4 limes")


def test_a_transcription_says_that_it_fell_back_on_ocr(page):
    pytest.importorskip("rapidocr")
    from tests.documents.making import png

    page.goto("/chat")
    page.get_by_label("Picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": png("Buy lemons")}
    )
    expect(say(page, "")).to_contain_text("This was read by OCR")
    assert "lemons" in page.get_by_label("Correct the text").input_value()


def test_computed_answers_have_their_rows_and_summaries_their_citations(chat, brain, tmp_path):
    (tmp_path / "Export.zip").write_bytes(zipped(laid_out(kitchen())))
    brain.index(tmp_path / "Export.zip")
    turn = say(chat, "How many recipes by status?")
    expect(turn.locator(".computed tbody tr").first).to_contain_text("Done2")
    turn.get_by_role("listitem").filter(has_text="Soup").get_by_role("link").click()
    expect(chat.locator(".document")).to_contain_text("Simmer the leeks.")
    chat.go_back()
    expect(say(chat, "Compare van.md and boiler.md").locator("table")).to_contain_text("Boiler")
    expect(say(chat, "Who won the 1954 World Cup?")).to_contain_text("Confidence: none")
    chat.goto(f"/notes/{brain.show('Boiler').id}")
    link(chat.get_by_role("article"), "Summarise").click()
    expect(chat.locator(".answer")).to_contain_text("120 euros")
    expect(chat.locator(".judged")).to_contain_text("Read 1 of 1 document")
    chat.locator("a.cite").first.click()
    expect(chat.locator(".document mark").first).to_be_visible()
    chat.goto("/summary?of=Nowhere")
    expect(chat.get_by_role("alert")).to_contain_text("Search for it")


def test_memory_keeps_its_draft_loses_no_fact_and_says_when_it_is_off(chat, brain):
    for number in range(16):
        brain.conversations.send(f"Remember: fact number {number} is true")
    visit(chat, "Memory")
    facts = chat.get_by_label("Facts, one a line")
    facts.fill("- I live in Leeds")
    visit(chat, "Home")
    brain.memory.add("I keep bees")
    visit(chat, "Memory")
    expect(facts).to_have_value("- I live in Leeds")
    button(chat, "Save").click()
    expect(chat.get_by_role("alert")).to_contain_text("I keep bees")
    assert "I keep bees" in brain.memory.facts()
    facts.fill("- I live in Leeds\n- I keep bees")
    press(chat, "Replace it with my text")
    assert brain.memory.facts() == ["I live in Leeds", "I keep bees"]
    expect(chat.get_by_text("unsaved text")).to_have_count(0)
    press(chat, "Turn memory off")
    chat.set_viewport_size({"width": 360, "height": 500})
    chat.goto("/chat")
    link(chat, "Show more").scroll_into_view_if_needed()
    expect(link(chat, "Memory is off")).to_be_in_viewport()
