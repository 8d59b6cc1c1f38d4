"""Keeps the index in step with its sources for as long as the service runs."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from brain import Brain, BrainError, IndexReport
from brain.events import OnNotice
from brain.service.watcher import Watcher

logger = logging.getLogger(__name__)

_SURVEY_SECONDS = 1
# Network drives and linked folders report no changes.
_RESCAN_SECONDS = 600
_RETRY_SECONDS = 30


class BackgroundSync:
    def __init__(
        self, brain: Brain, notion_seconds: float, on_report: Callable[[IndexReport], None], notice: OnNotice
    ) -> None:
        self._brain = brain
        self._notion_seconds = notion_seconds
        self._on_report = on_report
        self._notice = notice
        self._watchers: dict[Path, Watcher] = {}
        #: The sources to look over in full, and the paths that have changed in each.
        self._changed: set[Path] = set()
        self._saved: dict[str, set[Path]] = {}
        #: Whether embedding gave way before it was done.
        self._is_behind = False
        self._mutex = threading.Lock()
        self._wake = threading.Event()
        self._stopped = threading.Event()
        #: When each job is next due, by `time.monotonic`.
        self._due = {"folders": time.monotonic() + _RESCAN_SECONDS, "notion": 0.0}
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
        locations = self._brain.source_locations()
        local = {Path(location) for location in locations if location != "notion"}
        self._watch({*local, self._brain.pipelines.folder})
        with self._mutex:
            if not self._stopped.is_set():
                self._wake.clear()
        if saved := self._take_saved():
            self._on_report(self._save(saved))
        with self._mutex:
            changed, self._changed = self._changed, set()
        if self._is_due("folders", _RESCAN_SECONDS) or self._brain.pipelines.folder in changed:
            changed |= local | {self._brain.pipelines.folder}
        if changed and locations:
            self._sync([str(path) for path in changed & local])
        elif "notion" in locations and self._notion_seconds and self._is_due("notion", self._notion_seconds):
            self._sync(["notion"])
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
                    self._note_change(Path(source), paths)

    def _save(self, saved: dict[str, set[Path]]) -> IndexReport:
        report, left = self._brain.refresh_paths(saved, give_way=self._give_way)
        with self._mutex:
            self._changed |= set(map(Path, left))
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
        self._due["folders"] = time.monotonic() + _RETRY_SECONDS

    def _is_due(self, job: str, interval: float) -> bool:
        if time.monotonic() < self._due[job]:
            return False
        self._due[job] = time.monotonic() + interval
        return True

    def _watch(self, paths: set[Path]) -> None:
        for path, watcher in list(self._watchers.items()):
            if path not in paths or not watcher.is_current:
                self._watchers.pop(path).stop()
                if path in paths:
                    self._note_change(path)
        for path in paths - self._watchers.keys():
            if path.exists():
                self._watchers[path] = Watcher(path, self._brain.root, self._note_change, self._notice)

    def _note_change(self, watched: Path, paths: set[Path] | None = None) -> None:
        with self._mutex:
            if paths is None or watched == self._brain.pipelines.folder:
                self._changed.add(watched)
            else:
                self._saved.setdefault(str(watched), set()).update(paths)
            self._wake.set()
