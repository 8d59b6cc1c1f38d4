from tests.scripted_site import ScriptedSite
from tests.ui.steps import button, expect, link, press, visit


def test_two_tabs_keep_their_drafts_and_overwrite_nothing_unasked(page, brain):
    other = page.context.new_page()
    for tab, text in ((page, "First thought."), (other, "Second thought.")):
        tab.goto("/new")
        tab.get_by_label("Text, as Markdown").fill(text)
    press(other, "Save")
    page.reload()
    expect(page.get_by_label("Text, as Markdown")).to_have_value("First thought.")
    press(page, "Discard it")
    expect(page.get_by_label("Text, as Markdown")).to_have_value("")

    link(other, "Edit").click()
    page.goto(other.url)
    other.get_by_label("Title").fill("A better title")
    press(other, "Save")
    page.get_by_label("Text, as Markdown").fill("Third thought.")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("A better title")
    assert (brain.notes.all()[0].title, brain.notes.body("last")) == ("A better title", "Second thought.")


def test_a_task_is_ticked_off_and_a_deleted_note_comes_back(page, brain):
    note = brain.notes.add("- [ ] Call the plumber\n- [ ] Buy salt")
    visit(page, "Tasks")
    press(page, "Tick off", page.get_by_role("listitem").filter(has_text="Buy salt"))
    assert ([task.text for task in brain.tasks()], note.title) == (["Call the plumber"], "Call the plumber")
    page.goto(f"/notes/{note.id}/edit")
    button(page, "Delete this note").click()
    press(page, "Delete it")
    assert brain.notes.all() == []
    press(page, "Undo", page.locator(".change").first)
    assert "[x] Buy salt" in brain.notes.body(note.id)


def test_a_web_page_is_kept_or_the_form_says_why_not(page):
    words = "".join(
        f"<p>Paragraph {n} tells how the lighthouse keeper trimmed the wick each night.</p>" for n in range(9)
    )
    with ScriptedSite() as site:
        page.goto("/new")
        page.get_by_label("Address of an article").fill(f"{site.url}/gone")
        button(page, "Save its article").click()
        expect(page.get_by_role("alert")).to_contain_text("404")
        page.get_by_label("Address of an article").fill(
            site.serve("/a", f"<title>Light</title><article>{words}</article>")
        )
        press(page, "Save its article")
    expect(page.locator(".document")).to_contain_text("Paragraph 8")


def test_a_message_that_a_restart_cut_off_is_back_in_its_box(page):
    page.goto("/chat")
    page.evaluate("localStorage.setItem(UNANSWERED, JSON.stringify({text: 'Where is the key?', run: 'earlier'}))")
    for _ in range(2):
        page.reload()
        expect(page.get_by_label("Message")).to_have_value("Where is the key?")
