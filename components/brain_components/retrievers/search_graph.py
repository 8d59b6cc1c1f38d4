"""Lets one graph use the search graph without repeating it."""

from typing import Any

from haystack import Document, Pipeline, component, default_to_dict

from brain_components.parameters import check_count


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

    @component.output_types(documents=list[Document])
    def run(
        self, query: str, filters: dict[str, Any] | None = None, mode: str | None = None, top_k: int | None = None
    ) -> dict[str, list[Document]]:
        if self.pipeline is None:
            raise ValueError(f"No pipeline was given for '{self.name}'. Load this graph with Brain().pipelines.load.")
        inputs: dict[str, Any] = {"query": query, "filters": filters, "mode": mode}
        inputs |= {"top_k": top_k or self.top_k, "per_document": self.per_document}
        data = {
            name: {socket: inputs[socket] for socket in sockets if inputs.get(socket) is not None}
            for name, sockets in self.pipeline.inputs().items()
        }
        outputs = self.pipeline.run(data).values()
        return {"documents": [document for output in outputs for document in output.get("documents", ())]}
