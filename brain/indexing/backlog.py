"""What the index lacks of the files on disk. It is worked out before every search, so it loads no graph."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.errors import BrainError
from brain.results import Backlog
from brain.settings import Settings
from brain.sources.files.changes import FolderChanges, FolderScan, listed_entries
from brain.sources.files.nesting import FILE, FOLDER, is_mounted

LOOKING_SECONDS = 1.0
# Fewer files are looked at before another process has started.
_FEWEST_FOR_A_PROCESS = 15_000


class Survey:
    """One look at every folder and file that is a source."""

    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self._catalog = catalog
        deadline, began = time.monotonic() + LOOKING_SECONDS, time.thread_time()
        self.found: list[tuple[SourceRecord, FolderScan, FolderChanges]] = []
        for source in catalog.sources.all():
            if source.kind in (FOLDER, FILE) and Path(source.location).exists() and is_mounted(source):
                scan = FolderScan(catalog, settings, source, deadline)
                self.found.append((source, scan, scan.changes()))
        self._seconds = time.thread_time() - began

    @property
    def has_changes(self) -> bool:
        return any(changes.paths for _, _, changes in self.found)

    def backlog(self, after_reading: Mapping[int, FolderChanges] | None = None) -> Backlog:
        """`after_reading` has, by a source's id, what is left of its changes."""
        left = {source.location: (after_reading or {}).get(source.id, changes) for source, _, changes in self.found}
        return Backlog(
            changed=sorted(str(path) for changes in left.values() for path in changes.paths),
            put_off=sorted(str(path) for changes in left.values() for path in changes.put_off),
            unchecked=[location for location, changes in left.items() if not changes.is_complete],
            documents=self._catalog.index_state.unwritten(),
            sources=[location for location, one in left.items() if one.paths or one.put_off or not one.is_complete],
            seconds=self._seconds,
        )


def is_current_meanwhile(settings: Settings, catalog: Catalog, meanwhile: Callable[[], object]) -> bool:
    """With many files: whether another process finds no backlog, while this one does `meanwhile`. Else False."""
    if listed_entries(catalog) < _FEWEST_FOR_A_PROCESS:
        return False
    from brain_components.extraction.worker import Worker

    worker = Worker()
    try:
        with ThreadPoolExecutor(1) as pool:
            verdicts = pool.submit(list, worker.run(_is_current, settings, timeout=5 * LOOKING_SECONDS))
            meanwhile()
            try:
                return verdicts.result() == [True]
            except BrainError:
                return False
    finally:
        worker.stop()


def _is_current(settings: Settings) -> Iterator[bool]:
    catalog = Catalog(settings.catalog_file)
    with closing(catalog.database):
        backlog = Survey(settings, catalog).backlog()
    yield not backlog
