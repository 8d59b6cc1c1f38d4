"""The swaps that `brain index` has chosen for a brain's notes. They yield to any choice of the user's."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain.atomic import replace_file
from brain.errors import GraphError
from brain.pipelines.definition import read_graph
from brain.pipelines.files import PipelineFiles
from brain.pipelines.swaps import Swap
from brain.settings import Settings

_EMBEDDERS = {"index": "embedder", "search": "query_embedder"}
# These change how a model is run, and not which.
_INCIDENTAL = ("lazy_load", "engine", "threads")


class AutomaticSwaps:
    """Kept apart from the user's graphs, which a scratch brain shares while it has notes of its own."""

    def __init__(self, settings: Settings, files: PipelineFiles) -> None:
        self._files = files
        #: One name on each line.
        self.file: Path = settings.home / "automatic-swaps.txt"

    def names(self, others: Sequence[str]) -> list[str]:
        """Those that are in force beside the user's swaps, `others`."""
        with suppress(FileNotFoundError):
            chosen = self.file.read_text(encoding="utf-8", errors="replace").split()
            return [name for name in chosen if name in self._files.swaps() and self.is_open(name, others)]
        return []

    def is_open(self, name: str, others: Sequence[str]) -> bool:
        """Whether the user has said nothing about this swap, nor chosen an embedder."""
        if name in (*others, *self._files.declined()):
            return False
        swap = self._files.swap(name)
        theirs = [self._files.swap(other) for other in others if other in self._files.swaps() or Path(other).is_file()]
        if any(swap.conflicts_with(other) or _sets_embedder(other) for other in theirs):
            return False
        return not any(self._has_own_embedder(graph, node) for graph, node in _EMBEDDERS.items())

    def add(self, name: str) -> None:
        replace_file(self.file, f"{name}\n".encode())

    def _has_own_embedder(self, graph: str, node: str) -> bool:
        shipped, current = self._files.shipped_and_current(graph)
        try:
            return current != shipped and _model(current, node) != _model(shipped, node)
        except GraphError:
            return True


def _sets_embedder(swap: Swap) -> bool:
    return not swap.components.keys().isdisjoint(_EMBEDDERS.values())


def _model(file: Path, node: str) -> tuple[Any, dict[str, Any]]:
    spec = read_graph(file).components.get(node, {})
    given = spec.get("init_parameters") or {}
    return spec.get("type"), {key: value for key, value in given.items() if key not in _INCIDENTAL}
