"""Retrieval by keywords and meaning together."""

from collections import Counter
from dataclasses import replace
from typing import Any

from haystack import Document, component
from haystack.dataclasses import SparseEmbedding

from brain_components.parameters import check_choice, check_count, check_share
from brain_components.stores.edge import EdgeDocumentStore
from brain_components.stores.edge_points import KEYWORDS, MEANING

_RANK_OFFSET = 60
_CHUNKS_PER_GROUP = 5


@component
class HybridRetriever:
    """Finds candidates by either vector, scores each by both, and fuses the two into a score from 0 to 1.

    Given one vector, it ranks by that alone. `meta["scores"]` keeps the raw scores, and `meta["parts"]` what each
    added to the fused one.

    ```python
    retriever = HybridRetriever(EdgeDocumentStore("index"), top_k=5)
    retriever.run(query_embedding=embedding, query_sparse_embedding=keywords)["documents"]
    ```
    """

    def __init__(
        self,
        document_store: EdgeDocumentStore,
        top_k: int = 10,
        group_by: str | None = None,
        candidates: int = 100,
        fusion: str = "scores",
        keyword_weight: float = 0.5,
    ) -> None:
        """With `group_by`, a meta key, `top_k` counts groups, and the best few chunks of each are returned.

        `fusion` is "scores", a weighted mean of each side's score as a share of its best, or "ranks",
        reciprocal rank fusion.
        """
        if not isinstance(document_store, EdgeDocumentStore):
            raise ValueError("document_store must be an EdgeDocumentStore.")
        check_count("top_k", top_k)
        check_count("candidates", candidates)
        check_choice("fusion", fusion, ("scores", "ranks"))
        check_share("keyword_weight", keyword_weight)
        self.document_store = document_store
        self.top_k = top_k
        self.group_by = group_by
        self.candidates = candidates
        self.fusion = fusion
        self.keyword_weight = keyword_weight

    @component.output_types(documents=list[Document])
    def run(
        self,
        query_embedding: list[float] | None = None,
        query_sparse_embedding: SparseEmbedding | None = None,
        filters: dict[str, Any] | None = None,
        top_k: int | None = None,
    ) -> dict[str, list[Document]]:
        top_k = top_k or self.top_k
        limit = max(self.candidates, top_k)
        found = latest = self.document_store.search(query_embedding, query_sparse_embedding, filters, limit)
        # A few long documents can fill the list of candidates, so look again without them.
        while len(latest) >= limit and len(groups := {self._group(chunk) for chunk in found}) < top_k:
            unseen = {"field": f"meta.{self.group_by}", "operator": "not in", "value": list(groups)}
            narrowed = {"operator": "AND", "conditions": [filters, unseen]} if filters else unseen
            latest = self.document_store.search(query_embedding, query_sparse_embedding, narrowed, limit)
            found = [*found, *latest]
        taken: Counter[Any] = Counter()
        best = []
        for chunk in self._fused(found):
            group = self._group(chunk)
            if (group in taken or len(taken) < top_k) and taken[group] < _CHUNKS_PER_GROUP:
                taken[group] += 1
                best.append(chunk)
        return {"documents": best}

    def close(self) -> None:
        self.document_store.close()

    def _group(self, chunk: Document) -> Any:
        return chunk.meta.get(self.group_by, chunk.id) if self.group_by else chunk.id

    def _fused(self, chunks: list[Document]) -> list[Document]:
        weights = {KEYWORDS: self.keyword_weight, MEANING: 1 - self.keyword_weight}
        scaled = {side: self._scaled(chunks, side) for side in weights}
        fused = []
        for chunk in chunks:
            # A chunk that still waits for its embedding is judged by its keywords alone.
            sides = [side for side in weights if chunk.id in scaled[side]]
            total = sum(weights[side] for side in sides)
            parts = {side: scaled[side][chunk.id] * (weights[side] / total if total else 1) for side in sides}
            fused.append(replace(chunk, score=sum(parts.values()), meta={**chunk.meta, "parts": parts}))
        return sorted(fused, key=lambda chunk: (-(chunk.score or 0), chunk.id))

    def _scaled(self, chunks: list[Document], side: str) -> dict[str, float]:
        raw = {chunk.id: chunk.meta["scores"][side] for chunk in chunks if side in chunk.meta["scores"]}
        if self.fusion == "ranks":
            ranked = enumerate(sorted(raw, key=lambda id: (-raw[id], id)))
            return {id: _RANK_OFFSET / (_RANK_OFFSET + rank) if raw[id] else 0.0 for rank, id in ranked}
        # A BM25 score starts at 0, but where cosines start depends on the model.
        low = min(raw.values(), default=0.0) if side == MEANING and len(raw) > 1 else 0.0
        span = max(raw.values(), default=0.0) - low
        return {id: (score - low) / span if span > 0 else float(score > 0) for id, score in raw.items()}
