"""A graph as the parameter of a component."""

from functools import cached_property
from pathlib import Path
from typing import Any

from haystack import Document, default_to_dict

from brain.catalog.documents import Entry
from brain.components.access import UNFILLED, settings_of
from brain.errors import GraphError
from brain.pipelines.definition import Definition
from brain.pipelines.graph import Graph


class NestedGraph:
    """Holds the graph called `name` as data, and builds it on first use. The loader fills a null `pipeline`."""

    def __init__(
        self, name: str, pipeline: dict[str, Any] | None = None, brain: dict[str, str | None] | None = None
    ) -> None:
        self.name = name
        self.pipeline = pipeline
        self.brain = brain

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, name=self.name, pipeline=self.pipeline, brain=self.brain)

    def close(self) -> None:
        if graph := vars(self).pop("graph", None):
            graph.close()

    @cached_property
    def graph(self) -> Graph:
        if self.pipeline is None:
            raise GraphError(f"No pipeline was given for '{self.name}'. {UNFILLED}")
        return Graph(Definition(Path(f"{self.name}.yaml"), self.pipeline), settings_of(self.brain))


class FurtherSearch(NestedGraph):
    """For a node that searches again, when it has to, with the search graph."""

    def search(self, query: str, filters: dict[str, Any] | None, top_k: int, **options: Any) -> list[Document]:
        inputs = {"query": query, "filters": filters, "top_k": top_k, "per_document": 2, **options}
        return self.graph.run({name: value for name, value in inputs.items() if value is not None}).gather("documents")


class NotionPageReader(NestedGraph):
    """Reads one page live, through the graph that indexes Notion."""

    def read(self, id: str) -> Entry:
        from brain.sources.notion.source import read_page

        return read_page(self.graph, id)
