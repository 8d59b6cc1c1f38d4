"""Keep, Bear and Joplin, packed and unpacked."""

import random
import tarfile

import pytest

from brain_components.converters.joplin_converter import JoplinConverter
from brain_components.converters.textbundle_converter import TextBundleConverter
from brain_components.converters.zip_converter import ZipConverter
from tests.apps import exports
from tests.apps.exports import bundle, counts, joplin, joplin_id, keep, tarred, zipped
from tests.documents.making import refusal, run

KEEP = {
    "Takeout/Keep/Shop.json": keep(
        "Shop",
        listContent=[{"text": "Leeks", "isChecked": False}, {"text": "Salt", "isChecked": True}],
        labels=[{"name": "weekly shop"}],
        attachments=[{"filePath": "1.txt"}],
    ),
    "Takeout/Keep/Shop.html": "<p>Leeks Salt</p>",
    "Takeout/Keep/1.txt": "The heron fishes.",
    "Takeout/Keep/Old.json": keep("Old", "Walrus.", 1, isTrashed=True, attachments=[{"filePath": "2.txt"}]),
    "Takeout/Keep/Old.html": "<p>Walrus.</p>",
    "Takeout/Keep/2.txt": "Walrus.",
    "Takeout/Keep/Labels.txt": "weekly shop",
}
BEAR = {
    **bundle(
        "Shop", "# Shop\n#weekly shop#\n- [ ] Leeks\n- [x] Salt\n\n[](assets/1.txt)", {"1.txt": "The heron fishes."}
    ),
    **bundle("Old", "# Old\nWalrus.", {"2.txt": "Walrus."}, trashed=1),
}
JOPLIN = {
    **joplin(1, 1, "Shop", f"- [ ] Leeks\n- [x] Salt\n\n[list](:/{joplin_id(5)})", parent_id=joplin_id(2)),
    **joplin(2, 2, "Home"),
    **joplin(3, 5, "weekly shop"),
    **joplin(4, 6, note_id=joplin_id(1), tag_id=joplin_id(3)),
    **joplin(5, 4, "1.txt", mime="text/plain"),
    f"resources/{joplin_id(5)}.txt": "The heron fishes.",
    **joplin(6, 1, "Old", "Walrus.", deleted_time=1709640000000),
}
EXPORTS = {
    "Takeout": KEEP,
    "takeout.zip": zipped(KEEP),
    "Bundles": BEAR,
    "Bear.bear2bk": zipped({f"Bear Notes.bear2bk/{name}": content for name, content in BEAR.items()}),
    "Raw": JOPLIN,
    "Joplin.jex": tarred(JOPLIN),
    "Raw.zip": zipped(JOPLIN),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_note_has_its_title_tags_date_list_and_files_and_the_bin_stays_out(brain, notes, index, find, name):
    export = EXPORTS[name]
    files = {name: export} if isinstance(export, bytes) else {f"{name}/{file}": data for file, data in export.items()}
    report = index(notes(files) / name)
    assert (report.added, report.failed) == (2, [])
    assert ["in the bin" in one.reason for one in report.skipped] == [True]
    note = brain.show("Shop")
    assert (note.tags, note.date) == (["weekly shop"], "2024-03-05")
    assert [task.text for task in brain.tasks()] == ["Leeks"]
    assert find("heron")[0].embedded_in[0]["title"] == "Shop" and not find("walrus")
    assert counts(index(refetch=True)) == (0, 0, 0, 2)


def test_a_note_follows_the_files_around_it(brain, notes, index, find):
    folder = notes(JOPLIN | bundle("Trip", "# Trip\nFerry."))
    index(folder)
    assert brain.show("Shop").parents == ["Home"]
    changed = joplin(3, 5, "errands") | {"Trip.textbundle/info.json": '{"net.shinyfrog.bear": {"trashed": 1}}'}
    notes(changed)
    _, left = brain.refresh_paths({str(folder): [folder / name for name in changed]}, give_way=lambda: True)
    assert left == {str(folder)} and counts(index()) == (0, 1, 1, 1)
    assert brain.show("Shop").tags == ["errands"] and not find("ferry")


def test_a_search_does_not_read_a_changed_joplin_note_as_markdown(brain, notes, index, find):
    index(notes(JOPLIN))
    notes(joplin(1, 1, "Shop", "Leeks and thyme."))
    assert find("leeks")[0].text == "Leeks and thyme." and brain.status().documents == 1


@pytest.mark.parametrize("is_packed", [True, False])
def test_joplins_conflict_copy_gives_way_to_its_note(notes, index, find, is_packed):
    items = joplin(1, 1, "Boiler", "The pressure should be 1.5 bar, they said at the last service.")
    items |= joplin(2, 1, "Boiler", "Pressure: 9 bar.", is_conflict=1, conflict_original_id=joplin_id(1))
    index(notes({"a.jex": tarred(items)} if is_packed else items))
    note, copy = find("pressure")
    assert "1.5" in note.text and copy.conflict_of == note.path and not note.conflict_of


def test_a_takeout_that_broke_off_is_called_damaged(notes, index):
    (problem,) = index(notes({"t.zip": zipped({"Takeout/Keep/a.json": "{}" * 500})[:-60]})).failed
    assert "cut short" in problem.reason and "Notion" not in problem.reason


def test_joplins_to_dos_html_notes_and_encrypted_notes():
    items = joplin(1, 1, "Renew", "Online.", is_todo=1, todo_due=1716897600000, todo_completed=0)
    items |= joplin(2, 1, "Clip", "<p>5<sup>3</sup></p>", markup_language=2) | joplin(3, 1, encryption_applied=1)
    outputs = run(JoplinConverter(), tarred(items), "a.jex")
    assert [one.content for one in outputs["documents"]] == ["- [ ] Renew (due 2024-05-28)\n\nOnline.", "5^3"]
    assert outputs["failed"][0].source.endswith(f"{joplin_id(3)}.md") and "encrypted" in outputs["failed"][0].reason


def test_other_json_files_and_zips_are_left_alone(notes, index):
    report = index(notes({"package.json": '{"name": "x"}', "code.zip": zipped({"a.py": "pass"}), "a.md": "Text."}))
    assert report.added == 1
    assert [one.reason[:19] for one in report.skipped] == ["a zip is not opened", "no reader for .json"]


def test_an_upload_is_read_like_any_file(brain):
    with brain.uploads.kept([(name, data) for name, data in EXPORTS.items() if isinstance(data, bytes)]) as paths:
        assert brain.index(*paths, keyword_only=True).added == 8


def test_archives_past_a_limit_or_cut_short_are_refused():
    bomb = zipped(bundle("Big", "Text.", {"zeros.bin": bytes(101_000_000)}))
    assert "max_expansion" in refusal(TextBundleConverter(), bomb, "a.bear2bk")
    assert "max_members" in refusal(JoplinConverter(max_members=3), tarred(JOPLIN), "a.jex")
    assert "cut short" in refusal(JoplinConverter(), tarred(JOPLIN)[:2048], "a.jex")
    assert "cut short" in refusal(TextBundleConverter(), zipped(BEAR)[:-30], "a.bear2bk")


def test_damage_anywhere_is_reported_and_never_raised():
    from brain_components.converters.epub_converter import EpubConverter
    from brain_components.converters.evernote_converter import EvernoteConverter
    from brain_components.converters.mail_converter import MailConverter

    samples = [
        (ZipConverter(), zipped(KEEP), "a.zip"),
        (TextBundleConverter(), zipped(BEAR), "a.bear2bk"),
        (JoplinConverter(), tarred(JOPLIN), "a.jex"),
        (EpubConverter(), exports.epub("B", {"a.xhtml": "Text"}, '<li><a href="a.xhtml">A</a></li>'), "a.epub"),
        (EvernoteConverter(), exports.enex(exports.evernote("A", "Text", files={"a.txt": b"x"})).encode(), "a.enex"),
        (MailConverter(), exports.mbox(exports.mail("Ä", "Text", html="<p>x", files={"a.txt": b"x"})), "a.mbox"),
    ]
    chance = random.Random(3)
    for converter, data, name in samples * 150:
        start = chance.randrange(len(data.rstrip(b"\0")))
        damaged = (
            data[:start] + chance.randbytes(chance.randrange(4)) + data[start + chance.choice([1, 2, 50, 10**6]) :]
        )
        assert any(run(converter, damaged, name).values())


def test_the_real_exports_give_as_many_notes_as_they_hold(brain, index, test_data, tmp_path, absent):
    with tarfile.open(test_data / "other-apps.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder := tmp_path / "apps")
    report = index(folder)
    found = dict.fromkeys(("evernote", "keep", "bear", "mail", "epub"), 0)
    for note in brain.documents():
        found[next(app for app in found if note.path.startswith(str(folder / app)))] += not note.embedded_in
    held = sum(file.read_bytes().count(b"<note>") for file in folder.rglob("*.enex"))
    # Keep has 15 notes, one broken and one in the bin. Bear has 20, two encrypted and two in the bin.
    assert found == {"evernote": held, "keep": 13, "bear": 16, "mail": 64, "epub": 2}
    assert sorted(one.reason.partition(";")[0] for one in report.failed) == [
        *["is encrypted"] * 2,
        "is not valid JSON at line 8",
    ]
