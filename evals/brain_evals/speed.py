"""This product and a stock baseline, in turn, on one folder."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from brain import Brain, BrainError, Progress
from brain.errors import MissingExtraError, NotFoundError
from brain.events import OnProgress
from brain_evals.processes import Cost, measure, served

QUERIES = (
    "undo the last commit",
    "list the files in a folder by size",
    "how do I add an index to a table",
    "format a date",
    "open a new window",
)
_BASELINE = "brain_evals.baseline"
_SAVES = 5


@dataclass(frozen=True)
class Row:
    task: str
    ours: Cost
    baseline: Cost | None = None

    @property
    def times_faster(self) -> float | None:
        return round(self.baseline.seconds / self.ours.seconds, 1) if self.baseline else None


def benchmark(folder: Path, on_progress: OnProgress = lambda _: None) -> list[Row]:
    """Everything happens in a temporary folder, on a copy of the notes."""
    if not find_spec("sentence_transformers") or not find_spec("qdrant_client"):
        raise MissingExtraError.of("The baseline", "rerank,qdrant")
    if not any(folder.rglob("*.md")):
        raise NotFoundError(f"{folder} holds no Markdown notes. Name a folder that does.")
    steps = iter(range(8))

    def step() -> None:
        on_progress(Progress("Measuring", next(steps), 7, "steps"))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        work = Path(name)
        notes, home = shutil.copytree(folder, work / "notes", ignore=shutil.ignore_patterns(".*")), work / "home"
        step()
        # Neither side is charged for downloading its model or compiling its code.
        (work / "warm").mkdir()
        (work / "warm" / "note.md").write_text("A note.", encoding="utf-8")
        measure(work / "warm-home", "brain", "index", work / "warm")
        measure(home, _BASELINE, "index", work / "warm-store", work / "warm")
        step()
        indexing = measure(home, _BASELINE, "index", work / "store", notes)
        step()
        rows = [Row("full index", measure(home, "brain", "index", notes), indexing)]
        step()
        keyword_only = [measure(work / f"keywords{n}", "brain", "index", notes, "--keyword-only") for n in range(3)]
        rows.append(Row("keyword-only index", Cost.typical(keyword_only), indexing))
        rows.append(
            Row("index, nothing changed", Cost.typical([measure(home, "brain", "index") for _ in QUERIES]), indexing)
        )
        step()
        searching = Cost.typical([measure(home, _BASELINE, "search", work / "store", query) for query in QUERIES[:3]])
        step()
        rows.append(Row("search, cold", searches(home, QUERIES), searching))
        step()
        with served(home):
            saving = save_to_found(home, notes)
            rows += [Row("search, served", searches(home, QUERIES), searching), Row("saved note is found", saving)]
        step()
    return rows


def searches(home: Path, queries: Sequence[str]) -> Cost:
    return Cost.typical([measure(home, "brain", "search", query) for query in queries])


def save_to_found(home: Path, notes: Path) -> Cost:
    """How long a new note, saved by renaming, takes to show in a served search. The first does not count."""
    waits = []
    with Brain(home, "default", on_notice=lambda _: None) as brain:
        for number in range(_SAVES + 1):
            word = f"benchmarkword{number}"
            (notes / ".draft").write_text(word, encoding="utf-8")
            started = time.perf_counter()
            (notes / ".draft").replace(notes / f"saved {number}.md")
            while not brain.search(word, mode="keyword"):
                if time.perf_counter() - started > 600:
                    raise BrainError("`brain serve` did not index a saved note in ten minutes.")
                time.sleep(0.05)
            waits.append(time.perf_counter() - started)
            while brain.status().without_vectors:
                time.sleep(0.2)
            time.sleep(1)
    return Cost(round(median(waits[1:]), 3), None)
