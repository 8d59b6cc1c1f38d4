import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from brain import Brain
from brain.errors import CatalogError, NotFoundError

MODES = ("hybrid", "keyword", "semantic")
VAN = "# Van\n\n## Tyres\n\nFour tyres cost 640 euros.\n\n## Service\n\nA service costs 385 euros.\n"
SOUP = "# Soup\n\nSimmer the leeks for an hour.\n"


def counts(report):
    return report.added, report.updated, report.removed, report.unchanged, report.chunks_embedded


def texts(brain, query, mode="keyword"):
    return " ".join(hit.text for hit in brain.search(query, mode=mode))


def test_an_unchanged_folder_embeds_nothing_even_when_touched(brain, notes):
    folder = notes({"van.md": VAN, "soup.md": SOUP})
    assert counts(brain.index(folder)) == (2, 0, 0, 0, 3)
    os.utime(folder / "van.md", (1_700_000_000, 1_700_000_000))
    assert counts(brain.index()) == (0, 0, 0, 2, 0)
    assert brain.show("Van").modified.startswith("2023-11-1")


def test_an_edit_embeds_its_own_chunk_and_leaves_nothing_stale(brain, notes):
    brain.index(notes({"van.md": VAN, "soup.md": SOUP}))
    notes({"van.md": VAN.replace("Four tyres cost 640", "New lines above.\n\nFour tyres cost 700")})
    assert counts(brain.index()) == (0, 1, 0, 1, 1)
    for mode in MODES:
        assert "700" in texts(brain, "tyres", mode) and "640" not in texts(brain, "tyres 640", mode)
    assert brain.search("service")[0].lines == [9, 11]


def test_an_edit_that_keeps_the_size_and_the_time_is_caught(brain, notes):
    file = notes({"van.md": VAN}) / "van.md"
    brain.index(file.parent, keyword_only=True)
    before = file.stat()
    notes({"van.md": VAN.replace("640", "650")})
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert brain.index(keyword_only=True).updated == 1


def test_a_shortened_or_emptied_note_loses_its_old_chunks(brain, notes):
    brain.index(notes({"van.md": VAN, "soup.md": SOUP}), keyword_only=True)
    notes({"van.md": VAN.partition("## Service")[0], "soup.md": ""})
    report = brain.index(keyword_only=True)
    assert (report.updated, report.removed, report.skipped[0].reason) == (1, 1, "the file is empty")
    assert texts(brain, "service leeks") == ""
    assert brain.status().chunks == 1


def test_a_rename_embeds_nothing_unless_the_title_changed(brain, notes):
    folder = notes({"van.md": VAN, "untitled.md": "No heading here."})
    brain.index(folder)
    (folder / "van.md").rename(folder / "camper.md")
    assert counts(brain.index()) == (1, 0, 1, 1, 0)
    assert [hit.path for hit in brain.search("tyres camper", mode="keyword")] == [str(folder / "camper.md")]
    (folder / "untitled.md").rename(folder / "named.md")
    assert brain.index().chunks_embedded == 1


def test_deleting_a_note_and_then_the_last_note_removes_them_from_every_mode(brain, notes):
    folder = notes({"van.md": VAN, "soup.md": SOUP})
    brain.index(folder)
    for name, word in (("van.md", "tyres"), ("soup.md", "leeks")):
        (folder / name).unlink()
        assert brain.index().removed == 1
        assert not any(word in texts(brain, word, mode) for mode in MODES)
    assert (brain.status().documents, brain.status().chunks) == (0, 0)


def test_files_of_one_name_in_two_folders_are_two_documents(brain, notes):
    brain.index(notes({"a/todo.md": "Buy milk.", "b/todo.md": "Buy milk."}))
    assert len({hit.id for hit in brain.search("milk")}) == 2


def test_a_missing_folder_is_reported_and_nothing_is_removed(brain, notes, tmp_path):
    folder = notes({"van.md": VAN})
    brain.index(folder, keyword_only=True)
    folder.rename(tmp_path / "unplugged")
    for report in (brain.index(keyword_only=True), brain.index(folder, keyword_only=True)):
        assert report.removed == 0 and "is missing" in report.failed[0].reason
    assert not brain.index(rebuild=True, keyword_only=True).failed
    assert "640" in texts(brain, "tyres")
    with pytest.raises(NotFoundError, match="does not exist"):
        brain.index(tmp_path / "never there")


def test_a_bad_file_keeps_its_earlier_copy_and_the_rest_is_indexed(brain, notes):
    folder = notes({"van.md": VAN})
    brain.index(folder, keyword_only=True)
    notes({"van.md": bytes(range(256)) * 4, "soup.md": SOUP})
    report = brain.index(keyword_only=True)
    assert (report.added, [problem.source for problem in report.failed]) == (1, [str(folder / "van.md")])
    assert "640" in texts(brain, "tyres")
    assert brain.status().failed == report.failed
    notes({"van.md": VAN})
    assert brain.index(keyword_only=True).failed == brain.status().failed == []


