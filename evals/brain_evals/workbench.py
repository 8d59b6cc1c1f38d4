"""A scratch brain that holds a set's corpus. It is kept between runs, so that no text is embedded twice."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from brain import Brain, BrainError, Note
from brain.events import OnProgress
from brain_evals.datasets import JudgedNotes, JudgedSet


@dataclass(frozen=True)
class Workbench:
    brain: Brain
    #: The graph to give `search` and `ask`, if not the usual one.
    pipeline: str | None
    ids: list[str]
    #: The folder that was indexed, where a note's id is its path in that.
    notes: Path | None = None

    def id_of(self, note: Note) -> str:
        if self.notes:
            return Path(note.path or "").relative_to(self.notes).as_posix()
        return self.ids[JudgedSet.place_of(note.path or "")]


@contextmanager
def workbench(
    brain: Brain,
    judged: JudgedSet | JudgedNotes,
    variant: str | None = None,
    *,
    keyword_only: bool = False,
    on_progress: OnProgress | None = None,
) -> Iterator[Workbench]:
    """`variant` is a search or index graph, or swaps joined by `+`, which are tried on top of those that are on."""
    name = re.sub(r"[\W_]+", "-", judged.name)[:40]
    with brain.scratch(f"{name}-{judged.fingerprint}") as scratch:
        graphs = try_variant(scratch, variant)
        notes = judged.notes if isinstance(judged, JudgedNotes) else None
        ids = judged.write_notes(scratch.home / "corpus") if isinstance(judged, JudgedSet) else []
        report = scratch.index(
            notes or scratch.home / "corpus",
            keyword_only=keyword_only,
            pipeline=graphs.get("index"),
            on_progress=on_progress,
        )
        if report.failed:
            first = report.failed[0]
            raise BrainError(
                f"The corpus was not wholly indexed, so no figure would hold. {first.source}: {first.reason}"
            )
        yield Workbench(scratch, graphs.get("search") or graphs.get("ask") or graphs.get("chat"), ids, notes)


def try_variant(brain: Brain, variant: str | None) -> dict[str, str]:
    """Put swaps to the trial in this object, or else return the graph by its role."""
    if not variant:
        return {}
    if all(map(brain.pipelines.is_swap, variant.split("+"))):
        brain.pipelines.try_out(*variant.split("+"))
        return {}
    return {brain.pipelines.choose(variant, "chat", "ask", "search", "index")[0]: variant}


def describe_setup(brain: Brain, variant: str | None, *graphs: str) -> dict[str, Any]:
    status = brain.status()
    chosen = {name: name for name in graphs} | try_variant(brain, variant)
    return {
        "variant": variant,
        "swaps": status.swaps,
        "models": status.models,
        "graphs": {role: brain.pipelines.show(name) for role, name in chosen.items()},
    }
