"""Scores the real index and search graphs on a judged set."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import mean, median
from typing import Any, TypeVar

from brain import Brain, Progress
from brain.errors import MissingExtraError, UsageError
from brain.events import OnProgress
from brain_components.text.plain import plain
from brain_components.text.tokens import estimate_tokens
from brain_evals.compare import interval
from brain_evals.datasets import JudgedNotes, JudgedSet, Query
from brain_evals.halves import HALVES, half_of
from brain_evals.runs import Case, Run, means
from brain_evals.workbench import Workbench, describe_setup, try_variant, workbench

T = TypeVar("T")

_DEPTH = 10
_SHINGLE = 4


@dataclass(frozen=True)
class _LastTurn:
    searched: str
    #: The ids of the documents that the answer cites.
    cited: list[str]


def evaluate_retrieval(
    brain: Brain,
    judged: JudgedSet | JudgedNotes,
    variant: str | None = None,
    *,
    mode: str | None = None,
    evidence: int = 0,
    limit: int | None = None,
    half: str | None = None,
    chat: bool = False,
    on_progress: OnProgress = lambda _: None,
) -> Run:
    """Run every query, or `limit` of them. Up to `evidence` of those that carry evidence are also put to `ask`.

    With `chat`, a query's history and then the query are sent to a chat with no model, and what that searched for is
    scored.
    """
    measures = _measures()
    queries = spread([query for query in judged.queries if half in (None, half_of(query.id))], limit)
    if not queries:
        raise UsageError(f"No query of {judged.name} is in the {half} half. Leave out --half.")
    with workbench(brain, judged, variant, keyword_only=mode == "keyword", on_progress=on_progress) as bench:
        is_chat_graph = "chat" in try_variant(bench.brain, variant)
        search = partial(bench.brain.search, k=_DEPTH, mode=mode, pipeline=None if is_chat_graph else bench.pipeline)
        turns: dict[str, _LastTurn] = {}
        rankings, seconds = {}, []
        search(queries[0].text)
        for done, query in enumerate(queries, 1):
            if chat:
                turns[query.id] = _converse(bench, query, bench.pipeline if is_chat_graph else None)
            started = time.perf_counter()
            hits = search(turns[query.id].searched if chat else query.text)
            seconds.append(time.perf_counter() - started)
            rankings[query.id] = list(dict.fromkeys(map(bench.id_of, hits)))
            on_progress(Progress("Searching", done, len(queries), "queries"))
        latency = {"median": median(seconds), "p95": sorted(seconds)[int(len(seconds) * 0.95)]}
        figures: dict[str, Any] = {"latency_ms": {name: round(value * 1000, 1) for name, value in latency.items()}}
        figures |= {"queries": len(queries), "documents": len(bench.ids) or len(bench.brain.documents())}
        if carrying := spread([query for query in queries if query.evidence], evidence):
            figures["evidence"] = _evidence(bench, carrying, mode, on_progress)
        setup = describe_setup(bench.brain, variant, "index", "search") | {"mode": mode}
    scores = _scores(measures, queries, rankings)
    cases = []
    for query in queries:
        details: dict[str, Any] = {"ranking": rankings[query.id], "half": half_of(query.id)}
        if turn := turns.get(query.id):
            details["searched"] = turn.searched
            scores[query.id]["cited"] = float(any(query.grades.get(id, 0) > 0 for id in turn.cited))
        cases.append(Case(query.id, query.text, scores[query.id], details))
    return Run("retrieval", judged.name, means(cases), cases, setup, figures | {"halves": _by_half(cases)})


def _converse(bench: Workbench, query: Query, pipeline: str | None) -> _LastTurn:
    conversation = None
    for message in (*query.history, query.text):
        turn = bench.brain.conversations.send(
            message, conversation, pipeline=pipeline, use_model=False, use_memory=False, on_notice=lambda _: None
        )
        conversation = turn.conversation
    searched = [run.arguments["query"] for run in turn.tools if run.name == "search_notes"]
    return _LastTurn(searched[-1] if searched else query.text, [bench.id_of(one) for one in turn.citations if one.path])


def _by_half(cases: Sequence[Case]) -> dict[str, Any]:
    """The number of queries in each half, and each metric's mean there with its 95% interval."""
    halves = {}
    for half in HALVES:
        if own := [case for case in cases if case.details["half"] == half]:
            metrics = means(own)
            intervals = {name: interval([case.scores[name] for case in own]) for name in metrics}
            halves[half] = {"queries": len(own), "metrics": metrics, "intervals": intervals}
    return halves


def spread(queries: Sequence[T], limit: int | None) -> list[T]:
    """At most `limit` of them, evenly spaced, since neighbours are often about one document."""
    count = len(queries) if limit is None else min(limit, len(queries))
    return [queries[number * len(queries) // count] for number in range(count)]


def _measures() -> dict[Any, str]:
    try:
        from ir_measures import RR, R, Success, nDCG
    except ImportError as error:
        raise MissingExtraError.of("Evaluation", "evals") from error
    return {nDCG @ _DEPTH: "ndcg@10", R @ _DEPTH: "recall@10", RR: "mrr", Success @ 1: "hit@1", Success @ 3: "hit@3"}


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
