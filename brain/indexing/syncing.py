"""Syncs sources into the catalog, and keeps the account of what they skipped and failed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.errors import BrainError, NotFoundError
from brain.events import OnNotice, OnProgress
from brain.pipelines.graph import Graph
from brain.pipelines.outbound import outbound_notices
from brain.results import Problem
from brain.settings import Settings
from brain.sources import registry
from brain.sources.base import PathsOutcome, SyncRun
from brain.sources.converter import FileConverter
from brain_components.text.decoding import well_formed


class Syncer:
    def __init__(self, settings: Settings, catalog: Catalog, graph: Callable[[str], Graph], notice: OnNotice) -> None:
        self._settings = settings
        self._catalog = catalog
        self._graph = graph
        self._notice = notice
        self._told_of_servers = False
        self.skipped: list[Problem] = []
        self.failed: list[Problem] = []

    def _files(self, progress: OnProgress, refetch: bool) -> FileConverter:
        graph = self._graph("ingest_files")
        if not self._told_of_servers:
            self._told_of_servers = True
            for notice in outbound_notices(graph.definition):
                self._notice(notice)
        return FileConverter(graph, self._catalog.conversions, progress, retry=refetch)

    def prepare(self, source: SourceRecord, refetch: bool, progress: OnProgress) -> SyncRun:
        files = self._files(progress, refetch)
        return SyncRun(source, self._catalog, self._settings, self._graph, files, refetch, progress, self._notice)

    def sync(
        self, source: SourceRecord, refetch: bool, progress: OnProgress, pause: Callable[[], None], *, is_new: bool
    ) -> BrainError | None:
        """Sync one source, and return the error if it could not be read at all."""
        if not self._catalog.sources.find(source.location):
            return None
        run = replace(self.prepare(source, refetch, progress), pause=pause)
        failure = None
        try:
            registry.get(source.kind).sync(run)
        except BrainError as error:
            failure = error
            was_discarded = registry.get(source.kind).is_disposable and isinstance(error, NotFoundError)
            (run.skipped if was_discarded else run.failed).append(Problem(source.location, str(error)))
        if failure and is_new and not self._catalog.copies(source).states():
            self._catalog.sources.forget(source)
        self._catalog.sources.record_sync(source, run.skipped, run.failed, finished=not failure)
        self.skipped += run.skipped
        self.failed += run.failed
        return failure

    def sync_paths(self, source: SourceRecord, paths: Collection[Path]) -> PathsOutcome:
        run = self.prepare(source, False, lambda _: None)
        outcome = registry.get(source.kind).sync_paths(run, paths)
        self.skipped += run.skipped
        self.failed += run.failed
        return outcome


def printable(problems: Sequence[Problem]) -> list[Problem]:
    return [replace(one, source=well_formed(one.source), reason=well_formed(one.reason)) for one in problems]
