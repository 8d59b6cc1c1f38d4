"""Between two index runs."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from functools import wraps
from pathlib import Path

import pytest
from filelock import FileLock

from brain import Filters
from brain.indexing import backlog, quick_sync
from brain_components.readers.folder_walk import listings, walk
from brain_components.retrievers.hybrid_retriever import HybridRetriever

FILES = {"van.md": "# Van\n\nFour tyres cost 640 euros.", "bike.md": "# Bike\n\nIts tyres are flat."}


@pytest.fixture
def folder(brain, notes):
    for file in notes(FILES).iterdir():
        os.utime(file, (time.time() - 60,) * 2)
    brain.index(notes())
    return notes()


def test_a_changed_note_is_read_again_before_it_is_shown_or_cited(brain, folder, notes):
    notes({"van.md": "# Van\n\nNew line.\n\nFour tyres cost 700 euros."})
    answer = brain.ask("What do tyres cost?", use_model=False)
    assert "700" in answer.answer and "640" not in str(answer.to_dict())
    assert brain.search("640", mode="keyword") == [] and brain.status().without_vectors == 0


def test_a_note_that_is_gone_is_left_out_and_the_next_best_takes_its_place(brain, folder, notices):
    (folder / "van.md").unlink()
    assert [hit.title for hit in brain.search("tyres cost", k=1)] == ["Bike"]
    assert "640" not in brain.ask("What do tyres cost?", use_model=False).answer
    assert notices == [] and brain.status().documents == 1


@pytest.mark.parametrize("name", ["bike.md", "new.md", "home/wifi/new.md", "list.csv", "page.html"])
def test_a_new_file_or_a_new_word_is_found(brain, folder, notes, notices, name):
    notes({name: "The router is in the hall.\n"})
    assert "router" in brain.search("router")[0].text and notices == []
    assert brain.search("wifi box in the corridor", mode="semantic")[0].path == str(folder / name)


def test_filters_the_reader_tasks_and_sql_see_an_edit(brain, folder, notes):
    def edit(status):
        notes({"van.md": f"---\nstatus: {status}\n---\n- [ ] Ring about {status}"})

    edit("sold")
    assert [note.title for note in brain.documents(Filters(where="status=sold"))] == ["van"]
    edit("kept")
    assert "kept" in brain.show("van").text
    edit("lent")
    assert [task.text for task in brain.tasks()] == ["Ring about lent"]
    notes({"new.md": "New."})
    assert brain.sql("select count(*) from documents").rows == [[3]]


def test_a_folder_that_is_moved_out_and_back_follows(brain, folder, notes, tmp_path):
    notes({"a/b/soup.md": "Simmer the leeks."})
    time.sleep(0.1)
    assert brain.search("leeks", mode="keyword")
    (folder / "a").rename(tmp_path / "a")
    brain.refresh_paths({str(folder): [folder / "a"]})
    (tmp_path / "a").rename(folder / "a")
    assert brain.search("leeks", mode="keyword")
    notes({".brainignore": "a/"})
    assert [note.title for note in brain.documents()] == ["Bike", "Van"]


@pytest.mark.parametrize("cause", ["another writer", "no time to look", "no time to read", "a large file"])
def test_what_cannot_be_read_in_time_is_told_and_no_word_is_called_unknown(
    brain, folder, notes, home, notices, monkeypatch, cause
):
    assert "No note has 'tyers'" in brain.ask("What do tyers cost?", use_model=False).notices[0]
    notes({"new.csv": "zeppelin,tyers\n" + "x" * 1_000_000} if "large" in cause else {"new.md": "A zeppelin. Tyers."})
    if "time" in cause:
        module, name = (backlog, "LOOKING_SECONDS") if "look" in cause else (quick_sync, "READING_SECONDS")
        monkeypatch.setattr(module, name, -1)
    with FileLock(home / "index.lock") if "writer" in cause else nullcontext():
        for _ in range(2):
            answer = brain.ask("What do the tyers of the zeppelin cost?", use_model=False)
            assert "may be out of date" in answer.notices[0] and "No note" not in str(answer.to_dict())
    monkeypatch.setattr(backlog, "LOOKING_SECONDS", 60)
    brain.index(keyword_only=True)
    assert not brain.backlog() and brain.search("zeppelin", mode="keyword")


def test_a_file_without_a_reader_is_looked_at_once_and_a_bad_one_is_named(brain, folder, notes, notices):
    notes({"film.mp4": b"\0\1", "bad.md": bytes(range(256))})
    time.sleep(0.1)
    assert brain.search("tyres") and len(notices) == 1 and "bad.md could not be indexed" in notices[0]
    assert not brain.backlog()


def test_a_listing_has_what_a_walk_finds(notes):
    names = ["a.md", "x/b.md", "x/drafts/c.md", ".git/d", "e.md~", "f.TMP", "logseq/bak/g.md", "Old/h.md", "in/i.md"]
    settings = {"x/.brainignore": "drafts/", ".obsidian/app.json": '{"userIgnoreFilters": ["Old/"]}'}
    root = notes(dict.fromkeys([*names, "j.log"], "Text.") | settings)
    given = root, ["*.log"], [root / "in"]
    listed = {Path(top, name) for top, found in listings(*given) for name, status in found.items() if status}
    assert listed == {file.path for file in walk(*given)} == {root / "a.md", root / "x" / "b.md"}


def test_while_another_writer_is_at_work_a_changed_note_is_left_out(brain, folder, notes, home):
    notes({"van.md": "Sold."})
    with FileLock(home / "index.lock"):
        assert [hit.title for hit in brain.search("tyres")] == ["Bike"]


def test_a_touched_note_is_current_and_an_unplugged_one_is_marked(brain, folder, notices):
    os.utime(folder / "van.md")
    assert [hit.stale for hit in brain.search("tyres")] == [False, False] and notices == []
    folder.rename(folder.with_name("away"))
    assert [hit.stale for hit in brain.search("tyres")] == [True, True] and "out of date" in notices[0]


@pytest.mark.parametrize("damage", ["deleted", "garbled"])
def test_a_search_rebuilds_a_lost_index(brain, folder, home, notices, damage):
    brain.close()
    for file in (home / "index").rglob("*.json"):
        file.write_bytes(b"x" * file.stat().st_size)
    if damage == "deleted":
        shutil.rmtree(home / "index")
    assert brain.search("price of wheels", mode="semantic")[0].title == "Van" and "being rebuilt" in notices[0]


def imports_haystack(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "brain", *arguments]
    return " haystack" in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_with_nothing_changed_an_index_run_loads_no_graph(brain, folder):
    brain.search("tyres")
    brain.close()
    assert not imports_haystack("index") and not imports_haystack("index", str(folder)) and not imports_haystack("list")
    assert brain.index().unchanged == 2


@pytest.mark.parametrize("change", ["edit", "add", "ignore", "swap", "store"])
def test_any_change_is_seen_by_the_next_run(brain, folder, notes, home, change):
    assert brain.index().unchanged == 2
    if change == "swap":
        brain.pipelines.use("small-chunks")
    elif change == "store":
        brain.close()
        shutil.rmtree(home / "index")
    else:
        notes({{"edit": "van.md", "add": "new.md", "ignore": ".brainignore"}[change]: "van.md"})
        time.sleep(0.1)
    stages = set()
    report = brain.index(on_progress=lambda step: stages.add(step.stage))
    assert "Indexing keywords" in stages or report.removed == 1


def test_a_question_searches_once_when_its_files_are_current(brain, folder, monkeypatch):
    runs, run = [], HybridRetriever.run
    counted = wraps(run)(lambda *given, **named: runs.append(1) or run(*given, **named))
    monkeypatch.setattr(HybridRetriever, "run", counted)
    assert brain.ask("What do tyres cost?", mode="keyword", use_model=False).found
    assert len(runs) == 1


def test_another_process_looks_at_many_files_while_a_first_search_imports(brain, folder, notes, monkeypatch):
    def is_current():
        return backlog.is_current_meanwhile(brain.settings, brain._catalog, lambda: done.append(1))

    done = []
    assert not is_current() and not done
    monkeypatch.setattr(backlog, "_FEWEST_FOR_A_PROCESS", len(FILES))
    assert is_current() and done
    notes({"wifi.md": "# Wifi\n\nThe router is in the hall."})
    assert not is_current()
    code = (
        "import brain.indexing.backlog as backlog; from brain import Brain; backlog._FEWEST_FOR_A_PROCESS = 1;"
        "print(Brain().search('router', mode='keyword')[0].title)"
    )
    for _ in ("changed", "current"):
        assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"Wifi"
