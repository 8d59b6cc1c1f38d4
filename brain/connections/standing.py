"""What makes one related note more worth showing than another, apart from how related it is."""

import math
import re
from collections.abc import Collection, Mapping

import numpy as np

from brain.catalog import Catalog
from brain.connections.cache import all_entries
from brain.connections.links import link_counts
from brain.connections.outline import outline
from brain.connections.vectors import note_vectors
from brain.connections.words import word_matrix

MEASURES = ("nearby", "length", "overview", "subpage", "prominence", "undated", "crowding", "contents")

_DATED = re.compile(r"\d{4}|\d\d?[-._/]\d\d?")
# Beyond this many words, a longer document is no better an overview.
_LONG = 3000
_NEIGHBOURS = 10
_BATCH = 200
_MANY_LINKS = 100


def standings(catalog: Catalog, note: str, meaning: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Each of the `MEASURES`, from 0 to 1, for the documents in `meaning`, which has how near each is to `note`."""
    entries, places, words = all_entries(catalog), outline(catalog), word_matrix(catalog)
    crowding, links, measured = _crowding(catalog, meaning), link_counts(catalog), {}
    for id in (id for id in meaning if id in entries and id in words.row_of and id in places.places):
        meta, below = entries[id].meta, places.children(id)
        measured[id] = {
            "nearby": places.nearness(note, id),
            "length": math.log1p(min(_LONG, words.lengths[words.row_of[id]])) / math.log1p(_LONG),
            "overview": float(bool(below)),
            "subpage": max((meaning.get(child, 0.0) for child in below), default=0.0),
            "prominence": places.breadth(places.places[id][:-1]),
            "undated": float(not _DATED.search(meta.get("name") or meta.get("title") or "")),
            "crowding": crowding.get(id, 0.0),
            "contents": min(1.0, max(0.0, links[id] / _MANY_LINKS - 1)),
        }
    return measured


def _crowding(catalog: Catalog, ids: Collection[str]) -> dict[str, float]:
    """The mean cosine of each with its nearest notes."""
    vectors, found = note_vectors(catalog), dict[str, float]()
    rows = [row for row, id in enumerate(vectors.ids) if id in ids]
    count = min(_NEIGHBOURS, len(vectors.ids))
    for batch in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
        cosines = vectors.matrix[batch] @ vectors.matrix.T
        cosines[range(len(batch)), batch] = 0
        means = np.partition(cosines, -count, axis=1)[:, -count:].clip(0).sum(axis=1) / _NEIGHBOURS
        found |= {vectors.ids[row]: float(mean) for row, mean in zip(batch, means, strict=True)}
    return found
