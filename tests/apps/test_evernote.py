"""Evernote's exports, and with them what holds for every file of many notes."""

import os

import pytest

from brain import Filters
from brain_components.converters import collection
from brain_components.converters.evernote_converter import EvernoteConverter
from tests.apps.exports import counts, enex, evernote
from tests.documents.making import document, pdf_of, png, refusal, run

VAN = evernote("Van", "<div>Tyres cost 640 euros.</div>", "20240101T120000Z", "<tag>car</tag>")
SOUP = evernote("Soup", "<div>Simmer the leeks.</div>", "20240202T120000Z")
ROOF = evernote("Roof", "<div>The slates are loose.</div>", "20240303T120000Z")


def test_filters_tables_tasks_and_citations_work(brain, notes, index):
    table = "<table><tr><td>Part</td><td>Cost</td></tr>"
    table += "<tr><td>A|B</td><td>30</td></tr><tr><td>C</td><td>12</td></tr></table>"
    boxes = '<div><en-todo checked="true"/>Wash</div>'
    boxes += '<ul style="--en-todo:true"><li style="--en-checked:false">Oil</li></ul>'
    task = "<task><title>Insure</title><dueDate>20240528T120000Z</dueDate><taskStatus>open</taskStatus></task>"
    service = evernote("Service", table + boxes, extra=f"<updated>20250101T120000Z</updated>{task}")
    file = notes({"Garage.enex": enex(VAN, service)}) / "Garage.enex"
    assert counts(index(file)) == (2, 0, 0, 0)

    note = brain.show("Service")
    assert (note.parents, note.date, note.modified[:10]) == (["Garage"], "2024-03-05", "2025-01-01")
    assert "| A\\|B | 30 |" in note.text
    assert [(task.text, task.due) for task in brain.tasks()] == [
        ("Insure (due 2024-05-28)", "2024-05-28"),
        ("Oil", None),
    ]
    for filters in (Filters(tags=["car"]), Filters(before="2024-02-01", where=["notebook=Garage"], within=["Garage"])):
        assert [one.title for one in brain.documents(filters=filters)] == ["Van"]
    (cited,) = brain.ask("What do tyres cost?", use_model=False, mode="keyword").citations
    assert (cited.title, cited.path, cited.quote) == ("Van", str(file), "Tyres cost 640 euros.")


def test_a_newer_export_updates_adds_and_removes_and_embeds_only_that(brain, notes):
    folder = notes({"Home.enex": enex(VAN, SOUP, ROOF)})
    assert brain.index(folder).chunks_embedded == 3
    ids = {note.title: note.id for note in brain.documents()}
    bike = evernote("Bike", "The chain squeaks.", "20240404T120000Z")
    notes({"Home.enex": enex(bike, SOUP, VAN.replace("Van<", "Camper<"))})
    report = brain.index()
    assert (counts(report), report.chunks_embedded) == ((1, 1, 1, 1), 2)
    assert (brain.show("Camper").id, brain.show("Soup").id) == (ids["Van"], ids["Soup"])
    assert [hit.title for hit in brain.search("leeks slates", mode="keyword")] == ["Soup"]


def test_notes_that_were_made_in_the_same_second_keep_their_ids(notes, index):
    one, two, twin = evernote("One", "Heron."), evernote("Two", "Otter."), evernote("Two", "Badger.")
    assert counts(index(notes({"a.enex": enex(one, two, twin)}))) == (3, 0, 0, 0)
    assert counts(index(notes({"a.enex": enex(two, twin)}))) == (0, 0, 1, 2)


def test_an_export_under_a_newer_name_replaces_the_earlier_one(brain, notes, index, notices):
    names = {"Home 2024.enex": enex(VAN, SOUP, ROOF), "Home 2025.enex": enex(VAN, SOUP), "Trip.enex": enex(VAN, SOUP)}
    folder = notes(names)
    for name in names:
        os.utime(folder / name, (1e9, 1e9))
        index(folder / name)
    assert [source.label for source in brain.sources()] == ["Home 2025.enex", "Trip.enex"]
    assert any("replaces the earlier export" in notice and "removed: 1" in notice for notice in notices)


def test_a_broken_or_encrypted_note_is_named_on_every_run_and_the_rest_goes_on(brain, notes, index, find):
    index(notes({"a.enex": enex(VAN, SOUP, ROOF, evernote("Pin", "It is 4711."))}))
    broken, locked = SOUP.replace("</content>", ""), evernote("Pin", "<en-crypt>c2VjcmV0</en-crypt>")
    folder = notes({"a.enex": enex(broken, VAN.replace("640", "700"), locked)})
    for expected in ((0, 1, 2, 1), (0, 0, 0, 2)):
        report = index()
        failed = [(os.path.relpath(one.source, folder), one.reason.partition(";")[0]) for one in report.failed]
        assert counts(report) == expected
        assert failed == [(f"a.enex{os.sep}Soup", "is not valid XML"), (f"a.enex{os.sep}Pin", "is encrypted")]
    assert [hit.title for hit in find("leeks")] == ["Soup"] and not find("4711")


