"""Takes each part of the ranking out in turn, and prints what that does to nDCG@10 on the held-out halves.

    python scripts/ablate.py SET...

A SET is a folder in BEIR's layout, or QUERIES=NOTES: a file of queries and the folder that they ask about. The queries
of all sets are pooled. The interval is from a paired bootstrap.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import yaml

from brain import Brain
from brain_evals.compare import interval
from brain_evals.datasets import JudgedNotes, JudgedSet
from brain_evals.retrieval import evaluate_retrieval


def setting(node: str, **parameters: Any) -> dict[str, Any]:
    return {"components": {node: {"init_parameters": parameters}}}


SWAPS = {
    "whole-query scale": {
        "disconnect": [{"graph": "search", "sender": "vocabulary.terms", "receiver": "retriever.terms"}]
    },
    "typos": setting("vocabulary", typos=False),
    **{name: setting("ranker", **{name: 0}) for name in ("coverage", "proximity", "title", "exact", "property_names")},
    "dates": setting("reader", dates=False),
}


def read_set(name: str) -> JudgedSet | JudgedNotes:
    queries, _, notes = name.partition("=")
    return JudgedNotes(Path(queries), Path(notes)) if notes else JudgedSet(Path(name))


def main(brain: Brain, sets: list[JudgedSet | JudgedNotes], work: Path) -> None:
    def scores(variant: str | None) -> list[float]:
        runs = (evaluate_retrieval(brain, judged, variant, half="held-out") for judged in sets)
        return [case.scores["ndcg@10"] for run in runs for case in run.cases]

    whole = scores(None)
    print(f"{len(whole)} queries, nDCG@10 {mean(whole):.3f}", flush=True)
    for number, (name, swap) in enumerate(SWAPS.items()):
        file = work / f"ablation-{number}.yaml"
        file.write_text(yaml.safe_dump({"description": f"Without {name}.", **swap}), encoding="utf-8")
        changes = [without - usual for without, usual in zip(scores(str(file)), whole, strict=True)]
        low, high = interval(changes)
        moved = sum(map(bool, changes))
        print(f"without {name:18} {mean(changes):+.3f} ({low:+.3f} to {high:+.3f}), {moved} changed", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with Brain(on_notice=lambda _: None) as brain, tempfile.TemporaryDirectory() as folder:
        main(brain, [*map(read_set, sys.argv[1:])], Path(folder))
