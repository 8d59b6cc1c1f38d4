"""One run of `brain index`, from the sources to the store."""

import shutil
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import Timeout

from brain.catalog import Catalog
from brain.catalog.left_out import PURGING
from brain.catalog.sources import SourceRecord
from brain.errors import NotFoundError, StoreDamagedError, UsageError
from brain.events import OnNotice, OnProgress, Progress
from brain.indexing import keeping_out, purging, source_list
from brain.indexing.advice import name_guessed_encodings, offer_present_embedder
from brain.indexing.backlog import Survey
from brain.indexing.choosing import SourceChooser
from brain.indexing.keeping_out import IgnoreChanges
from brain.indexing.languages import EmbedderChoice
from brain.indexing.parallel import Helpers
from brain.indexing.quick_sync import QuickSync
from brain.indexing.store_writer import StoreWriter
from brain.indexing.syncing import Syncer, printable
from brain.indexing.up_to_date import UpToDateCheck
from brain.options import NOTION, NotionOptions
from brain.pipelines.graph import Graph
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.roles import INDEXING_ROLES
from brain.pipelines.validation import check_agreement
from brain.results import Backlog, IndexReport
from brain.settings import SCRATCH, Settings
from brain.sources import registry
from brain.sources.files import folder
from brain.sources.files.nesting import enclosing_folder
from brain.sources.files.renames import follow_renames, known_spelling
from brain_components.stores.edge import EdgeDocumentStore

