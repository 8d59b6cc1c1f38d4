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
from brain.sources.files.replacement import replace_earlier
from brain.sources.files.threads import kept_in_mail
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

    def prepare(self, source: SourceRecord, refetch: bool, progress: OnProgress, *, defer_ocr: bool = False) -> SyncRun:
        graph = self._graph("ingest_files")
        if not self._told_of_servers:
            self._told_of_servers = True
            for notice in outbound_notices(graph.definition):
                self._notice(notice)
        files = FileConverter(graph, self._catalog.conversions, progress, retry=refetch, defer_ocr=defer_ocr)
        return SyncRun(source, self._catalog, self._settings, self._graph, files, refetch, progress, self._notice)

    def sync(
        self,
        sources: Sequence[SourceRecord],
        earlier: Collection[int],
        refetch: bool,
        progress: OnProgress,
        pause: Callable[[], None],
        publish: Callable[[], None],
    ) -> list[BrainError]:
        """Sync these sources, and return the error of each that could not be read at all.

        Files are read in two passes. The first reads all text, which `publish` then makes searchable. The second does
        OCR, and settles which mail keeps its quotes. `earlier` are the ids of the sources that are not new.
        """
        runs: dict[int, tuple[SyncRun, BrainError | None]] = {}
        for source in sources:
            if self._catalog.sources.find(source.location):
                run = self.prepare(source, refetch, progress, defer_ocr=registry.get(source.kind).holds_files)
                runs[source.id] = self._sync(replace(run, pause=pause), is_new=source.id not in earlier)
                if source.id not in earlier:
                    replace_earlier(self._catalog, source, earlier, self._notice)
        if waiting := {id for id, (run, _) in runs.items() if run.files.has_deferred_ocr}:
            publish()
        mail = kept_in_mail(self._catalog)
        waiting.update(mail.outdated.values())
        present = {source.id: source for source in self._catalog.sources.all()}
        for id in [id for id in runs if id in waiting and id in present]:
            run = replace(self.prepare(present[id], refetch, progress), refetch=False, pause=pause, kept_in_mail=mail)
            runs[id] = self._sync(run, is_new=False)
        for run, _ in runs.values():
            self.skipped += run.skipped
            self.failed += run.failed
        return [failure for _, failure in runs.values() if failure]

    def _sync(self, run: SyncRun, *, is_new: bool) -> tuple[SyncRun, BrainError | None]:
        source, failure = run.source, None
        try:
            registry.get(source.kind).sync(run)
        except BrainError as error:
            failure = error
            was_discarded = registry.get(source.kind).is_disposable and isinstance(error, NotFoundError)
            (run.skipped if was_discarded else run.failed).append(Problem(source.location, str(error)))
        if failure and is_new and not self._catalog.copies(source).states():
            self._catalog.sources.forget(source)
        self._catalog.sources.record_sync(source, run.skipped, run.failed, finished=not failure)
        return run, failure

    def sync_quickly(self, source: SourceRecord, between_steps: Callable[..., None]) -> set[Path]:
        """Sync a folder without the files that are slow to read, and return those."""
        put_off: set[Path] = set()
        run = self.prepare(source, False, between_steps, defer_ocr=True)
        if failure := self._sync(replace(run, pause=between_steps, put_off=put_off), is_new=False)[1]:
            raise failure
        return put_off

    def sync_paths(self, source: SourceRecord, paths: Collection[Path]) -> PathsOutcome:
        run = self.prepare(source, False, lambda _: None)
        outcome = registry.get(source.kind).sync_paths(run, paths)
        self.skipped += run.skipped
        self.failed += run.failed
        return outcome


def printable(problems: Sequence[Problem]) -> list[Problem]:
    return [replace(one, source=well_formed(one.source), reason=well_formed(one.reason)) for one in problems]
