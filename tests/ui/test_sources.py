import re

from tests.notion.export.building import WRAPPER, kitchen, laid_out, zipped
from tests.notion.live.stand_in import TOKEN
from tests.ui.steps import NOTES, button, expect, link, press, synced, upload, visit


def remove(page, name):
    source = page.locator(".source", has_text=name)
    source.get_by_text("Remove", exact=True).click()
    button(source, "Remove from the brain").click()
    return source


def test_a_folder_is_added_and_its_sync_is_stopped_and_taken_up(page, served, brain, notes):
    folder = notes({f"inner/{n}.md": f"Note number {n} is about topic {n * 7}." for n in range(150)})
    page.set_viewport_size({"width": 900, "height": 400})
    path = page.get_by_label("Path of a folder")
    path.fill(str(folder / "absent"))
    path.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(path).to_have_value(str(folder / "absent"))
    link(page, "Browse").click()
    page.get_by_label("Folder").fill(f'"{folder}"')
    press(page, "Go")
    link(page, "inner").click()
    served.hold.touch()
    with page.expect_navigation():
        button(page, "Add this folder").dblclick()
    visit(page, "Tasks")
    expect(page.get_by_role("banner")).to_contain_text(re.compile(r"Adding inner\. .*: [1-9]\d* of 150"))
    expect(page.get_by_role("progressbar")).to_be_in_viewport()
    visit(page, "Sources")
    button(page, "Sync all").click()
    expect(page.get_by_role("alert")).to_contain_text("still under way")
    button(page, "Stop").click()
    expect(page.get_by_role("banner")).to_contain_text("Stopping")
    served.hold.unlink()
    expect(synced(page)).to_contain_text("Stopped")
    status = brain.status()
    assert (served.count("sync"), status.documents - status.without_vectors < 150) == (1, True)
    press(page, "Sync all")
    expect(synced(page)).to_contain_text("Synced")
    assert (brain.status().documents, brain.status().without_vectors) == (150, 0)


def test_a_failed_upload_is_named_and_a_corrected_one_replaces_its_namesake(page, brain):
    cut_short = zipped(laid_out(kitchen()))[:900]
    outcome = upload(page, ("lease.md", b"The rent is 900 euros."), ("Export <b>.zip", cut_short))
    expect(outcome).to_contain_text("1 added")
    expect(outcome).to_contain_text("1 failed")
    expect(page.locator(".problems li")).to_have_text(re.compile(r"^Export _b_\.zip\s*Export _b_\.zip is corrupt"))
    assert str(brain.home) not in page.locator("main").inner_text()
    for rent in (950, 975, 950):
        upload(page, ("lease.md", f"The rent is {rent} euros.".encode()))
    press(page, "Replace the earlier one", page.locator(".message", has_text="Two uploads").first)
    synced(page)
    expect(upload(page, ("lease.md", b"The rent is 950 euros."), ("empty.pdf", b""))).to_contain_text("Synced")
    press(page, "Replace the earlier one")
    expect(synced(page)).to_contain_text("has replaced")
    assert [brain.show(note.id).text for note in brain.documents()] == ["The rent is 950 euros."]
    remove(page, "lease.md")
    press(page, "Remove it")
    expect(synced(page)).to_contain_text("Removed lease.md")
    assert list(brain.uploads.folder.iterdir()) == []


def test_a_backup_is_not_taken_for_an_export(page, brain, tmp_path):
    upload(page, ("Export.zip", zipped(laid_out(kitchen()))))
    before, backup = brain.documents(), tmp_path / "backup.zip"
    brain.backup(backup)
    expect(upload(page, (backup.name, backup.read_bytes()))).to_contain_text("restore a backup under Backup")
    assert (brain.documents(), [source.label for source in brain.sources()]) == (before, ["Export.zip"])


def test_the_parts_of_an_export_are_one_source(page, brain):
    files = [*laid_out(kitchen()).items()]
    upload(page, *((f"{WRAPPER}-Part-{n + 1}.zip", zipped(dict(files[n::2]))) for n in range(2)))
    expect(page.locator(".source")).to_have_count(1)
    assert [row.title for row in brain.tables()[0].rows] == ["Salad", "Soup", "Stew"]


def test_notions_limit_is_shown_and_cleared_and_its_token_forgotten(page, served, brain):
    roof = served.notion.page("Roof", "Replace the slates.")
    served.notion.page("Cellar", "Fix the pump.")
    token, only = page.get_by_label("Token"), page.get_by_label("Only these pages")
    token.fill("ntn_wrong")
    button(page, "Connect and sync").click()
    expect(page.get_by_role("alert")).to_contain_text("wrong or revoked")
    expect(page.get_by_role("alert")).not_to_contain_text(re.compile(r"\.env|NOTION_TOKEN"))
    expect(page.get_by_role("alert")).to_be_in_viewport()
    token.fill(TOKEN)
    only.fill(roof.url)
    press(page, "Connect and sync")
    expect(synced(page)).to_contain_text("1 added")
    expect(page.locator(".source")).to_contain_text("limited to some pages")
    expect(only).to_have_value(re.compile(roof.id.replace("-", "")))
    assert TOKEN not in page.content() + served.log + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    only.fill("")
    press(page, "Save and sync")
    expect(synced(page)).to_contain_text("1 added")
    only.fill(roof.url)
    button(page, "Save and sync").click()
    expect(page.get_by_role("alert")).to_contain_text("Pages outside the new limits leave the brain")
    button(page, "Cancel").click()
    expect(remove(page, "Notion").get_by_role("alert")).to_contain_text("with its 2 documents")
    assert len(brain.documents()) == 2 and TOKEN in (brain.home / ".env").read_text(encoding="utf-8")
    press(page, "Remove it")
    expect(synced(page)).to_contain_text("The token is forgotten")
    assert brain.documents() == [] and TOKEN not in (brain.home / ".env").read_text(encoding="utf-8")


def test_notes_are_left_out_and_taken_in_again(page, brain, notes):
    brain.index(notes(NOTES))
    visit(page, "Sources")
    for label, typed, name in (("With the tag", "van", "tag"), ("Files or folders called", "boil*", "files")):
        page.get_by_label(label).fill(typed)
        button(page, f"Leave out the {name}").click()
        press(page, "Leave them out")
        synced(page)
    assert [note.title for note in brain.documents()] == ["Garage"]
    for _ in range(2):
        press(page, "Take in again", page.get_by_role("listitem").filter(has_text="Take in again").first)
        synced(page)
    assert len(brain.documents()) == 3
