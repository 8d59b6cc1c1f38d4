"""qdrant-haystack's store, fitted to our retrievers."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from haystack import Document
from haystack.dataclasses import SparseEmbedding
from haystack.document_stores.types import DuplicatePolicy
from haystack.utils import Secret
from haystack_integrations.document_stores.qdrant import QdrantDocumentStore
from haystack_integrations.document_stores.qdrant.converters import DENSE_VECTORS_NAME, SPARSE_VECTORS_NAME
from haystack_integrations.document_stores.qdrant.document_store import QdrantStoreError
from haystack_integrations.document_stores.qdrant.filters import convert_filters_to_qdrant
from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from brain_components.errors import StoreError
from brain_components.privacy import is_on_this_machine, without_credentials
from brain_components.stores.hybrid_store import KEYWORDS, MEANING, searched_note_scores, with_scores


@dataclass
class _Local:
    """Local mode admits one client, and each component that names the folder has a store of its own."""

    client: QdrantClient | None = None


_LOCAL: dict[str, _Local] = {}
_USUAL_PORT = 6333


class QdrantStore(QdrantDocumentStore):
    """A collection on a Qdrant server at `url`, or in qdrant-client's slow, one-process local mode at `path`.

    It adds BM25 with the server's word frequencies, and lets the first embedding written fix the vector size.

    ```python
    QdrantStore(url="http://127.0.0.1:6333", index="notes").count_documents()
    ```
    """

    def __init__(
        self,
        url: str | None = None,
        path: str | None = None,
        index: str = "brain",
        api_key: Secret | None = None,
        timeout: int = 60,
    ) -> None:
        if bool(url) == bool(path):
            raise ValueError("it needs either a url or a path. Set QDRANT_URL.")
        direct = {"check_compatibility": False, "trust_env": not is_on_this_machine(url)} if url else {}
        self._shared = None if url else _LOCAL.setdefault(os.path.realpath(path or ""), _Local())
        super().__init__(
            url=url,
            # The client would add Qdrant's own port to any address without one, which a proxy does not listen on.
            port=_USUAL_PORT if not url or is_on_this_machine(url) else None,  # type: ignore[arg-type]
            path=path,
            index=index,
            api_key=api_key,
            timeout=timeout,
            use_sparse_embeddings=True,
            sparse_idf=True,
            progress_bar=False,
            force_disable_check_same_thread=True,
            client_kwargs=direct,
        )

    def close(self) -> None:
        if self._shared:
            self._client, self._shared.client = self._shared.client, None
        super().close()

    def _initialize_client(self) -> None:
        if self._shared:
            self._client = self._shared.client
        super()._initialize_client()
        if self._shared:
            self._shared.client = self._client

    def count_documents(self) -> int:
        with self._connected():
            return super().count_documents()

    def write_documents(self, documents: list[Document], policy: DuplicatePolicy = DuplicatePolicy.FAIL) -> int:
        with self._connected() as client:
            size = next((len(document.embedding) for document in documents if document.embedding), None)
            if size and not self._has_vectors(client):
                dense = models.DenseVectorConfig(size=size, distance=models.Distance.COSINE)
                client.create_vector_name(self.index, DENSE_VECTORS_NAME, models.DenseVectorNameConfig(dense=dense))
            return super().write_documents(documents, policy) if documents else 0

    def delete_by_filter(self, filters: dict[str, Any]) -> int:
        with self._connected():
            return super().delete_by_filter(_native(filters))  # type: ignore[arg-type]

    def delete_all_documents(self, recreate_index: bool = True) -> None:
        """Drop the collection, so that the vector size is free again."""
        with self._connected() as client:
            client.delete_collection(self.index)
            self._set_up_collection()

    def search(
        self,
        embedding: list[float] | None,
        sparse_embedding: SparseEmbedding | None,
        filters: dict[str, Any] | None = None,
        limit: int = 100,
    ) -> list[Document]:
        """See `HybridStore.search`."""
        with self._connected() as client:
            allowed = _native(filters) if filters else None
            if embedding is None and sparse_embedding is None:
                records = client.scroll(self.index, allowed, limit)[0]
                return [with_scores(Document.from_dict(record.payload or {}), {}) for record in records]
            sides: dict[str, Any] = {}
            if sparse_embedding is not None and sparse_embedding.indices:
                sides[KEYWORDS] = lambda within, count: self._query_by_sparse(sparse_embedding, within, count)
            if embedding is not None and self._has_vectors(client):
                sides[MEANING] = lambda within, count: self._query_by_embedding(embedding, within, count)
            found = {name: {one.id: one for one in query(allowed, limit)} for name, query in sides.items()}
            documents = {id: document for side in found.values() for id, document in side.items()}
            for name, query in sides.items():
                if others := documents.keys() - found[name].keys():
                    within = _native({"field": "id", "operator": "in", "value": list(others)})
                    found[name] |= {one.id: one for one in query(within, len(others))}
        scores = {name: {id: one.score or 0.0 for id, one in side.items()} for name, side in found.items()}
        return [with_scores(replace(document, score=None), scores) for document in documents.values()]

    def note_scores(self, sparse_embedding: SparseEmbedding, notes: list[str]) -> dict[str, float]:
        return searched_note_scores(self, sparse_embedding, notes)

    def best_scores(self, terms: Sequence[int]) -> list[float]:
        """See `HybridStore.best_scores`."""
        vectors = (models.SparseVector(indices=[term], values=[1.0]) for term in terms)
        requests = [models.QueryRequest(query=vector, using=SPARSE_VECTORS_NAME, limit=1) for vector in vectors]
        with self._connected() as client:
            responses = client.query_batch_points(self.index, requests) if requests else []
        return [max((point.score for point in response.points), default=0.0) for response in responses]

    def _set_up_collection(self, *_: Any, **__: Any) -> None:
        assert self._client is not None
        if not self._client.collection_exists(self.index):
            sparse = {SPARSE_VECTORS_NAME: models.SparseVectorParams(modifier=models.Modifier.IDF)}
            self._client.create_collection(self.index, {}, sparse)
        if self.url:
            # A run may have been killed after it made the collection.
            indexed = self._client.get_collection(self.index).payload_schema
            for field in {"id", "meta.document_id"} - indexed.keys():
                self._client.create_payload_index(self.index, field, models.PayloadSchemaType.KEYWORD)

    def _has_vectors(self, client: QdrantClient) -> bool:
        return bool(client.get_collection(self.index).config.params.vectors)

    @contextmanager
    def _connected(self) -> Iterator[QdrantClient]:
        try:
            with warnings.catch_warnings():
                if self.url and is_on_this_machine(self.url):
                    warnings.filterwarnings("ignore", "Api key is used with an insecure")
                self._initialize_client()
            assert self._client is not None
            yield self._client
        except (ApiException, QdrantStoreError, OSError) as error:
            self.close()
            cause = " ".join(str(error).split())[:160]
            raise StoreError(
                f"Qdrant at {without_credentials(self.url or self.path or '')} cannot be used ({cause}). "
                "Check that it runs, and QDRANT_URL and QDRANT_API_KEY; without QDRANT_URL the built-in store is used."
            ) from error


def _native(filters: dict[str, Any]) -> models.Filter:
    """The stock translation makes a condition of each member of a list, and lets an empty list match everything."""
    operator, value = filters.get("operator"), filters.get("value")
    if operator == "AND":
        return models.Filter(must=[_native(condition) for condition in filters["conditions"]])
    if operator in ("in", "not in") and isinstance(value, list) and all(isinstance(one, str) for one in value):
        condition = models.FieldCondition(key=filters["field"], match=models.MatchAny(any=value))
        return models.Filter(must=[condition]) if operator == "in" else models.Filter(must_not=[condition])
    if (converted := convert_filters_to_qdrant(filters)) is None:
        raise ValueError("An empty filter would match every document. Give a condition.")
    return converted
