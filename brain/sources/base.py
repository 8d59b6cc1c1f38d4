"""What the sync of one source is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from brain.catalog import Catalog
from brain.catalog.sources import Source
from brain.events import OnNotice, OnProgress
from brain.pipelines.graph import Graph
from brain.settings import Settings
from brain.sources.files.converter import FileConverter
from brain_components.converters.conversion import TemporaryProblem
from brain_components.errors import Problem


@dataclass(frozen=True)
class SyncRun:
    """A sync writes to `catalog.copies(source)` in small transactions, so that a killed run loses little.

    It lists the items that it passed over or could not read, all of them on every run, since the lists replace those of
    the run before. It raises a `BrainError` when the source as a whole cannot be read, and then has removed nothing.
    """

    source: Source
    catalog: Catalog
    settings: Settings
    #: Returns the graph of a role, such as "ingest_notion".
    graph: Callable[[str], Graph]
    files: FileConverter
    #: Read everything again, even what looks unchanged.
    refetch: bool
    progress: OnProgress
    notice: OnNotice
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    #: Lets urgent work go ahead between long steps that report no progress. Never call it inside a transaction.
    pause: Callable[[], None] = field(default=lambda: None)

    def report(self, source: str, state: Mapping[str, Any]) -> None:
        """List what kept a file, or a part of it, from being read. `state` holds a `Converted.state`."""
        kind = TemporaryProblem if state.get("recipe", "") is None else Problem
        for problems, key in ((self.skipped, "skipped"), (self.failed, "failed")):
            if key in state:
                problems.append(kind(source, state[key]))
