"""One suite for every store. BRAIN_TEST_QDRANT and BRAIN_TEST_POSTGRES name servers to run it against."""

import os

import pytest

from brain import Brain, Filters
from brain.errors import IndexMismatchError, StoreError

FILES = {
    "van.md": "---\ntags: [van]\n---\n# Van\n\nFour tyres cost 640 euros.\n\n## Service\n\nOPS-2291: oil.",
    "soup.md": "# Soup\n\nSimmer the leeks with a ptarmigan for an hour. Tyres do not belong in it.",
    "2024-01-05.md": "Mended the gate, where x <=> y.",
}


def use_qdrant_in_a_folder(brain, folder):
    swap = brain.pipelines.edit("qdrant")
    swap.write_text(swap.read_text("utf-8").replace("url: null", f"path: '{folder}'"), "utf-8")
    brain.pipelines.use("qdrant")


@pytest.fixture(params=["edge", "qdrant-local", "qdrant-server", "pgvector"])
def stored(request, brain, notes, tmp_path, monkeypatch):
    if request.param != "edge":
        pytest.importorskip(f"haystack_integrations.document_stores.{request.param.partition('-')[0]}")
    if request.param == "qdrant-local":
        use_qdrant_in_a_folder(brain, tmp_path / "qdrant")
    elif request.param != "edge":
        source, setting = {"pgvector": ("POSTGRES", "PG_CONN_STR")}.get(request.param, ("QDRANT", "QDRANT_URL"))
        monkeypatch.setenv(setting, os.environ.get(f"BRAIN_TEST_{source}") or pytest.skip(f"no BRAIN_TEST_{source}"))
        if request.param == "pgvector":
            brain.pipelines.use("pgvector")
    assert brain.index(notes(FILES), keyword_only=True).added == 3
    assert (brain.home / "index").exists() == (request.param == "edge")
    yield brain
    brain.pipelines.graph("index").store().delete_all_documents()


def titles(brain, query, **options):
    return [hit.title for hit in brain.search(query, **options)]


def test_keywords_work_at_once_and_meaning_after_embedding(stored):
    assert titles(stored, "tyres cost") == ["Van", "Soup"] and titles(stored, "wheels") == []
    assert stored.index().chunks_embedded == 4
    assert titles(stored, "price of wheels", mode="semantic")[0] == "Van"
    assert stored.ask("What do tyres cost?", use_model=False).citations[0].lines == [4, 6]
    assert all(check.status != "error" for check in stored.doctor())


def test_a_search_keeps_to_an_embedded_section(stored, notes):
    stored.index(notes({"plan.md": "![[van#Service]]"}), keyword_only=True)
    (hit,) = stored.search("oil or tyres", filters=Filters(within="plan"), mode="keyword")
    assert (hit.title, hit.lines) == ("Van", [8, 10])


def test_scores_are_those_of_the_built_in_store(stored, notes, tmp_path, monkeypatch):
    stored.index()
    theirs = stored.search("tyres and leeks")
    monkeypatch.delenv("QDRANT_URL", raising=False)
    with Brain(tmp_path / "reference") as reference:
        reference.index(notes())
        ours = reference.search("tyres and leeks")
    assert {hit.id: hit.score for hit in theirs} == pytest.approx({hit.id: hit.score for hit in ours}, abs=1e-3)


def test_filters_phrases_identifiers_typos_and_dates(stored):
    assert titles(stored, "tyres", filters=Filters(tags="van")) == ["Van"]
    assert titles(stored, "tyres", filters=Filters(tags="absent")) == []
    assert titles(stored, '"do not belong"') == titles(stored, "ptarmigon") == ["Soup"]
    assert stored.search("OPS-2291")[0].heading == "Service"
    assert titles(stored, "<=>") == titles(stored, "January 5th") == ["2024-01-05"]


def test_edits_and_deletions_leave_nothing_and_a_rebuild_loses_nothing(stored, notes):
    (notes({"van.md": "# Van\n\nSold."}) / "soup.md").unlink()
    report = stored.index()
    assert (report.updated, report.removed) == (1, 1)
    assert titles(stored, "tyres oil leeks", mode="keyword") == []
    assert stored.pipelines.graph("search").store().count_documents() == stored.status().chunks == 2
    assert stored.index(rebuild=True).chunks_embedded == 0
    assert titles(stored, "sale of the vehicle", mode="semantic")[0] == "Van"


def test_the_copy_in_a_store_that_was_left_is_never_searched(brain, notes, tmp_path):
    pytest.importorskip("haystack_integrations.document_stores.qdrant")
    brain.index(notes(FILES), keyword_only=True)
    use_qdrant_in_a_folder(brain, tmp_path / "qdrant")
    brain.index(notes({"van.md": "Sold."}), keyword_only=True)
    brain.pipelines.turn_off("qdrant")
    with pytest.raises(IndexMismatchError, match=r"another store.*brain index"):
        brain.search("tyres")


@pytest.mark.parametrize("store", ["qdrant", "pgvector"])
def test_a_server_that_is_down_is_named_and_its_secret_is_not(brain, notes, dead_address, monkeypatch, store):
    pytest.importorskip(f"haystack_integrations.document_stores.{store}")
    if store == "qdrant":
        monkeypatch.setenv("QDRANT_URL", dead_address)
        monkeypatch.setenv("QDRANT_API_KEY", "hush")
    else:
        monkeypatch.setenv("PG_CONN_STR", dead_address.replace("http://", "postgresql://me:hush@"))
        brain.pipelines.use("pgvector")
    with pytest.raises(StoreError, match=r"QDRANT_URL|PG_CONN_STR") as caught:
        brain.index(notes(FILES))
    assert "hush" not in str(caught.value) + brain.pipelines.show("ask")