# During a long sync, what has been read becomes searchable after this many seconds, and then at this interval.
_FIRST_PUBLISH_SECONDS = 10
_PUBLISH_SECONDS = 120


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
        self._chosen = dict([graphs.choose(pipeline, *INDEXING_ROLES)]) if pipeline else {}
        self._has_own_graph = bool(pipeline)
        self._syncer = Syncer(settings, catalog, self._graph, notice)

    def index(
        self,
        locations: Sequence[str],
        notion: NotionOptions | None,
        ignore: IgnoreChanges,
        *,
        keyword_only: bool,
        rebuild: bool,
        refetch: bool,
        helpers: Helpers | None = None,
    ) -> IndexReport:
        if ignore.add and not locations:
            raise UsageError("Ignore patterns belong to a folder. Name the folder too.")
        chooser = SourceChooser(self._settings, self._catalog, self._notice)
        locations = [known_spelling(self._catalog, location) for location in locations]
        named = {location: chooser.kind(location) for location in locations}

        def choose() -> list[SourceRecord]:
            sources = self._catalog.sources
            with self._catalog.database.transaction():
                keeping_out.refuse_ignored(named, ignore, self._catalog)
                chosen = chooser.remember(named, notion)
                keeping_out.apply(ignore, [one for one in chosen if one.location in named], self._catalog, self._notice)
                # Before the commit, so that no kill leaves the list without something that the catalog ignores.
                source_list.save(self._settings, self._catalog)
            # A tag holds for every source, so every source may have documents to take back.
            others = chooser.remembered(rebuild and not refetch) if not chosen or ignore.remove_tags else []
            now = {one.id: one if one.location == NOTION else sources.find(one.location) for one in (*others, *chosen)}
            return [*filter(None, now.values())]

        return self._update(
            choose, named=locations, embed=not keyword_only, rebuild=rebuild, refetch=refetch, helpers=helpers
        )

    def catch_up(self) -> None:
        """Index what a move, a restore or a crash has left out, with the vectors that the catalog has."""
        writer, state = self._writer(), self._catalog.index_state
        with suppress(Timeout), writer.turn(wait=False):
            ids = None if "" in state.behind() or not writer.can_update() else state.behind()
            writer.run(ids, embed=ids is not None and not state.totals().without_vectors)
            source_list.save(self._settings, self._catalog)

    def refresh(
        self, locations: Collection[str], give_way: Callable[[], bool], meanwhile: Callable[[], None]
    ) -> IndexReport:
        """Sync these sources. It adds none, so one that has just been removed stays so."""
        return self._update(
            lambda: [s for s in self._catalog.sources.all() if s.location in locations],
            give_way=give_way,
            meanwhile=meanwhile,
        )

    def refresh_paths(
        self, changed: Mapping[str, Collection[Path]], give_way: Callable[[], bool]
    ) -> tuple[IndexReport, set[str]]:
        """Sync these paths of these sources. Also returns the sources that still need a `refresh`."""
        started = time.monotonic()
        writer = self._writer()
        ids: set[str] = set()
        before: dict[str, str | None] = {}
        left = set(changed)
        with writer.turn(), suppress(StoreDamagedError):
            if writer.can_update():
                sources = [source for source in self._catalog.sources.all() if source.location in changed]
                outcomes = {s.location: self._syncer.sync_paths(s, changed[s.location]) for s in sources}
                ids = {id for outcome in outcomes.values() for id in outcome.ids}
                before = self._catalog.index_state.revisions(ids)
                writer.run(ids, give_way=give_way)
                left = {location for location, outcome in outcomes.items() if not outcome.is_complete}
        return self._report(before, None, writer, time.monotonic() - started, ids), left

    def read_changes(self, survey: Survey, *, in_a_sync: bool) -> Backlog:
        """Read what a survey has found, as far as a search can wait for it. It does not wait for another writer."""
        writer, left = self._writer(), {}
        with suppress(Timeout, StoreDamagedError), writer.turn(wait=in_a_sync):
            sync = QuickSync(self._catalog, self._syncer, writer, notes_only=in_a_sync)
            for source, scan, changes in survey.found if writer.can_update() else ():
                # The writer before this one may have changed or removed it.
                if changes.paths and (current := self._catalog.sources.find(source.location)):
                    left[source.id] = sync.run(current, scan, changes)
        for problem in printable([*self._syncer.failed, *writer.failed]):
            if any(Path(problem.source) in changes.paths for _, _, changes in survey.found):
                self._notice(f"{problem.source} could not be indexed: {problem.reason}.")
        return survey.backlog(left)

    def resume_embedding(self, give_way: Callable[[], bool]) -> IndexReport:
        started = time.monotonic()
        writer = self._writer()
        with writer.turn(), suppress(StoreDamagedError):
            if writer.can_update():
                writer.run(give_way=give_way)
        return self._report({}, None, writer, time.monotonic() - started, ids=())

    def reindex(self, ids: Sequence[str] | None) -> bool:
        """For a search that cannot wait: read these notes again, or with None rebuild the store from the catalog."""
        writer = self._writer()
        with suppress(Timeout), writer.turn(wait=False):
            if ids is None:
                self._notice("The index was missing or damaged, so it is being rebuilt from the catalog.")
                writer.run(rebuild=True, embed=False)
            elif writer.can_update():
                entries = self._catalog.documents.get(ids).values()
                for source in self._catalog.sources.all():
                    paths = [Path(entry.meta["file_path"]) for entry in entries if entry.source_id == source.id]
                    folder.read_again(self._syncer.prepare(source, False, self._progress), paths)
                writer.run(ids, embed=not self._catalog.index_state.totals().without_vectors)
            return True
        return False

    def _update(
        self,
        choose: Callable[[], list[SourceRecord]],
        *,
        named: Sequence[str] = (),
        embed: bool = True,
        rebuild: bool = False,
        refetch: bool = False,
        give_way: Callable[[], bool] | None = None,
        meanwhile: Callable[[], None] = lambda: None,
        helpers: Helpers | None = None,
    ) -> IndexReport:
        started = time.monotonic()
        up_to_date = UpToDateCheck(self._settings, self._catalog, self._graphs)
        is_plain = not (self._has_own_graph or rebuild or give_way)
        usual = "index" not in self._chosen
        index = self._graph("index")
        if usual:
            check_agreement(index.definition, self._graph("search").definition)
        for notice in outbound_notices(index.definition):
            self._notice(notice)
        writer = self._writer()
        writer.may_share, writer.spare_helpers = not give_way, helpers
        with writer.turn():
            before = self._catalog.index_state.revisions()
            if follow_renames(self._catalog, named, self._notice):
                # A document that has only moved counts as unchanged.
                before = {id: revision for id, (revision, _) in self._catalog.documents.revisions().items()}
            known = {source.id for source in self._catalog.sources.all()}
            sources = choose()
            snapshot = (
                up_to_date.snapshot(sources) if is_plain and isinstance(index.store(), EdgeDocumentStore) else None
            )
            pause = meanwhile if rebuild else self._publishing(writer, meanwhile)

            def progress(step: Progress) -> None:
                self._progress(step)
                if step.unit == "files":
                    writer.expect(step.total or 0)
                    writer.look_ahead()
                pause()

            errors = self._syncer.sync(
                sources, known, refetch, progress, pause, meanwhile if rebuild else writer.publish
            )
            meanwhile()
            source_list.save(self._settings, self._catalog)
            self._catalog.conversions.drop_unused()
            if self._catalog.database.fact(PURGING):
                self._purge(writer)
            is_fruitless = len(sources) == len(errors) == 1 and not isinstance(errors[0], NotFoundError)
            # A sync in the background leaves the choice to a run whose notices are read.
            if usual and not give_way and not is_fruitless:
                choice = EmbedderChoice(self._catalog, self._graphs, self._notice)
                if choice.make(embed=embed):
                    index = self._chosen["index"] = self._graphs.graph("index")
                    writer.use(index)
                offer_present_embedder(self._catalog, self._graphs, self._notice)
                snapshot = None if choice.is_postponed else snapshot
            writer.run(rebuild=rebuild, embed=embed and not is_fruitless, give_way=give_way)
            if is_fruitless:
                raise errors[0]
            report = self._report(before, None if rebuild else sources, writer, time.monotonic() - started)
            if snapshot:
                # Closing the store can still change its files.
                index.store().close()
                up_to_date.record(
                    snapshot, sources, replace(report, skipped=self._syncer.skipped), index.model_revisions()
                )
            if report.added or report.updated:
                name_guessed_encodings(self._catalog, self._notice)
            return report

    def _report(
        self,
        before: Mapping[str, str | None],
        sources: list[SourceRecord] | None,
        writer: StoreWriter,
        seconds: float,
        ids: Collection[str] | None = None,
    ) -> IndexReport:
        after = self._catalog.documents.revisions(ids)
        synced = {source.id for source in (self._catalog.sources.all() if sources is None else sources)}
        return IndexReport(
            added=sum(id not in before for id in after),
            updated=sum(id in before and before[id] != revision for id, (revision, _) in after.items()),
            removed=sum(id not in after for id in before),
            unchanged=sum(before.get(id) == revision and source in synced for id, (revision, source) in after.items()),
            chunks_embedded=writer.chunks_embedded,
            skipped=printable(self._syncer.skipped),
            failed=printable([*self._syncer.failed, *writer.failed]),
            seconds=round(seconds, 2),
        )

    def forget(self, source: SourceRecord, *, purge: bool) -> int:
        """Drop a source and return how many documents went with it."""
        writer = self._writer()
        with writer.turn():
            before = self._catalog.documents.revisions()
            if purge:
                self._scrub(source.location, purging.present_source(self._catalog, source, self._settings.home))
            outer = enclosing_folder(self._catalog, source)
            with self._catalog.database.transaction():
                if outer and registry.get(source.kind).holds_files:
                    copies = self._catalog.copies(source)
                    copies.hand_over(copies.states(), outer)
                    self._notice(f"Its notes are still part of {outer.location}. To leave them out, use --ignore.")
                keeping_out.pass_on(source, self._catalog)
                self._catalog.sources.forget(source)
                if purge:
                    self._catalog.sources.drop_removed(source.location)
            source_list.save(self._settings, self._catalog)
            self._catalog.conversions.drop_unused()
            if purge:
                self._purge(writer)
            else:
                self._remove_forgotten(writer)
            return len(before.keys() - self._catalog.documents.revisions().keys())

    def purge_removed(self, location: str) -> None:
        """Purge a source that was forgotten earlier."""
        writer = self._writer()
        with writer.turn():
            self._scrub(location)
            self._catalog.sources.drop_removed(location)
            self._purge(writer)

    def _scrub(self, location: str, *present: purging.Purged) -> None:
        home = self._settings.home
        for purged in (*present, purging.removed_source(self._catalog, location, home)):
            purging.scrub(self._catalog, home, purged, self._notice)
        self._catalog.database.set_fact(PURGING, True)

    def _writer(self) -> StoreWriter:
        return StoreWriter(self._settings, self._catalog, self._graph("index"), self._progress, self._notice)

    def _remove_forgotten(self, writer: StoreWriter) -> None:
        """Take removed documents out of the store, and put in the copies of other sources that count now."""
        index_state = self._catalog.index_state
        try:
            writer.run(index_state.stale(), embed=False)
        except StoreDamagedError as error:
            self._notice(str(error))
            return
        index_state.drop_unused_vectors()
        if stale := index_state.stale():
            self._notice(f"{len(stale):,} documents cannot be found until `brain index` has run.")

    def _purge(self, writer: StoreWriter) -> None:
        writer.run(rebuild=True, embed=False)
        self._catalog.index_state.drop_unused_vectors()
        # An evaluation may have been given a copy of the notes.
        if (scratch := self._settings.home / SCRATCH).exists():
            shutil.rmtree(scratch)
        self._catalog.database.compact()
        if any(self._settings.backups_folder.glob("*")):
            self._notice(
                f"What is in {self._settings.backups_folder} may still hold the removed text. Delete it there."
            )
        self._catalog.database.set_fact(PURGING, False)

    def _graph(self, role: str) -> Graph:
        if role not in self._chosen:
            self._chosen[role] = self._graphs.graph(role)
        return self._chosen[role]

    def _publishing(self, writer: StoreWriter, meanwhile: Callable[[], None]) -> Callable[[], None]:
        """What a sync does between its steps: `meanwhile`, and now and then indexing the keywords read so far."""
        due = time.monotonic() + _FIRST_PUBLISH_SECONDS

        def pause() -> None:
            nonlocal due
            meanwhile()
            if time.monotonic() >= due:
                writer.publish()
                due = time.monotonic() + _PUBLISH_SECONDS

        return pause
