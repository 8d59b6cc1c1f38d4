"""A `Document` that is quick to copy."""

from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

from haystack import Document
from haystack.dataclasses import SparseEmbedding

_IMMUTABLE = (str, int, float, bool, type(None))


class Chunk(Document):
    """Haystack copies every document at every step of a graph, and the general way visits each number of a vector."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copy = object.__new__(type(self))
        sparse = self.sparse_embedding
        vars(copy).update(
            vars(self),
            meta=_copied(self.meta),
            blob=self.blob and deepcopy(self.blob),
            embedding=self.embedding and list(self.embedding),
            sparse_embedding=sparse and SparseEmbedding(list(sparse.indices), list(sparse.values)),
        )
        return copy


def changed(document: Document, **fields: Any) -> Document:
    """`dataclasses.replace`, which for a chunk spares the checks that it has passed already."""
    if type(document) is not Chunk:
        return replace(document, **fields)
    copy = object.__new__(Chunk)
    vars(copy).update(vars(document), **fields)
    return copy


def _copied(value: Any) -> Any:
    if type(value) is dict:
        return {key: one if type(one) in _IMMUTABLE else _copied(one) for key, one in value.items()}
    if type(value) is list:
        return [one if type(one) in _IMMUTABLE else _copied(one) for one in value]
    return deepcopy(value)
