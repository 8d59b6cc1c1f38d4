"""Runs the index graph, up to its writer, in other processes too, since splitting and encoding are Python's work."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from brain.batches import batches
from brain.catalog import Catalog
from brain.errors import BrainError
from brain.pipelines.definition import Definition, typed_specs
from brain.quick_start import speed_up_imports
from brain.settings import Settings
from brain_components.readers.folder_walk import listings

if TYPE_CHECKING:
    from brain.pipelines.graph import Graph, Outputs
    from brain_components.extraction.worker import Worker

#: Fewer documents are done before a process has started.
FEWEST_DOCUMENTS = 500
# This process writes all that they make, and cannot keep up with more.
_MOST_PROCESSES = 3
_SILENCE_SECONDS = 300
# Documents and characters.
_BATCH = (100, 200_000)
# They may be so far ahead of the writing, and no more, or the chunks would pile up in memory.
_BATCHES_AHEAD = 12

#: Each document's id, revision and length.
Batch = Sequence[tuple[str, str, int]]

_in_worker: list[tuple["Graph", Settings]] = []


def without_writer(definition: Definition, writer: str) -> Definition | None:
    """None if the graph goes on after its writer, or has a component of the user's, which may rely on one process."""
    specs = (spec for component in definition.components.values() for spec in typed_specs(component))
    is_ours = all(spec["type"].startswith(("brain_components.", "brain.components.", "haystack.")) for spec in specs)
    if not is_ours or any(one["sender"].partition(".")[0] == writer for one in definition.connections):
        return None
    components = {name: spec for name, spec in definition.components.items() if name != writer}
    connections = [one for one in definition.connections if one["receiver"].partition(".")[0] != writer]
    return replace(definition, data={"components": components, "connections": connections})


class Helpers:
    """Processes that start at once, and serve one graph and one `share`.

    Whatever goes wrong in one, its batch is handed back, to be run and reported as usual.
    """

    def __init__(self) -> None:
        from brain_components.extraction.worker import Worker

        self._workers = [Worker(keeps_state=True) for _ in range(min(_usable_cores() - 1, _MOST_PROCESSES))]
        self._graph: Future[tuple[Definition, Settings]] = Future()
        #: None tells a helper to end.
        self._waiting: SimpleQueue[Batch | None] = SimpleQueue()
        self._done: SimpleQueue[tuple[Batch, Outputs | None]] = SimpleQueue()
        self._ahead: list[Batch] = []
        self._room = threading.Semaphore(_BATCHES_AHEAD)
        for worker in self._workers:
            threading.Thread(target=self._serve, args=(worker,), name="helper", daemon=True).start()

    def load(self, definition: Definition, settings: Settings) -> None:
        self._graph.set_result((definition, settings))

    def begin(self, waiting: Callable[[], Batch]) -> None:
        """Make a start on what has been read, while the rest still is."""
        if len(self._ahead) < _BATCHES_AHEAD:
            taken = {document for batch in self._ahead for document in batch}
            for batch in _batches([one for one in waiting() if one not in taken])[: _BATCHES_AHEAD - len(self._ahead)]:
                self._ahead.append(batch)
                self._waiting.put(batch)

    def share(self, waiting: Batch) -> Iterator[tuple[Batch, "Outputs | None"]]:
        """Each batch, with what a helper has made of it, or with None if the caller is to run it."""
        wanted = set(waiting)
        taken = {document for batch in self._ahead if wanted.issuperset(batch) for document in batch}
        rest = _batches([one for one in waiting if one not in taken])
        obsolete = {id(batch) for batch in self._ahead if not wanted.issuperset(batch)}
        for batch in rest:
            self._waiting.put(batch)
        for _ in (*self._ahead, *rest):
            if id((made := self._next())[0]) not in obsolete:
                yield made

    def close(self) -> None:
        self._graph.cancel()
        for worker in self._workers:
            self._waiting.put(None)
            self._room.release()
            worker.stop()
        self._workers = []

    def _next(self) -> tuple[Batch, "Outputs | None"]:
        if self._done.empty():
            with suppress(Empty):
                return self._waiting.get_nowait() or (), None
        made = self._done.get()
        self._room.release()
        return made

    def _serve(self, worker: "Worker") -> None:
        batch = None
        try:
            with suppress(BrainError, CancelledError, OSError, ValueError):
                deque(worker.run(_import, timeout=_SILENCE_SECONDS))
                deque(worker.run(_load, *self._graph.result(), timeout=_SILENCE_SECONDS))
                while self._room.acquire() and (batch := self._waiting.get()) and self._workers:
                    (outputs,) = worker.run(_run, [id for id, _, _ in batch], timeout=_SILENCE_SECONDS)
                    self._done.put((batch, outputs))
                    batch = None
        finally:
            if batch:
                self._done.put((batch, None))
            worker.stop()


@contextmanager
def helpers_for(new_locations: Iterable[str]) -> Iterator[Helpers | None]:
    """If new folders hold many files, helpers import Haystack while this process does."""
    found = (name for one in map(Path, new_locations) if one.is_dir() for _, names in listings(one) for name in names)
    helpers = Helpers() if any(islice(found, FEWEST_DOCUMENTS, None)) else None
    try:
        yield helpers
    finally:
        if helpers:
            helpers.close()


def _batches(waiting: Batch) -> list[Batch]:
    return [*batches(waiting, *_BATCH, size=lambda document: document[2])]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _import() -> Iterator[None]:
    gc.set_threshold(200_000, 20, 20)
    speed_up_imports()
    import_module("brain.pipelines.graph")
    import_module("haystack.tools")
    yield None


def _load(definition: Definition, settings: Settings) -> Iterator[None]:
    from brain.pipelines.graph import Graph

    _in_worker.append((Graph(definition, settings), settings))
    _in_worker[0][0].run({"documents": [], "embed": False})
    yield None


def _run(ids: list[str]) -> Iterator[Any]:
    from brain.indexing.chunk_meta import documents_to_index

    graph, settings = _in_worker[0]
    catalog = Catalog(settings.catalog_file)
    with closing(catalog.database):
        documents = documents_to_index(catalog, ids)
    yield graph.run({"documents": documents, "embed": False})
