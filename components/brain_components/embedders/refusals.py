"""Tells an embedder that refuses one text from one that does not work."""

import math
from collections.abc import Sequence
from typing import Any

from haystack import Document

from brain_components.errors import ModelUnavailableError

NO_VECTOR = "it gave no usable vector"

_HARMLESS = "A short note."
_GROUP = 8


class TextRefusedError(ModelUnavailableError):
    """A model's server answered with an error that may be about one of the texts."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        #: The server's own words.
        self.reason = reason


def is_usable(vector: Sequence[float] | None) -> bool:
    return vector is not None and len(vector) > 0 and all(map(math.isfinite, vector))


def check_working(embedder: Any) -> None:
    """Raise `ModelUnavailableError` if a document embedder refuses even a harmless text."""
    if reason := _failure(embedder, [Document(content=_HARMLESS)]):
        raise ModelUnavailableError(
            f"The embedder refuses every text ({reason}). Check its model and its settings in the index graph, then "
            "run `brain index`."
        )


def refused_texts(embedder: Any, texts: Sequence[Document]) -> dict[str, str]:
    """Why it refuses each text that it does, by the text's id."""
    refused: dict[str, str] = {}
    for start in range(0, len(texts), _GROUP):
        group = texts[start : start + _GROUP]
        if _failure(embedder, group):
            refused |= {text.id: reason for text in group if (reason := _failure(embedder, [text]))}
            # An embedder that has just stopped working refuses the rest as well.
            check_working(embedder)
    return refused


def _failure(embedder: Any, texts: Sequence[Document]) -> str | None:
    try:
        embedded = embedder.run(documents=list(texts))["documents"]
    except TextRefusedError as error:
        return error.reason
    except ModelUnavailableError:
        raise
    except Exception as error:
        return " ".join(f"{type(error).__name__}: {error}".split())[:200].rstrip(".")
    return None if len(embedded) == len(texts) and all(is_usable(one.embedding) for one in embedded) else NO_VECTOR
