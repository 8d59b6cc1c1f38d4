"""Reads what has changed in the folders, for a search that is waiting, and so within a time limit."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from brain.batches import batches
from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.indexing.store_writer import StoreWriter
from brain.indexing.syncing import Syncer
from brain.sources.files.changes import FolderChanges, FolderScan

READING_SECONDS = 2.0
_BATCH = 100
# More would take over half a second. They are found by keyword until `brain index` or the service embeds them.
_MOST_CHUNKS_TO_EMBED = 32


class _OutOfTime(BaseException):
    """No `Exception`, which a graph would report as the failure of the file that it is reading."""


class QuickSync:
    """Use it within a turn of the writer."""

    def __init__(self, catalog: Catalog, syncer: Syncer, writer: StoreWriter, *, notes_only: bool) -> None:
        self._catalog = catalog
        self._syncer = syncer
        self._writer = writer
        self._notes_only = notes_only
        self._embeds = catalog.index_state.is_embedded()
        self._deadline = time.monotonic() + READING_SECONDS

    def run(self, source: SourceRecord, scan: FolderScan, changes: FolderChanges) -> FolderChanges:
        """Returns what is left."""
        unread, others, needs_all = set[Path](), set[Path](), False
        for batch in batches(sorted(changes.paths), _BATCH, _BATCH, lambda _: 1):
            if time.monotonic() > self._deadline:
                unread.update(batch)
                continue
            outcome = self._syncer.sync_paths(source, batch)
            self._write(outcome.ids)
            source = self._catalog.sources.find(source.location) or source
            if not outcome.is_complete:
                needs_all = True
                (others if outcome.ids else unread).update(batch)
        if needs_all and not self._notes_only and time.monotonic() < self._deadline:
            with suppress(_OutOfTime):
                return replace(changes, paths=set(), put_off=self._sync_all(source))
        # A file that is no note may take longer than any search can wait, so it is not tried again.
        is_note = self._syncer.prepare(source, False, lambda _: None).files.is_note
        slow = {path for path in others | unread if needs_all and not is_note(path.name) and path.is_file()}
        if self._notes_only:
            unread, slow = unread | slow, set()
        scan.record(changes.put_off | slow, unread - slow)
        return replace(changes, paths=unread - slow, put_off=changes.put_off | slow)

    def _sync_all(self, source: SourceRecord) -> set[Path]:
        def check_time(*_: object) -> None:
            if time.monotonic() > self._deadline:
                raise _OutOfTime

        state = self._catalog.index_state
        try:
            return self._syncer.sync_quickly(source, check_time)
        finally:
            self._write([*(id for id, _, _ in state.outdated()), *state.orphans()])

    def _write(self, ids: Collection[str]) -> None:
        def is_long() -> bool:
            return len(ids) > _MOST_CHUNKS_TO_EMBED or sum(map(state.chunks_to_embed, ids)) > _MOST_CHUNKS_TO_EMBED

        state = self._catalog.index_state
        self._writer.run(ids, embed=self._embeds, give_way=is_long)
