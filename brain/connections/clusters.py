"""Groups documents by subject: a short vector for each, and k-means over those."""

import math

import numpy as np

from brain.connections.vectors import NoteVectors, unit
from brain.connections.words import Floats, Integers, WordMatrix

MOST_GROUPS = 40

_TERMS, _DIMENSIONS = 32, 64
_ROUNDS = 20
# Groups whose centres are this near have one subject.
_SAME_SUBJECT = 0.6
# As many tries as fit in this many documents.
_EFFORT, _MOST_TRIES = 10_000, 10


def subject_vectors(words: WordMatrix, vectors: NoteVectors) -> Floats:
    """A row for each of `words.ids`, from its words and, if it is embedded, its meaning. Zero if nothing is known."""
    meaning = np.zeros((len(words.ids), vectors.matrix.shape[1]), np.float32)
    known = [row for row, id in enumerate(vectors.ids) if id in words.row_of]
    meaning[[words.row_of[vectors.ids[row]] for row in known]] = vectors.matrix[known]
    return unit(np.hstack([_topics(words), meaning]))


def cluster(points: Floats) -> Integers:
    """Each point's group, from 0, by falling size. Points at zero come last, in a group of their own."""
    is_known = points.any(axis=1)
    groups = np.zeros(len(points), np.intp)
    if len(known := points[is_known]):
        count = min(MOST_GROUPS - 1, math.ceil(1.4 * math.sqrt(len(known))))
        tries = (_k_means(known, count, seed) for seed in range(max(1, min(_MOST_TRIES, _EFFORT // len(known)))))
        found = _merged(known, max(tries, key=lambda own: np.linalg.norm(sums(known, own), axis=1).sum()))
        groups[is_known] = np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]
        groups[~is_known] = groups.max() + 1
    return groups


def sums(points: Floats, groups: Integers) -> Floats:
    members = (groups == np.arange(groups.max() + 1)[:, None]).astype(np.float32)
    total: Floats = members @ points
    return total


def _topics(words: WordMatrix) -> Floats:
    """Latent semantic analysis of each document's weightiest shared terms, by a randomised SVD."""
    size = len(words.ids)
    columns, weights = np.zeros((size, _TERMS), np.intp), np.zeros((size, _TERMS), np.float32)
    for row, id in enumerate(words.ids):
        own, weight = words.row(id)
        weight = weight * (words.frequencies[own] > 1)
        best = np.argsort(-weight, kind="stable")[:_TERMS]
        columns[row, : len(best)], weights[row, : len(best)] = own[best], weight[best]
    used, flat = np.unique(columns, return_inverse=True)
    columns, weights = flat.reshape(columns.shape), unit(weights)

    def times(dense: Floats) -> Floats:
        product = np.zeros((size, dense.shape[1]), np.float32)
        for place in range(_TERMS):
            product += weights[:, place, None] * dense[columns[:, place]]
        return product

    basis = np.random.default_rng(0).standard_normal((size, min(_DIMENSIONS, size)), np.float32)
    for _ in range(3):
        spread = [np.bincount(columns.ravel(), (weights * own[:, None]).ravel(), len(used)) for own in basis.T]
        topics = times(np.linalg.qr(np.array(spread, np.float32).T)[0])
        basis = np.linalg.qr(topics)[0]
    is_known = weights.any(axis=1, keepdims=True)
    # Not all of the mean is taken off, so that a few notes on one subject stay together.
    return unit((unit(topics) - 0.5 * unit(topics).mean(axis=0)) * is_known)


def _k_means(points: Floats, count: int, seed: int) -> Integers:
    """By cosine, begun as k-means++ does."""
    random = np.random.default_rng(seed)
    chosen: list[int] = []
    distances = np.full(len(points), 2.0)
    while len(chosen) < count and distances.max() > 1e-4:
        chosen.append(random.choice(len(points), p=distances**2 / (distances**2).sum()))
        distances = np.minimum(distances, 1 - points @ points[chosen[-1]]).clip(0)
    groups = (points @ points[chosen].T).argmax(axis=1)
    for _ in range(_ROUNDS):
        before, groups = groups, (points @ unit(sums(points, groups)).T).argmax(axis=1)
        if (before == groups).all():
            break
    return np.unique(groups, return_inverse=True)[1]


def _merged(points: Floats, groups: Integers) -> Integers:
    while True:
        centres = unit(sums(points, groups))
        cosines = np.triu(centres @ centres.T, 1)
        if cosines.max() < _SAME_SUBJECT:
            return groups
        kept, other = np.unravel_index(cosines.argmax(), cosines.shape)
        groups = np.unique(np.where(groups == other, kept, groups), return_inverse=True)[1]
