"""The embedding model's name comes to mean other weights."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from brain import Brain
from brain.errors import IndexMismatchError, ModelUnavailableError
from brain_components.embedders.onnx import DEFAULT_FILE
from brain_components.inference import model_files
from brain_components.inference.engines import needed_files

FILES = {"van.md": "# Van\n\nFour tyres cost 640 euros.", "soup.md": "# Soup\n\nSimmer the lentils."}


class Hub:
    """A Hugging Face cache of the test's own, in which `main` can be moved."""

    def __init__(self, cache):
        self._repository = cache / f"models--{model_files.DEFAULT_MODEL.replace('/', '--')}"
        self._real = model_files.model_folder(model_files.DEFAULT_MODEL, needed_files(DEFAULT_FILE))
        #: What the next download brings. None is being offline.
        self.upstream = None

    def fetch(self, revision, files=None):
        snapshot = self._repository / "snapshots" / revision
        for name in files or needed_files(DEFAULT_FILE):
            (snapshot / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._real / name, snapshot / name)
        (self._repository / "refs").mkdir(exist_ok=True)
        (self._repository / "refs" / "main").write_text(revision, encoding="utf-8")
        return snapshot

    def download(self, model, files, *_):
        if not self.upstream:
            raise ModelUnavailableError("Offline.")
        return self.fetch(self.upstream, files)

    def clear(self):
        shutil.rmtree(self._repository)


@pytest.fixture
def hub(tmp_path, monkeypatch, brain):
    brain.pipelines.use("minilm")
    hub = Hub(tmp_path / "hub")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("brain_components.inference.downloads.download", hub.download)
    monkeypatch.setattr(model_files, "_failures", {})
    return hub


@pytest.fixture
def indexed(hub, brain, notes, monkeypatch):
    # A file that was just written would keep the next run from ending early.
    monkeypatch.setattr("brain_components.readers.folder_walk.FoundFile.is_fresh", lambda *_: False)
    hub.fetch("old")
    assert brain.index(notes(FILES)).chunks_embedded == 2
    return brain


def test_new_weights_embed_everything_again_and_once(indexed, hub, notices):
    assert indexed.index().chunks_embedded == 0
    hub.fetch("new")
    assert indexed.index().chunks_embedded == 2 and "new revision" in notices[-1]
    assert indexed.search("wheels", mode="semantic")[0].title == "Van"
    assert indexed.index(rebuild=True).chunks_embedded == 0


def test_until_then_only_keywords_are_searched(indexed, hub, notices):
    indexed.search("tyres")
    hub.fetch("new")
    with pytest.raises(IndexMismatchError, match="another revision"):
        indexed.search("wheels", mode="semantic")
    assert indexed.search("tyres")[0].title == "Van" and "keyword only" in notices[-1]
    assert "another revision" in str(indexed.conversations.send("What do tyres cost?", use_model=False).notices)
    assert "another revision" in str(indexed.doctor("Index"))


def test_a_note_is_not_embedded_into_an_index_of_the_old_weights(indexed, hub, notices):
    hub.fetch("new")
    indexed.notes.add("The dentist is on Friday.")
    assert "once `brain index` has run" in notices[-1]
    assert indexed.index().chunks_embedded == 3


def test_a_process_that_stays_open_leaves_the_old_weights(indexed, hub):
    indexed.search("tyres")
    (hub.fetch("new") / DEFAULT_FILE).write_bytes(b"other weights")
    assert "cannot be loaded" in indexed.index().failed[0].reason


@pytest.mark.parametrize("first_use", [Brain.index, lambda brain: brain.search("tyres")])
def test_a_brain_with_no_recorded_revision_adopts_the_present_one(indexed, hub, home, notices, first_use):
    with closing(sqlite3.connect(home / "catalog.sqlite3")) as catalog, catalog:
        assert catalog.execute("DELETE FROM facts WHERE key IN ('model revisions', 'quiet')").rowcount == 2
    first_use(indexed)
    assert not notices
    hub.fetch("new")
    assert indexed.index().chunks_embedded == 2


@pytest.mark.parametrize("has_tokenizer", [False, True])
def test_the_first_download_causes_no_rebuild(hub, brain, notes, notices, has_tokenizer):
    if has_tokenizer:
        hub.fetch("old", ["tokenizer.json"])
    brain.index(notes(FILES), keyword_only=True)
    hub.fetch("new")
    notices.clear()
    assert [brain.index().chunks_embedded, brain.index().chunks_embedded, notices] == [2, 0, []]


@pytest.mark.parametrize(("upstream", "embedded"), [("old", 1), ("new", 4)])
def test_a_model_that_is_downloaded_again_is_compared(indexed, hub, home, notes, upstream, embedded):
    indexed.close()
    hub.clear()
    hub.upstream = upstream
    with Brain(home) as again:
        assert again.index(notes({"boat.md": "The kayak is red."})).chunks_embedded == embedded
        assert again.search("wheels", mode="semantic")[0].title == "Van"
