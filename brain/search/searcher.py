"""Runs the search and ask graphs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from brain.catalog import Catalog
from brain.errors import GraphError, UsageError
from brain.events import OnNotice
from brain.options import Filters
from brain.pipelines.defaults import searching_definition
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import check_agreement, check_window
from brain.results import Answer, Hit
from brain.search import build_results
from brain.search.running import Reindex, answer_of, encoder_mismatches, run_searching, with_repairs
from brain_components.events import ANSWER_TEXT, NOTICE, listening
from brain_components.retrievers.query_router import MODES
from brain_components.text.decoding import well_formed

MAX_QUERY_CHARACTERS = 20_000
MAX_K = 10_000
_MOST_NAMED = 5


@dataclass(frozen=True)
class Request:
    filters: Filters
    k: int | None
    mode: str | None
    rerank: bool
    pipeline: str | None


class Searcher:
    """One search or question. It checks the arguments and shapes the result; the graph does the rest."""

    def __init__(
        self, catalog: Catalog, graphs: GraphLibrary, request: Request, notice: OnNotice, reindex: Reindex
    ) -> None:
        self._catalog = catalog
        self._graphs = graphs
        self._request = request
        self._swaps = ["rerank"] if request.rerank else []
        # Another graph than the usual one may read another index.
        self._reindex = None if request.pipeline else reindex
        self._tell = notice
        self._told: set[str] = set()

    def search(self, query: str, tell_unknown_words: bool = False) -> list[Hit]:
        inputs = _inputs(query, self._request)
        graph = self._graphs.choose(self._request.pipeline, "search", swaps=self._swaps)[1]
        outputs = self._run(graph, inputs)
        hits = build_results.hits(self._catalog, outputs.gather("documents"))[: self._request.k]
        if tell_unknown_words and (unknown := outputs.gather("unknown_words")):
            self._notice(f"No note has {' or '.join(map(repr, unknown[:_MOST_NAMED]))}.")
        return hits

    def summarize(self, references: list[str], use_model: bool) -> Answer:
        graph = self._graphs.choose(self._request.pipeline, "summarize")[1]
        for text in outbound_notices(graph.definition) if use_model else ():
            self._notice(text)
        filters = self._request.filters.to_dict() if self._request.filters else None
        inputs = {"references": [*map(well_formed, references)], "filters": filters, "use_model": use_model}
        with listening(NOTICE, self._notice):
            outputs = with_repairs(lambda stop: graph.run(inputs | {"stop_if_changed": stop}), self._reindex)
        for text in outputs.gather("notices"):
            self._notice(text)
        made = answer_of(graph, outputs)
        return build_results.answer(self._catalog, made, [one.meta["quote"] for one in made.documents], self._notice)

    def ask(self, question: str, use_model: bool, on_text: Callable[[str], None] | None) -> Answer:
        inputs = _inputs(question, self._request) | {"use_model": use_model}
        role, graph = self._graphs.choose(self._request.pipeline, "ask", "search", swaps=self._swaps)
        if graph.fits("chat"):
            raise GraphError(f"{graph.definition.file}: this is a chat graph. Run it with `brain chat --pipeline`.")
        if role == "search":
            graph = self._graphs.searching_with(self._graphs.graph("ask"), graph)
        check_window(graph.definition)
        for text in outbound_notices(graph.definition) if use_model else ():
            self._notice(text)
        with listening(ANSWER_TEXT, on_text), listening(NOTICE, self._notice):
            outputs = self._run(graph, inputs)
        return build_results.answer(self._catalog, answer_of(graph, outputs), outputs.gather("context"), self._notice)

    def _run(self, graph: Graph, inputs: dict[str, Any]) -> Outputs:
        search = searching_definition(graph.definition)
        if self._request.rerank and "reranker" not in search.components:
            raise GraphError(f"{search.file}: it has no component called 'reranker', so --rerank would do nothing.")

        def run(stop_if_changed: bool) -> Outputs:
            return run_searching(graph, inputs | {"stop_if_changed": stop_if_changed}, self._catalog, self._notice)

        if encoder_mismatches(graph, self._catalog):
            # If the two graphs disagree, indexing again would not help.
            own = search if self._request.pipeline else self._graphs.graph("search").definition
            check_agreement(self._graphs.graph("index").definition, own)
        outputs = with_repairs(run, self._reindex)
        for text in outputs.gather("notices"):
            self._notice(text)
        return outputs

    def _notice(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(text)


def _inputs(query: str, request: Request) -> dict[str, Any]:
    k, mode = request.k, request.mode
    if not query.strip():
        raise UsageError("The query is empty. Give some words to look for.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"The query has {len(query):,} characters. Shorten it to {MAX_QUERY_CHARACTERS:,} at most.")
    if k is not None and not 1 <= k <= MAX_K:
        raise UsageError(f"k must be from 1 to {MAX_K:,}.")
    if mode is not None and mode not in MODES:
        raise UsageError(f"The mode must be one of {', '.join(MODES)}.")
    filters = request.filters.to_dict() if request.filters else None
    inputs = {"query": well_formed(query).strip(), "top_k": k, "mode": mode, "filters": filters}
    return {name: value for name, value in inputs.items() if value is not None}
