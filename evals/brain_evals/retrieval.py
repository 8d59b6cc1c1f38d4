"""Scores the real index and search graphs on a judged set."""

import re
import time
from collections.abc import Sequence
from statistics import mean, median
from typing import Any, TypeVar

from brain import Brain, Progress
from brain.errors import MissingExtraError
from brain.events import OnProgress
from brain_components.text.plain import plain
from brain_components.text.tokens import estimate_tokens
from brain_evals.datasets import JudgedSet, Query
from brain_evals.runs import Case, Run, means
from brain_evals.workbench import Workbench, describe_setup, workbench

T = TypeVar("T")

_DEPTH = 10
_SHINGLE = 4


def evaluate_retrieval(
    brain: Brain,
    judged: JudgedSet,
    variant: str | None = None,
    *,
    mode: str | None = None,
    evidence: int = 0,
    limit: int | None = None,
    on_progress: OnProgress = lambda _: None,
) -> Run:
    """Run every query, or `limit` of them. Up to `evidence` of those that carry evidence are also put to `ask`."""
    measures = _measures()
    queries = spread(judged.queries, limit)
    with workbench(brain, judged, variant, keyword_only=mode == "keyword", on_progress=on_progress) as bench:
        rankings, seconds = {}, []
        bench.brain.search(queries[0].text, mode=mode, pipeline=bench.pipeline)
        for done, query in enumerate(queries, 1):
            started = time.perf_counter()
            hits = bench.brain.search(query.text, k=_DEPTH, mode=mode, pipeline=bench.pipeline)
            seconds.append(time.perf_counter() - started)
            rankings[query.id] = list(dict.fromkeys(map(bench.id_of, hits)))
            on_progress(Progress("Searching", done, len(queries), "queries"))
        latency = {"median": median(seconds), "p95": sorted(seconds)[int(len(seconds) * 0.95)]}
        figures: dict[str, Any] = {"latency_ms": {name: round(value * 1000, 1) for name, value in latency.items()}}
        figures |= {"queries": len(queries), "documents": len(bench.ids)}
        if carrying := spread([query for query in queries if query.evidence], evidence):
            figures["evidence"] = _evidence(bench, carrying, mode, on_progress)
        setup = describe_setup(bench.brain, variant, "index", "search") | {"mode": mode}
    scores = _scores(measures, queries, rankings)
    cases = [Case(query.id, query.text, scores[query.id], {"ranking": rankings[query.id]}) for query in queries]
    return Run("retrieval", judged.name, means(cases), cases, setup, figures)


def spread(queries: Sequence[T], limit: int | None) -> list[T]:
    """At most `limit` of them, evenly spaced, since neighbours are often about one document."""
    count = len(queries) if limit is None else min(limit, len(queries))
    return [queries[number * len(queries) // count] for number in range(count)]


def _measures() -> dict[Any, str]:
    try:
        from ir_measures import RR, R, nDCG
    except ImportError as error:
        raise MissingExtraError.of("Evaluation", "evals") from error
    return {nDCG @ _DEPTH: "ndcg@10", R @ _DEPTH: "recall@10", RR: "mrr"}


def _scores(
    measures: dict[Any, str], queries: Sequence[Query], rankings: dict[str, list[str]]
) -> dict[str, dict[str, float]]:
    import ir_measures

    # Places stand in for scores, so that ties are broken as the user sees them. A query with no result scores 0.
    run = {id: {found: -float(place) for place, found in enumerate(ranking)} for id, ranking in rankings.items()}
    scores = {query.id: dict.fromkeys(measures.values(), 0.0) for query in queries}
    for result in ir_measures.iter_calc(list(measures), {query.id: query.grades for query in queries}, run):
        scores[result.query_id][measures[result.measure]] = result.value
    return scores


def _evidence(bench: Workbench, queries: Sequence[Query], mode: str | None, progress: OnProgress) -> dict[str, float]:
    shares, tokens = [], []
    for done, query in enumerate(queries, 1):
        context = bench.brain.ask(query.text, mode=mode, pipeline=bench.pipeline, use_model=False).context
        wanted = set().union(*map(_shingles, query.evidence))
        shares.append(len(wanted & set().union(*map(_shingles, context))) / max(1, len(wanted)))
        tokens.append(sum(map(estimate_tokens, context)))
        progress(Progress("Following the evidence", done, len(queries), "queries"))
    return {
        "queries": len(queries),
        "share_in_prompt": round(mean(shares), 4),
        "any_in_prompt": round(mean(share > 0 for share in shares), 4),
        "median_tokens": median(tokens),
    }


def _shingles(text: str) -> set[tuple[str, ...]]:
    """Runs of words, which survive a change of markup and still tell one passage from another."""
    words = re.findall(r"\w+", plain(text).casefold())
    return {tuple(words[start : start + _SHINGLE]) for start in range(max(1, len(words) - _SHINGLE + 1))}
