"""Every document's words, as one sparse matrix."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.connections.cache import cached
from brain_components.text.note_words import body_of, term_counts, term_hash

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

#: Raise it when a change here or in `note_words` gives other counts.
_VERSION = "2"
_ROW = np.dtype([("term", "<u4"), ("count", "u1")])
_MOST_TERMS = 2000
# Added to the number of documents, so that in a tiny brain a word does not lose all weight by being in two.
_SMOOTHING = 10
_K1, _B = 1.2, 0.75


@dataclass(frozen=True)
class WordScores:
    """For each document, in the order of `WordMatrix.ids`."""

    cosine: Floats
    bm25: Floats
    shared: Integers


class WordMatrix:
    """A row for each document and a column for each term, stored as the columns and weights of each row in turn."""

    def __init__(self, values: Mapping[str, bytes]) -> None:
        self.ids = list(values)
        self.row_of = {id: row for row, id in enumerate(self.ids)}
        stored = np.frombuffer(b"".join(values.values()), _ROW)
        sizes = np.array([len(value) // _ROW.itemsize for value in values.values()], np.intp)
        self.starts = np.concatenate([[0], np.cumsum(sizes)])
        self.rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self.hashes, columns, self.frequencies = np.unique(stored["term"], return_inverse=True, return_counts=True)
        self.columns = columns.astype(np.int32)
        self.idf = np.log((len(sizes) + _SMOOTHING) / (self.frequencies + 0.5)).astype(np.float32)
        counts, idf = stored["count"].astype(np.float32), self.idf[self.columns]
        #: How many words of each document were counted.
        self.lengths = self._sums(counts)
        weights = (1 + np.log(counts)) * idf
        #: TF-IDF, with each row of length 1.
        self.weights: Floats = weights / np.sqrt(self._sums(weights**2))[self.rows]
        relative = self.lengths[self.rows] * len(sizes) / max(1.0, float(self.lengths.sum()))
        self._bm25 = idf * counts * (_K1 + 1) / (counts + _K1 * (1 - _B + _B * relative))

    def row(self, id: str) -> tuple[NDArray[np.int32], Floats]:
        """A document's columns, in order, and its weights in them."""
        row = self.row_of.get(id)
        span = slice(0) if row is None else slice(self.starts[row], self.starts[row + 1])
        return self.columns[span], self.weights[span]

    def dense(self, id: str) -> Floats:
        weights = np.zeros(len(self.hashes), np.float32)
        columns, own = self.row(id)
        weights[columns] = own
        return weights

    def scores(self, id: str) -> WordScores:
        """How each other document compares with this one."""
        query = self.dense(id)
        at = np.flatnonzero((query > 0)[self.columns])
        at = at[self.rows[at] != self.row_of.get(id, -1)]
        rows, asked, size = self.rows[at], query[self.columns[at]], len(self.ids)
        cosine, bm25 = (np.bincount(rows, asked * own[at], size) for own in (self.weights, self._bm25))
        return WordScores(cosine.astype(np.float32), bm25.astype(np.float32), np.bincount(rows, minlength=size))

    def columns_of(self, terms: list[str]) -> dict[str, int]:
        """For those of the terms that any document has."""
        hashes = np.array([*map(term_hash, terms)], np.uint32)
        places = np.searchsorted(self.hashes, hashes)
        known = np.append(self.hashes, 0)[places] == hashes
        return {term: int(place) for term, place, is_known in zip(terms, places, known, strict=True) if is_known}

    def _sums(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values, len(self.ids)).astype(np.float32)


@cached()
def word_matrix(catalog: Catalog) -> WordMatrix:
    return WordMatrix(catalog.derived.values("words", _VERSION, _encoded))


def counted_text(entry: Entry) -> str:
    """Its body, with its title and description twice. Give the entry with its text."""
    properties = entry.meta.get("properties") or {}
    about = (entry.meta.get("title"), *map(properties.get, ("desc", "description", "summary")))
    heading = " ".join(one for one in about if isinstance(one, str) and one != "Untitled")
    return f"{body_of(entry.text, entry.meta)}\n{heading}\n{heading}"


def _encoded(entry: Entry) -> bytes:
    counts = Counter({term_hash(term): count for term, count in term_counts(counted_text(entry)).items()})
    return np.array(sorted((term, min(count, 255)) for term, count in counts.most_common(_MOST_TERMS)), _ROW).tobytes()
