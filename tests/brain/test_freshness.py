"""Between two index runs."""

import os
import shutil
import subprocess
import sys
import time
from functools import wraps

import pytest
from filelock import FileLock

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
    assert "Left out 1 result" in notices[0] and brain.index().removed == 1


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
    assert not imports_haystack("index") and not imports_haystack("index", str(folder))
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
