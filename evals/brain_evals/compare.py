"""Two runs side by side. The same queries are in both, so the test is on each query's difference."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from brain.errors import UsageError
from brain_evals.runs import Run

_RESAMPLES = 5000


@dataclass(frozen=True)
class Difference:
    a: float
    b: float
    difference: float
    #: The 95% interval of b minus a, from a paired bootstrap.
    interval: tuple[float, float]
    #: "better" or "worse" when the interval leaves out 0, else "no clear difference".
    verdict: str


@dataclass(frozen=True)
class Move:
    id: str
    text: str
    a: float
    b: float


@dataclass(frozen=True)
class Comparison:
    #: How many cases both runs have, and how many only one has.
    shared: int
    unshared: int
    metrics: dict[str, Difference]
    #: The cases that changed most in the first metric.
    moved: list[Move]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(a: Run, b: Run, most_moved: int = 10) -> Comparison:
    if a.kind != b.kind:
        raise UsageError(f"One run is of {a.kind} and the other of {b.kind}. Compare two of one kind.")
    others = {(case.id, case.text): case for case in b.cases}
    pairs = [(case, others[case.id, case.text]) for case in a.cases if (case.id, case.text) in others]
    if not pairs:
        raise UsageError(f"The runs, on {a.set} and {b.set}, have no query in common. Run both on one set.")
    scored = {
        name: both
        for name in a.metrics
        if (both := [(one, other) for one, other in pairs if name in one.scores and name in other.scores])
    }
    first = next(iter(scored), "")
    moves = [Move(one.id, one.text, one.scores[first], other.scores[first]) for one, other in scored.get(first, ())]
    return Comparison(
        shared=len(pairs),
        unshared=len(a.cases) + len(b.cases) - 2 * len(pairs),
        metrics={
            name: _difference([(one.scores[name], other.scores[name]) for one, other in both])
            for name, both in scored.items()
        },
        moved=sorted((move for move in moves if move.a != move.b), key=lambda m: -abs(m.b - m.a))[:most_moved],
    )


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of their mean, from a bootstrap."""
    random, given = np.random.default_rng(0), np.array(values, dtype=float)
    resampled = [random.choice(given, len(given)).mean() for _ in range(_RESAMPLES)]
    low, high = (round(float(bound), 4) for bound in np.percentile(resampled, [2.5, 97.5]))
    return low, high


def _difference(pairs: list[tuple[float, float]]) -> Difference:
    a, b = np.array(pairs, dtype=float).T
    low, high = interval((b - a).tolist())
    # With so few changes, every resample could agree by chance.
    enough = np.count_nonzero(b - a) >= 5
    verdict = "better" if low > 0 and enough else "worse" if high < 0 and enough else "no clear difference"
    first, second, difference = (round(float(values.mean()), 4) for values in (a, b, b - a))
    return Difference(first, second, difference, (low, high), verdict)
