"""The `Brain` object, which every front end calls. Each method imports what it needs, so that starting is quick."""

import os
import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from brain.client.service_client import ServiceClient
from brain.errors import BrainError, CatalogError, NotFoundError
from brain.events import AnswerListener, OnNotice, OnProgress, index_behind, summary_progress
from brain.options import Filters, NotionOptions, notion_id, several
from brain.results import (
    Aggregate,
    Answer,
    Backlog,
    Backup,
    Check,
    FullNote,
    Group,
    Hit,
    IndexReport,
    Links,
    LinkTarget,
    Note,
    NoteMap,
    Picture,
    Related,
    Rows,
    SourceInfo,
    Status,
    Table,
    Task,
)
from brain.settings import RESTORING, Settings

if TYPE_CHECKING:
    from brain.catalog import Catalog
    from brain.chat.conversations import Conversations
    from brain.indexing.indexer import Indexer
    from brain.notes.changes import Changes
    from brain.notes.memory import Memory
    from brain.notes.own_notes import Notes
    from brain.pipelines.library import GraphLibrary
    from brain.search.searcher import Searcher
    from brain.search.selection import Selection
    from brain.sources.files.uploads import Uploads

StrPath = str | os.PathLike[str]


class Brain:
    """A person's indexed notes.

    ```python
    with Brain() as brain:
        brain.index("~/notes")
        print(brain.ask("What do tyres cost for the van?").answer)
    ```

    `home` and `profile` default to BRAIN_HOME and BRAIN_PROFILE. Notices go to `on_notice`, or else to the log. Where a
    method takes `pipeline`, that is the name or the file of a graph to run in place of the usual one. With
    `use_service`, searches and questions go to `brain serve` when that runs.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        profile: str | None = None,
        *,
        on_notice: OnNotice | None = None,
        use_service: bool = True,
    ) -> None:
        self._settings = Settings.locate(home, profile)
        self._notice: OnNotice = on_notice or _log
        self._use_service = use_service
        self._open: Catalog | None = None
        self._opening = threading.RLock()
        #: What is called before anything reads the notes, and the remedy for what it leaves. The service has its own.
        self.before_reading: Callable[[OnNotice], Backlog] = self.read_changes
        self.backlog_remedy = "Run `brain index`."
        if os.path.lexists(self.home / RESTORING):
            from brain.recovery.backups import complete_restore

            complete_restore(self._settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def home(self) -> Path:
        """The folder of this profile."""
        return self._settings.home

    @property
    def root(self) -> Path:
        """BRAIN_HOME, which all profiles share."""
        return self._settings.root

    @property
    def profile(self) -> str | None:
        return self._settings.profile

    @property
    def settings(self) -> Settings:
        return self._settings

    @cached_property
    def pipelines(self) -> "GraphLibrary":
        from brain.pipelines.library import GraphLibrary

        return GraphLibrary(self._settings, self._is_older)

    def _is_older(self) -> bool:
        """A scratch brain embeds as its owner does. A catalog that cannot be read is reported by whatever needs it."""
        from brain.catalog import Catalog

        file = Settings(self.root, self.profile).catalog_file
        with suppress(CatalogError):
            if file.is_file() and file == self._settings.catalog_file:
                return self._catalog.index_state.is_older()
            if file.is_file():
                with closing((catalog := Catalog(file)).database):
                    return catalog.index_state.is_older()
        return False

    @cached_property
    def conversations(self) -> "Conversations":
        from brain.chat.conversations import Conversations

        parts = self.pipelines, self.changes, self.memory, self._reindex, self._up_to_date, self._notice
        return Conversations(self._settings, lambda: self._catalog, *parts)

    @cached_property
    def notes(self) -> "Notes":
        from brain.notes.own_notes import Notes

        return Notes(self._settings, lambda: self._catalog, self.changes, self._notice)

    @cached_property
    def memory(self) -> "Memory":
        from brain.notes.memory import Memory

        def ask_model(prompt: str) -> str | None:
            from brain.chat.agent_run import complete

            return complete(self.pipelines, prompt, self._notice)

        return Memory(self._settings, self.changes, ask_model)

    @cached_property
    def changes(self) -> "Changes":
        from brain.notes.changes import Changes

        def publish(file: Path) -> None:
            from brain.notes import publishing

            publishing.publish(file, self._settings, self._catalog, self.pipelines, self._notice)

        def run_tool(call: dict[str, Any]) -> str:
            from brain.chat.agent_run import run_approved

            return run_approved(self.pipelines, call)

        return Changes(self.home, lambda: self._catalog, publish, run_tool)

    @property
    def uploads(self) -> "Uploads":
        from brain.sources.files.uploads import Uploads

        return Uploads(self._settings, self.source_locations)

    def twin(self, on_notice: OnNotice | None = None) -> "Brain":
        """Another object over the same notes, with graphs of its own. It does its work without `brain serve`."""
        other = Brain(self.root, on_notice=on_notice or self._notice, use_service=False)
        other._settings = self._settings
        return other

    def scratch(self, name: str) -> "Brain":
        """A brain for experiments, kept inside this one's folder. It shares the graphs and settings, but no notes."""
        from brain.settings import ScratchSettings

        other = self.twin()
        other._settings = ScratchSettings(self._settings.root, self._settings.profile, name)
        return other

    def close(self) -> None:
        """Let go of the catalog and the store. Using the object again opens them again."""
        for part in filter(None, map(vars(self).get, ("pipelines", "conversations"))):
            part.close()
        if catalog := self._open:
            self._open = None
            catalog.database.close()
        if cache := sys.modules.get("brain.connections.cache"):
            cache.forget(self._settings.catalog_file)

    def free_models(self) -> None:
        """Let go of the graphs, the store and every model in this process. The next search loads them again."""
        from brain_components.inference import engines, pair_model

        self.pipelines.close()
        engines.unload()
        pair_model.unload()

    def index(
        self,
        *paths: StrPath | SourceInfo,
        notion: NotionOptions | bool = False,
        ignore: Sequence[str] | None = None,
        ignore_tags: Sequence[str] = (),
        unignore: Sequence[str] = (),
        unignore_tags: Sequence[str] = (),
        keyword_only: bool = False,
        rebuild: bool = False,
        refetch: bool = False,
        pipeline: StrPath | None = None,
        on_progress: OnProgress | None = None,
    ) -> IndexReport:
        """Remember each folder, file or Notion export as a source and sync it. With none named, sync every source.

        A path may also be an address that a plugin reads, such as `imap://…`, or one of `sources()`.

        `ignore` holds patterns as in `.gitignore`, for the folders named, and `ignore_tags` hold for every source. Both
        add to those given before, until `unignore` or `unignore_tags` names them. `rebuild` remakes the index from the
        catalog, and `refetch` reads every source again.
        """
        from brain.indexing.up_to_date import UpToDateCheck

        resolved = [*map(_location, paths)]
        ignoring = [several(given or ()) for given in (ignore, unignore, ignore_tags, unignore_tags)]
        if not (notion or rebuild or refetch or pipeline or any(ignoring)):
            up_to_date = UpToDateCheck(self._settings, self._catalog, self.pipelines)
            if report := up_to_date.report(resolved, keyword_only=keyword_only):
                return report
        from brain.indexing.parallel import helpers_for

        with helpers_for(set(resolved).difference(self.source_locations())) as helpers:
            from brain.indexing.keeping_out import IgnoreChanges

            return self._indexer(on_progress, pipeline).index(
                resolved,
                NotionOptions() if notion is True else notion or None,
                IgnoreChanges(*ignoring),
                keyword_only=keyword_only,
                rebuild=rebuild,
                refetch=refetch,
                helpers=helpers,
            )

    def refresh(
        self, *sources: str, give_way: Callable[[], bool] = lambda: False, meanwhile: Callable[[], None] = lambda: None
    ) -> IndexReport:
        """Sync those of these sources that are still remembered. Embedding stops early once `give_way` is true.

        `meanwhile` is called between files and pages, and may call `refresh_paths`. Since the sync around it can then
        put back what it had read before, refresh those paths once more afterwards.
        """
        return self._indexer(None, None).refresh(sources, give_way, meanwhile)

    def refresh_paths(
        self, changed: Mapping[str, Collection[Path]], *, give_way: Callable[[], bool] = lambda: False
    ) -> tuple[IndexReport, set[str]]:
        """Sync just the notes at or under these paths, given for each source's location. A path may be gone.

        Also returns the sources that still need a `refresh`, as after a change to a PDF, an embed or a `.brainignore`.
        """
        return self._indexer(None, None).refresh_paths(changed, give_way)

    def is_embedded(self) -> bool:
        """False for a brain that has been indexed by keyword only."""
        return self._catalog.index_state.is_embedded()

    def backlog(self) -> Backlog:
        """Look at the folders and files for changes, for a second at most, and read none."""
        from brain.indexing.backlog import Survey

        return Survey(self._settings, self._catalog).backlog()

    def read_changes(self, on_notice: OnNotice | None = None, *, in_a_sync: bool = False) -> Backlog:
        """Look, and read what has changed for two seconds at most, as every search does first. Returns what is left.

        Give `in_a_sync` when calling from the `meanwhile` of a `refresh`.
        """
        from brain.indexing.backlog import Survey

        survey, notice = Survey(self._settings, self._catalog), on_notice or self._notice
        try:
            if survey.has_changes:
                return self._indexer(None, None, notice).read_changes(survey, in_a_sync=in_a_sync)
        except BrainError as error:
            notice(str(error))
        return survey.backlog()

    def resume_embedding(self, *, give_way: Callable[[], bool] = lambda: False) -> IndexReport:
        """Take up the embedding that gave way, without looking at any source."""
        return self._indexer(None, None).resume_embedding(give_way)

    def search(
        self,
        query: str,
        *,
        k: int | None = None,
        mode: str | None = None,
        rerank: bool = False,
        filters: Filters | None = None,
        pipeline: StrPath | None = None,
        on_notice: OnNotice | None = None,
        tell_unknown_words: bool = False,
    ) -> list[Hit]:
        """The best passage of each of the best `k` documents. `mode` is "hybrid", "keyword" or "semantic".

        With `tell_unknown_words`, a notice names the words of the query that no note has.
        """
        notice = on_notice or self._notice
        options: dict[str, Any] = {"filters": filters or Filters(), "k": k, "mode": mode, "rerank": rerank}
        if self._use_service and not (pipeline or tell_unknown_words):
            hits = ServiceClient(self.home, notice).search(query, **options)
            if hits is not None:
                return hits
        with self._searching(notice, pipeline, options) as searcher:
            return searcher.search(query, tell_unknown_words)

    def ask(
        self,
        question: str,
        *,
        k: int | None = None,
        mode: str | None = None,
        rerank: bool = False,
        filters: Filters | None = None,
        pipeline: StrPath | None = None,
        use_model: bool = True,
        on_text: Callable[[str], None] | None = None,
        on_notice: OnNotice | None = None,
        on_progress: OnProgress | None = None,
    ) -> Answer:
        """A cited answer from the best `k` documents, or from all of a table or of what is to be summarised.

        `on_text` receives the answer as it is written, in checked pieces that add up to it. If the model breaks off or
        takes back what it began with, the last piece is the whole answer, after a blank line.
        """
        listener = AnswerListener(on_text, on_notice or self._notice)
        options: dict[str, Any] = {"filters": filters or Filters(), "k": k, "mode": mode, "rerank": rerank}
        if self._use_service and not pipeline:
            listeners: dict[str, Any] = {"on_text": listener.text, "on_progress": on_progress}
            answer = ServiceClient(self.home, listener.notice).ask(
                question, use_model=use_model, **listeners, **options
            )
            if answer is not None:
                return answer
        streaming = listener.text if on_text and not listener.shown else None
        with summary_progress(on_progress), self._searching(listener.notice, pipeline, options) as searcher:
            answer = searcher.ask(question, use_model, streaming)
        listener.finish(answer.answer)
        return replace(answer, notices=listener.notices)

    def summarize(
        self,
        *references: StrPath,
        filters: Filters | None = None,
        pipeline: StrPath | None = None,
        use_model: bool = True,
        on_notice: OnNotice | None = None,
        on_progress: OnProgress | None = None,
    ) -> Answer:
        """A cited summary of all that is named, as far as it passes the filters, or else of all that passes them.

        A reference is an id, a path, a title or a Notion link, or the name of a folder or a tag. If it could mean
        several things, the answer lists them, and is not `found`.
        """
        notices: list[str] = []

        def notice(text: str) -> None:
            notices.append(text)
            (on_notice or self._notice)(text)

        options = {"filters": filters or Filters(), "k": None, "mode": None, "rerank": False}
        with summary_progress(on_progress), self._searching(notice, pipeline, options) as searcher:
            answer = searcher.summarize(several(references), use_model)
        return replace(answer, notices=notices)

    summarise = summarize

    def tasks(self, filters: Filters | None = None, *, done: bool = False) -> list[Task]:
        """The open checkboxes and TODO items of the documents that pass, the soonest due first, or else the `done`."""
        from brain.search.tasks import list_tasks

        self._look(self._notice)
        return list_tasks(
            self._catalog, filters or Filters(), done, lambda ids: self._reindex(ids, self._notice), self._notice
        )

    def sql(self, query: str | None = None, *, timeout: float = 10) -> Rows:
        """Run one read-only statement, for at most `timeout` seconds. Without one, list the tables and columns."""
        from brain.search.sql import run_sql

        self._look(self._notice)
        return run_sql(self._catalog, query, timeout, lambda ids: self._reindex(ids, self._notice), self._notice)

    def aggregate(
        self, function: str, property: str, filters: Filters | None = None, *, by: str | None = None
    ) -> list[Aggregate]:
        """The "sum", "avg", "min" or "max" of a property in the documents that pass, or `by` each value of another."""
        from brain.search.aggregates import aggregate

        return aggregate(self._catalog, self._select(filters), function, property, by, self._notice)

    def documents(self, filters: Filters | None = None, *, sort: str = "title", descending: bool = False) -> list[Note]:
        """Every document that passes the filters, sorted by a property or by title, date or modified."""
        from brain.search import build_results

        return [build_results.note(entry) for entry in self._select(filters).sorted(sort, descending=descending)]

    def groups(self, by: str, filters: Filters | None = None) -> list[Group]:
        """How many of the documents that pass have each value of a property, or each tag."""
        return self._select(filters).groups(by)

    def tables(self) -> list[Table]:
        """The Notion databases, each with its rows."""
        from brain.search.tables import tables

        return tables(self._select(None).sorted("title", descending=False))

    def show(self, reference: str, *, live: bool = False) -> FullNote:
        """One document with its text, by id, path, title or Notion link. `live` reads the page from Notion now."""
        from brain.search import build_results
        from brain.search.lookup import find_document

        if not live:
            self._look(self._notice)
            return build_results.full_note(find_document(self._catalog, reference))
        from brain.sources.notion import source as notion

        id = notion_id(reference)
        return build_results.full_note(notion.read_page(self.pipelines.graph("ingest_notion"), id))

    def links(self, reference: StrPath) -> Links:
        """What a document links to, what links to it, and its links that lead nowhere."""
        from brain.connections.links import links_of

        self._look(self._notice)
        return links_of(self._catalog, os.fspath(reference))

    def resolve_links(self, id: str, written: Sequence[str]) -> dict[str, LinkTarget]:
        """Where links in this document lead. Each is a wikilink with its brackets, or a Markdown destination.

        One that leads to no document is left out.
        """
        from brain.connections.links import resolve_links

        self._look(self._notice)
        return resolve_links(self._catalog, id, written)

    def related(self, reference: StrPath, *, k: int | None = None, pipeline: StrPath | None = None) -> list[Related]:
        """Up to `k` notes that belong with a document, the nearest first, each with a reason. No model is loaded."""
        from brain.connections.related import related_to

        self._look(notice := self._notice)
        graph = self.pipelines.choose(_name(pipeline), "related")[1]
        return related_to(self._catalog, graph, os.fspath(reference), k, lambda ids: self._reindex(ids, notice), notice)

    def duplicates(self) -> list[list[Note]]:
        """The groups of near copies, the largest first. Nothing is deleted."""
        from brain.connections.duplicates import duplicates

        self._look(self._notice)
        return duplicates(self._catalog)

    def map(self, filters: Filters | None = None) -> NoteMap:
        """The notes on a plane, grouped by subject. Filters hide points, and move none."""
        from brain.connections.note_map import note_map

        if filters:
            shown = {entry.id for entry in self._select(filters).entries}
            return note_map(self._catalog, shown)
        self._look(self._notice)
        return note_map(self._catalog, None)

    def revisit(self, k: int = 5) -> list[Related]:
        """Notes of more than 30 days ago that are worth seeing again, each with a reason. They change once a day."""
        from brain.connections.revisit import revisit

        self._look(self._notice)
        return revisit(self._catalog, k, date.today())

    def connect_notion(self, token: str) -> str:
        """Check a token with Notion, save it in this profile's `.env`, and return the workspace's name."""
        from brain.sources.notion.token import connect

        return connect(token, self._settings, self.pipelines.graph("ingest_notion"))

    def notion_token(self) -> Literal["saved", "elsewhere"] | None:
        """Where the token is: "saved" in this profile, "elsewhere" such as in the environment, or None."""
        from brain.sources.notion.token import place

        return place(self._settings)

    def disconnect_notion(self) -> None:
        """Delete the token that this profile has saved. The pages that were synced stay."""
        from brain.sources.notion.token import disconnect

        disconnect(self._settings)

    def picture(self, id: str, target: str | None = None) -> Picture:
        """The picture that a document shows as `target`, or that it is. Only its own source is looked in."""
        from brain.sources.pictures import find_picture

        return find_picture(self._catalog, id, target)

    def attached_pictures(self, id: str) -> list[str]:
        """The names of the pictures of a page in a Notion export, whose text does not show them."""
        from brain.sources.pictures import attached_pictures

        return attached_pictures(self._catalog, id)

    def sources(self) -> list[SourceInfo]:
        from brain.search import status

        return status.describe_sources(self._catalog)

    def ignored_tags(self) -> list[str]:
        return self._catalog.left_out.tags()

    def source_locations(self) -> list[str]:
        """Each source's path or address, or "notion". Quicker than `sources`, which counts their documents."""
        return [source.location for source in self._catalog.sources.all()]

    def watched_paths(self) -> dict[str, Path | None]:
        """For each source's location, the path whose changes call for a `refresh`. None must be asked at intervals."""
        from brain.sources import registry

        return {s.location: registry.get(s.kind).watch(s.location) for s in self._catalog.sources.all()}

    def remove_source(self, source: StrPath, *, purge: bool = False) -> int:
        """Forget a source, and return how many documents went with it. Its files are not touched.

        With `purge`, the index and the catalog are written anew, so that no trace of removed text stays in their files,
        and the answers that drew on it are blanked in conversations and logs. A source that is already forgotten can
        still be purged.
        """
        from brain.search.lookup import find_removed, find_source

        try:
            found = find_source(self._catalog, os.fspath(source))
        except NotFoundError:
            if not (purge and (location := find_removed(self._catalog, os.fspath(source)))):
                raise
            self._indexer(None, None).purge_removed(location)
            return 0
        removed = self._indexer(None, None).forget(found, purge=purge)
        self.uploads.discard(found.location)
        return removed

    def clip(self, url: str, *, title: str | None = None, tags: Sequence[str] | str = ()) -> Note:
        """Save the article at a web address as one of the brain's own notes, searchable at once.

        An address has one note. Clipping it again brings that up to date, unless its text has been edited, and a notice
        says which.
        """
        from brain.notes.clipping import clip

        return clip(url, title, several(tags), self.notes, self.changes, self._notice)

    def backup(self, file: StrPath) -> Backup:
        """Write all of this profile that cannot be rebuilt to one zip file, without tokens."""
        from brain.recovery.backups import back_up

        self.changes.settle()
        made = back_up(self._settings, self._catalog, Path(file).expanduser().resolve())
        if not self.profile and (others := sorted(one.name for one in (self.root / "profiles").glob("*"))):
            self._notice(f"Each profile needs a backup of its own, with --profile: {', '.join(others)}.")
        return made

    def restore(self, file: StrPath, *, force: bool = False, on_progress: OnProgress | None = None) -> Backup:
        """Check a backup and bring back the brain in it. Only `force` replaces a brain, which is then kept aside."""
        from brain.recovery.backups import restore

        self.close()
        done = restore(self._settings, Path(file).expanduser().resolve(), force, self._notice)
        vars(self).pop("pipelines", None)
        vars(self).pop("conversations", None)
        try:
            self._indexer(on_progress, None).catch_up()
        except BrainError as error:
            self._notice(f"The brain is restored, but its index is not built yet: {error} Then run `brain index`.")
        return done

    def status(self) -> Status:
        from brain.search import status

        return status.describe(self._settings, self._catalog, self.pipelines)

    def doctor(self, *only: str) -> list[Check]:
        """Check the graphs, the embedder, the index, Ollama and Notion, or `only` those named. It downloads nothing."""
        from brain.doctor import examine

        return list(examine(self._settings, lambda: self._catalog, self.pipelines, only))

    @property
    def _catalog(self) -> "Catalog":
        """It is opened again if another process has replaced the file, as a restore does."""
        with self._opening:
            if self._open is None or not self._open.database.is_current():
                from brain.recovery.opening import open_catalog

                if self._open and not self.home.exists():
                    raise CatalogError(f"{self.home} has been moved or deleted. Start again with BRAIN_HOME set anew.")
                if stale := self._open:
                    self._open = None
                    stale.database.close()
                self._open = open_catalog(self._settings, self._notice)
            return self._open

    def _look(self, notice: OnNotice) -> bool:
        """Returns whether changes are left unread."""
        if backlog := self.before_reading(notice):
            notice(f"This may be out of date: {backlog}. {self.backlog_remedy}")
        return bool(backlog)

    def _up_to_date(self, notice: OnNotice, *, has_looked: bool = False) -> AbstractContextManager[None]:
        """Bring the index up to date, for the graph that runs in the block."""
        if self._catalog.index_state.behind():
            try:
                self._indexer(None, None, notice).catch_up()
            except BrainError as error:
                notice(f"The index lacks some documents: {error} Then run `brain index`.")
        return index_behind(not has_looked and self._look(notice))

    def _select(self, filters: Filters | None) -> "Selection":
        from brain.search.selection import Selection

        self._look(self._notice)
        return Selection(self._catalog, filters or Filters(), self._notice)

    @contextmanager
    def _searching(self, notice: OnNotice, pipeline: StrPath | None, options: dict[str, Any]) -> Iterator["Searcher"]:
        from brain.indexing.backlog import is_current_meanwhile

        # A first search spends longer on imports than on looking at the files.
        has_looked = "haystack" not in sys.modules and is_current_meanwhile(
            self._settings, self._catalog, lambda: import_module("brain.search.searcher")
        )
        from brain.search.searcher import Request, Searcher

        request = Request(pipeline=_name(pipeline), **options)
        with self._up_to_date(notice, has_looked=has_looked):
            yield Searcher(self._catalog, self.pipelines, request, notice, lambda ids: self._reindex(ids, notice))

    def _reindex(self, ids: Sequence[str] | None, notice: OnNotice) -> bool:
        return self._indexer(None, None, notice).reindex(ids)

    def _indexer(
        self, on_progress: OnProgress | None, pipeline: StrPath | None, notice: OnNotice | None = None
    ) -> "Indexer":
        from brain.indexing.indexer import Indexer

        progress = on_progress or (lambda _: None)
        return Indexer(self._settings, self._catalog, self.pipelines, progress, notice or self._notice, _name(pipeline))


def _log(notice: str) -> None:
    import logging

    logging.getLogger("brain").warning(notice)


def _location(given: StrPath | SourceInfo) -> str:
    if isinstance(given, SourceInfo):
        return given.source
    # A scheme has at least two letters, which tells it from a Windows drive.
    if isinstance(given, str) and re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", given):
        return given
    return str(Path(given).expanduser().resolve())


def _name(pipeline: StrPath | None) -> str | None:
    return None if pipeline is None else os.fspath(pipeline)
