import pytest
from haystack import Document
from haystack.dataclasses import SparseEmbedding

from brain_components.retrievers.hybrid_retriever import HybridRetriever
from brain_components.stores.edge import EdgeDocumentStore

WORD = SparseEmbedding([1], [1.0])


def chunk(id, embedding, weight, note=None):
    keywords = SparseEmbedding([1 if weight else 2], [weight or 1.0])
    return Document(id=id, embedding=embedding, sparse_embedding=keywords, meta={"document_id": note or id})


@pytest.fixture
def store(tmp_path):
    opened = EdgeDocumentStore(tmp_path)
    opened.write_documents(
        [chunk("near", [1.0, 0.0], 0), chunk("both", [0.8, 0.6], 1.5), chunk("word", [0.0, 1.0], 2.0)]
    )
    yield opened
    opened.close()


def ids(result):
    return [document.id for document in result["documents"]]


def test_a_candidate_that_is_good_on_both_sides_wins(store):
    best = HybridRetriever(store).run([1.0, 0.0], WORD)["documents"][0]
    assert best.id == "both"
    assert best.score == pytest.approx(sum(best.meta["parts"].values()))


def test_a_candidate_is_scored_by_the_side_that_did_not_find_it(store):
    found = {document.id: document.meta["scores"] for document in store.search([0.8, 0.6], WORD, limit=1)}
    assert found.keys() == {"both", "word"}
    assert found["both"]["keywords"] > 0
    assert found["word"]["meaning"] == pytest.approx(0.6)


def test_one_vector_ranks_by_that_side_alone(store):
    assert ids(HybridRetriever(store).run(query_sparse_embedding=WORD)) == ["word", "both"]
    assert ids(HybridRetriever(store, top_k=2).run(query_embedding=[1.0, 0.0])) == ["near", "both"]


def test_one_long_document_does_not_crowd_out_the_others(store):
    store.write_documents([chunk(f"long{n}", [1.0, 0.0], 9.0, note="long") for n in range(30)])
    found = HybridRetriever(store, group_by="document_id", candidates=10).run([1.0, 0.0], WORD, top_k=4)["documents"]
    assert {document.meta["document_id"] for document in found} == {"long", "near", "both", "word"}
