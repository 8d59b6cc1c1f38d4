"""Each swap that changes how notes are found, run for real."""

import os
import re
from importlib.util import find_spec

import pytest

from brain.errors import GraphError

FILES = {
    "van.md": "# Van\n\nFour tyres cost 640 euros.",
    "soup.md": "# Soup\n\nSimmer the leeks for an hour.",
    "hund.md": "# Tierarzt\n\nDer Hund wird am Montag geimpft.",
}


def assert_refuses_rightly(brain):
    assert "640" in brain.ask("How much are new wheels for the van?", use_model=False).answer
    for question in ("Who fought in the Peloponnesian War?", "How do I resize an EBS volume?"):
        assert not brain.ask(question, use_model=False).found


def test_rank_fusion(brain, notes):
    brain.index(notes(FILES))
    brain.pipelines.use("rank-fusion")
    hits = brain.search("price of wheels")
    assert hits[0].title == "Van"
    assert [hit.signals["meaning"]["part"] for hit in hits] == pytest.approx([30 / 60, 30 / 61, 30 / 62])


def test_a_reranker_is_blended_in_for_one_search(brain, notes):
    brain.index(notes(FILES))
    plain, reranked = (brain.search("price of tyres", rerank=rerank)[0] for rerank in (False, True))
    assert reranked.title == "Van" and reranked.score == pytest.approx(plain.score + 0.6)
    assert "reranker" in brain.ask("price of tyres", rerank=True, use_model=False).citations[0].signals
    assert "reranker" not in brain.search("price of tyres")[0].signals


def test_the_reranker_leaves_another_language_alone_and_says_so(brain, notes, notices):
    brain.index(notes(FILES), keyword_only=True)
    assert "reranker" not in brain.search("Wann ist der Hund mit dem Van dran", rerank=True)[0].signals
    assert "reads only English" in notices[-1]


@pytest.mark.skipif(bool(find_spec("sentence_transformers")), reason="the rerank extra is installed")
def test_without_its_extra_a_component_says_how_to_install_it(brain):
    swap = brain.pipelines.edit("rerank")
    stock = "haystack_integrations.components.rankers.sentence_transformers.sentence_transformers_similarity.X"
    swap.write_text(re.sub(r"brain_components\S+", stock, swap.read_text("utf-8")), "utf-8")
    with pytest.raises(GraphError, match=r"pip install .*\[rerank\]"):
        brain.search("tyres", rerank=True)


def test_the_multilingual_embedder_finds_across_languages(brain, notes):
    brain.index(notes(FILES))
    brain.pipelines.use("multilingual")
    assert brain.index().chunks_embedded == 3
    assert brain.search("when does the dog get its vaccination")[0].title == "Tierarzt"
    assert brain.search("タイヤの値段")[0].title == "Van"
    assert_refuses_rightly(brain)


@pytest.mark.skipif(not os.environ.get("BRAIN_TEST_EMBEDDER"), reason="BRAIN_TEST_EMBEDDER is not set")
def test_ollama_embeddings(brain, notes, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", os.environ["BRAIN_TEST_OLLAMA"])
    brain.pipelines.use("ollama-embeddings")
    (failure,) = brain.index(notes(FILES)).failed
    assert "ollama pull nomic-embed-text" in failure.reason and brain.search("tyres")[0].title == "Van"
    swap = brain.pipelines.edit("ollama-embeddings")
    text = swap.read_text(encoding="utf-8")
    swap.write_text(text.replace("nomic-embed-text", os.environ["BRAIN_TEST_EMBEDDER"]), encoding="utf-8")
    assert brain.index().chunks_embedded == 3
    assert brain.search("wheels", mode="semantic")[0].title == "Van"
    assert_refuses_rightly(brain)
    embedder = brain.pipelines.load("search").get_component("query_embedder")
    with_prefix, embedder.prefix = embedder.run("wheels"), ""
    assert with_prefix == embedder.run("search_query: wheels") != embedder.run("wheels")