def test_an_export_that_is_cut_short_removes_nothing(notes, index, find):
    index(notes({"a.enex": enex(VAN, SOUP, ROOF)}))
    notes({"a.enex": enex(VAN, SOUP, ROOF).partition("<note><title>Roof")[0]})
    for _ in range(2):
        report = index()
        assert report.removed == 0 and "cut short" in report.failed[0].reason
    assert [hit.stale for word in ("slates", "tyres") for hit in find(word)] == [True, False]


def test_attachments_follow_their_note_and_their_ocr_waits_for_the_text(brain, notes, index, find):
    files = {"lease.pdf": bytes(pdf_of("The deposit is 900 pounds.")), "plate.png": png("Walrus"), "song.mp3": b"ID3"}
    folder = notes({"a.enex": enex(evernote("Flat", "Keys are with Jo.", files=files), VAN)})
    seen = []
    report = index(folder, on_progress=lambda _: seen.append((bool(find("deposit")), bool(find("walrus")))))
    assert (True, False) in seen and report.added == 4
    assert [one.reason for one in report.skipped] == [one.reason for one in index(refetch=True).skipped]
    assert [one.source for one in report.skipped] == [str(folder / "a.enex" / "Flat" / "song.mp3")]
    (hit,) = find("deposit", filters=Filters(within=["Flat"]))
    assert (hit.title, hit.page, hit.embedded_in[0]["title"]) == ("lease", 1, "Flat")
    assert find("walrus")[0].title == "plate"

    assert counts(index(notes({"a.enex": enex(VAN)}))) == (0, 0, 3, 1)
    assert not brain._catalog.database.run("SELECT 1 FROM conversions WHERE has_text")


def test_a_run_that_is_stopped_between_batches_is_completed_by_the_next(notes, index, monkeypatch):
    monkeypatch.setattr(collection, "_BATCH_NOTES", 2)
    many = [evernote(f"N{n}", "Text.", f"2024010{n}T120000Z", files={"a.txt": b"Heron %d" % n}) for n in range(1, 8)]

    def interrupt(progress):
        if progress.unit == "notes":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index(notes({"a.enex": enex(*many)}), on_progress=interrupt)
    assert counts(index()) == (14, 0, 0, 0)


def test_a_note_with_an_ignored_tag_stays_out_with_its_files_until_the_tag_is_let_in(brain, notes, index, find):
    secret = evernote("Diary", "Heron.", extra="<tag>private</tag>", files={"more.txt": b"Otter.", "x.mp3": b"ID3"})
    report = index(notes({"a.enex": enex(secret, VAN)}), ignore_tags=["private"])
    assert (report.added, report.skipped, find("heron otter")) == (1, [], [])
    assert index(unignore_tags=["private"]).added == 2


def test_the_mark_of_a_note_inside_a_text_is_text():
    text = document(
        EvernoteConverter(), enex(evernote("XML", "<pre>a </note><note> b</pre>")).encode(), "a.enex"
    ).content
    assert text.split() == ["```", "a", "b", "```"]


@pytest.mark.parametrize("declared", ['"aaaaaaaaaa"', 'SYSTEM "secret.txt"'])
def test_no_entity_is_expanded(declared):
    source = enex(evernote("&big;", "Text."), VAN).replace(
        "<en-export>", f"<!DOCTYPE x [<!ENTITY big {declared}>]><en-export>"
    )
    outputs = run(EvernoteConverter(), source.encode(), "a.enex")
    assert ([one.meta["title"] for one in outputs["documents"]], len(outputs["failed"])) == (["Van"], 1)


def test_a_note_past_the_limit_fails_alone():
    big = evernote("Film", "Text.", files={"film.mp4": bytes(2_000_000)})
    outputs = run(EvernoteConverter(max_megabytes=1), enex(big, VAN).encode(), "a.enex")
    assert ([one.meta["title"] for one in outputs["documents"]], len(outputs["failed"])) == (["Van"], 1)
    assert outputs["failed"][0].source.endswith("Film") and "max_megabytes" in outputs["failed"][0].reason


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_that_an_editor_saved_again_reads_the_same(encoding):
    words = "Die Frösche saßen am Ufer, und die Hasen liefen über die Brücke."
    assert document(EvernoteConverter(), enex(evernote("Tiere", words)).encode(encoding), "a.enex").content == words


def test_another_kind_of_file_is_refused():
    assert "a web page, not an Evernote export" in refusal(EvernoteConverter(), b"<!doctype html><p>Sign in", "a.enex")
