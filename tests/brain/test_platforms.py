"""What Windows and macOS do otherwise. Where this system cannot show it, the system's own answer is stood in for."""

import _thread
import os
import signal
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import platformdirs
import pytest

from brain.errors import BrainError, StoreDamagedError, StoreError
from brain.settings import Settings
from brain.sources.files.renames import known_spelling
from brain_components import stoppable
from brain_components.https import http_client
from brain_components.readers import file_status, folder_walk
from brain_components.stores.shared_shard import SharedShard


def test_a_file_in_the_cloud_is_not_downloaded_unasked(brain, notes, monkeypatch):
    assert file_status.is_placeholder(SimpleNamespace(st_file_attributes=0x400020))
    assert file_status.is_placeholder(SimpleNamespace(st_flags=0x40000000))
    brain.index(notes({"van.md": "Four tyres."}), keyword_only=True)
    notes({"van.md": "Five wheels.", "soup.md": "Leeks."})
    monkeypatch.setattr(folder_walk, "is_placeholder", lambda _: True)
    report = brain.index(keyword_only=True)
    assert [("cloud-files" in one.reason) for one in report.skipped] == [True, True] and not report.removed
    assert [(hit.text, hit.stale) for hit in brain.search("tyres")] == [("Four tyres.", True)]
    brain.pipelines.use("cloud-files")
    report = brain.index(keyword_only=True)
    assert (report.added, report.updated, report.skipped) == (1, 1, [])


@pytest.mark.parametrize(("number", "kind"), [(32, StoreError), (5, StoreError), (2, StoreDamagedError)])
def test_an_error_in_any_language_is_judged_by_its_number(tmp_path, number, kind):
    error = Exception(f"Der Prozess kann nicht auf die Datei zugreifen. (os error {number})")
    assert type(SharedShard(tmp_path, None)._failure(error)) is kind


def test_a_rename_is_tried_again_while_a_scanner_holds_the_file(brain, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def held(path, to):
        if refusals:
            raise refusals.pop()
        return replace(path, to)

    monkeypatch.setattr(Path, "replace", held)
    brain.memory.add("I like rowing")
    assert brain.memory.facts() == ["I like rowing"] and not refusals


def test_a_silent_model_can_be_stopped(brain, notes, ollama, monkeypatch):
    """Like Ctrl-C on Windows, `interrupt_main` does not end the read of a socket."""
    monkeypatch.setattr(stoppable, "_READS_BLOCK_SIGNALS", True)
    brain.index(notes({"van.md": "Four tyres cost 640 euros."}), keyword_only=True)
    ollama.pieces = ["Four tyres cost ", "640 euros [1]."]
    assert brain.ask("What do tyres cost?").model
    released, waits = threading.Event(), []
    ollama.pieces = [_thread.interrupt_main, lambda: waits.append(released.wait(60))]
    # A job in the background inherits a SIGINT that is ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        brain.ask("What do tyres cost?")
    signal.signal(signal.SIGINT, handler)
    assert waits == []
    released.set()


def test_another_spelling_of_a_folder_is_the_same_source(brain, notes, tmp_path):
    brain.index(notes({"a/van.md": "Four tyres."}), keyword_only=True)
    if not (tmp_path / "Notes").exists():
        (tmp_path / "Notes").symlink_to(notes())
    # Not through `index`, which resolves links.
    assert known_spelling(brain._catalog, str(tmp_path / "Notes" / "a")) == str(notes() / "a")


def test_the_stores_python_gets_a_home_that_outlives_it(monkeypatch, tmp_path):
    monkeypatch.delenv("BRAIN_HOME")
    monkeypatch.setattr(sys, "base_prefix", r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_x64")
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *_, **__: str(tmp_path / "AppData"))
    assert Settings.locate().root == tmp_path / ".brain"
    (tmp_path / "AppData").mkdir()
    assert Settings.locate().root == tmp_path / "AppData"


def test_the_usual_home_is_that_of_platformdirs(monkeypatch):
    for name in ("BRAIN_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert Settings.locate().root == platformdirs.user_data_path("brain", appauthor=False).resolve()


def test_a_phrase_needs_no_quotes(cli, brain, notes):
    brain.index(notes({"a.md": "Call the vet.", "b.md": "The vet will call."}), keyword_only=True)
    assert cli("search", "--phrase", "call the vet", "--json").json["query"] == '"call the vet"'


def test_a_socks_proxy_is_taken_and_a_strange_one_is_explained(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:1")
    http_client().close()
    monkeypatch.setenv("ALL_PROXY", "gopher://me:hunter2@127.0.0.1:1")
    with pytest.raises(BrainError, match="socks5://HOST") as raised:
        http_client()
    assert "hunter2" not in str(raised.value)
