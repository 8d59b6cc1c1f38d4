import importlib
import pkgutil

import pytest
from haystack import Document, Pipeline, component

import brain_components
from brain_components.embedders.onnx import OnnxDocumentEmbedder
from brain_components.retrievers.query_router import QueryRouter
from brain_components.stores.edge import EdgeDocumentStore

for _module in pkgutil.walk_packages(brain_components.__path__, "brain_components."):
    importlib.import_module(_module.name)

COMPONENTS = {cls.__name__: cls for path, cls in component.registry.items() if path.startswith("brain_components.")}


def parameters(name, tmp_path):
    """Values other than the defaults, so that one which is dropped on the way shows."""
    inner = Pipeline()
    inner.add_component("router", QueryRouter("keyword"))
    return {
        "AtomicCodeSplitter": {"max_tokens": 99, "tokenizer": None},
        "Bm25DocumentEncoder": {"language": "german", "b": 0.3},
        "CitationChecker": {"min_share": 0.9},
        "FileFinder": {"routes": {"web": [".html"]}, "ignore": ["x/"]},
        "HybridRetriever": {"document_store": EdgeDocumentStore(tmp_path, timeout=3), "fusion": "ranks"},
        "OllamaGenerator": {"model": "m", "generation_kwargs": {"num_ctx": 512}},
        "OnnxDocumentEmbedder": {"prefix": "passage: ", "threads": 1},
        "PromptFitter": {"template": "{{ query }}\n{{ notes }}", "context_window": 999},
        "SearchGraph": {"pipeline": inner, "top_k": 2},
        "BlendedReranker": {"ranker": OnnxDocumentEmbedder(threads=3), "depth": 7},
        "Vocabulary": {"document_store": EdgeDocumentStore(tmp_path), "typos": False},
        "SentenceRanker": {"embedder": OnnxDocumentEmbedder(threads=3)},
    }.get(name, {})


@pytest.mark.parametrize("name", sorted(COMPONENTS))
def test_a_component_survives_dump_and_load(name, tmp_path):
    given = parameters(name, tmp_path)
    pipeline = Pipeline()
    pipeline.add_component("it", COMPONENTS[name](**given))
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["brain_components"])
    assert loaded.dumps() == pipeline.dumps()
    for key, value in given.items():
        restored = getattr(loaded.get_component("it"), key)
        assert restored == value or (type(restored) is type(value) and key in ("document_store", "embedder", "ranker"))


def test_the_shown_graphs_run_in_plain_haystack(brain, notes):
    def load(name):
        return Pipeline.loads(brain.pipelines.show(name), allowed_modules=["brain_components"])

    folder = notes({"van.md": "# Van\n\nFour tyres cost 640 euros.", "soup.md": "Simmer the leeks for an hour."})
    documents = load("ingest_files").run({"sources": [folder]})["markdown_reader"]["documents"]
    assert all(isinstance(document, Document) for document in documents)
    assert load("index").run({"documents": documents})["writer"]["documents_written"] == 2
    ask = load("ask")
    assert ask.run({"query": "What do tyres cost?"})["checker"]["answer"].data.endswith(
        "Four tyres cost 640 euros. [1]"
    )
    ask.close()
