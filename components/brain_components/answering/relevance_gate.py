"""Decides whether the notes touch a question at all, before any model is asked."""

import math
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain_components.embedders.calibration import USUAL_UNRELATED, rescaled
from brain_components.grounding.spans import shared_words
from brain_components.parameters import check_share
from brain_components.retrievers.search_graph import ScoreCalibration

NOT_FOUND = "Not found: your notes do not seem to cover this."

# Once the subject is known to be there, a passage that falls this short may still hold the answer.
_SLACK = 0.15


def not_found(query: str) -> GeneratedAnswer:
    return GeneratedAnswer(
        data=NOT_FOUND, query=query, documents=[], meta={"found": False, "model": None, "confidence": "none"}
    )


@component
class RelevanceGate:
    """Passes on the passages that bear on the question. If none does, it puts out a "not found" `answer` instead.

    A fused score only says which passage is best, so the gate uses two measures that mean the same for every query: the
    cosine in `meta["scores"]["meaning"]`, and the share of the question's words that the passage holds.

    ```python
    RelevanceGate().run(query="How far is Mars?", documents=passages)["answer"].meta["found"]  # False
    ```
    """

    def __init__(
        self,
        threshold: float = 0.24,
        growth: float = 0.025,
        coverage_weight: float = 0.3,
        keyword_threshold: float = 0.4,
    ) -> None:
        """The cosine plus `coverage_weight` times the share must reach `threshold` + `growth` × ln(chunks).

        It grows because the best of many chunks is closer by chance. With no cosine, the share must reach
        `keyword_threshold`.
        """
        self.threshold = threshold
        self.growth = growth
        self.coverage_weight = coverage_weight
        self.keyword_threshold = keyword_threshold
        for name in ("threshold", "growth", "coverage_weight", "keyword_threshold"):
            check_share(name, getattr(self, name))

    @component.output_types(documents=list[Document], answer=GeneratedAnswer)
    def run(self, query: str, documents: list[Document], backdrop: ScoreCalibration | None = None) -> dict[str, Any]:
        if any("of_the_days" in passage.meta for passage in documents):
            # The question is about some days and nothing else, so a note of another day is no answer, however alike.
            least = max(0.1, 0.65 * max(passage.meta.get("of_the_days", 0) for passage in documents))
            fitting = [passage for passage in documents if passage.meta.get("of_the_days", 0) >= least]
            return {"documents": fitting} if fitting else {"answer": not_found(query)}
        margins = [
            self._margin(passage, query, backdrop or ScoreCalibration(1000, USUAL_UNRELATED)) for passage in documents
        ]
        if max(margins, default=-1) < 0:
            return {"answer": not_found(query)}
        return {"documents": [passage for passage, margin in zip(documents, margins, strict=True) if margin >= -_SLACK]}

    def _margin(self, passage: Document, query: str, backdrop: ScoreCalibration) -> float:
        scores: dict[str, float] = passage.meta.get("scores", {})
        if (share := scores.get("coverage")) is None:
            held, wanted = shared_words(query, passage)
            share = len(held) / max(1, len(wanted))
        # A note of the very day that is asked about seldom spells that day out.
        share = min(1.0, share + 0.4 * scores.get("date", 0) ** 2)
        if "meaning" not in scores:
            return share - self.keyword_threshold
        cosine = rescaled(scores["meaning"], backdrop.unrelated)
        needed = self.threshold + self.growth * math.log(max(10, backdrop.chunks))
        return cosine + self.coverage_weight * share - needed