def test_keywords_come_first_and_search_says_while_vectors_are_missing(brain, notes, notices):
    assert brain.index(notes({"van.md": VAN, "soup.md": SOUP}), keyword_only=True).chunks_embedded == 0
    assert brain.search("tyres")[0].title == "Van"
    assert "2 of 2 documents can be found by keyword only" in notices[-1]
    stages = []
    assert counts(brain.index(on_progress=stages.append)) == (0, 0, 0, 2, 3)
    assert (stages[-1].stage, stages[-1].done, stages[-1].total) == ("Embedding", 2, 2)
    assert brain.search("cooking vegetables", mode="semantic")[0].title == "Soup"


def test_overlapping_sources_hold_each_note_once(brain, notes):
    folder = notes({"van.md": VAN, "food/soup.md": SOUP})
    brain.index(folder, keyword_only=True)
    assert counts(brain.index(folder / "food", keyword_only=True)) == (0, 0, 0, 1, 0)
    notes({"food/soup.md": SOUP + "Add cream."})
    assert counts(brain.index(folder, keyword_only=True)) == (0, 1, 0, 1, 0)
    assert brain.remove_source(folder / "food") == 0
    assert [note.title for note in brain.documents()] == ["Soup", "Van"]
    assert brain.remove_source(folder) == 2
    assert brain.search("cream") == brain.sources() == []
    assert (folder / "van.md").read_text(encoding="utf-8") == VAN


def test_ignore_patterns_are_remembered(brain, notes):
    folder = notes({"van.md": VAN, "drafts/soup.md": SOUP})
    brain.index(folder, keyword_only=True)
    assert brain.index(folder, ignore=["drafts/"], keyword_only=True).removed == 1
    assert brain.index(folder, keyword_only=True).added == 0


def test_a_home_inside_the_notes_is_not_indexed(notes):
    with Brain(notes({"van.md": VAN}) / "brain") as inside:
        report = inside.index(notes(), keyword_only=True)
    assert (report.added, report.skipped) == (1, [])


@pytest.mark.parametrize("damage", ["deleted", "garbled"])
def test_a_lost_index_is_rebuilt_from_the_catalog(brain, notes, home, damage):
    brain.index(notes({"van.md": VAN}))
    brain.close()
    if damage == "deleted":
        shutil.rmtree(home / "index")
    for file in (home / "index").rglob("*.json"):
        file.write_bytes(b"garbage")
    assert counts(brain.index()) == (0, 0, 0, 1, 0)
    assert "640" in texts(brain, "wheels", "semantic")


def test_an_interrupted_run_shows_no_old_text_and_the_next_finishes_it(brain, notes):
    folder = notes({"van.md": VAN, "soup.md": SOUP, "other.md": "Tyres and leeks."})
    brain.index(folder, keyword_only=True)
    notes({"van.md": VAN.replace("640", "700")})
    (folder / "soup.md").unlink()

    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        brain.index(keyword_only=True, on_progress=interrupt)
    assert texts(brain, "tyres leeks") == "Tyres and leeks."
    assert counts(brain.index(keyword_only=True)) == (0, 1, 1, 1, 0)
    assert "700" in texts(brain, "tyres")


def test_another_process_can_search_in_the_middle_of_an_index_run(brain, notes, cli):
    found = []

    def search(progress):
        if progress.stage == "Embedding" and not progress.done:
            found.extend(cli("search", "tyres", "--json").json["results"])

    brain.index(notes({"van.md": VAN}), on_progress=search)
    assert [hit["title"] for hit in found] == ["Van"]


def test_two_runs_at_once_do_not_duplicate(brain, notes):
    command = [sys.executable, "-m", "brain", "index", "--keyword-only", str(notes({"van.md": VAN, "soup.md": SOUP}))]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(300) for run in runs] == [0, 0]
    assert (brain.status().documents, brain.status().chunks, len(brain.sources())) == (2, 3, 1)
    assert [check.status for check in brain.doctor() if check.name == "Index"] == ["warning"]


def test_the_last_row_of_a_long_table_can_be_found(brain, notes):
    table = "| Part | Price |\n| --- | --- |\n" + "".join(f"| item{n} | {n} |\n" for n in range(400))
    brain.index(notes({"parts.md": table}), keyword_only=True)
    (hit,) = brain.search("item399")
    assert hit.text.startswith("| Part | Price |") and hit.lines[1] == 402


def test_a_catalog_that_is_newer_is_refused_and_left_alone(brain, home):
    brain.status()
    brain.close()
    file = Path(home / "catalog.sqlite3")
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(CatalogError, match="newer version"):
        brain.status()
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (999,)


def test_a_stock_cleaner_can_stand_before_the_splitter(brain, notes):
    file = brain.pipelines.edit("index")
    cleaner = "  cleaner:\n    type: haystack.components.preprocessors.document_cleaner.DocumentCleaner\n"
    cleaner += "    init_parameters: {remove_substrings: [Four]}\n"
    text = file.read_text("utf-8").replace("\ncomponents:\n", f"\ncomponents:\n{cleaner}")
    file.write_text(text + "  - {sender: cleaner.documents, receiver: splitter.documents}\n", "utf-8")
    assert not brain.index(notes({"van.md": VAN, "same.md": VAN}), keyword_only=True).failed
    hits = brain.search("tyres")
    # The cleaner has joined lines, so no numbers are better than wrong ones.
    assert [(hit.lines, "Four" in hit.text) for hit in hits] == [(None, False)] * 2
    notes({"van.md": SOUP})
    assert brain.index(keyword_only=True).updated == 1 and len(brain.search("tyres")) == 1
