"""One vector for each document, made of those that the catalog keeps for its chunks. No model is loaded."""

from dataclasses import dataclass

import numpy as np

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.index_state import ENCODERS
from brain.connections.cache import cached
from brain.connections.words import Floats
from brain_components.text.language import is_clearly_foreign
from brain_components.text.note_words import body_of

_MOST_CHUNKS = 64
_ENGLISH_MODELS = ("english", "all-minilm", "-en-", "-en ", "-en,")


@dataclass(frozen=True)
class NoteVectors:
    """Of the documents that are embedded."""

    model: str
    ids: list[str]
    #: Of length 1, after `centre` was taken off. What all notes have in common would otherwise outweigh their subjects.
    matrix: Floats
    centre: Floats

    def of_passages(self, catalog: Catalog, id: str) -> Floats:
        """A document's chunks, centred alike."""
        own = [_matrix(blobs) for _, blobs in catalog.derived.chunk_vectors([id], self.model, _MOST_CHUNKS)]
        return unit(own[0] - self.centre) if own and self.ids else self.matrix[:0]


@cached(uses_vectors=True)
def note_vectors(catalog: Catalog) -> NoteVectors:
    model = catalog.derived.vector_model() if catalog.index_state.has_vectors() else None

    def mean(entry: Entry) -> bytes | None:
        for _, blobs in catalog.derived.chunk_vectors([entry.id], str(model), _MOST_CHUNKS):
            return bytes(unit(_matrix(blobs).mean(axis=0)).astype("<f2").tobytes())
        return None

    # Another revision of a model has the same key, and other vectors.
    version = f"{model} {sorted(catalog.index_state.model_revisions().items())}"
    values = catalog.derived.values("vector", version, mean) if model else {}
    if not values:
        return NoteVectors("", [], np.zeros((0, 1), np.float32), np.zeros(1, np.float32))
    means = np.frombuffer(b"".join(values.values()), "<f2").reshape(len(values), -1).astype(np.float32)
    return NoteVectors(str(model), list(values), unit(means - means.mean(axis=0)), means.mean(axis=0))


def is_readable(catalog: Catalog, note: Entry) -> bool:
    """False for a note in another language than an English embedder's, which puts all such notes near each other."""
    embedder = str((catalog.database.fact(ENCODERS) or {}).get("embedder")).lower()
    is_english = any(mark in embedder for mark in _ENGLISH_MODELS)
    return not (is_english and is_clearly_foreign(body_of(note.text[:10_000], note.meta)))


def unit(vectors: Floats) -> Floats:
    """Each at length 1. One that is next to nothing stays so, as its direction is noise."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-2)
    return scaled


def _matrix(blobs: list[bytes]) -> Floats:
    return unit(np.frombuffer(b"".join(blobs), "<f4").reshape(len(blobs), -1))
