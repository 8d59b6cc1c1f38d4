import os
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from brain import Brain
from brain.catalog.index_state import IndexState
from brain.errors import StoreError
from brain.indexing.store_writer import StoreWriter
from scripts import kill_test

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_after_kills_at_random_moments_the_next_run_ends_as_a_clean_one_does(tmp_path):
    outcome = kill_test.run(tmp_path, kills=4, notes=30, seed=1)
    assert outcome.kills == 4 and outcome.differences == []


def test_a_run_that_was_cut_short_leaves_new_notes_to_count_as_added(brain, notes, monkeypatch):
    def interrupted_then_whole(files):
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(IndexState, "finish", lambda *_: signal.default_int_handler(signal.SIGINT, None))
            brain.index(notes(files), keyword_only=True)
        report = brain.index(keyword_only=True)
        return report.added, report.updated

    assert interrupted_then_whole({"van.md": "Four tyres.", "soup.md": "Leeks."}) == (2, 0)
    assert interrupted_then_whole({"van.md": "Five tyres.", "roof.md": "Slates."}) == (1, 1)


def test_purging_leaves_none_of_the_text_in_the_home(brain, notes, home, tmp_path):
    (tmp_path / "kept.md").write_text("# Kept\n\nFour tyres cost 640 euros.", encoding="utf-8")
    folder = notes({"diary.md": "# Zanzibar\n\nAn earlier quokka.", "table.csv": "name,secret\nZanzibar,quokka\n"})
    brain.index(folder, tmp_path / "kept.md")
    brain.index(notes({"diary.md": "# Zanzibar\n\nThe password is xylophone."}))
    assert brain.remove_source(folder, purge=True) == 2
    brain.close()
    for file in (file for file in home.rglob("*") if file.is_file() and file.suffix != ".lock"):
        data = file.read_bytes().lower()
        assert not any(word in data for word in (b"zanzibar", b"quokka", b"xylophone", b"diary")), file
    assert brain.search("wheels", mode="semantic")[0].title == "Kept" and brain.index().chunks_embedded == 0


def test_the_next_run_finishes_a_purge_that_was_interrupted(brain, notes, home, monkeypatch):
    brain.index(notes({"diary.md": "The password is xylophone."}), keyword_only=True)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(StoreWriter, "run", lambda *_, **__: signal.default_int_handler(signal.SIGINT, None))
        brain.remove_source(notes(), purge=True)
    brain.index()
    brain.close()
    assert not any(
        b"xylophone" in file.read_bytes() for file in home.rglob("*") if file.is_file() and file.suffix != ".lock"
    )


@posix_only
def test_ctrl_c_stops_a_run_and_the_next_goes_on(home, tmp_path):
    kill_test.write_notes(tmp_path / "many", 150, seed=2)
    code = (
        "import os, signal; from brain.cli import progress, main\n"
        "progress._PLAIN_LINE_SECONDS = 0; signal.signal(signal.SIGINT, signal.default_int_handler); main.main()"
    )
    command = [sys.executable, "-c", code, "index", tmp_path / "many"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        next(line for line in run.stderr if line.startswith("Embedding"))
        run.send_signal(signal.SIGINT)
        assert "Nothing is lost" in run.stderr.read() and run.wait() == 130
    with Brain(home) as brain:
        assert 0 < brain.status().without_vectors <= brain.index(keyword_only=True).unchanged == 150


def test_a_disk_that_is_nearly_full_stops_the_run_before_the_store_is_written(brain, notes, monkeypatch):
    brain.index(notes({"van.md": "Four tyres cost 640 euros."}), keyword_only=True)
    with monkeypatch.context() as patched:
        patched.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
        with pytest.raises(StoreError, match="is full"):
            brain.index(notes({"soup.md": "Simmer the leeks."}))
        assert brain.search("tyres")
    brain.index()
    assert brain.search("leeks")[0].title == "soup"


@posix_only
@pytest.mark.parametrize("limit", [20_000, 2_000_000], ids=["catalog", "store"])
def test_a_disk_that_takes_no_more_is_a_clear_error_and_nothing_is_lost(brain, notes, limit):
    code = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); from brain.cli.main import main\n"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); main()"
    )
    folder = notes({"van.md": "Four tyres cost 640 euros."})
    run = subprocess.run(
        [sys.executable, "-B", "-c", code, "index", folder], capture_output=True, text=True, check=False
    )
    assert run.returncode == 1 and "free space" in run.stderr and "Traceback" not in run.stderr
    brain.index(folder)
    assert brain.search("tyres")
