"""Finds which sentences of the retrieved passages answer the question."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from haystack import Document, component, default_to_dict
from haystack.core.serialization import component_to_dict

from brain_components.embedders.calibration import UNRELATED_SENTENCES, mean_cosine, rescaled
from brain_components.errors import ModelUnavailableError
from brain_components.grounding.question_type import wants_figure, wants_link
from brain_components.grounding.spans import language_in, quotable_spans
from brain_components.text.keywords import content_words
from brain_components.text.plain import link_share, plain

_MAX_EMBEDDED = 80
_PASSAGE_WEIGHT = 0.4
_WORDS_WEIGHT = 0.1
_MEANING_WEIGHT = 0.5
_FIGURE_WEIGHT = 0.1
_LINKS_WEIGHT = 0.2
_FIGURE = re.compile(r"(?<![\w.-])(?<!^)\d|^\d++(?![.)] )")


@component
class SentenceRanker:
    """Scores each sentence, table row and code block of the passages, in `meta["spans"]`.

    A span's score joins its passage's, its share of the question's rarer words and, given a document embedder, its
    closeness in meaning. Figures and links count by what is asked. The embedder is left alone if the search did not
    use meaning either.

    ```python
    SentenceRanker(embedder=OnnxDocumentEmbedder()).run(query="What do tyres cost?", documents=passages)
    ```
    """

    def __init__(self, embedder: Any = None) -> None:
        self.embedder = embedder
        self._unrelated: float | None = None

    def to_dict(self) -> dict[str, Any]:
        embedder = component_to_dict(self.embedder, "embedder") if self.embedder else None
        return default_to_dict(self, embedder=embedder)

    @component.output_types(documents=list[Document])
    def run(self, query: str, documents: list[Document], focus: str = "") -> dict[str, list[Document]]:
        """`focus` is the new part of a follow-up. Spans that hold its words go before those of the old subject."""
        spans = [(number, span) for number, passage in enumerate(documents) for span in quotable_spans(passage)]
        texts = [plain(f"{span.header} {span.text(documents[number])}").strip() for number, span in spans]
        language = language_in(documents)
        shares = _word_shares(query, texts, language)
        focused = _word_shares(focus, texts, language) if focus else [0.0] * len(texts)
        forms = _forms(query, [span.text(documents[number]) for number, span in spans])
        by_meaning = any("meaning" in passage.meta.get("scores", {}) for passage in documents)
        cosines = self._cosines(query, texts, shares) if by_meaning else {}
        best = max((passage.score or 0 for passage in documents), default=0) or 1
        scored: list[list[dict[str, Any]]] = [[] for _ in documents]
        for position, (number, span) in enumerate(spans):
            score = _PASSAGE_WEIGHT * (documents[number].score or 0) / best + _WORDS_WEIGHT * shares[position]
            score += _MEANING_WEIGHT * (cosines.get(position, 0) if cosines else shares[position])
            score += focused[position] + forms[position]
            scored[number].append(asdict(replace(span, score=score)))
        return {
            "documents": [replace(d, meta={**d.meta, "spans": own}) for d, own in zip(documents, scored, strict=True)]
        }

    def _cosines(self, query: str, texts: list[str], shares: list[float]) -> dict[int, float]:
        if self.embedder is None or not texts:
            return {}
        chosen = sorted(range(len(texts)), key=lambda position: -shares[position])[:_MAX_EMBEDDED]
        try:
            vectors = np.array(self._embed([query, *(texts[position] for position in chosen)]))
        except ModelUnavailableError:
            return {}
        if self._unrelated is None:
            self._unrelated = mean_cosine(self._embed(UNRELATED_SENTENCES))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        cosines = [rescaled(cosine, self._unrelated) for cosine in (vectors[1:] @ vectors[0]).tolist()]
        return dict(zip(chosen, cosines, strict=True))

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        embedded = self.embedder.run(documents=[Document(content=text) for text in texts])
        return [document.embedding for document in embedded["documents"]]


def _forms(query: str, markdowns: list[str]) -> list[float]:
    """A span gains by a figure if one is asked for, and loses by pointing elsewhere, as a table of contents does."""
    gain, loss = _FIGURE_WEIGHT * wants_figure(query), _LINKS_WEIGHT * (not wants_link(query))
    return [gain * bool(gain and _FIGURE.search(plain(text))) - loss * link_share(text) for text in markdowns]


def _word_shares(query: str, texts: list[str], language: str) -> list[float]:
    """Each text's share of the question's words. A word that most of the texts hold tells little."""
    wanted = content_words(query, language)
    held = [wanted & content_words(text, language) for text in texts]
    counts = Counter(word for words in held for word in words)
    weights = {word: math.log(1 + len(texts) / count) for word, count in counts.items()}
    return [sum(weights[word] for word in words) / (sum(weights.values()) or 1) for words in held]
