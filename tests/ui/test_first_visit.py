"""From an empty brain to a backup, without a terminal."""

import re

from brain import Brain
from tests.notion.export.building import Page, kitchen, laid_out, zipped
from tests.ui.steps import NOTES, PNG, answered, button, expect, link, press, say, synced, upload, visit


def test_an_export_leads_to_an_answer_its_note_a_correction_and_a_backup(page, brain, tmp_path):
    oven = Page("Oven repairs", "The oven's steam injector was replaced for 85 euros.", attached={"part.png": PNG})
    expect(page.get_by_role("heading", name="Start with your notes")).to_be_visible()
    assert "token" not in page.url
    expect(upload(page, ("Export.zip", zipped(laid_out([*kitchen(), oven]))))).to_contain_text("Synced: 9 added")
    link(page, "ask a question").click()
    expect(page.get_by_role("complementary")).to_contain_text("download the model")
    turn = say(page, "What did the oven's steam injector cost?")
    expect(turn).to_contain_text("85 euros")
    expect(turn).to_contain_text("Confidence: high")
    turn.locator("a.cite").first.click()
    expect(page.locator(".document mark")).to_contain_text("85 euros")
    expect(page.get_by_role("img", name="part.png")).to_have_js_property("naturalWidth", 1)
    page.get_by_role("complementary").get_by_role("link", name=re.compile("Oven|manual")).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("^(Oven|manual)$"))

    visit(page, "New note")
    page.get_by_label("Text, as Markdown").fill("My locker is number 281.")
    press(page, "Save")
    link(page, "Edit").click()
    page.get_by_label("Text, as Markdown").fill("My locker is number 218.")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    expect(page.locator(".document")).to_have_text("My locker is number 218.")

    visit(page, "Backup")
    press(page, "Make a backup")
    with page.expect_download() as download:
        link(page, "Download the backup").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    with Brain(tmp_path / "elsewhere") as other:
        other.restore(file)
        assert "218" in other.search("locker", mode="keyword")[0].text
        assert len(other.conversations.all()) == 1

    visit(page, "History")
    press(page, "Undo", page.locator(".change").first)
    assert "281" in brain.show(brain.notes.all()[0].id).text
    visit(page, "Backup")
    page.get_by_label("A backup").set_input_files({"name": "x.zip", "mimeType": "application/zip", "buffer": b"no"})
    button(page, "Restore").click()
    press(page, "Restore it")
    expect(page.locator("main .error")).to_have_text(re.compile(r"^x\.zip .*backup"))
    page.get_by_label("A backup").set_input_files(file)
    button(page, "Restore").click()
    press(page, "Restore it")
    expect(page.locator("main .good").first).to_contain_text("The backup is restored")
    page.goto("/search?q=locker")
    expect(page.locator(".results li").first).to_contain_text("218")


def test_the_page_works_by_keyboard_and_at_a_phones_width(page, brain, notes):
    wide = (
        "| " + " | ".join(f"Column{n}" for n in range(12)) + " |\n" + "| - " * 12 + "|\n\n```\n" + "x" * 300 + "\n```"
    )
    brain.index(notes(NOTES | {"wide.md": f"# {'Long' * 30}\n\n{wide}\n"}))
    page.reload()
    page.keyboard.press("Tab")
    expect(link(page, "Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.type("What do tyres cost for the van?\n")
    answered(page, page.locator(".turn"))
    expect(page.get_by_label("Message")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".document mark").first).to_be_in_viewport()
    page.keyboard.type("/boiler\n")
    expect(page.locator(".results a").first).to_contain_text("Boiler")

    page.set_viewport_size({"width": 340, "height": 700})
    views = page.locator(".views a").evaluate_all("links => links.map(link => link.pathname)")
    backgrounds = set()
    for number, path in enumerate([*views, "/chat/last", "/search?q=long&tags=", f"/notes/{brain.show('wide').id}"]):
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        assert page.goto(path).status == 200
        expect(page.get_by_text(re.compile("^(Loading|Finding|Drawing|Comparing).* …$"))).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
        unlabelled = "[...document.querySelectorAll('input:not([type=hidden]), textarea, select')]"
        assert page.evaluate(f"{unlabelled}.filter(one => !one.labels.length && !one.ariaLabel).length") == 0, path
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(views) > 10 and len(backgrounds) == 2
    button(page, "Menu").click()
    visit(page, "Sources")
    press(page, "Sync all")
    expect(synced(page)).to_contain_text("4 unchanged")
