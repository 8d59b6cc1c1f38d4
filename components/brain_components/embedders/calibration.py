"""Some embedders put all texts close together. This stretches their cosines to the scale of our thresholds."""

from collections.abc import Sequence

import numpy as np

UNRELATED_SENTENCES = (
    "Simmer the lentils with cumin until they are soft.",
    "The treaty ended a war between two kingdoms.",
    "Restart the router if the connection drops.",
    "Glaciers carve valleys over thousands of years.",
    "The violinist tuned up before the concert.",
    "Interest on the loan is due every quarter.",
)
#: The cosine that all-MiniLM-L6-v2 gives them.
USUAL_UNRELATED = 0.05


def mean_cosine(embeddings: Sequence[Sequence[float]]) -> float:
    vectors = np.array(embeddings)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())


def rescaled(cosine: float, unrelated: float) -> float:
    """`unrelated` is the `mean_cosine` that this embedder gives `UNRELATED_SENTENCES`."""
    return 1 - (1 - cosine) * (1 - USUAL_UNRELATED) / max(0.02, 1 - unrelated)
