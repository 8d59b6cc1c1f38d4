"""Decides whether the notes touch a question at all, before any model is asked."""

from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.answering.spans import passage_words
from brain_components.parameters import check_share
from brain_components.text.keywords import content_words

NOT_FOUND = "Not found: your notes do not seem to cover this."


def not_found(query: str) -> GeneratedAnswer:
    return GeneratedAnswer(data=NOT_FOUND, query=query, documents=[], meta={"found": False, "model": None})


@component
class RelevanceGate:
    """Passes on the passages that bear on the question. If none does, it puts out a "not found" `answer` instead.

    A fused score only says which passage is best, so the gate uses two measures that mean the same for every query: the
    cosine in `meta["scores"]["meaning"]`, and the share of the question's words that the passage holds.

    ```python
    RelevanceGate().run(query="How far is Mars?", documents=passages)["answer"].meta["found"]  # False
    ```
    """

    def __init__(self, threshold: float = 0.4, meaning_weight: float = 0.6, keyword_threshold: float = 0.5) -> None:
        """Their weighted mean must reach `threshold`. With no cosine, the share must reach `keyword_threshold`."""
        for name, value in (("threshold", threshold), ("meaning_weight", meaning_weight)):
            check_share(name, value)
        check_share("keyword_threshold", keyword_threshold)
        self.threshold = threshold
        self.meaning_weight = meaning_weight
        self.keyword_threshold = keyword_threshold

    @component.output_types(documents=list[Document], answer=GeneratedAnswer)
    def run(self, query: str, documents: list[Document]) -> dict[str, Any]:
        wanted = content_words(query)
        margins = [self._margin(passage, wanted) for passage in documents]
        if max(margins, default=-1) < 0:
            return {"answer": not_found(query)}
        # Once the subject is known to be there, a passage that falls just short may still hold the answer.
        return {"documents": [passage for passage, margin in zip(documents, margins, strict=True) if margin >= -0.1]}

    def _margin(self, passage: Document, wanted: set[str]) -> float:
        share = len(wanted & passage_words(passage)) / max(1, len(wanted))
        cosine: float | None = passage.meta.get("scores", {}).get("meaning")
        if cosine is None:
            return share - self.keyword_threshold
        return self.meaning_weight * cosine + (1 - self.meaning_weight) * share - self.threshold
