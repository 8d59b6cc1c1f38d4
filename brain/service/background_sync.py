"""Keeps the index in step with its sources for as long as the service runs."""

import logging
import math
import threading
import time
from collections.abc import Callable, Collection, Set
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from brain import Brain, BrainError, IndexReport
from brain.events import OnNotice
from brain.results import Backlog
from brain.service.lifetime import Lifetime
from brain.service.watcher import Watcher

logger = logging.getLogger(__name__)

_SURVEY_SECONDS = 1
# Network drives and linked folders report no changes.
_RESCAN_SECONDS = 600
_RETRY_SECONDS = 30
# A watcher has told of a change by then. Where looking takes longer, a search relies on the watchers.
_WATCHER_SECONDS = 0.1
_WAITING_SECONDS = 1.5
# Stands among the locations for the folder of the user's graphs.
_GRAPHS = ""


class BackgroundSync:
    def __init__(
        self,
        brain: Brain,
        poll_seconds: float,
        on_report: Callable[[IndexReport], None],
        notice: OnNotice,
        *,
        lifetime: Lifetime | None = None,
        starts_embedding: bool = True,
    ) -> None:
        """Without `starts_embedding`, a brain that was indexed by keyword only stays so."""
        self._busy = partial(lifetime.busy, is_request=False) if lifetime else nullcontext
        self._starts_embedding = starts_embedding
        self._brain = brain
        self._poll_seconds = poll_seconds
        self._on_report = on_report
        self._notice = notice
        #: By the location of their source.
        self._watchers: dict[str, Watcher] = {}
        #: The sources to look over in full, and the paths that have changed in each.
        self._changed: set[str] = set()
        self._saved: dict[str, set[Path]] = {}
        #: Whether embedding gave way before it was done.
        self._is_behind = False
        #: The searches that wait for changes to be read, and since when the first of them has.
        self._waiting: list[Future[Backlog]] = []
        self._waiting_since = math.inf
        #: What the last look for changes left.
        self._backlog = Backlog()
        #: Whether a round has work in hand, and whether one has failed since the last rescan.
        self._is_working = self._has_failed = False
        self._mutex = threading.Lock()
        self._wake = threading.Event()
        self._stopped = threading.Event()
        #: When each job is next due, by `time.monotonic`.
        self._due = {"rescan": time.monotonic() + _RESCAN_SECONDS, "poll": 0.0}
        self._thread = threading.Thread(target=self._run, name="background_sync", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, patience: float) -> bool:
        """Returns whether the work in hand ended in time. If not, it is safe to exit all the same."""
        self._stopped.set()
        self._wake.set()
        self._thread.join(patience)
        return not self._thread.is_alive()

    def wait_for_changes(self, look: Callable[[], Backlog]) -> Backlog:
        """For a search, in its own thread: have what has changed read, for as long as it can wait. Returns the rest."""
        if self._backlog.seconds > _WATCHER_SECONDS and not self._backlog:
            time.sleep(_WATCHER_SECONDS)
            if not (self._is_working or self._wake.is_set()):
                return self._backlog
        backlog = self._backlog = look()
        if backlog.changed or backlog.documents:
            with self._mutex:
                self._waiting_since = min(self._waiting_since, time.monotonic())
                patience = self._waiting_since + _WAITING_SECONDS - time.monotonic()
                if patience > 0 or not self._waiting:
                    self._waiting.append(Future())
                read = self._waiting[-1]
                self._wake.set()
            with suppress(TimeoutError):
                return read.result(max(0, patience))
        return backlog

    def _read_for_searches(self, *, in_a_sync: bool) -> None:
        with self._mutex:
            waiting, self._waiting = self._waiting, []
        if not waiting:
            return
        backlog = self._backlog
        try:
            backlog = self._brain.read_changes(in_a_sync=in_a_sync)
        finally:
            with self._mutex:
                # No watcher may have told of these, as on a network drive.
                self._changed.update(backlog.sources)
                self._is_behind = True
                # What outlasts one search's patience would outlast the next one's too.
                if not backlog.changed and not backlog.documents:
                    self._waiting_since = time.monotonic() if self._waiting else math.inf
            for search in waiting:
                search.set_result(backlog)

    def _run(self) -> None:
        while not self._stopped.is_set():
            try:
                self._round()
            except Exception as error:
                self._fail(error)
            self._wake.wait(_SURVEY_SECONDS)
        for watcher in self._watchers.values():
            watcher.stop()

    def _round(self) -> None:
        paths = self._brain.watched_paths()
        watched = {location: path for location, path in paths.items() if path}
        polled = [location for location in paths if location not in watched]
        self._watch({**watched, _GRAPHS: self._brain.pipelines.folder})
        with self._mutex:
            if not self._stopped.is_set():
                self._wake.clear()
        if self._is_due("rescan", _RESCAN_SECONDS):
            self._note_missed_changes(watched)
        is_poll_due = bool(polled and self._poll_seconds and time.monotonic() >= self._due["poll"])
        with self._mutex:
            self._is_working = bool(self._waiting or self._saved or self._changed or self._is_behind or is_poll_due)
        if self._is_working:
            with self._busy():
                self._work(watched.keys(), polled)
        self._is_working = bool(self._changed or self._saved)
        if not self._is_working and not self._waiting:
            self._waiting_since = math.inf
        elif not self._has_failed:
            self._wake.set()

    def _work(self, watched: Set[str], polled: list[str]) -> None:
        if saved := self._take_saved():
            self._on_report(self._save(saved))
        self._read_for_searches(in_a_sync=False)
        with self._mutex:
            changed, self._changed = self._changed, set()
        if _GRAPHS in changed:
            changed |= watched
        if changed and (watched or polled):
            self._sync([*changed & watched])
        elif polled and self._poll_seconds and self._is_due("poll", self._poll_seconds):
            self._sync(polled)
        elif self._is_behind and not self._wake.is_set():
            self._is_behind = False
            if self._may_embed() and self._brain.status().without_vectors:
                self._on_report(self._brain.resume_embedding(give_way=self._give_way))

    def _note_missed_changes(self, watched: Collection[str]) -> None:
        """Folders and files have a quick check. Other sources have only their sync."""
        others = (source.source for source in self._brain.sources() if source.kind not in ("folder", "file"))
        missed = [*watched, _GRAPHS] if self._has_failed else [*self._brain.backlog().sources, *others]
        self._has_failed = False
        with self._mutex:
            self._changed.update(location for location in missed if location in (*watched, _GRAPHS))

    def _may_embed(self) -> bool:
        return self._starts_embedding or self._brain.is_embedded()

    def _sync(self, sources: list[str]) -> None:
        """Saved notes go ahead of it, between two pages or files. Its report counts them."""
        ahead: list[dict[str, set[Path]]] = []

        def meanwhile() -> None:
            try:
                if saved := self._take_saved():
                    ahead.append(saved)
                    self._save(saved)
                self._read_for_searches(in_a_sync=True)
            except Exception as error:
                # It must not pass for a fault of the page that was being read.
                self._fail(error)

        try:
            self._on_report(self._brain.refresh(*sources, give_way=self._give_way, meanwhile=meanwhile))
        finally:
            # The sync may have put back what it saw before they were saved.
            for saved in ahead:
                for source, paths in saved.items():
                    self._note_change(source, paths)

    def _save(self, saved: dict[str, set[Path]]) -> IndexReport:
        report, left = self._brain.refresh_paths(saved, give_way=self._give_way)
        with self._mutex:
            self._changed |= left
        return report

    def _take_saved(self) -> dict[str, set[Path]]:
        with self._mutex:
            saved, self._saved = self._saved, {}
        return saved

    def _give_way(self) -> bool:
        """A saved note must not wait behind a long queue for vectors, which is taken up again afterwards."""
        if not self._may_embed():
            return True
        is_wanted = self._wake.is_set()
        self._is_behind |= is_wanted
        return is_wanted

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, BrainError):
            logger.error("Indexing failed.", exc_info=error)
        self._notice(f"Error: {error}")
        self._due["rescan"] = time.monotonic() + _RETRY_SECONDS
        self._has_failed = True

    def _is_due(self, job: str, interval: float) -> bool:
        if time.monotonic() < self._due[job]:
            return False
        self._due[job] = time.monotonic() + interval
        return True

    def _watch(self, paths: dict[str, Path]) -> None:
        for location, watcher in list(self._watchers.items()):
            if paths.get(location) != watcher.path or not watcher.is_current:
                self._watchers.pop(location).stop()
                if location in paths:
                    self._note_change(location)
        for location, path in paths.items():
            if location not in self._watchers and path.exists():
                on_change = partial(self._note_change, location)
                self._watchers[location] = Watcher(path, self._brain.root, on_change, self._notice)

    def _note_change(self, location: str, paths: set[Path] | None = None) -> None:
        with self._mutex:
            if paths is None or location == _GRAPHS:
                self._changed.add(location)
            else:
                self._saved.setdefault(location, set()).update(paths)
            self._wake.set()
