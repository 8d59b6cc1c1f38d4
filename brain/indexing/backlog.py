"""What the index lacks of the files on disk. It is worked out before every search, so it loads no graph."""

import time
from collections.abc import Mapping
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.results import Backlog
from brain.settings import Settings
from brain.sources.files.changes import FolderChanges, FolderScan
from brain.sources.files.nesting import FILE, FOLDER, is_mounted

LOOKING_SECONDS = 1.0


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
