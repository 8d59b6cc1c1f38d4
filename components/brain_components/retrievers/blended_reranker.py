"""Gives a reranker a say in the order, but not the last word."""

from typing import Any

from haystack import Document, component, default_to_dict
from haystack.core.serialization import component_to_dict

from brain_components.embedders.vector_cache import embedding_text
from brain_components.parameters import check_count, check_share, check_weight
from brain_components.retrievers.signals import with_signals


@component
class BlendedReranker:
    """Adds the score of any Haystack ranker to that of the best chunks. Without a ranker, chunks pass unchanged.

    A cross-encoder alone orders no better than the fused score does, but the two err in different places.

    ```python
    BlendedReranker(CrossEncoderRanker()).run(query="tyres", documents=chunks)["documents"]
    ```
    """

    def __init__(self, ranker: Any = None, depth: int = 20, weight: float = 0.6, least_span: float = 0.0) -> None:
        """The best `depth` chunks are read. The ranker's favourite among them gains `weight`, and its last nothing.

        If their scores differ by less than `least_span`, the ranker is unsure, and its favourite gains that much less.
        """
        check_weight("least_span", least_span)
        check_count("depth", depth)
        check_share("weight", weight)
        self.ranker = ranker
        self.depth = depth
        self.weight = weight
        self.least_span = least_span

    def to_dict(self) -> dict[str, Any]:
        ranker = component_to_dict(self.ranker, "ranker") if self.ranker else None
        return default_to_dict(self, ranker=ranker, depth=self.depth, weight=self.weight, least_span=self.least_span)

    def warm_up(self) -> None:
        if hasattr(self.ranker, "warm_up"):
            self.ranker.warm_up()

    @component.output_types(documents=list[Document], notices=list[str])
    def run(self, query: str, documents: list[Document]) -> dict[str, Any]:
        if self.ranker is None or len(documents) < 2:
            return {"documents": documents}
        texts = [Document(id=chunk.id, content=embedding_text(chunk)) for chunk in documents[: self.depth]]
        ranked = self.ranker.run(query=query, documents=texts, top_k=len(texts))
        raw = {text.id: float(text.score) for text in ranked["documents"] if text.score is not None}
        low = min(raw.values(), default=0.0)
        span = max(max(raw.values(), default=0.0) - low, self.least_span) or 1
        blended = [
            with_signals(chunk, {"reranker": (raw[chunk.id], self.weight * (raw[chunk.id] - low) / span)})
            if chunk.id in raw
            else chunk
            for chunk in documents
        ]
        return {
            "documents": sorted(blended, key=lambda chunk: -(chunk.score or 0)),
            "notices": ranked.get("notices", []),
        }
