"""What an earlier version stored, edited graphs included, opens whole in this one."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
import yaml

from brain import Brain, Filters
from brain.catalog.migrations import MIGRATIONS
from brain_components.embedders.onnx import DEFAULT_FILE
from scripts.freeze_format import FORMATS, PLACE, observe


def thaw(name, folder):
    frozen = json.loads((FORMATS / name).read_bytes())
    for path, text in frozen["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    with closing(sqlite3.connect(folder / "home" / "catalog.sqlite3")) as catalog:
        catalog.executescript("\n".join(frozen["catalog"]).replace(PLACE, folder.as_posix()))
    return frozen


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_frozen_brain_opens_whole(version, tmp_path):
    thaw(f"version-{version}.json", tmp_path)
    with Brain(tmp_path / "home") as brain:
        brain.pipelines.check()
        assert brain.pipelines.active_swaps() == ["rank-fusion"]
        assert [note.title for note in brain.documents()] == ["Dentist", "prices", "Van"]
        assert brain.search("tyres", filters=Filters(where="status=active"))[0].tags == ["van"]
        assert brain.memory.facts() == ["I prefer metric units."] and brain.memory.logs(days=100_000)
        asked, deleting = brain.conversations.turns(brain.conversations.resolve("last"))
        assert asked.citations[0].quote == "Four tyres cost 640 euros."
        assert not brain.index().failed
        assert brain.changes.approve(deleting.pending[0].id).status == "applied"
        assert [note.title for note in brain.documents()] == ["prices", "Van"]


def _counts_alike(observed):
    """A count keeps its figure and its rows. The words that explain it may change."""
    text = re.sub(r"(\d documents)[^\[]*?(?=\\n- )", r"\1", json.dumps(observed))
    return re.sub(r" \(status: \w+\)", "", text)


@pytest.mark.parametrize("name", [file.name for file in sorted(FORMATS.glob("edited-*.json"))])
def test_edited_graphs_do_all_that_they_did(name, tmp_path, ollama):
    frozen = thaw(name, tmp_path)
    ollama.models[0]["capabilities"] = ["completion", "tools"]
    with Brain(tmp_path / "home") as brain:
        brain.pipelines.check()
        assert not brain.index(refetch=True, rebuild=True).failed
        assert _counts_alike(observe(brain)) == _counts_alike(frozen["observed"])
        assert "max_nesting: 2" in brain.pipelines.show("ingest_export")
        assert "max_retries: 2" in brain.pipelines.show("ingest_notion")

        ollama.pieces = ["Felt costs 30 euros [1]."]
        turn = brain.conversations.send("What does felt cost?", "last")
        assert turn.model and "30 euros" in turn.answer and turn.citations[0].title == "Fix the shed roof"
        request = ollama.chats[-1]
        assert request["messages"][0]["content"].startswith("You are Marvin.")
        tools = [tool["function"]["name"] for tool in request["tools"]]
        assert "add_note" in tools and "fetch_notion_page" not in tools
    graphs = {path: text for path, text in frozen["files"].items() if path.endswith(".yaml")}
    assert {path: (tmp_path / path).read_text(encoding="utf-8") for path in graphs} == graphs


def test_the_upgrade_adds_what_the_shipped_graphs_have_and_keeps_the_edits(tmp_path):
    thaw("edited-2.json", tmp_path)
    renamed = {"ask": [("bouncer", "gate")], "search": [("  best:", "  passages:"), ("best.doc", "passages.doc")]}
    for name, edits in renamed.items():
        file = tmp_path / "home" / "pipelines" / f"{name}.yaml"
        text = file.read_text(encoding="utf-8")
        for edited, original in edits:
            text = text.replace(edited, original)
        file.write_text(text, encoding="utf-8")
    with Brain(tmp_path / "home") as brain:
        changed = {name: [one.path for one in brain.pipelines.diff(name)] for name in ("ask", "search", "chat")}
        assert brain.pipelines.use("light") == []
    # A copy gets no reading models unasked, and keeps its language and its ranking weights, so it differs in those.
    weights = r"query_embedder|language|hybrid_note_share|keyword_weight|\.ranker\.|\.reranker\."
    reading = re.compile(rf"injection|relevance|extractor|confidence|entailment|engine|^connections|{weights}")
    assert "components.confidence" in changed["ask"]
    assert {name: [path for path in paths if not reading.search(path)] for name, paths in changed.items()} == {
        "ask": ["components.quotes.init_parameters.max_quotes"],
        "search": [f"components.{node}.init_parameters.top_k" for node in ("retriever", "fresh", "passages")],
        "chat": ["components.messages.init_parameters.instructions", "components.agent.init_parameters.tools"],
    }


@pytest.mark.parametrize("has_all_routes", [True, False])
def test_an_edited_ingest_graph_reads_the_newer_formats_unless_it_was_narrowed(brain, notes, has_all_routes):
    files = json.loads((FORMATS / "version-2.json").read_bytes())["files"]
    graph = yaml.safe_load(files["home/pipelines/ingest_files.yaml"])
    if not has_all_routes:
        del graph["components"]["finder"]["init_parameters"]["routes"]["csv"], graph["components"]["csv_reader"]
        graph["connections"] = [one for one in graph["connections"] if one["sender"] != "finder.csv"]
    file = brain.settings.home / "pipelines" / "ingest_files.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(graph), encoding="utf-8")
    report = brain.index(notes({"van.eml": "Subject: Tyres\n\nThey cost 640 euros.\n"}), keyword_only=True)
    assert [note.title for note in brain.documents()] == ["Tyres"] * has_all_routes
    assert len(report.skipped) == (not has_all_routes)


def test_a_swap_for_the_first_graphs_may_put_in_a_stock_agent(brain, notes, tmp_path, ollama):
    chat = yaml.safe_load(json.loads((FORMATS / "edited-2.json").read_bytes())["files"]["home/pipelines/chat.yaml"])
    swap = tmp_path / "agent.yaml"
    swap.write_text(yaml.safe_dump({"components": {"agent": chat["components"]["agent"]}}), encoding="utf-8")
    brain.pipelines.use(str(swap))
    brain.index(notes({"van.md": "Four tyres cost 640 euros."}), keyword_only=True)
    ollama.pieces = ["Four tyres cost 640 euros [1]."]
    assert brain.conversations.send("What do tyres cost?").model


def test_an_older_brain_keeps_its_embedder_until_told(brain, notes, notices):
    brain.pipelines.use("minilm")
    brain.index(notes({"van.md": "Four tyres cost 640 euros."}))
    brain.pipelines.reset_all()
    with closing(sqlite3.connect(brain.settings.catalog_file)) as catalog, catalog:
        catalog.execute("DELETE FROM facts WHERE key LIKE 'begun with%'")
    assert "meaning" in brain.search("wheels")[0].signals and notices == []
    assert brain.index().chunks_embedded == 0 and "use --off minilm" in notices[0]
    assert brain.pipelines.active_swaps() == []
    assert "MiniLM" in brain.scratch("trial").pipelines.show("search")
    brain.pipelines.turn_off("minilm")
    assert brain.index().chunks_embedded == 1 and "granite" in brain.status().models["embedder"]


@pytest.mark.parametrize("place", ["home/pipelines/search.yaml", "home/pipelines/mine.yaml", "elsewhere.yaml"])
def test_a_released_search_graph_searches_a_new_brain(tmp_path, notes, place):
    file = tmp_path / place
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(
        json.loads((FORMATS / "version-2.json").read_bytes())["files"]["home/pipelines/search.yaml"].encode()
    )
    with Brain(tmp_path / "home") as brain:
        brain.index(notes({"van.md": "Four tyres cost 640 euros.", "soup.md": "Simmer the leeks."}))
        pipeline = file.stem if "home" in place else file
        assert brain.search("wheels", mode="semantic", pipeline=pipeline)[0].title == "van"


def test_a_swap_that_names_only_a_model_is_run_as_it_was(brain, tmp_path):
    changes = {"init_parameters": {"model": "someone/model"}}
    (tmp_path / "own.yaml").write_text(json.dumps({"components": {"embedder": changes, "query_embedder": changes}}))
    brain.pipelines.use(str(tmp_path / "own.yaml"))
    embedder = brain.pipelines.load("index").get_component("embedder")
    assert (embedder.model, embedder.pooling, embedder.model_file) == ("someone/model", "mean", DEFAULT_FILE)
