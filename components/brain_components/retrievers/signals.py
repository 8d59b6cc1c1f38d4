"""A chunk's score is a sum of parts, and the chunk keeps the account."""

from collections.abc import Mapping

from haystack import Document

from brain_components.chunk import changed


def with_signals(chunk: Document, signals: Mapping[str, tuple[float, float]]) -> Document:
    """Each signal is a raw value, kept in `meta["scores"]`, and a part, added to the score and to `meta["parts"]`."""
    scores = {**chunk.meta.get("scores", {}), **{name: value for name, (value, _) in signals.items()}}
    parts = {name: part for name, (_, part) in signals.items()}
    meta = {**chunk.meta, "scores": scores, "parts": {**chunk.meta.get("parts", {}), **parts}}
    return changed(chunk, score=(chunk.score or 0) + sum(parts.values()), meta=meta)
