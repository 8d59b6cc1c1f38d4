import codecs
import sys

import pytest
import yaml

from brain.errors import GraphError, IndexMismatchError, NotFoundError

VAN = "# Van\n\n" + "Four tyres cost 640 euros, and they are fitted at the garage by the harbour. " * 12


def edit(brain, name, old, new):
    file = brain.pipelines.edit(name)
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")
    return file


def parameters(brain, graph, component):
    return yaml.safe_load(brain.pipelines.show(graph))["components"][component]["init_parameters"]


def test_every_shipped_graph_and_swap_is_sound_and_described(brain):
    brain.pipelines.check()
    for info in brain.pipelines.list():
        try:
            brain.pipelines.check(info.name)
        except GraphError as error:
            assert info.kind == "swap" and ("extra. Run: " in str(error) or "QDRANT_URL" in str(error))
        assert info.description and not info.edited


@pytest.mark.parametrize(
    ("graph", "old", "new", "expected"),
    [
        ("index", "      max_tokens: 256", "\tmax_tokens: 256", "invalid YAML at line"),
        ("index", "max_tokens: 256", "max_tokens: 256\n      max_tokens: 99", "'max_tokens' is given twice"),
        ("index", "AtomicCodeSplitter", "AtomicSplitter", "component 'splitter': unknown type"),
        ("index", "brain_components.splitters", "os.splitters", "component 'splitter': unknown or untrusted type"),
        ("index", "    init_parameters:", "    init_params:", "'splitter': unknown key 'init_params'. Did you mean"),
        ("index", "max_tokens:", "max_token:", "'splitter': AtomicCodeSplitter: unknown parameter 'max_token'"),
        ("index", "max_tokens: 256", "max_tokens: many", "'splitter': max_tokens must be a whole number"),
        ("index", "path: null", "pth: null", "'writer': EdgeDocumentStore: unknown parameter 'pth'"),
        ("index", "connections:", "conections:", "unknown key 'conections'. Did you mean 'connections'"),
        ("index", "receiver: keywords.documents", "receiver: keyword.documents", "unknown component 'keyword'"),
        ("index", "receiver: keywords.documents", "receiver: keywords.docs", "splitter.documents -> keywords.docs"),
        ("index", "  - {sender: vector_joiner.documents, receiver: writer.documents}", "", "'writer': nothing is"),
        ("index", "AtomicCodeSplitter", "AtomicSplitter", "Did you mean 'AtomicCodeSplitter'?"),
        ("index", "writers.document_writer", "writers.documents_writer", "Did you mean 'document_writer'?"),
        ("index", "haystack.components.writers.document_writer.", "", "Write the class with its module"),
        ("index", "init_parameters:\n          path: null", "init_parameters: [path]", "component 'writer': "),
        ("index", "max_tokens:", "length:", "Choose from: max_tokens, "),
        ("index", "policy: OVERWRITE", "policy: REPLACE", "Check the values of its parameters: policy, document_store"),
        ("index", "sender: vector_lookup.missing", "sender: vector_lookup.mising", "Did you mean 'missing'? Choose"),
        ("index", ", receiver: keywords.documents", "", "'connections', entry 1: 'receiver' is missing"),
        ("index", "    type: brain_components.splitters", "    # ", "component 'splitter': 'type' is missing"),
        ("index", "  splitter:", "  split.ter:", "component 'split.ter': expected a name without dots"),
        ("index", "version: 2", "version: 3\nfuture: true", "version 3 graph, and this program reads up to version 2"),
        ("index", "version: 2", "version: two", "'metadata', 'version': expected a whole number"),
        ("search", "connections:", "inputs: {query: reader.qery}\nconnections:", "Did you mean 'reader.query'?"),
        ("search", "connections:", "outputs: {a: passages.docs}\nconnections:", "Did you mean 'passages.documents'?"),
        ("search", "sender: router.keywords", "sender: query_embedder.embedding", "types do not match"),
        ("search", "pooling: cls", "pooling: mean", "'query_embedder': this embedder"),
        ("search", "&language auto", "&language german", "'query_keywords': this keyword encoder"),
        ("search", "language: *language", "language: german", "'vocabulary': its language differs"),
        ("search", "&language auto", "&language klingon", "no stemmer for 'klingon'"),
        ("ask", "  - {sender: bridge.documents, receiver: gate.documents}\n", "", "'gate': nothing is connected"),
        ("ask", "num_ctx: *window", "num_ctx: 512", "'model': num_ctx is 512"),
        ("ask", "{{ query }}", "{{ question }}", "'prompt': the template uses 'question'"),
        ("ask", "name: search", "name: ask", "'search': it must name a graph"),
    ],
)
def test_a_broken_graph_gets_a_short_error_with_the_file_and_the_component(brain, graph, old, new, expected):
    file = edit(brain, graph, old, new)
    with pytest.raises(GraphError) as raised:
        brain.pipelines.check(graph)
    message = str(raised.value)
    assert message.startswith(str(file)) and expected in message
    assert "\n" not in message and len(message) < 700


