"""A Haystack ranker that runs a cross-encoder without PyTorch."""

from dataclasses import replace
from typing import Any

from haystack import Document, component

from brain_components.errors import ModelUnavailableError
from brain_components.inference.pair_model import PUBLISHED_FILE, load_pair_model
from brain_components.text.language import is_clearly_foreign


@component
class CrossEncoderRanker:
    """Orders documents by a cross-encoder's logit, which becomes their score.

    If the model cannot be had, or with `english_only` cannot read the query or most of the documents, they come out
    with no score and in the order in which they came.

    ```python
    CrossEncoderRanker().run(query="What do tyres cost?", documents=passages, top_k=3)["documents"]
    ```
    """

    def __init__(
        self,
        model: str = "cross-encoder/ms-marco-MiniLM-L6-v2",
        model_file: str | None = PUBLISHED_FILE,
        english_only: bool = True,
    ) -> None:
        self.model = model
        self.model_file = model_file
        self.english_only = english_only

    @component.output_types(documents=list[Document], notices=list[str])
    def run(self, query: str, documents: list[Document], top_k: int | None = None) -> dict[str, Any]:
        texts = [document.content or "" for document in documents]
        unranked = [replace(document, score=None) for document in documents[:top_k]]
        if self.english_only and (is_clearly_foreign(query) or 2 * sum(map(is_clearly_foreign, texts)) > len(texts)):
            return {"documents": unranked, "notices": [f"{self.model} reads only English, so nothing was reranked."]}
        try:
            model = load_pair_model(self.model, self.model_file, "cross-encoder", ["logits"])
        except ModelUnavailableError as error:
            return {"documents": unranked, "notices": [f"{error} Until then, nothing is reranked."]}
        logits = [float(one.outputs["logits"][-1]) for one in model.predict([(query, text) for text in texts])]
        scored = [replace(document, score=logit) for document, logit in zip(documents, logits, strict=True)]
        return {"documents": sorted(scored, key=lambda document: -(document.score or 0))[:top_k]}
