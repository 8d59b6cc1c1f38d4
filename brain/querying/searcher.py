"""Runs the search and ask graphs."""

from collections.abc import Callable
from typing import Any

from brain.catalog import Catalog
from brain.errors import GraphError, IndexMismatchError, ModelUnavailableError, UsageError
from brain.filters import Filters
from brain.graphs.agreement import check_agreement, check_window, encoders
from brain.graphs.definition import Definition
from brain.graphs.graph import Graph, Outputs
from brain.graphs.library import GraphLibrary
from brain.graphs.outbound import outbound_notices
from brain.progress import OnNotice
from brain.querying import shapes
from brain.querying.selection import Selection
from brain.results import Answer, Hit
from brain_components.answering.relevance_gate import NOT_FOUND
from brain_components.retrievers.query_router import MODES
from brain_components.retrievers.search_graph import SearchGraph
from brain_components.text.decoding import well_formed

MAX_QUERY_CHARACTERS = 20_000
MAX_K = 10_000


class Searcher:
    def __init__(self, catalog: Catalog, graphs: GraphLibrary, notice: OnNotice) -> None:
        self._catalog = catalog
        self._graphs = graphs
        self._notice = notice

    def search(self, query: str, k: int | None, mode: str | None, filters: Filters, pipeline: str | None) -> list[Hit]:
        inputs = _inputs(query, k, mode)
        graph = self._graphs.choose(pipeline, "search")[1]
        self._check_index(graph.definition)
        for notice in outbound_notices(graph.definition):
            self._notice(notice)
        outputs = self._run(graph, graph, inputs, filters)
        return shapes.hits(self._catalog, outputs.gather("documents"))[:k]

    def ask(
        self,
        question: str,
        k: int | None,
        mode: str | None,
        filters: Filters,
        pipeline: str | None,
        use_model: bool,
        on_text: Callable[[str], None] | None,
    ) -> Answer:
        inputs = _inputs(question, k, mode) | {"use_model": use_model}
        if on_text:
            # Haystack would copy a bound method, and its object with it; a plain function passes as it is.
            inputs["on_text"] = lambda text: on_text(text)  # noqa: PLW0108
        role, graph = self._graphs.choose(pipeline, "ask", "search")
        search = graph
        if role == "search":
            graph = self._graphs.searching_with(self._graphs.graph("ask"), search)
        else:
            search = self._inner_search(graph)
        self._check_index(search.definition)
        check_window(graph.definition)
        sending = [search.definition, graph.definition] if use_model else [search.definition]
        for notice in dict.fromkeys(notice for definition in sending for notice in outbound_notices(definition)):
            self._notice(notice)
        outputs = self._run(graph, search, inputs, filters)
        if not outputs.by_component:
            return Answer(NOT_FOUND, found=False, model=None, citations=[])
        answer = outputs.first("answer")
        if answer is None:
            raise GraphError(f"{graph.definition.file}: the run ended without an answer. Check the connections.")
        citations = shapes.citations(self._catalog, answer.documents)
        found = bool(answer.meta.get("found", citations))
        if found and not answer.meta.get("model"):
            self._notice("This answer quotes your notes; no model wrote it.")
        details = {key: answer.meta[key] for key in ("cut", "unverified", "usage") if key in answer.meta}
        return Answer(answer.data, found, answer.meta.get("model"), citations, **details)

    def _inner_search(self, ask: Graph) -> Graph:
        """The search graph that an ask graph runs, or the ask graph itself if it does its own searching."""
        for name, instance in ask.pipeline.walk():
            if isinstance(instance, SearchGraph):
                return self._graphs.inner(ask, name)
        return ask

    def _check_index(self, search: Definition) -> None:
        built = self._catalog.database.fact("encoders") or {}
        for kind, (_, signature) in encoders(search).items():
            if built.get(kind, signature) != signature:
                check_agreement(self._graphs.graph("index").definition, search)
                raise IndexMismatchError(
                    f"The index was built with another {kind} ({built[kind]}) than {search.file.name} uses "
                    f"({signature}). Run `brain index` to rebuild it."
                )

    def _run(self, graph: Graph, search: Graph, inputs: dict[str, Any], filters: Filters) -> Outputs:
        totals = self._catalog.ledger.totals()
        scope = self._scope(filters)
        if not totals.documents:
            started = self._catalog.sources.all()
            self._notice(f"Nothing is indexed yet. Run `brain index{'' if started else ' FOLDER'}`.")
            return Outputs({})
        if filters and not graph.takes("filters"):
            raise GraphError(f"{graph.definition.file}: no component takes 'filters', so they cannot be applied.")
        if not search.store().count_documents():
            raise IndexMismatchError("The index is missing. Run `brain index` to rebuild it from the catalog.")
        if totals.without_vectors and inputs.get("mode") != "keyword":
            self._notice(
                f"{totals.without_vectors:,} of {totals.documents:,} documents can be found by keyword only, "
                "until `brain index` has embedded them."
            )
            if totals.without_vectors == totals.documents:
                inputs.setdefault("mode", "keyword")
        inputs["filters"] = scope
        try:
            outputs = graph.run(inputs)
        except ModelUnavailableError as error:
            if inputs.get("mode") == "semantic" or not graph.takes("mode"):
                raise
            self._notice(f"{error} Searching by keyword only.")
            outputs = graph.run(inputs | {"mode": "keyword"})
        for notice in outputs.gather("notices"):
            self._notice(notice)
        return outputs

    def _scope(self, filters: Filters) -> dict[str, Any] | None:
        """The store's filter: the documents that pass, less those whose old text it still holds."""
        stale = self._catalog.ledger.stale() if self._catalog.database.fact("unsettled") else []
        if filters:
            passing = {entry.id for entry in Selection(self._catalog, filters, self._notice).entries}
            return {"field": "meta.document_id", "operator": "in", "value": sorted(passing.difference(stale))}
        return {"field": "meta.document_id", "operator": "not in", "value": stale} if stale else None


def _inputs(query: str, k: int | None, mode: str | None) -> dict[str, Any]:
    if not query.strip():
        raise UsageError("The query is empty. Give some words to look for.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"The query has {len(query):,} characters. Shorten it to {MAX_QUERY_CHARACTERS:,} at most.")
    if k is not None and not 1 <= k <= MAX_K:
        raise UsageError(f"k must be from 1 to {MAX_K:,}.")
    if mode is not None and mode not in MODES:
        raise UsageError(f"The mode must be one of {', '.join(MODES)}.")
    inputs = {"query": well_formed(query).strip(), "top_k": k, "mode": mode}
    return {name: value for name, value in inputs.items() if value is not None}
