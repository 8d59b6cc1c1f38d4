import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from haystack import Document
from haystack.dataclasses import SparseEmbedding
from haystack.document_stores.errors import DuplicateDocumentError
from haystack.testing import document_store as haystack_tests

from brain_components.errors import StoreBusyError, StoreDamagedError
from brain_components.stores import edge
from brain_components.stores.edge import EdgeDocumentStore


@pytest.fixture
def store(tmp_path):
    opened = EdgeDocumentStore(tmp_path / "store")
    yield opened
    opened.close()


class TestHaystacksOwnSuite(haystack_tests.DocumentStoreBaseExtendedTests, haystack_tests.CountDocumentsByFilterTest):
    @pytest.fixture
    def document_store(self, store):
        return store

    def test_write_documents(self, document_store):
        documents = [Document(id="1")]
        assert document_store.write_documents(documents) == 1
        with pytest.raises(DuplicateDocumentError):
            document_store.write_documents(documents)


def python(code, *arguments):
    prelude = "import sys\nfrom brain_components.stores.edge import *\nstore = EdgeDocumentStore(sys.argv[1])\n"
    command = [sys.executable, "-c", prelude + code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.PIPE, text=True)


def test_an_idle_owner_gives_way_and_later_sees_what_was_written(store):
    store.write_documents([Document(content="mine")])
    with python("store.write_documents([Document(content='theirs')])", store.path) as other:
        assert other.wait(120) == 0
    assert [document.content for document in store.filter_documents()] == ["mine", "theirs"]


def test_a_busy_owner_gives_way_between_operations(store):
    with python(
        "store.count_documents(); print(flush=True)\nwhile not store.count_documents(): pass", store.path
    ) as busy:
        busy.stdout.readline()
        store.write_documents([Document(content="stop")])
        assert busy.wait(120) == 0


def test_what_was_written_survives_a_kill(store):
    with python("store.write_documents([Document(content='kept')]); print(flush=True); input()", store.path) as victim:
        victim.stdout.readline()
        victim.kill()
    assert store.count_documents() == 1


def test_stores_and_threads_share_one_folder(store):
    def write(number):
        return EdgeDocumentStore(store.path).write_documents([Document(content=str(number))])

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(write, range(40))) == store.count_documents() == 40


def test_a_lock_that_is_never_given_up_is_a_clear_error(tmp_path):
    with FileLock(tmp_path / "owner.lock"), pytest.raises(StoreBusyError, match="Another process"):
        EdgeDocumentStore(tmp_path, timeout=0.1).count_documents()


def test_a_damaged_store_says_so_and_can_be_emptied(store, tmp_path):
    store.write_documents([Document(content="a")])
    store.close()
    for file in (tmp_path / "store").rglob("*.json"):
        file.write_bytes(b"garbage")
    with pytest.raises(StoreDamagedError):
        store.count_documents()
    store.delete_all_documents()
    assert store.count_documents() == 0


def test_awkward_meta_is_stored_as_json(store):
    store.write_documents([Document(id="1", meta={"day": date(2026, 1, 5), "nan": float("nan"), 3: "a\ud800"})])
    assert store.filter_documents()[0].meta == {"day": "2026-01-05", "nan": None, "3": "a\ufffd"}


@pytest.mark.parametrize(
    "vectors",
    [
        {"embedding": [1.0]},
        {"embedding": [float("nan"), 1.0]},
        {"sparse_embedding": SparseEmbedding([1, 1], [1.0, 2.0])},
    ],
)
def test_a_bad_vector_is_refused_and_harms_nothing(store, vectors):
    store.write_documents([Document(content="good", embedding=[0.6, 0.8])])
    with pytest.raises(ValueError, match="mbedding"):
        store.write_documents([Document(content="fine"), Document(content="bad", **vectors)])
    assert store.count_documents() == 1


def test_an_empty_filter_deletes_nothing(store):
    store.write_documents([Document(content="a", meta={"document_id": "x"})])
    store.delete_documents([])
    assert store.delete_by_filter({"field": "meta.document_id", "operator": "in", "value": []}) == 0
    assert store.delete_by_filter({"operator": "OR", "conditions": []}) == 0
    with pytest.raises(ValueError, match="empty filter"):
        store.delete_by_filter({})
    assert store.count_documents() == 1


def test_deleted_documents_do_not_weigh_on_keyword_scores(store, tmp_path):
    word = SparseEmbedding([7], [1.0])
    documents = [Document(id=str(n), sparse_embedding=word) for n in range(9)]
    store.write_documents(documents)
    store.delete_documents([document.id for document in documents[1:]])
    fresh = EdgeDocumentStore(tmp_path / "fresh")
    fresh.write_documents(documents[:1])
    assert store.search(None, word) == fresh.search(None, word)
    fresh.close()


def test_a_merged_store_with_its_vectors_on_disk_finds_the_same_and_takes_changes(store, monkeypatch):
    def best(vector):
        found = store.search(vector.tolist(), SparseEmbedding([7], [1.0]), limit=5)
        return sorted((one.id, round(one.meta["scores"]["meaning"], 4)) for one in found)

    monkeypatch.setattr(edge, "_SEGMENT_POINTS", (1000, 1000))
    monkeypatch.setattr(edge, "_INDEXED_KILOBYTES", 100)
    vectors = np.random.default_rng(0).standard_normal((4000, 256))
    for first in range(0, 4000, 1000):
        store.write_documents(
            [
                Document(id=str(n), embedding=vectors[n].tolist(), sparse_embedding=SparseEmbedding([n], [1.0]))
                for n in range(first, first + 1000)
            ]
        )
        store.optimize()
    segments, exact = Path(store.path, "shard", "segments"), dict(best(vectors[3]))
    before = len([*segments.iterdir()])
    monkeypatch.setattr(edge, "_MOST_SEARCHED_EXACTLY", 100)
    store.merge_segments()
    assert len([*segments.iterdir()]) < before and [*segments.glob("*/vector_storage-meaning/quantized.data")]
    assert store._saved_config()["vectors"]["meaning"]["memory"] == "cold"
    assert {("3", 1.0), ("7", exact["7"])} <= set(best(vectors[3])) and store.count_documents() == 4000
    store.delete_embeddings()
    store.write_documents([Document(id="new", embedding=[0.6, 0.8])])
    store.optimize()
    assert [one.id for one in store.search([0.6, 0.8], None)] == ["new"]
