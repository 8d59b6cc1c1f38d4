"""Judges whether a passage bears on a question, with a model that reads both together."""

from dataclasses import asdict, replace
from typing import Any

from haystack import Document, component

from brain_components.errors import ModelUnavailableError
from brain_components.grounding.confidence import WITHOUT_MODELS, squashed
from brain_components.grounding.statements import PassageText
from brain_components.inference.pair_model import PUBLISHED_FILE, load_pair_model
from brain_components.parameters import check_count
from brain_components.retrievers.ordering import is_reranked
from brain_components.text.language import is_clearly_foreign

# What the passage's and the sentence's relevance can add to a span's score.
_PASSAGE_WEIGHT = 0.5
_SENTENCE_WEIGHT = 1.0
# The search's score counts this much beside the logit, in choosing the passages whose sentences are read.
_SEARCH_WEIGHT = 3


@component
class CrossEncoderScorer:
    """Scores each passage, in `meta["relevance"]`, and raises the scores of its spans to match. It drops none.

    The relevance is a logit: the mean of the whole passage's and its best sentence's. It is None for a passage that the
    model cannot read. If the model is null, or cannot be had, the passages go through as they are.

    ```python
    CrossEncoderScorer().run(query="What do tyres cost?", documents=passages)["documents"][0].meta["relevance"]
    ```
    """

    def __init__(
        self,
        model: str | None = "cross-encoder/ms-marco-MiniLM-L6-v2",
        model_file: str | None = PUBLISHED_FILE,
        max_passages: int = 12,
        depth: int = 4,
        sentences: int = 3,
        english_only: bool = True,
    ) -> None:
        """It reads the first `max_passages` whole, then the best `sentences` of each of the best `depth`."""
        self.model = model
        self.model_file = model_file
        self.max_passages = max_passages
        self.depth = depth
        self.sentences = sentences
        self.english_only = english_only
        for name in ("max_passages", "depth", "sentences"):
            check_count(name, getattr(self, name))

    @component.output_types(documents=list[Document], notices=list[str])
    def run(self, query: str, documents: list[Document], focus: str = "", corrected: str = "") -> dict[str, Any]:
        """With a `focus`, as in "and a service?", the query is pieces of two questions, which the model cannot read.

        `corrected` is the query without the typos that the search found.
        """
        query = corrected or query
        if not self.model:
            return {"documents": documents}
        texts = {
            n: PassageText(passage, query) for n, passage in enumerate(documents[: 0 if focus else self.max_passages])
        }
        if self.english_only:
            texts = {n: text for n, text in texts.items() if not is_clearly_foreign(query) and not text.is_foreign}
        try:
            whole = dict(zip(texts, self._logits(query, [text.text for text in texts.values()]), strict=True))
            order = sorted(whole, key=lambda n: -whole[n] - _SEARCH_WEIGHT * (documents[n].score or 0))
            best = [*whole] if is_reranked(documents) else order
            places = [(n, span) for n in best[: self.depth] for span in texts[n].best(self.sentences)]
            alone = dict(zip(places, self._logits(query, [texts[n].alone(span) for n, span in places]), strict=True))
        except ModelUnavailableError as error:
            return {"documents": documents, "notices": [f"{error} {WITHOUT_MODELS}"]}
        scored = [replace(passage, meta={**passage.meta, "relevance": None}) for passage in documents]
        for n, text in texts.items():
            own = {span: logit for (number, span), logit in alone.items() if number == n}
            gains = [_SENTENCE_WEIGHT * squashed(own[span]) if span in own else 0 for span in range(len(text.spans))]
            shared = _PASSAGE_WEIGHT * squashed(whole[n])
            spans = [
                replace(span, score=span.score + (shared + gain) * bool(stated))
                for span, gain, stated in zip(text.spans, gains, text.statements, strict=True)
            ]
            scored[n].meta["spans"] = [*map(asdict, spans)]
            scored[n].meta["relevance"] = (whole[n] + max(own.values(), default=whole[n])) / 2
        return {"documents": scored}

    def _logits(self, query: str, texts: list[str]) -> list[float]:
        if not texts:
            return []
        model = load_pair_model(str(self.model), self.model_file, "cross-encoder", ["logits"])
        return [float(one.outputs["logits"][-1]) for one in model.predict([(query, text) for text in texts])]
