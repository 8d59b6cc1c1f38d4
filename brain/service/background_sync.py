"""Keeps the index in step with its sources for as long as the service runs."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from brain import Brain, BrainError, IndexReport
from brain.events import OnNotice
from brain.service.watcher import Watcher

logger = logging.getLogger(__name__)

_SURVEY_SECONDS = 1
# Network drives and linked folders report no changes.
_RESCAN_SECONDS = 600
_RETRY_SECONDS = 30
# Stands among the locations for the folder of the user's graphs.
_GRAPHS = ""


class BackgroundSync:
    def __init__(
        self, brain: Brain, poll_seconds: float, on_report: Callable[[IndexReport], None], notice: OnNotice
    ) -> None:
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
        if saved := self._take_saved():
            self._on_report(self._save(saved))
        with self._mutex:
            changed, self._changed = self._changed, set()
        if self._is_due("rescan", _RESCAN_SECONDS) or _GRAPHS in changed:
            changed |= {*watched, _GRAPHS}
        if changed and paths:
            self._sync([*changed & watched.keys()])
        elif polled and self._poll_seconds and self._is_due("poll", self._poll_seconds):
            self._sync(polled)
        elif self._is_behind and not self._wake.is_set():
            self._is_behind = False
            self._on_report(self._brain.resume_embedding(give_way=self._give_way))

    def _sync(self, sources: list[str]) -> None:
        """Saved notes go ahead of it, between two pages or files. Its report counts them."""
        ahead: list[dict[str, set[Path]]] = []

        def meanwhile() -> None:
            if saved := self._take_saved():
                ahead.append(saved)
                try:
                    self._save(saved)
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
        is_wanted = self._wake.is_set()
        self._is_behind |= is_wanted
        return is_wanted

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, BrainError):
            logger.error("Indexing failed.", exc_info=error)
        self._notice(f"Error: {error}")
        self._due["rescan"] = time.monotonic() + _RETRY_SECONDS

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
