"""One run of `brain index`, from the sources to the store."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from brain.catalog import Catalog
from brain.catalog.sources import Kind, Source
from brain.errors import BrainError, NotFoundError, UsageError
from brain.graphs.agreement import check_agreement
from brain.graphs.graph import Graph
from brain.graphs.library import GraphLibrary
from brain.graphs.outbound import outbound_notices
from brain.indexing.advice import suggest_embedder
from brain.indexing.quiet import QUIET, Quiet
from brain.indexing.store_writer import StoreWriter
from brain.notion_options import NOTION, NotionOptions
from brain.progress import OnNotice, OnProgress, Progress
from brain.results import IndexReport, Problem
from brain.settings import Settings
from brain.sources import folder
from brain.sources.converter import FileConverter
from brain.sources.run import SyncRun
from brain_components.notion.export.detect import is_export
from brain_components.stores.edge import EdgeDocumentStore
from brain_components.text.decoding import well_formed

_ROLES = ("index", "ingest_files", "ingest_export", "ingest_notion")
# While OCR takes its time, what has been read becomes searchable after this many seconds, and then at this interval.
_FIRST_PUBLISH_SECONDS = 10
_PUBLISH_SECONDS = 120
_NOT_FILES = ("Reading Notion", "Reading the export")


class Indexer:
    def __init__(
        self,
        settings: Settings,
        catalog: Catalog,
        graphs: GraphLibrary,
        progress: OnProgress,
        notice: OnNotice,
        pipeline: str | None = None,
    ) -> None:
        self._settings = settings
        self._catalog = catalog
        self._graphs = graphs
        self._progress = progress
        self._notice = notice
        self._chosen = dict([graphs.choose(pipeline, *_ROLES)]) if pipeline else {}
        self._has_own_graph = bool(pipeline)
        self._skipped: list[Problem] = []
        self._failed: list[Problem] = []
        self._told_of_servers = False

    def index(
        self,
        paths: Sequence[Path],
        notion: NotionOptions | None,
        ignore: Sequence[str] | None,
        *,
        keyword_only: bool,
        rebuild: bool,
        refetch: bool,
    ) -> IndexReport:
        if ignore is not None and not paths:
            raise UsageError("Ignore patterns belong to a folder. Name the folder too.")
        named = {path: self._kind(path) for path in paths}
        return self._update(
            lambda: self._remember(named, notion, ignore) or self._remembered(rebuild and not refetch),
            embed=not keyword_only,
            rebuild=rebuild,
            refetch=refetch,
        )

    def refresh(self, locations: Collection[str], give_way: Callable[[], bool]) -> IndexReport:
        """Sync these sources. It adds none, so one that has just been removed stays so."""
        return self._update(
            lambda: [s for s in self._catalog.sources.all() if s.location in locations], give_way=give_way
        )

    def mend(self, ids: Sequence[str] | None) -> bool:
        """For a search that cannot wait: read these notes again, or with None rebuild the store from the catalog."""
        writer = StoreWriter(self._catalog, self._graph("index"), self._progress, self._notice)
        with suppress(Timeout), self._turn(wait=False):
            if ids is None:
                self._notice("The index was missing or damaged, so it is being rebuilt from the catalog.")
                writer.run(rebuild=True, embed=False)
            elif writer.is_in_charge():
                entries = self._catalog.documents.get(ids).values()
                for source in self._catalog.sources.all():
                    paths = [Path(entry.meta["file_path"]) for entry in entries if entry.source_id == source.id]
                    folder.read_again(self._sync_run(source, False, self._progress), paths)
                writer.update(ids)
            return True
        return False

    def _update(
        self,
        choose: Callable[[], list[Source]],
        *,
        embed: bool = True,
        rebuild: bool = False,
        refetch: bool = False,
        give_way: Callable[[], bool] | None = None,
    ) -> IndexReport:
        started = time.monotonic()
        quiet = Quiet(self._settings, self._catalog, self._graphs)
        is_plain = not (self._has_own_graph or rebuild or give_way)
        usual = "index" not in self._chosen
        index = self._graph("index")
        if usual:
            check_agreement(index.definition, self._graph("search").definition)
        for notice in outbound_notices(index.definition):
            self._notice(notice)
        writer = StoreWriter(self._catalog, index, self._progress, self._notice)
        with self._turn():
            before = self._catalog.ledger.revisions()
            known = {source.id for source in self._catalog.sources.all()}
            sources = choose()
            snapshot = quiet.snapshot(sources) if is_plain and isinstance(index.store(), EdgeDocumentStore) else None
            progress = self._progress if rebuild else self._publishing(index)
            outcomes = [self._sync(source, refetch, progress, is_new=source.id not in known) for source in sources]
            errors = [*filter(None, outcomes)]
            self._catalog.conversions.drop_unused()
            writer.run(rebuild=rebuild, embed=embed, give_way=give_way)
            if len(sources) == len(errors) == 1 and not isinstance(errors[0], NotFoundError):
                raise errors[0]
            report = self._report(before, None if rebuild else sources, writer, time.monotonic() - started)
            if snapshot:
                # Closing the store can still change its files.
                index.store().close()
                quiet.record(snapshot, sources, replace(report, skipped=self._skipped))
            if report.added:
                suggest_embedder(self._catalog, index.definition, self._notice)
            return report

    def _report(
        self, before: Mapping[str, str | None], sources: list[Source] | None, writer: StoreWriter, seconds: float
    ) -> IndexReport:
        after = self._catalog.documents.revisions()
        synced = {source.id for source in (self._catalog.sources.all() if sources is None else sources)}
        return IndexReport(
            added=sum(id not in before for id in after),
            updated=sum(id in before and before[id] != revision for id, (revision, _) in after.items()),
            removed=sum(id not in after for id in before),
            unchanged=sum(before.get(id) == revision and source in synced for id, (revision, source) in after.items()),
            chunks_embedded=writer.chunks_embedded,
            skipped=_printable(self._skipped),
            failed=_printable([*self._failed, *writer.failed]),
            seconds=round(seconds, 2),
        )

    def forget(self, source: Source, *, purge: bool) -> int:
        """Drop a source and return how many documents went with it."""
        writer = StoreWriter(self._catalog, self._graph("index"), self._progress, self._notice)
        with self._turn():
            before = self._catalog.documents.revisions()
            outer = folder.enclosing_folder(self._catalog, source)
            if outer and source.kind != "export":
                copies = self._catalog.copies(source)
                copies.hand_over(copies.states(), outer)
                self._notice(
                    f"Its notes are still part of {outer.location}. To leave them out, use a .brainignore file."
                )
            self._catalog.sources.forget(source)
            self._catalog.conversions.drop_unused()
            if purge:
                writer.run(rebuild=True, embed=False)
                self._catalog.ledger.drop_unused_vectors()
                self._catalog.database.compact()
            else:
                writer.settle()
            return len(before.keys() - self._catalog.documents.revisions().keys())

    @contextmanager
    def _turn(self, *, wait: bool = True) -> Iterator[None]:
        """One writer at a time. Searches do not wait for this, and leave out what is being changed."""
        lock = FileLock(self._settings.home / "index.lock")
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            if not wait:
                raise
            self._notice("Another `brain index` is running; waiting for it to finish.")
            lock.acquire()
        try:
            self._catalog.database.set_fact(QUIET, None)
            self._catalog.database.set_fact("unsettled", True)
            yield
        finally:
            lock.release()

    def _graph(self, role: str) -> Graph:
        if role not in self._chosen:
            self._chosen[role] = self._graphs.graph(role)
        return self._chosen[role]

    def _files(self, progress: OnProgress, refetch: bool) -> FileConverter:
        graph = self._graph("ingest_files")
        if not self._told_of_servers:
            self._told_of_servers = True
            for notice in outbound_notices(graph.definition):
                self._notice(notice)
        return FileConverter(graph, self._catalog.conversions, progress, retry=refetch)

    def _publishing(self, index: Graph) -> OnProgress:
        """Passes progress on, and now and then puts the keywords of what has been read so far into the store."""
        due: float | None = None

        def progress(step: Progress) -> None:
            nonlocal due
            self._progress(step)
            if not step.stage.startswith("Reading") or step.stage in _NOT_FILES or step.done == step.total:
                return
            due = due or time.monotonic() + _FIRST_PUBLISH_SECONDS
            if time.monotonic() >= due:
                # Whatever goes wrong here is met again, and reported, at the end of the run.
                with suppress(BrainError):
                    StoreWriter(self._catalog, index, self._progress, self._notice).run(rebuild=False, embed=False)
                self._catalog.database.set_fact("unsettled", True)
                due = time.monotonic() + _PUBLISH_SECONDS

        return progress

    def _kind(self, path: Path) -> Kind:
        if "\ufffd" in well_formed(str(path)):
            raise UsageError(f"The name of {well_formed(str(path))} is not valid Unicode. Rename it.")
        if path.is_relative_to(self._settings.home / "memory"):
            raise UsageError(f"{path} is the brain's memory, which must not pass for notes. Copy out what you want.")
        if path.exists():
            return "export" if is_export(path) else "folder" if path.is_dir() else "file"
        if known := self._catalog.sources.find(str(path)):
            return known.kind
        raise NotFoundError(f"{path} does not exist. Check the path.")

    def _remember(
        self, named: dict[Path, Kind], notion: NotionOptions | None, ignore: Sequence[str] | None
    ) -> list[Source]:
        """The sources that were named, and those inside the folders among them."""
        sources = self._catalog.sources
        chosen: dict[int, Source] = {}
        for path, kind in named.items():
            known = sources.find(str(path))
            if known and known.kind != kind and "export" in (kind, known.kind):
                sources.forget(known)
            options: dict[str, Any] | None = None if ignore is None else {"ignore": [*filter(None, ignore)]}
            source = sources.remember(kind, str(path), options)
            folder.take_over(self._catalog, source)
            chosen[source.id] = source
            chosen |= {inner.id: inner for inner in sources.all() if path in Path(inner.location).parents}
        if notion:
            known = sources.find(NOTION)
            source = sources.remember("notion", NOTION, notion.remembered(known.options if known else {}))
            chosen[source.id] = replace(source, options=source.options | notion.for_this_run())
        return list(chosen.values())

    def _remembered(self, at_hand_only: bool) -> list[Source]:
        """Every source; for a rebuild, only those on this machine, since it must work without Notion or a drive."""
        sources = self._catalog.sources.all()
        if not sources:
            self._notice("There are no sources yet. Add one with `brain index FOLDER` or `brain index --notion`.")
        return [s for s in sources if not at_hand_only or (s.kind != "notion" and Path(s.location).exists())]

    def _sync_run(self, source: Source, refetch: bool, progress: OnProgress) -> SyncRun:
        files = self._files(progress, refetch)
        return SyncRun(source, self._catalog, self._settings, self._graph, files, refetch, progress, self._notice)

    def _sync(self, source: Source, refetch: bool, progress: OnProgress, *, is_new: bool) -> BrainError | None:
        """Sync one source, and return the error if it could not be read at all."""
        if not self._catalog.sources.find(source.location):
            return None
        run = self._sync_run(source, refetch, progress)
        failure = None
        try:
            _sync_function(source.kind)(run)
        except BrainError as error:
            failure = error
            # People delete a download once it is indexed, and that is no fault.
            deleted_download = source.kind == "export" and isinstance(error, NotFoundError)
            (run.skipped if deleted_download else run.failed).append(Problem(source.location, str(error)))
        if failure and is_new and not self._catalog.copies(source).states():
            self._catalog.sources.forget(source)
        self._catalog.sources.record_sync(source, _printable(run.skipped), _printable(run.failed), finished=not failure)
        self._skipped += run.skipped
        self._failed += run.failed
        return failure


def _sync_function(kind: Kind) -> Callable[[SyncRun], None]:
    if kind == "notion":
        from brain.sources import notion

        return notion.sync
    if kind == "export":
        from brain.sources import export

        return export.sync
    return folder.sync


def _printable(problems: Sequence[Problem]) -> list[Problem]:
    return [replace(one, source=well_formed(one.source), reason=well_formed(one.reason)) for one in problems]
