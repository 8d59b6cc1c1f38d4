"""Swaps that insert components and change connections."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from brain.errors import GraphError

FILES = {"van.md": "# Van\n\nFour tyres cost 640 euros. CONFIDENTIAL", "bike.md": "# Bike\n\nTwo tyres cost 50 euros."}
CLEANER = {
    "type": "haystack.components.preprocessors.document_cleaner.DocumentCleaner",
    "init_parameters": {"remove_substrings": ["CONFIDENTIAL"], "remove_empty_lines": False, "keep_id": True},
}
FIRST_ONLY = {
    "type": "haystack.components.joiners.document_joiner.DocumentJoiner",
    "init_parameters": {"top_k": 1, "sort_by_score": False},
}
TWO_TEXTS = {
    "type": "haystack.components.builders.prompt_builder.PromptBuilder",
    "init_parameters": {"template": "{{ first }} {{ second }}", "required_variables": ["first"]},
}


@pytest.fixture
def use(brain, tmp_path):
    def turn_on(name="mine", **swap):
        file = tmp_path / f"{name}.yaml"
        file.write_text(yaml.safe_dump(swap), encoding="utf-8")
        return brain.pipelines.use(str(file))

    return turn_on


def inserting(graph, spec, name="extra", **place):
    return {"components": {name: spec}, "insert": [{"graph": graph, "component": name, **place}]}


def shown(brain, name):
    return yaml.safe_load(brain.pipelines.show(name))


@pytest.mark.parametrize(
    ("graph", "place"),
    [
        ("index", {"before": "splitter.documents"}),
        ("index", {"after": "splitter.documents"}),
        ("ingest_files", {"after": "markdown_reader.documents"}),
    ],
)
def test_an_inserted_cleaner_changes_what_is_indexed_until_it_is_turned_off(brain, notes, use, graph, place):
    brain.index(notes(FILES), keyword_only=True)
    use(**inserting(graph, CLEANER, **place))
    assert not brain.index(keyword_only=True).failed
    assert brain.search("confidential", mode="keyword") == []
    assert len(brain.search("tyres", mode="keyword")) == 2
    brain.pipelines.turn_off("mine")
    brain.index(keyword_only=True)
    assert brain.search("confidential", mode="keyword")[0].title == "Van"


@pytest.mark.parametrize("place", [{"before": "passages.documents"}, {"after": "passages.documents"}])
def test_a_component_inserted_into_search_also_runs_in_ask_and_chat(brain, notes, use, place):
    brain.index(notes(FILES))
    question = "What do tyres cost?"
    assert "CONFIDENTIAL" in str(brain.ask(question, use_model=False).context)
    use(**inserting("search", CLEANER, **place))
    hits, context = brain.search(question), brain.ask(question, use_model=False).context
    context = [*context, brain.conversations.send("What do four tyres cost?").citations[0].text]
    assert "640" in str(hits) and "640" in str(context) and "CONFIDENTIAL" not in str([hits, context])


def test_inputs_and_outputs_follow_an_insertion(brain, use):
    use("first", **inserting("index", CLEANER, "cleaner", before="splitter.documents"))
    use("last", **inserting("search", FIRST_ONLY, after="passages.documents"))
    assert shown(brain, "index")["inputs"] == {"documents": ["cleaner.documents"]}
    assert shown(brain, "search")["outputs"] == {"documents": "extra.documents"}


def test_declared_outputs_follow_an_insertion(brain, use):
    with brain.pipelines.edit("search").open("a", encoding="utf-8") as file:
        file.write("outputs: {hits: passages.documents}\n")
    use(**inserting("search", FIRST_ONLY, after="passages.documents"))
    assert shown(brain, "search")["outputs"] == {"hits": ["extra.documents"]}


def test_insertions_combine_and_another_swap_can_set_their_parameters(brain, use):
    use("a", **inserting("index", CLEANER, "a", before="keywords.documents"))
    use("b", **inserting("index", CLEANER, "b", before="keywords.documents"))
    use("c", **inserting("index", CLEANER, "c", before="a.documents"))
    use("tuned", components={"a": {"init_parameters": {"ascii_only": True}}})
    pipeline = brain.pipelines.load("index")
    assert {("splitter", "c"), ("c", "a"), ("a", "b"), ("b", "keywords")} <= set(pipeline.graph.edges())
    assert pipeline.get_component("a").ascii_only and not pipeline.get_component("b").ascii_only


def test_an_inserted_component_replaces_no_namesake_in_another_graph(brain, use):
    before = brain.pipelines.show("search")
    use(**inserting("index", CLEANER, "ranker", before="splitter.documents"))
    assert brain.pipelines.show("search") == before


def test_connections_can_be_removed_and_added(brain, notes, use):
    use(
        components={"extra": FIRST_ONLY},
        disconnect=[{"graph": "search", "sender": "ranker.documents", "receiver": "reranker.documents"}],
        connect=[
            {"graph": "search", "sender": "ranker.documents", "receiver": "extra.documents"},
            {"graph": "search", "sender": "extra.documents", "receiver": "reranker.documents"},
        ],
    )
    brain.index(notes(FILES), keyword_only=True)
    assert len(brain.search("tyres", mode="keyword")) == 1
    assert "disconnect:" in brain.pipelines.show("mine")


@pytest.mark.parametrize("written_out", [False, True])
def test_a_swap_reaches_every_search_graph_inside_chat(brain, use, written_out):
    if written_out:
        text = brain.pipelines.show("chat")
        brain.pipelines.edit("chat").write_text(text, encoding="utf-8")
    use(**inserting("search", FIRST_ONLY, before="passages.documents"))
    searches = [graph for graph in brain.pipelines.graph("chat").definition.walk() if "passages" in graph.components]
    assert [graph.prefix for graph in searches if "extra" in graph.components] == [
        "rewrite/",
        *(f"{outer}/{inner}/" for outer in ("evidence", "agent") for inner in ("search", "dated", "bridge")),
    ]


def test_a_copy_that_has_the_insertion_already_does_not_get_it_twice(brain, use):
    use(**inserting("search", FIRST_ONLY, before="passages.documents"))
    text = brain.pipelines.show("search")
    brain.pipelines.edit("search").write_text(text, encoding="utf-8")
    assert brain.pipelines.show("search") == text


def test_sockets_can_be_named_where_their_types_do_not_decide(brain, use):
    use(**inserting("search", TWO_TEXTS, before="query_embedder.text", input="first", output="prompt"))
    assert {"sender": "router.meaning", "receiver": "extra.first"} in shown(brain, "search")["connections"]


def wiring(key, sender, receiver):
    return {key: [{"graph": "search", "sender": sender, "receiver": receiver}]}


@pytest.mark.parametrize(
    ("swap", "expected"),
    [
        (inserting("indx", CLEANER, before="splitter.documents"), "unknown graph 'indx'. Did you mean 'index'?"),
        (inserting("index", CLEANER, before="spliter.documents"), "component 'spliter'. Did you mean 'splitter'?"),
        (inserting("index", CLEANER, before="splitter.document"), "no input 'document'. Did you mean 'documents'?"),
        (inserting("index", CLEANER, after="vector_lookup.mising"), "no output 'mising'. Did you mean 'missing'?"),
        (inserting("index", CLEANER, before="vector_joiner"), "ambiguous. Name its socket, as vector_joiner.SOCKET"),
        (inserting("index", CLEANER), "'insert', entry 1: give either 'before'"),
        (inserting("index", CLEANER, befor="splitter.documents"), "unknown key 'befor'. Did you mean 'before'?"),
        (inserting("index", CLEANER, "keywords", before="splitter.documents"), "already has a component 'keywords'"),
        (inserting("index", {"init_parameters": {}}, before="splitter.documents"), "Define it under 'components'"),
        (inserting("search", CLEANER, before="query_embedder.text"), "the types do not match"),
        (inserting("search", TWO_TEXTS, before="query_embedder.text"), "it is ambiguous. Name both sockets"),
        (inserting("search", CLEANER | {"init_parameters": {"ascii": 1}}, after="ranker.documents"), "'ascii_only'"),
        ({"components": {"extra": CLEANER}}, "To add a new component, name it under 'insert'."),
        ({"description": "Nothing."}, "it changes nothing"),
        (wiring("connect", "rankr.documents", "passages.documents"), "Did you mean 'ranker'?"),
        (
            wiring("disconnect", "ranker.document", "reranker.documents"),
            "mean 'ranker.documents -> reranker.",
        ),
        (wiring("disconnect", "ranker.documents", "reranker.documents"), "nothing is connected to its input"),
    ],
)
def test_a_wrong_swap_is_named_with_the_remedy_and_stays_off(brain, use, swap, expected):
    with pytest.raises(GraphError) as raised:
        use(**swap)
    assert "mine.yaml" in str(raised.value) and expected in str(raised.value)
    assert brain.pipelines.active_swaps() == []


def test_the_examples_in_the_docs_work(home, notes, cli, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "pipelines.md").read_text(encoding="utf-8")
    blocks = [dedent(block) for block in re.findall(r"```(?:yaml|python)\n(.*?) *```", page, re.DOTALL)]
    files = {block.split()[1]: block for block in blocks if block.startswith("# ")}
    (home / "components").mkdir()
    for module in ("my_nodes.py", "my_routes.py"):
        (home / "components" / module).write_text(files.pop(module), encoding="utf-8")
    (home / ".env").write_text("BRAIN_TRUSTED_MODULES=my_nodes,my_routes\n", encoding="utf-8")
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    notes({"van.md": "---\ndate: 2020-01-01\n---\n# Van\n\nTyres, tyres. Sent from my phone"})
    notes({"trip.md": "---\ndate: 2024-01-01\n---\n# Trip\n\nWe drove to the coast, and checked the tyres."})
    folder = notes({"plan.md": "# Draft plan\n\nBuy tyres."})
    cli("pipelines", "use", *files, cwd=tmp_path)
    cli("index", folder)
    assert [hit["title"] for hit in cli("search", "tyres", "--json").json["results"]] == ["Trip", "Van"]
    assert cli("search", "phone", "--mode", "keyword", "--json", code=None).json["results"] == []

    asked = cli("ask", "What is my longest note?", "--json").json
    turns = cli("chat", "--json", input="What is my longest note?\nmy biggest note\n").json["turns"]
    for answer in (asked, *turns):
        assert (answer["answer"], answer["citations"][0]["title"]) == ("Trip is the longest. [1]", "Trip")

    cli("pipelines", "use", "--off", "no-drafts")
    (tmp_path / "search.yaml").write_text(cli("pipelines", "show", "search").out, encoding="utf-8")
    (script,) = (block for block in blocks if "Pipeline.loads" in block)
    environment = {**os.environ, "HAYSTACK_TELEMETRY_ENABLED": "False"}
    assert b"Draft plan" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