def test_an_edited_copy_runs_until_it_is_reset_and_is_never_lost(brain, notes, notices):
    brain.index(notes({"van.md": VAN}))
    file = edit(brain, "index", "max_tokens: 256", "max_tokens: 64")
    assert brain.index().chunks_embedded > 0
    assert "rebuilt from the catalog" in notices[-1]
    assert brain.status().chunks > 3
    backup = brain.pipelines.reset("index")
    assert "max_tokens: 64" in backup.read_text(encoding="utf-8") and not file.exists()
    brain.index(keyword_only=True)
    assert brain.status().chunks == 1


def test_a_comment_or_a_windows_editor_changes_nothing(brain, notes, notices):
    brain.index(notes({"van.md": VAN}), keyword_only=True)
    file = edit(brain, "index", "components:", "# Mine, à moi\ncomponents:")
    file.write_bytes(codecs.BOM_UTF16_LE + file.read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16-le"))
    brain.index(keyword_only=True)
    assert notices == []


def test_after_a_change_of_embedder_keywords_serve_until_the_index_is_rebuilt(brain, notes, notices):
    brain.index(notes({"van.md": VAN}))
    brain.pipelines.use("full-precision")
    assert "meaning" not in brain.search("tyres")[0].signals and "Run `brain index`" in notices[-1]
    assert brain.ask("tyres", use_model=False).found
    with pytest.raises(IndexMismatchError, match="Run `brain index`"):
        brain.search("tyres", mode="semantic")
    assert brain.index().chunks_embedded == 1
    assert brain.search("wheels", mode="semantic")[0].title == "Van"
    brain.pipelines.turn_off("full-precision")
    assert brain.index().chunks_embedded == 0


def test_embedders_that_differ_stop_an_index_run_before_it_starts(brain, notes):
    edit(brain, "index", "pooling: cls", "pooling: mean")
    with pytest.raises(GraphError, match="differs from 'embedder'"):
        brain.index(notes({"van.md": VAN}))
    assert brain.sources() == []


def test_swaps_combine_with_each_other_and_with_an_edit_and_reach_ask(brain, notes):
    edit(brain, "search", "candidates: 100", "candidates: 50")
    brain.pipelines.use("rank-fusion", "small-chunks")
    brain.pipelines.use("long-context")
    retriever = parameters(brain, "ask", "search")["pipeline"]["components"]["retriever"]["init_parameters"]
    assert (retriever["fusion"], retriever["candidates"]) == ("ranks", 50)
    assert parameters(brain, "index", "splitter")["max_tokens"] == 128
    brain.index(notes({"van.md": VAN}))
    assert "640" in brain.ask("What do tyres cost?").answer


def test_a_swap_of_ones_own_turns_off_one_that_conflicts(brain, tmp_path):
    file = tmp_path / "huge.yaml"
    file.write_text("components: {splitter: {init_parameters: {max_tokens: 500}}}", encoding="utf-8")
    brain.pipelines.use("small-chunks", "rank-fusion")
    assert brain.pipelines.use(str(file)) == ["small-chunks"]
    assert brain.pipelines.active_swaps() == ["rank-fusion", "huge"]


def test_a_broken_swap_is_not_turned_on(brain, tmp_path):
    file = tmp_path / "typo.yaml"
    for components in ("{spliter: {init_parameters: {}}}", "{splitter: {init_parameters: {max_token: 1}}}"):
        file.write_text(f"components: {components}", encoding="utf-8")
        with pytest.raises(GraphError, match=r"typo\.yaml.*Did you mean"):
            brain.pipelines.use(str(file))
    with pytest.raises(NotFoundError, match="Did you mean 'rank-fusion'"):
        brain.pipelines.use("rank-fuson")
    assert brain.pipelines.active_swaps() == []


def test_settings_fill_only_what_is_null(brain, home, monkeypatch):
    monkeypatch.delenv("OLLAMA_HOST")
    (home / ".env").write_bytes(
        "OLLAMA_MODEL=from-file\r\nOLLAMA_HOST=0.0.0.0:1234\r\nNOTION_TOKEN=hush\r\n".encode("utf-16")
    )
    assert parameters(brain, "ask", "model")["url"] == "http://127.0.0.1:1234"
    assert parameters(brain, "ask", "model")["model"] == "from-file"
    monkeypatch.setenv("OLLAMA_MODEL", "from-environment")
    assert parameters(brain, "ask", "model")["model"] == "from-environment"
    edit(brain, "ask", "model: null", "model: from-yaml")
    assert parameters(brain, "ask", "model")["model"] == "from-yaml"
    assert "hush" not in brain.pipelines.show("ingest_notion") + brain.pipelines.load("ingest_notion").dumps()


def test_what_is_shown_or_dumped_runs_as_a_file(brain, notes, tmp_path):
    files = {name: tmp_path / f"my {name}.yaml" for name in ("index", "search", "ask")}
    for name, file in files.items():
        text = brain.pipelines.load(name).dumps() if name == "search" else brain.pipelines.show(name)
        file.write_text(text.replace("mode: hybrid", "mode: keyword"), encoding="utf-8")
    brain.index(notes({"van.md": VAN}), pipeline=files["index"])
    assert brain.search("wheels") and not brain.search("wheels", pipeline=files["search"])
    for graph in ("ask", "search"):
        assert brain.ask("What do tyres cost?", pipeline=files[graph]).citations[0].signals.keys() & {
            "keywords",
            "meaning",
        } == {"keywords"}
    with pytest.raises(GraphError, match="as the search graph"):
        brain.search("tyres", pipeline=files["ask"])


def test_stock_components_can_stand_in(brain, notes, tmp_path):
    swap = {
        "splitter": {
            "type": "haystack.components.preprocessors.document_splitter.DocumentSplitter",
            "init_parameters": {"split_by": "line", "split_length": 2},
        },
        "markdown_reader": {"type": "haystack.components.converters.txt.TextFileToDocument"},
    }
    (tmp_path / "stock.yaml").write_text(yaml.safe_dump({"components": swap}), encoding="utf-8")
    brain.pipelines.use(str(tmp_path / "stock.yaml"))
    brain.index(notes({"van.md": "One.\nTwo.\nFour tyres cost 640 euros.\nFour.\nFive."}))
    (citation,) = brain.ask("What do tyres cost?").citations
    assert (citation.title, citation.lines) == ("van", [3, 4]) and "640" in citation.quote
    notes({"van.md": "Sold."})
    brain.index()
    assert brain.search("tyres", mode="keyword") == []


@pytest.mark.parametrize("text", ["", "[]", "just words", "components: {}", "components: {a: null}", "components: [a]"])
def test_a_file_that_is_no_graph_is_named(brain, tmp_path, text):
    (tmp_path / "odd.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(GraphError, match=r"odd\.yaml: "):
        brain.pipelines.check(str(tmp_path / "odd.yaml"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("candidates: 100", "candidate: 100", "'search/retriever': HybridRetriever: unknown parameter 'candidate'"),
        ("candidates: 100", "candidates: [100]", "'search/retriever': candidates must be a whole number"),
        ("fusion: scores", "fusion: votes", "'search/retriever': fusion must be one of"),
        ("SignalRanker", "SignalsRanker", "'search/ranker': unknown type"),
        ("type: brain_components.retrievers.signal", "typ: brain_components.retrievers.signal", "unknown key 'typ'"),
        ("receiver: ranker.terms", "receiver: ranker.term", "-> search/ranker.term: 'ranker' has no input 'term'"),
    ],
)
def test_a_fault_in_a_nested_graph_names_the_path_to_it(brain, tmp_path, old, new, expected):
    file = tmp_path / "whole.yaml"
    file.write_text(brain.pipelines.show("ask").replace(old, new), encoding="utf-8")
    with pytest.raises(GraphError) as raised:
        brain.pipelines.check(str(file))
    assert str(raised.value).startswith(str(file)) and expected in str(raised.value)


def test_check_finds_a_fault_in_a_graph_that_is_built_on_first_use(brain):
    text = brain.pipelines.show("chat").replace("receiver: gate.backdrop", "receiver: gate.backdrip")
    file = brain.pipelines.edit("chat")
    file.write_text(text, encoding="utf-8")
    for name in ("chat", None):
        with pytest.raises(GraphError, match=r"evidence/gate\.backdrip.*Did you mean 'backdrop'") as raised:
            brain.pipelines.check(name)
        assert str(raised.value).startswith(str(file))


def test_a_missing_parameter_is_named(brain, tmp_path):
    ranker = {"type": "haystack.components.rankers.meta_field.MetaFieldRanker"}
    (tmp_path / "bare.yaml").write_text(yaml.safe_dump({"components": {"newest": ranker}}), encoding="utf-8")
    with pytest.raises(GraphError, match="'newest': MetaFieldRanker needs the parameter 'meta_field'"):
        brain.pipelines.check(str(tmp_path / "bare.yaml"))


def test_a_fault_in_search_is_reported_with_its_own_file_when_ask_is_loaded(brain):
    file = edit(brain, "search", "candidates: 100", "candidate: 100")
    with pytest.raises(GraphError) as raised:
        brain.pipelines.check("ask")
    assert str(raised.value).startswith(f"{file}: component 'retriever'")


def test_secrets_in_a_nested_graph_come_from_the_env_file_and_are_never_printed(brain, home, monkeypatch):
    pytest.importorskip("haystack_integrations.document_stores.pgvector")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    (home / ".env").write_text("PG_CONN_STR=hush-1\nOPENAI_API_KEY=hush-2\n", encoding="utf-8")
    brain.pipelines.use("pgvector")
    helper = {
        "type": "brain_components.answering.openai_compatible.CompatibleGenerator",
        "init_parameters": {"url": "http://127.0.0.1/v1", "model": "any"},
    }
    graph = yaml.safe_load(brain.pipelines.show("ask"))
    graph["components"]["search"]["init_parameters"]["pipeline"]["components"]["helper"] = helper
    file = home / "whole.yaml"

    helper["init_parameters"]["api_key"] = {"type": "env_var", "env_vars": ["OPENAI_API_KEY"], "strict": True}
    file.write_text(yaml.safe_dump(graph), encoding="utf-8")
    pipeline = brain.pipelines.load(str(file))
    inner = pipeline.get_component("search").pipeline
    assert inner.get_component("retriever").document_store.connection_string.resolve_value() == "hush-1"
    assert inner.get_component("helper").api_key.resolve_value() == "hush-2"
    assert "hush" not in brain.pipelines.show(str(file)) + pipeline.dumps()

    helper["init_parameters"]["api_key"] = "hush-3"
    file.write_text(yaml.safe_dump(graph), encoding="utf-8")
    with pytest.raises(GraphError, match="'search/helper'") as raised:
        brain.pipelines.load(str(file))
    assert "hush" not in str(raised.value)


def test_a_graph_written_for_hayhooks_gets_the_query_where_it_declares(brain, notes, home):
    brain.index(notes({"van.md": VAN}))
    shipped = yaml.safe_load(brain.pipelines.show("search"))["components"]
    graph = {
        "components": {name: shipped[name] for name in ("query_embedder", "retriever")},
        "connections": [{"sender": "query_embedder.embedding", "receiver": "retriever.query_embedding"}],
        "inputs": {"query": "query_embedder.text"},
        "outputs": {"hits": "retriever.documents"},
    }
    (home / "served.yaml").write_text(yaml.safe_dump(graph), encoding="utf-8")
    assert brain.search("wheels", pipeline=home / "served.yaml")[0].title == "Van"
    again = yaml.safe_load(brain.pipelines.show(str(home / "served.yaml")))
    assert (again["inputs"], again["outputs"]) == ({"query": ["query_embedder.text"]}, graph["outputs"])


def test_a_module_of_ones_own_that_cannot_be_imported_says_why(brain, home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("BRAIN_TRUSTED_MODULES", "half_written")
    edit(brain, "index", "brain_components.splitters.atomic_code_splitter", "half_written")
    with pytest.raises(GraphError, match=r"put half_written\.py in your brain's components folder"):
        brain.pipelines.check("index")
    (home / "components").mkdir()
    for source, expected in (("class (:", "SyntaxError"), ("import no_such_package", "no_such_package")):
        (home / "components" / "half_written.py").write_text(source, encoding="utf-8")
        with pytest.raises(GraphError, match=f"'splitter': importing 'half_written' failed.*{expected}"):
            brain.pipelines.check("index")


def test_diff_shows_changes_of_meaning_and_none_of_form(brain, cli):
    file = brain.pipelines.edit("index")
    graph = yaml.safe_load(file.read_bytes())
    graph["connections"].reverse()
    del graph["metadata"]["version"]
    file.write_text(yaml.safe_dump(graph, sort_keys=True), encoding="utf-8")
    assert cli("pipelines", "diff", "index").out == "index is as shipped.\n"

    graph["components"]["splitter"]["init_parameters"]["max_tokens"] = 64
    graph["connections"].remove({"sender": "splitter.documents", "receiver": "keywords.documents"})
    file.write_text(yaml.safe_dump(graph), encoding="utf-8")
    edit(brain, "rank-fusion", "fusion: ranks", "fusion: ranks\n      candidates: 7")
    assert [tuple(change.values()) for change in cli("pipelines", "diff", "--json").json["changes"]] == [
        ("index", "components.splitter.init_parameters.max_tokens", "changed", 256, 64),
        ("index", "connections", "removed", "splitter.documents -> keywords.documents", None),
        ("rank-fusion", "components.retriever.init_parameters.candidates", "added", None, 7),
    ]
    assert "max_tokens\n  - 256\n  + 64\n" in cli("pipelines", "diff", "index").out


def test_diff_needs_a_shipped_graph(brain):
    brain.pipelines.edit("search").rename(brain.pipelines.folder / "mine.yaml")
    assert brain.pipelines.diff() == []
    with pytest.raises(NotFoundError, match="nothing called 'mine' is shipped"):
        brain.pipelines.diff("mine")
    with pytest.raises(NotFoundError, match="Did you mean 'search'"):
        brain.pipelines.diff("serch")


def test_the_shipped_graphs_have_the_shape_that_a_copy_must_have(brain):
    for graph in (one for one in brain.pipelines.list() if one.kind == "graph"):
        brain.pipelines.edit(graph.name)
    assert brain.pipelines.diff() == [] and len([*brain.pipelines.folder.glob("*.yaml")]) > 5
