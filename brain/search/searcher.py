"""Runs the search and ask graphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from brain.catalog import Catalog
from brain.errors import GraphError, IndexMismatchError, ModelUnavailableError, StoreDamagedError, UsageError
from brain.events import OnNotice
from brain.options import Filters
from brain.pipelines.definition import Definition
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import check_agreement, check_window, encoders
from brain.results import Answer, Hit
from brain.search import build_results
from brain.search.directory import CatalogDirectory
from brain.search.freshness import Drift, drifted
from brain.search.selection import Selection
from brain_components.retrievers.query_router import MODES
from brain_components.retrievers.search_graph import Search, SearchGraph
from brain_components.text.decoding import well_formed

if TYPE_CHECKING:
    from haystack import Document, GeneratedAnswer

MAX_QUERY_CHARACTERS = 20_000
MAX_K = 10_000
# A search is repeated while it turns up changed files, but a folder that was wholly rewritten needs `brain index`.
_ROUNDS = 4

#: Reads these notes again, or with None rebuilds the store. Returns False if another writer is at work.
Mend = Callable[[Sequence[str] | None], bool]


@dataclass(frozen=True)
class Request:
    filters: Filters
    k: int | None
    mode: str | None
    rerank: bool
    pipeline: str | None


class Searcher:
    """One search or question."""

    def __init__(self, catalog: Catalog, graphs: GraphLibrary, request: Request, notice: OnNotice, mend: Mend) -> None:
        self._catalog = catalog
        self._graphs = graphs
        self._request = request
        self._swaps = ["rerank"] * request.rerank
        self._mend = mend
        self._tell = notice
        self._told: set[str] = set()
        self._passing: set[str] | None = None
        self._drift: dict[str, Drift] = {}

    def search(self, query: str) -> list[Hit]:
        inputs = _inputs(query, self._request)
        graph = self._graphs.choose(self._request.pipeline, "search", swaps=self._swaps)[1]
        self._check(graph.definition)
        chunks = self._current(lambda: self._run(graph, graph, inputs).gather("documents"))
        hits = build_results.hits(self._catalog, chunks)[: self._request.k]
        return [replace(hit, stale=True) if hit.id in self._drift else hit for hit in hits]

    def ask(self, question: str, use_model: bool, on_text: Callable[[str], None] | None) -> Answer:
        from brain.search import counting
        from brain_components.answering.relevance_gate import not_found

        inputs = _inputs(question, self._request)
        if counted := counting.count(self._catalog, inputs["query"], self._request.filters):
            return build_results.counted(self._catalog, counted.text, counted.entries)
        if on_text:
            # Haystack would copy a bound method, and its object with it; a plain function passes as it is.
            inputs["on_text"] = lambda text: on_text(text)  # noqa: PLW0108
        outputs = self._answering(inputs, use_model)
        made = outputs.first("answer") or self.recall(question) or not_found(question)
        answer = build_results.answer(self._catalog, made, outputs.gather("context"))
        if answer.citations and not answer.model:
            self._notice("This answer quotes your notes; no model wrote it.")
        if counting.may_be_partial(self._catalog, question, [citation.id for citation in answer.citations]):
            answer = replace(answer, answer=f"{answer.answer}\n\n{counting.PARTIAL}")
        return replace(answer, citations=[replace(c, stale=c.id in self._drift) for c in answer.citations])

    def passages(self, query: str, focus: str = "") -> tuple[list["Document"], "GeneratedAnswer | None"]:
        """What `ask` would show its model, and what it would quote without one. Memory is left out."""
        outputs = self._answering(_inputs(query, self._request) | {"focus": focus, "use_memory": False}, False)
        return outputs.gather("excerpts"), outputs.first("answer")

    def recall(self, question: str) -> "GeneratedAnswer | None":
        """What the ask graph would answer from memory alone."""
        from brain_components.answering.relevance_gate import not_found
        from brain_components.memory.memory_answerer import MemoryAnswerer
        from brain_components.memory.memory_injector import MemoryInjector

        parts = {type(part): part for _, part in self._graphs.graph("ask").pipeline.walk()}
        if not {MemoryInjector, MemoryAnswerer} <= parts.keys():
            return None
        memory = parts[MemoryInjector].run(query=question)["memory"]
        answer: GeneratedAnswer = parts[MemoryAnswerer].run(refusal=not_found(question), memory=memory)["answer"]
        return answer if answer.meta["found"] else None

    def _answering(self, inputs: dict[str, Any], use_model: bool) -> Outputs:
        """Run the ask graph. The outputs are empty only if nothing is indexed."""
        role, graph = self._graphs.choose(self._request.pipeline, "ask", "search", swaps=self._swaps)
        search = graph
        if role == "search":
            graph = self._graphs.searching_with(self._graphs.graph("ask"), search)
        for name, instance in graph.pipeline.walk():
            if isinstance(instance, SearchGraph):
                search = self._graphs.inner(graph, name)
        self._check(search.definition, *([graph.definition] if use_model else []))
        check_window(graph.definition)

        def vet(run: Search) -> list["Document"]:
            return self._current(lambda: run(self._scope()))

        outputs = self._run(graph, search, inputs | {"use_model": use_model, "vet": vet})
        if outputs.by_component and outputs.first("answer") is None:
            raise GraphError(f"{graph.definition.file}: the run ended without an answer. Check the connections.")
        return outputs

    def _notice(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(text)

    def _check(self, search: Definition, *others: Definition) -> None:
        built = self._catalog.database.fact("encoders") or {}
        for kind, (_, signature) in encoders(search).items():
            if built.get(kind, signature) != signature:
                check_agreement(self._graphs.graph("index").definition, search)
                raise IndexMismatchError(
                    f"The index was built with another {kind} ({built[kind]}) than {search.file.name} uses "
                    f"({signature}). Run `brain index` to rebuild it."
                )
        if self._request.rerank and "reranker" not in search.components:
            raise GraphError(f"{search.file}: it has no component called 'reranker', so --rerank would do nothing.")
        for definition in (search, *others):
            for notice in outbound_notices(definition):
                self._notice(notice)

    def _current(self, search: Callable[[], list["Document"]]) -> list["Document"]:
        """Search until every result is what its file says now. A changed note is read again, if that is quick."""
        for left in reversed(range(_ROUNDS)):
            chunks = search()
            new = drifted(self._catalog, {str(chunk.meta.get("document_id")) for chunk in chunks} - self._drift.keys())
            changed = [id for id, drift in new.items() if drift is Drift.CHANGED]
            mended = bool(left and changed and not self._request.pipeline and self._mend(changed))
            self._drift |= drifted(self._catalog, new) if mended else new
            if not mended and all(drift is Drift.UNCHECKED for drift in new.values()):
                break
        if left_out := self._left_out():
            what = "1 result whose file has" if len(left_out) == 1 else f"{len(left_out):,} results whose files have"
            self._notice(f"Left out {what} changed, moved or gone. Run `brain index`.")
        if len(self._drift) > len(left_out):
            self._notice("Some results may be out of date: their files cannot be read now. `brain status` says more.")
        return [chunk for chunk in chunks if chunk.meta.get("document_id") not in left_out]

    def _left_out(self) -> set[str]:
        return {id for id, drift in self._drift.items() if drift is not Drift.UNCHECKED}

    def _run(self, graph: Graph, search: Graph, inputs: dict[str, Any]) -> Outputs:
        try:
            return self._run_once(graph, search, inputs)
        except StoreDamagedError:
            if self._request.pipeline or not self._mend(None):
                raise
        return self._run_once(graph, search, inputs)

    def _run_once(self, graph: Graph, search: Graph, inputs: dict[str, Any]) -> Outputs:
        totals = self._catalog.index_state.totals()
        inputs = inputs | {"filters": self._scope(), "notes": CatalogDirectory(self._catalog)}
        if not totals.documents:
            started = self._catalog.sources.all()
            self._notice(f"Nothing is indexed yet. Run `brain index{'' if started else ' FOLDER'}`.")
            return Outputs({})
        if self._request.filters and not graph.takes("filters"):
            raise GraphError(f"{graph.definition.file}: no component takes 'filters', so they cannot be applied.")
        if totals.chunks and not search.store().count_documents() and self._catalog.index_state.totals().chunks:
            raise StoreDamagedError("The index is missing. Run `brain index` to rebuild it from the catalog.")
        if totals.without_vectors and inputs.get("mode") != "keyword":
            self._notice(
                f"{totals.without_vectors:,} of {totals.documents:,} documents can be found by keyword only, "
                "until `brain index` has embedded them."
            )
            inputs["embed"] = totals.without_vectors < totals.documents or inputs.get("mode") == "semantic"
        try:
            outputs = graph.run(inputs)
        except ModelUnavailableError as error:
            if inputs.get("mode") == "semantic" or not graph.takes("embed"):
                raise
            self._notice(f"{error} Searching by keyword only.")
            outputs = graph.run(inputs | {"embed": False})
        for notice in outputs.gather("notices"):
            self._notice(notice)
        return outputs

    def _scope(self) -> dict[str, Any] | None:
        """The store's filter: the documents that pass, less those whose old text it still holds."""
        old = self._left_out().union(
            self._catalog.index_state.stale() if self._catalog.database.fact("unsettled") else ()
        )
        if not self._request.filters:
            return {"field": "meta.document_id", "operator": "not in", "value": sorted(old)} if old else None
        if self._passing is None:
            self._passing = {
                entry.id for entry in Selection(self._catalog, self._request.filters, self._notice).entries
            }
        return {"field": "meta.document_id", "operator": "in", "value": sorted(self._passing - old)}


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
    inputs = {"query": well_formed(query).strip(), "top_k": k, "mode": mode}
    return {name: value for name, value in inputs.items() if value is not None}
