import importlib.util

import pytest

from brain_components import extras
from brain_components.extraction.worker import WORKER


@pytest.fixture
def jobs(monkeypatch):
    """The arguments of each job that is given to the real worker."""
    given, run = [], WORKER.run

    def recorded(job, *arguments, timeout):
        given.append(arguments)
        return run(job, *arguments, timeout=timeout)

    monkeypatch.setattr(WORKER, "run", recorded)
    return given


@pytest.fixture
def absent(monkeypatch):
    """The modules that count as not installed: those of the documents extra, until a test clears the set."""
    names = {"rapidocr", "docling"}
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name in names else importlib.util.find_spec(name))
    return names


@pytest.fixture
def index(brain):
    return lambda *paths, **options: brain.index(*paths, keyword_only=True, **options)


@pytest.fixture
def find(brain):
    return lambda query, **options: brain.search(query, mode="keyword", **options)


@pytest.fixture
def edit_graph(brain):
    def edit(old, new, name="ingest_files"):
        file = brain.pipelines.edit(name)
        text = file.read_text(encoding="utf-8")
        assert old in text
        file.write_text(text.replace(old, new), encoding="utf-8")

    return edit
