"""Runs the related graph."""

from brain.catalog import Catalog
from brain.errors import UsageError
from brain.events import OnNotice
from brain.pipelines.graph import Graph
from brain.results import Related
from brain.search import build_results
from brain.search.lookup import find_document
from brain.search.running import Reindex, with_repairs
from brain.search.searcher import MAX_K


def related_to(
    catalog: Catalog, graph: Graph, reference: str, k: int | None, reindex: Reindex, notice: OnNotice
) -> list[Related]:
    if k is not None and not (isinstance(k, int) and 1 <= k <= MAX_K):
        raise UsageError(f"k must be a whole number from 1 to {MAX_K:,}.")
    id = find_document(catalog, reference).id
    inputs = {"note": id} | ({"top_k": k} if k else {})
    outputs = with_repairs(lambda stop: graph.run(inputs | {"stop_if_changed": stop}), reindex)
    for text in outputs.gather("notices"):
        notice(text)
    return [one for one in build_results.related(catalog, outputs.gather("documents")) if one.id != id][:k]
