"""A Haystack document store on Qdrant Edge."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import qdrant_edge as edge
from haystack import Document, default_from_dict, default_to_dict
from haystack.dataclasses import SparseEmbedding
from haystack.document_stores.errors import DuplicateDocumentError
from haystack.document_stores.types import DuplicatePolicy
from haystack.utils.filters import document_matches_filter

from brain_components.chunk import Chunk
from brain_components.errors import StoreError
from brain_components.parameters import check_texts
from brain_components.stores.edge_points import (
    native_filter,
    sparse_vector,
    storable,
    to_document,
    to_point,
    unit_vector,
)
from brain_components.stores.hybrid_store import KEYWORDS, MEANING
from brain_components.stores.shared_shard import SharedShard

_PAGE = 1000
_NOTE = "meta.document_id"
# With its vectors, in the log and in its segment, and with room to spare.
_BYTES_PER_POINT = 20_000
# Optimizing holds a segment in memory twice and keeps everyone else waiting, but opening reads each one's vocabulary.
_SEGMENTS = 6
_SEGMENT_POINTS = 10_000, 50_000
_MERGED_POINTS = 150_000
# Merging more would keep a search waiting for over a minute.
_MOST_MERGED = 400_000
# A segment is measured by its larger kind of vector.
_KEYWORD_BYTES = 640
# A smaller segment is left as it is, and has its keywords indexed anew at each opening.
_INDEXED_KILOBYTES = 4500
_MOST_SEARCHED_EXACTLY = 30_000
_EXACT = edge.SearchParams(quantization=edge.QuantizationSearchParams(ignore=True))
_QUANTIZED = edge.SearchParams(quantization=edge.QuantizationSearchParams(rescore=True, oversampling=1.5))


def _config(limits: edge.EdgeOptimizersConfig | None = None, cold_vector_size: int | None = None) -> edge.EdgeConfig:
    """All is left on the disk until it is needed. The full vectors are only once a search no longer reads them all."""
    cold = edge.Memory.Cold
    return edge.EdgeConfig(
        vectors={MEANING: edge.EdgeVectorParams(cold_vector_size, edge.Distance.Dot, memory=cold)}
        if cold_vector_size
        else None,
        sparse_vectors={KEYWORDS: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf, memory=cold)},
        payload_memory=cold,
        id_tracker_memory=cold,
        quantization_config=edge.TurboQuantQuantizationConfig(bits=edge.TurboQuantBitSize.Bits4, memory=cold),
        # At the size of a person's notes an HNSW graph takes long to build and answers no faster.
        hnsw_config=edge.HnswIndexConfig(m=0, ef_construct=100, full_scan_threshold=10_000, payload_m=0),
        optimizers=limits,
    )


class EdgeDocumentStore:
    """Keeps documents, meaning vectors and keyword vectors in a folder, with no server.

    Any number of stores, threads and processes may name the same folder: each waits its turn for up to `timeout`
    seconds. Search is exact up to 30,000 documents. Past that, 4-bit copies of the vectors pick the candidates, whose
    scores are still exact. Filters that compare `id` or one of `indexed_fields` with text use an index; any other
    filter reads every document. The first embedding written fixes the vector size.

    ```python
    store = EdgeDocumentStore("index")
    store.write_documents([Document(content="Four tyres cost 640 euros.", embedding=[0.6, 0.8])])
    ```
    """

    def __init__(self, path: str | Path, indexed_fields: list[str] | None = None, timeout: float = 120) -> None:
        if not isinstance(path, str | Path):
            raise ValueError("path must name the store's folder.")
        self.path = str(path)
        self.indexed_fields = [_NOTE] if indexed_fields is None else indexed_fields
        self.timeout = timeout
        check_texts("indexed_fields", self.indexed_fields)
        self._shared = SharedShard.at(Path(path), _config())
        self._order = 0

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, path=self.path, indexed_fields=self.indexed_fields, timeout=self.timeout)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "EdgeDocumentStore":
        return default_from_dict(cls, data)

    def close(self) -> None:
        """Let go of the folder. The next call takes it again."""
        self._shared.release()

    def count_documents(self) -> int:
        with self._shared.operation(self.timeout) as shard:
            return self._count(shard)

    def count_documents_by_filter(self, filters: dict[str, Any]) -> int:
        with self._shared.operation(self.timeout) as shard:
            return shard.count(edge.CountRequest(filter=self._filter(shard, filters)))

    def filter_documents(self, filters: dict[str, Any] | None = None) -> list[Document]:
        """The matching documents with their vectors, in the order in which they were written."""
        with self._shared.operation(self.timeout) as shard:
            records = list(_scroll(shard, self._filter(shard, filters), payload=True, vectors=True))
        return [to_document(record) for record in sorted(records, key=lambda record: (record.payload or {})["order"])]

    def write_documents(self, documents: list[Document], policy: DuplicatePolicy = DuplicatePolicy.NONE) -> int:
        """Write all of the documents or none. The default policy is to fail on a duplicate."""
        if not isinstance(documents, list) or not all(isinstance(document, Document) for document in documents):
            raise ValueError("documents must be a list of Documents.")
        first = max(time.time_ns(), self._order)
        self._order = first + len(documents)
        points = [to_point(document, first + number, self.indexed_fields) for number, document in enumerate(documents)]
        with self._shared.operation(self.timeout) as shard:
            self._shared.check_room(sum(_BYTES_PER_POINT + 8 * len(document.content or "") for document in documents))
            if policy != DuplicatePolicy.OVERWRITE:
                points = _without_duplicates(shard, points, skip=policy == DuplicatePolicy.SKIP)
            self._prepare(shard, {len(document.embedding) for document in documents if document.embedding})
            if points:
                self._shared.count = None
                shard.update(edge.UpdateOperation.upsert_points(points))
        return len(points)

    def delete_documents(self, document_ids: list[str]) -> None:
        self.delete_by_filter({"field": "id", "operator": "in", "value": list(document_ids)})

    def delete_by_filter(self, filters: dict[str, Any]) -> int:
        with self._shared.operation(self.timeout) as shard:
            ids = self._matching(shard, filters)
            if ids:
                self._shared.check_room()
                self._shared.count = None
                shard.update(edge.UpdateOperation.delete_points(ids))
                self._shared.counts_deleted_points = True
        return len(ids)

    def update_by_filter(self, filters: dict[str, Any], meta: dict[str, Any]) -> int:
        with self._shared.operation(self.timeout) as shard:
            ids = self._matching(shard, filters)
            if ids:
                shard.update(edge.UpdateOperation.set_payload(ids, storable(meta), key="meta"))
        return len(ids)

    def delete_all_documents(self) -> None:
        """Remove the files, even damaged ones, so that no text lingers and the vector size is free again."""
        self._shared.recreate(self.timeout)

    def delete_embeddings(self) -> None:
        """Keep the documents and their keywords, and free the vector size for another embedder."""
        with self._shared.operation(self.timeout) as shard:
            if self._vector_size():
                shard.update(edge.UpdateOperation.delete_vector_name(MEANING))
                shard.flush()

    def optimize(self) -> None:
        """Compact the files after many writes, which makes the store quicker to open, if the disk has room."""
        self._compact(lambda count: min(max(count // _SEGMENTS, _SEGMENT_POINTS[0]), _SEGMENT_POINTS[1]))

    def merge_segments(self) -> None:
        """`optimize` for the end of a large import. It takes more time and memory, and the store then opens sooner."""
        self._compact(lambda count: _MERGED_POINTS if count <= _MOST_MERGED else _SEGMENT_POINTS[1])

    def _compact(self, segment_points: Callable[[int], int]) -> None:
        with self._shared.operation(self.timeout) as shard:
            count = self._count(shard)
            try:
                self._shared.check_room(min(count, _MERGED_POINTS) * _BYTES_PER_POINT)
            except StoreError:
                return
            shard.flush()
            size = self._vector_size()
            limits: dict[str, Any] = {
                "max_segment_size": segment_points(count) * max(_KEYWORD_BYTES, 4 * (size or 0)) // 1024,
                "indexing_threshold": _INDEXED_KILOBYTES,
                "default_segment_number": 2,
            }
            saved = self._saved_config()
            is_cold = saved["vectors"].get(MEANING, {}).get("memory") == "cold"
            turns_cold = bool(size) and count > _MOST_SEARCHED_EXACTLY and not is_cold
            if turns_cold or not limits.items() <= (saved.get("optimizers") or {}).items():
                config = _config(edge.EdgeOptimizersConfig(**limits), size if turns_cold else None)
                self._shared.reopen(config).optimize()
            else:
                shard.optimize()
        # Closing gives back the memory of the segments that were replaced.
        self._shared.release()

    def search(
        self,
        embedding: list[float] | None,
        sparse_embedding: SparseEmbedding | None,
        filters: dict[str, Any] | None = None,
        limit: int = 100,
    ) -> list[Document]:
        """See `HybridStore.search`."""
        with self._shared.operation(self.timeout, exact_counts=sparse_embedding is not None) as shard:
            queries = {}
            if sparse_embedding is not None and sparse_embedding.indices:
                queries[KEYWORDS] = edge.Query.Nearest(sparse_vector(sparse_embedding), using=KEYWORDS)
            if embedding is not None and (size := self._vector_size()):
                _check_size({len(embedding), size})
                queries[MEANING] = edge.Query.Nearest(unit_vector(embedding), using=MEANING)
            allowed = self._filter(shard, filters)
            how = _QUANTIZED if MEANING in queries and self._count(shard) > _MOST_SEARCHED_EXACTLY else _EXACT
            if how is _QUANTIZED:
                self._shared.read_ahead(f"segments/*/vector_storage-{MEANING}/quantized.data")
            scores = {name: _nearest(shard, query, allowed, limit, how) for name, query in queries.items()}
            found = {id for side in scores.values() for id in side}
            for name, query in queries.items():
                if others := found - scores[name].keys():
                    scores[name] |= _nearest(shard, query, edge.Filter(must=[edge.HasIdCondition(others)]), len(others))
            records = shard.retrieve(list(found), with_payload=True, with_vector=False)
            if embedding is None and sparse_embedding is None:
                records = shard.scroll(edge.ScrollRequest(None, limit, allowed, True, False))[0]
        documents = [to_document(record, Chunk) for record in records]
        for record, document in zip(records, documents, strict=True):
            own = {name: side[record.id] for name, side in scores.items() if record.id in side}
            document.meta["scores"] = {KEYWORDS: 0.0} | own if KEYWORDS in scores else own
        return documents

    def note_scores(self, sparse_embedding: SparseEmbedding, notes: list[str]) -> dict[str, float]:
        """See `HybridStore.note_scores`."""
        query = edge.Query.Nearest(sparse_vector(sparse_embedding), using=KEYWORDS)
        with self._shared.operation(self.timeout, exact_counts=True) as shard:
            within = self._filter(shard, {"field": "meta.document_id", "operator": "in", "value": notes})
            request = edge.QueryRequest(
                len(notes), query=query, filter=within, with_payload=["meta.document_id"], with_vector=False
            )
            return {(point.payload or {})["meta"]["document_id"]: point.score for point in shard.query(request)}

    def best_scores(self, terms: Sequence[int]) -> list[float]:
        """See `HybridStore.best_scores`."""
        with self._shared.operation(self.timeout, exact_counts=True) as shard:
            queries = (edge.Query.Nearest(edge.SparseVector([term], [1.0]), using=KEYWORDS) for term in terms)
            requests = [edge.QueryRequest(1, query=query, with_payload=False, with_vector=False) for query in queries]
            found = shard.query_batch(edge.QueryBatchRequest(requests)) if requests else []
        return [best[0].score if best else 0.0 for best in found]

    def _count(self, shard: edge.EdgeShard) -> int:
        if self._shared.count is None:
            self._shared.count = shard.count(edge.CountRequest())
        return self._shared.count

    def _prepare(self, shard: edge.EdgeShard, sizes: set[int]) -> None:
        for field in set(self.indexed_fields) - shard.info().payload_schema.keys():
            shard.update(
                edge.UpdateOperation.create_field_index(field, edge.KeywordIndexParams(memory=edge.Memory.Cold))
            )
        size = self._vector_size()
        _check_size(sizes | {size} if size else sizes)
        if sizes and not size:
            shard.update(edge.UpdateOperation.create_dense_vector(MEANING, min(sizes), edge.Distance.Dot))

    def _vector_size(self) -> int | None:
        size: int | None = self._saved_config().get("vectors", {}).get(MEANING, {}).get("size")
        return size

    def _saved_config(self) -> Any:
        # The Python binding has no call for this.
        return json.loads((self._shared.data / "edge_config.json").read_bytes())

    def _filter(self, shard: edge.EdgeShard, filters: dict[str, Any] | None) -> edge.Filter | None:
        if not filters:
            return None
        # The store that wrote the documents may have been given other fields.
        indexed = [one for one in self.indexed_fields if one == _NOTE or one in shard.info().payload_schema]
        if (native := native_filter(filters, indexed)) is not None:
            return native
        records = _scroll(shard, None, payload=True, vectors=False)
        ids = {record.id for record in records if document_matches_filter(filters, to_document(record))}
        return edge.Filter(must=[edge.HasIdCondition(ids)])

    def _matching(self, shard: edge.EdgeShard, filters: dict[str, Any]) -> list[Any]:
        if not filters:
            raise ValueError("An empty filter would match every document. Give a condition.")
        return [record.id for record in _scroll(shard, self._filter(shard, filters), payload=False, vectors=False)]


def _scroll(
    shard: edge.EdgeShard, filter: edge.Filter | None, *, payload: bool, vectors: bool
) -> Iterator[edge.Record]:
    offset = None
    while True:
        records, offset = shard.scroll(edge.ScrollRequest(offset, _PAGE, filter, payload, vectors))
        yield from records
        if offset is None:
            return


def _nearest(
    shard: edge.EdgeShard, query: edge.Query, filter: edge.Filter | None, limit: int, how: edge.SearchParams = _EXACT
) -> dict[Any, float]:
    request = edge.QueryRequest(limit, query=query, filter=filter, params=how, with_payload=False, with_vector=False)
    return {point.id: point.score for point in shard.query(request)}


def _without_duplicates(shard: edge.EdgeShard, points: list[edge.Point], *, skip: bool) -> list[edge.Point]:
    taken = {record.id for record in shard.retrieve([point.id for point in points], False, False)}
    fresh = []
    for point in points:
        if point.id not in taken:
            fresh.append(point)
            taken.add(point.id)
        elif not skip:
            raise DuplicateDocumentError(
                f"The store already has a document with the id '{(point.payload or {})['id']}'."
            )
    return fresh


def _check_size(sizes: set[int]) -> None:
    if len(sizes) > 1:
        shown = " and ".join(map(str, sorted(sizes)))
        raise ValueError(
            f"Embeddings of {shown} dimensions cannot share a store. Use one embedder, or empty the store."
        )
