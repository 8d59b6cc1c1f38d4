"""The embedder that a brain has without being told. Any choice of the user's goes before it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

from brain.atomic import replace_file
from brain.errors import GraphError
from brain.pipelines.definition import Definition, read_graph
from brain.pipelines.files import PipelineFiles
from brain.pipelines.swaps import Swap
from brain.settings import Settings

#: The swap with the default embedder of earlier releases.
EARLIER_DEFAULT = "minilm"

_GRAPHS = ("index", "search", "ask", "chat")
_EMBEDDERS = {"index": "embedder", "search": "query_embedder"}
_EARLIER_MODEL = {"model": "Xenova/all-MiniLM-L6-v2", "model_file": "onnx/model_quantized.onnx", "pooling": "mean"}
# These change how a model is run, and not which.
_INCIDENTAL = ("lazy_load", "engine", "threads")


class AutomaticSwaps:
    """Kept apart from the user's graphs, which a scratch brain shares while it has notes of its own."""

    def __init__(self, settings: Settings, files: PipelineFiles, is_older: Callable[[], bool]) -> None:
        """`is_older` tells whether an earlier release began this brain's index."""
        self._files = files
        self.is_older = is_older
        #: The swaps that `brain index` has chosen, one on each line.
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
        theirs = [self._files.swap(other) for other in others if other in self._files.swaps() or Path(other).is_file()]
        return not any(map(_changes, theirs)) and all(map(_is_earlier_default, self._edited_embedders()))

    def yielding(self, name: str, theirs: Sequence[Swap]) -> Swap:
        """The swap without the parameters that the user has set, in `theirs` or in an edited graph."""
        swap = self._files.swap(name)
        data = deepcopy(swap.data)
        for node, spec in data["components"].items():
            if "type" in spec:
                continue
            changes = self._edited(node)
            changes += [({}, other.components[node]) for other in theirs if node in other.components]
            for shipped, own in changes:
                spec["init_parameters"] = _left_alone(spec["init_parameters"], shipped, own)
        return Swap(swap.file, data)

    def add(self, name: str) -> None:
        replace_file(self.file, f"{name}\n".encode())

    def keeps_earlier_default(self, swaps: Sequence[Swap]) -> bool:
        """Whether the index, an edited graph or a swap rests on it, so that it must lie under the `swaps`."""
        changes = [change for swap in swaps for change in _changes(swap)]
        edited = self._edited_embedders()
        if any("type" in change for change in changes) or not all(map(_is_earlier_default, edited)):
            return False
        if any(change["init_parameters"].keys() & {"model", "model_file"} for change in changes):
            # A swap that names a model and not how to run it expects a published file, with mean pooling.
            return True
        return EARLIER_DEFAULT not in self._files.declined() and (bool(edited) or self.is_older())

    def beneath(self, graph: Definition, swaps: Sequence[Swap]) -> list[Swap]:
        """What to apply before the `swaps`. A graph that names the earlier default itself stays as it was written."""
        embedders = [graph.components[node] for node in _EMBEDDERS.values() if node in graph.components]
        if all(map(_is_earlier_default, embedders)) or not self.keeps_earlier_default(swaps):
            return []
        return [self._files.swap(EARLIER_DEFAULT)]

    def _edited_embedders(self) -> list[dict[str, Any]]:
        """Those in the user's copies of the graphs that are not as shipped."""
        return [own for graph, node in _EMBEDDERS.items() for _, own in self._edited(node, [graph])]

    def _edited(self, node: str, graphs: Sequence[str] = _GRAPHS) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """A component as shipped and as the user has it, from each graph in which the two differ."""
        files = (pair for pair in map(self._files.shipped_and_current, graphs) if pair[0] != pair[1])
        specs = ((_component(shipped, node), _component(current, node)) for shipped, current in files)
        return [(shipped, own) for shipped, own in specs if shipped != own]


def with_query_embedder(own: Definition, search: Callable[[], Definition]) -> Definition:
    """A graph of the user's that names the earlier default gets the present one, if `search`, the usual graph, has it.

    It could not search that index otherwise.
    """
    for name, spec in own.components.items():
        if spec["type"].endswith(".OnnxTextEmbedder") and _is_earlier_default(spec):
            usual = search().components.get(_EMBEDDERS["search"], {})
            if usual.get("type") == spec["type"] and "granite-embedding" in str(usual["init_parameters"].get("model")):
                own.components[name] = deepcopy(usual)
    return own


def _left_alone(parameters: dict[str, Any], shipped: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Those that the user has not set. None fits a component of another type."""
    if own.get("type") != shipped.get("type"):
        return {}
    usual = shipped.get("init_parameters", {}).items()
    changed = {key for key, value in own.get("init_parameters", {}).items() if (key, value) not in usual}
    return {key: value for key, value in parameters.items() if key not in changed}


def _changes(swap: Swap) -> list[dict[str, Any]]:
    return [swap.components[node] for node in _EMBEDDERS.values() if node in swap.components]


def _is_earlier_default(spec: dict[str, Any]) -> bool:
    given = {key: value for key, value in spec.get("init_parameters", {}).items() if key not in _INCIDENTAL}
    return ".embedders.onnx." in str(spec.get("type")) and given.items() <= _EARLIER_MODEL.items()


def _component(file: Path, node: str) -> dict[str, Any]:
    try:
        spec = _components(file, file.read_bytes()).get(node, {})
    except (GraphError, OSError):
        return {}
    given = spec.get("init_parameters") or {}
    return {"type": spec.get("type"), "init_parameters": {k: v for k, v in given.items() if k not in _INCIDENTAL}}


@lru_cache(maxsize=8)
def _components(file: Path, _content: bytes) -> dict[str, dict[str, Any]]:
    return read_graph(file).components
