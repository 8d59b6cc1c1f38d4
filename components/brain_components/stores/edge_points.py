"""Translates between Haystack's documents and filters and Qdrant Edge's points and conditions."""

import hashlib
import json
import math
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import Any
from uuid import UUID

import numpy as np
import qdrant_edge as edge
from haystack import Document
from haystack.dataclasses import ByteStream, SparseEmbedding

from brain_components.chunk import Chunk
from brain_components.stores.hybrid_store import KEYWORDS, MEANING
from brain_components.text.decoding import well_formed

_pack = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def point_id(document_id: str) -> UUID:
    return UUID(bytes=hashlib.sha256(document_id.encode(errors="replace")).digest()[:16])


def to_point(document: Document, order: int, indexed_fields: Collection[str] = ()) -> edge.Point:
    payload = {"id": document.id, "content": document.content, "meta": document.meta, "order": order}
    if isinstance(document, Chunk):
        # The engine takes longer over each value than over the whole as text, so it gets only those that it indexes.
        with suppress(ValueError, TypeError):
            payload["packed"] = _pack(document.meta)
            keys = (field.removeprefix("meta.").partition(".")[0] for field in ("document_id", *indexed_fields))
            payload["meta"] = {key: document.meta[key] for key in keys if key in document.meta}
    if document.blob:
        payload["blob"] = document.blob.to_dict()
    vectors: dict[str, Any] = {}
    if document.embedding is not None:
        vectors[MEANING] = unit_vector(document.embedding)
        if vectors[MEANING] != document.embedding and not isinstance(document, Chunk):
            # As text, because the engine's reading of numbers in a payload is not exact. A chunk can do without.
            payload["embedding"] = json.dumps([float(value) for value in document.embedding])
    if document.sparse_embedding is not None:
        vectors[KEYWORDS] = sparse_vector(document.sparse_embedding)
    return edge.Point(point_id(document.id), vectors, storable(payload))


def to_document(point: edge.Record | edge.ScoredPoint, kind: type[Document] = Document) -> Document:
    payload = point.payload or {}
    vectors: dict[str, Any] = point.vector if isinstance(point.vector, dict) else {}
    embedding, sparse = vectors.get(MEANING), vectors.get(KEYWORDS)
    return kind(
        id=payload["id"],
        content=payload["content"],
        meta=json.loads(payload["packed"]) | payload["meta"] if "packed" in payload else payload["meta"],
        blob=ByteStream.from_dict(payload["blob"]) if "blob" in payload else None,
        embedding=json.loads(payload["embedding"]) if embedding and "embedding" in payload else embedding,
        sparse_embedding=SparseEmbedding(sparse.indices, sparse.values) if sparse else None,
    )


def unit_vector(embedding: list[float]) -> list[float]:
    """Scaled to length 1, so that a dot product is a cosine. One that already is comes back unchanged."""
    vector = np.asarray(embedding, dtype=np.float32)
    if vector.ndim != 1 or not vector.size or not np.isfinite(vector).all():
        raise ValueError("An embedding must be a non-empty list of finite numbers.")
    length = float(np.linalg.norm(vector))
    return [*(vector if length == 0 or abs(length - 1) < 1e-4 else vector / length).tolist()]


def sparse_vector(embedding: SparseEmbedding) -> edge.SparseVector:
    # A malformed one makes the engine panic, and can leave the shard unopenable.
    indices, values = embedding.indices, embedding.values
    if not len(indices) == len(values) == len(set(indices)) or not math.isfinite(sum(values)):
        raise ValueError("A sparse embedding needs distinct indices, and one finite value for each.")
    return edge.SparseVector(indices, values)


def storable(value: Any) -> Any:
    """`value` as JSON that the engine accepts: dates become ISO 8601 text, NaN becomes None, other objects text."""
    if isinstance(value, str):
        return value if value.isascii() or _encodes(value) else well_formed(value)
    if isinstance(value, dict):
        return {storable(str(key)): storable(member) for key, member in value.items()}
    if isinstance(value, list | tuple | set):
        return [storable(member) for member in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or (isinstance(value, int) and -(2**63) <= value < 2**64):
        return value
    return value.isoformat() if isinstance(value, date) else storable(str(value))


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def native_filter(filters: dict[str, Any], indexed_fields: Collection[str]) -> edge.Filter | None:
    """The engine's form of a filter that only compares indexed fields with text, or else None."""
    operator, value = filters.get("operator"), filters.get("value")
    if "field" not in filters:
        conditions = filters.get("conditions") or ()
        parts: list[Any] = [native_filter(condition, indexed_fields) for condition in conditions]
        # The engine takes an empty list of conditions to match everything.
        if not parts or any(part is None for part in parts) or operator not in ("AND", "OR", "NOT"):
            return None
        both = edge.Filter(must=parts)
        return (
            both
            if operator == "AND"
            else edge.Filter(should=parts)
            if operator == "OR"
            else edge.Filter(must_not=[both])
        )
    values = [value] if operator in ("==", "!=") else value if operator in ("in", "not in") else None
    if not isinstance(values, list) or not all(isinstance(member, str) for member in values):
        return None
    condition: edge.HasIdCondition | edge.FieldCondition
    if filters["field"] == "id":
        condition = edge.HasIdCondition({point_id(member) for member in values})
    elif filters["field"] in indexed_fields:
        condition = edge.FieldCondition(filters["field"], match=edge.MatchAny(values))
    else:
        return None
    return edge.Filter(must=[condition]) if operator in ("==", "in") else edge.Filter(must_not=[condition])
