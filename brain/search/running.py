"""What goes on around the run of a graph that searches: checks before it, and repairs between two tries."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from haystack import GeneratedAnswer

from brain.catalog import Catalog
from brain.errors import BrainError, GraphError, IndexMismatchError, ModelUnavailableError, StoreDamagedError
from brain.events import OnNotice
from brain.pipelines.defaults import searching_definition
from brain.pipelines.definition import class_name
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import encoders
from brain.search.freshness import Drift, drifted
from brain_components.text.counts import plural

T = TypeVar("T")

#: Reads these notes again, or with None rebuilds the store. Returns False if another writer is at work.
Reindex = Callable[[Sequence[str] | None], bool]

# A search is repeated while it turns up changed files, but a folder that was wholly rewritten needs `brain index`.
_REPEATS = 3


class FilesChangedError(BrainError):
    """A search that was told to stop at changed files has found some."""

    def __init__(self, ids: list[str]) -> None:
        super().__init__("Some files have changed since they were indexed. Run `brain index`.")
        self.ids = ids


def with_repairs(run: Callable[[bool], T], reindex: Reindex | None) -> T:
    """Call `run(stop_if_changed)` again after each repair of the index that it turns out to need."""
    tried: set[str] = set()
    rebuilt = False
    for _ in range(_REPEATS if reindex else 0):
        try:
            return run(True)
        except FilesChangedError as error:
            if tried.issuperset(error.ids) or not (reindex and reindex(error.ids)):
                break
            tried.update(error.ids)
        except StoreDamagedError:
            if rebuilt or not (reindex and reindex(None)):
                raise
            rebuilt = True
    return run(False)


def current_documents(catalog: Catalog, ids: set[str], stop_if_changed: bool, notice: OnNotice) -> set[str]:
    """Those of the documents whose files are still there. For a result that reads the catalog, and not the index."""
    drift = drifted(catalog, ids)
    if stop_if_changed and (changed := [id for id, kind in drift.items() if kind is Drift.CHANGED]):
        raise FilesChangedError(changed)
    gone = {id for id, kind in drift.items() if kind is Drift.GONE}
    if gone:
        notice(f"Left out {plural(len(gone), 'document')} whose file has moved or gone. Run `brain index`.")
    if len(drift) > len(gone):
        notice("This may be out of date: some of its files have changed, or cannot be read now. Run `brain index`.")
    return ids - gone


def run_searching(
    graph: Graph, inputs: dict[str, Any], catalog: Catalog, notice: OnNotice, include_outputs_from: Sequence[str] = ()
) -> Outputs:
    """Run a search or ask graph, if the index is one that it can read. Without its embedder it goes by keywords."""
    _check_index(graph, catalog)
    search = searching_definition(graph.definition)
    if inputs.get("filters") and "SearchScope" not in map(class_name, search.components.values()):
        raise GraphError(
            f"{search.file}: without a SearchScope, filters cannot be applied. Add `scope` as in search.yaml."
        )
    for text in outbound_notices(search):
        notice(text)
    if not catalog.index_state.totals().documents:
        notice(f"Nothing is indexed yet. Run `brain index{'' if catalog.sources.all() else ' FOLDER'}`.")
        inputs = inputs | {"embed": False}
    uses_vectors = inputs.get("embed", True) and inputs.get("mode") != "keyword"
    try:
        if uses_vectors and (
            mismatch := encoder_mismatches(graph, catalog).get("embedder") or _revision_mismatch(graph, catalog)
        ):
            raise IndexMismatchError(mismatch)
        outputs = graph.run(inputs, include_outputs_from=include_outputs_from)
    except (ModelUnavailableError, IndexMismatchError) as error:
        if inputs.get("mode") == "semantic" or not graph.takes("embed"):
            raise
        notice(f"{error} Searching by keyword only.")
        return graph.run(inputs | {"embed": False}, include_outputs_from=include_outputs_from)
    # The run downloads a model that is missing, and that may bring another revision.
    if uses_vectors and (mismatch := _revision_mismatch(graph, catalog)):
        notice(f"{mismatch} These results may be poor.")
    return outputs


def answer_of(graph: Graph, outputs: Outputs) -> GeneratedAnswer:
    answer: GeneratedAnswer | None = outputs.first("answer")
    if answer is None:
        raise GraphError(f"{graph.definition.file}: the run ended without an answer. Check the connections.")
    return answer


def encoder_mismatches(graph: Graph, catalog: Catalog) -> dict[str, str]:
    """A message for each of the "embedder", "keyword encoder" and "store" that the index was not built with."""
    built = catalog.database.fact("encoders") or {}
    return {
        kind: f"The index was built with another {kind} ({built[kind]}) than the search graph uses ({signature}). "
        "Run `brain index` to rebuild it."
        for kind, (_, signature) in encoders(searching_definition(graph.definition)).items()
        if built.get(kind, signature) != signature
    }


def _check_index(graph: Graph, catalog: Catalog) -> None:
    for kind, mismatch in encoder_mismatches(graph, catalog).items():
        # After a change of embedder, the keywords can still be searched.
        if kind != "embedder":
            raise IndexMismatchError(mismatch)
    store = next(_stores(graph.pipeline), None)
    totals = catalog.index_state.totals
    # The catalog is asked twice, because another process may be emptying the store just now.
    if store is not None and totals().chunks and not store.count_documents() and totals().chunks:
        raise StoreDamagedError("The index is missing. Run `brain index` to rebuild it from the catalog.")


def _revision_mismatch(graph: Graph, catalog: Catalog) -> str | None:
    revisions = graph.model_revisions()
    catalog.index_state.adopt_model_revisions(revisions)
    if changed := catalog.index_state.changed_models(revisions):
        return f"The index was built with another revision of {changed[0]}. Run `brain index` to embed it again."
    return None


def _stores(pipeline: Any) -> Iterator[Any]:
    for _, instance in pipeline.walk():
        if (store := getattr(instance, "document_store", None)) is not None:
            yield store
        elif hasattr(inner := getattr(instance, "pipeline", None), "walk"):
            yield from _stores(inner)
