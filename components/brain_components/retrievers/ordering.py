"""Keeps our components from undoing the work of a ranker that was put before them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isclose

from haystack import Document


def is_reranked(chunks: Sequence[Document]) -> bool:
    """Whether another ranker has set the order. It has if it moved chunks against their scores, or replaced them all.

    A component that only adjusts some scores leaves the sorting to us.
    """
    if any(chunk.meta.get("reranked") for chunk in chunks):
        return True
    scores = [chunk.score or 0.0 for chunk in chunks]
    ours = [sum(chunk.meta.get("parts", {}).values()) or score for chunk, score in zip(chunks, scores, strict=True)]
    if _descends(scores):
        return len(chunks) > 1 and not any(map(isclose, scores, ours))
    return not _descends(ours)


def best_first(chunks: Iterable[Document], given: Sequence[Document]) -> list[Document]:
    """`chunks` sorted by score, unless `given`, the list that they were made from, came from another ranker."""
    if is_reranked(given):
        return [replace(chunk, meta={**chunk.meta, "reranked": True}) for chunk in chunks]
    return sorted(chunks, key=lambda chunk: -(chunk.score or 0))


def _descends(scores: list[float]) -> bool:
    return all(earlier >= later or isclose(earlier, later) for earlier, later in pairwise(scores))
