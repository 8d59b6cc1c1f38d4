"""Lets one graph use the search graph without repeating it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from haystack import Document, Pipeline, component, default_to_dict

from brain_components.embedders.calibration import UNRELATED_SENTENCES, mean_cosine
from brain_components.parameters import check_count
from brain_components.retrievers.parsed_query import NoteDirectory

#: Searches, within a further filter if given one.
Search = Callable[[dict[str, Any] | None], list[Document]]


@dataclass(frozen=True)
class ScoreCalibration:
    """Calibrates similarity scores for the corpus size and the embedder."""

    #: How many chunks were searched.
    chunks: int
    #: The cosine that the embedder gives sentences with nothing in common.
    unrelated: float


#: The name in earlier releases.
Backdrop = ScoreCalibration


@component
class SearchGraph:
    """Runs a search pipeline as one step. Inputs go to every open socket of the same name.

    In YAML, leave `pipeline` null and `brain` puts in the graph that `name` names, with the user's edits and swaps.

    ```python
    SearchGraph(pipeline=Brain().pipelines.load("search"), top_k=4).run(query="tyres")["documents"]
    ```
    """

    def __init__(
        self, name: str = "search", pipeline: Pipeline | None = None, top_k: int = 5, per_document: int = 2
    ) -> None:
        check_count("top_k", top_k)
        check_count("per_document", per_document)
        self.name = name
        self.pipeline = pipeline
        self.top_k = top_k
        self.per_document = per_document
        self._unrelated: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(
            self, name=self.name, pipeline=self.pipeline, top_k=self.top_k, per_document=self.per_document
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "SearchGraph":
        parameters = dict(data.get("init_parameters") or {})
        if parameters.get("pipeline"):
            parameters["pipeline"] = Pipeline.from_dict(parameters["pipeline"])
        return cls(**parameters)

    def close(self) -> None:
        if self.pipeline:
            self.pipeline.close()

    @component.output_types(
        documents=list[Document], backdrop=ScoreCalibration, unknown_words=list[str], corrected=str, notices=list[str]
    )
    def run(
        self,
        query: str,
        filters: dict[str, Any] | None = None,
        mode: str | None = None,
        top_k: int | None = None,
        embed: bool = True,
        today: date | None = None,
        notes: NoteDirectory | None = None,
        vet: Callable[[Search], list[Document]] | None = None,
        stop_if_changed: bool = False,
    ) -> dict[str, Any]:
        """`vet`, if given, runs the search as often as it needs and chooses what comes out."""
        if (pipeline := self.pipeline) is None:
            raise ValueError(f"No pipeline was given for '{self.name}'. Load this graph with Brain().pipelines.load.")
        inputs: dict[str, Any] = {"query": query, "mode": mode, "embed": embed, "stop_if_changed": stop_if_changed}
        inputs |= {"top_k": top_k or self.top_k, "per_document": self.per_document, "today": today, "notes": notes}
        remarks: dict[str, list[Any]] = {"notices": [], "unknown_words": [], "corrections": []}

        def search(further: dict[str, Any] | None) -> list[Document]:
            is_both = filters and further and filters != further
            inputs["filters"] = {"operator": "AND", "conditions": [filters, further]} if is_both else filters or further
            data = {
                name: {socket: inputs[socket] for socket in sockets if inputs.get(socket) is not None}
                for name, sockets in pipeline.inputs().items()
            }
            outputs = pipeline.run(data).values()
            remarks.update({name: [one for output in outputs for one in output.get(name, ())] for name in remarks})
            return [document for output in outputs for document in output.get("documents", ())]

        documents = vet(search) if vet else search(None)
        for typo, word in remarks.pop("corrections"):
            query = re.sub(rf"\b{re.escape(typo)}\b", word, query)
        backdrop = self._calibration(pipeline, documents)
        return {"documents": documents, "backdrop": backdrop, "corrected": query, **remarks}

    def _calibration(self, pipeline: Pipeline, documents: list[Document]) -> ScoreCalibration:
        parts: list[Any] = [instance for _, instance in pipeline.walk()]
        store = next((part.document_store for part in parts if hasattr(part, "document_store")), None)
        embedder = next((part for part in parts if re.search("(?<!Sparse)TextEmbedder$", type(part).__name__)), None)
        if self._unrelated is None and embedder and any("meaning" in d.meta.get("scores", {}) for d in documents):
            self._unrelated = mean_cosine([embedder.run(text=text)["embedding"] for text in UNRELATED_SENTENCES])
        return ScoreCalibration(store.count_documents() if store else len(documents), self._unrelated or 0.0)
