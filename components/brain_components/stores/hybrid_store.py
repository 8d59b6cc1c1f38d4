"""What our retrievers need of a store, beyond Haystack's `DocumentStore`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, runtime_checkable

from haystack import Document
from haystack.dataclasses import SparseEmbedding

MEANING = "meaning"
KEYWORDS = "keywords"


@runtime_checkable
class HybridStore(Protocol):
    def search(
        self,
        embedding: list[float] | None,
        sparse_embedding: SparseEmbedding | None,
        filters: dict[str, Any] | None = None,
        limit: int = 100,
    ) -> list[Document]:
        """The best `limit` documents by each vector given, in no order. With neither, any `limit` that pass.

        Each is scored by both, whichever found it: `meta["scores"]` has "meaning" (a cosine; absent if the document has
        no embedding) and "keywords" (BM25).
        """

    def note_scores(self, sparse_embedding: SparseEmbedding, notes: list[str]) -> dict[str, float]:
        """The BM25 score by `meta["document_id"]`, for terms that one chunk of each of these notes holds for it."""

    def best_scores(self, terms: Sequence[int]) -> list[float]:
        """For each index of a sparse vector, the best BM25 score that it alone gives any document, or 0."""

    def count_documents(self) -> int: ...

    def close(self) -> None: ...


def with_scores(document: Document, scores: Mapping[str, Mapping[str, float]]) -> Document:
    """The document as `search` returns it. `scores` has each side's score by id."""
    own = {side: by_id[document.id] for side, by_id in scores.items() if document.id in by_id}
    unmatched = {KEYWORDS: 0.0} if KEYWORDS in scores else {}
    return replace(document, meta={**document.meta, "scores": unmatched | own})


def searched_note_scores(store: HybridStore, sparse_embedding: SparseEmbedding, notes: list[str]) -> dict[str, float]:
    """`note_scores` for a store that has no quicker way."""
    within = {"field": "meta.document_id", "operator": "in", "value": notes}
    found = store.search(None, sparse_embedding, within, len(notes))
    return {chunk.meta["document_id"]: chunk.meta["scores"][KEYWORDS] for chunk in found}


def check_hybrid(store: object) -> None:
    if not isinstance(store, HybridStore):
        raise ValueError("document_store must be one of the stores in brain_components.stores.")
