"""Measures "not found": each set's queries are asked of its own corpus, and of the others', which cannot answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from brain import Brain, Progress
from brain.events import OnProgress
from brain_evals.datasets import JudgedSet
from brain_evals.retrieval import spread
from brain_evals.workbench import workbench


@dataclass(frozen=True)
class Refusals:
    corpus: str
    queries: str
    asked: int
    refused: int


def evaluate_refusal(
    brain: Brain,
    sets: Sequence[JudgedSet],
    variant: str | None = None,
    *,
    mode: str | None = None,
    limit: int | None = None,
    on_progress: OnProgress = lambda _: None,
) -> list[Refusals]:
    results = []
    for corpus in sets:
        with workbench(brain, corpus, variant, keyword_only=mode == "keyword", on_progress=on_progress) as bench:
            for judged in sets:
                queries, refused = spread(judged.queries, limit), 0
                for done, query in enumerate(queries, 1):
                    answer = bench.brain.ask(query.text, mode=mode, pipeline=bench.pipeline, use_model=False)
                    refused += not answer.found
                    on_progress(Progress(f"Asking {judged.name} of {corpus.name}", done, len(queries), "queries"))
                results.append(Refusals(corpus.name, judged.name, len(queries), refused))
    return results
