"""Tells what has changed under a path."""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from brain.events import OnNotice

#: Receives the paths that changed, or None if that is not known.
OnChange = Callable[[set[Path] | None], None]


class Watcher:
    """Calls `on_change` after each burst of changes, and once when it has begun, for what happened before."""

    def __init__(self, path: Path, ignored: Path | None, on_change: OnChange, notice: OnNotice) -> None:
        self.path = path
        self._ignored = ignored if ignored and path in ignored.parents else None
        self._on_change = on_change
        self._notice = notice
        self._stopped = threading.Event()
        self._identity = _identity(path)
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    @property
    def is_current(self) -> bool:
        """False once its folder has been replaced or mounted anew, which ends the system's reports."""
        return self._thread.is_alive() and _identity(self.path) == self._identity

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        for polling in (None, True):
            try:
                self._watch(polling)
                return
            except FileNotFoundError:
                return
            except (OSError, RuntimeError) as error:
                self._notice(f"Changes in {self.path} cannot be watched ({error}), so they will show more slowly.")
        self._stopped.wait()

    def _watch(self, polling: bool | None) -> None:
        from watchfiles import Change, watch

        # An editor that saves by renaming replaces the file, so for a single file its folder is watched.
        whole = self.path.is_dir()
        bursts = watch(
            self.path if whole else self.path.parent,
            watch_filter=lambda _, name: self._matters(Path(name)),
            debounce=400,
            step=40,
            stop_event=self._stopped,
            rust_timeout=200,
            yield_on_timeout=True,
            force_polling=polling,
            poll_delay_ms=2000,
            recursive=whole,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(bursts):
            # Windows reports a folder as modified whenever a file in it is.
            paths = {Path(name) for change, name in changes if change != Change.modified or not os.path.isdir(name)}  # noqa: PTH112
            if not number:
                self._on_change(None)
            elif paths:
                self._on_change(paths)

    def _matters(self, path: Path) -> bool:
        if not path.is_relative_to(self.path) or (self._ignored and path.is_relative_to(self._ignored)):
            return False
        parts = path.relative_to(self.path).parts
        # Obsidian keeps a vault's excluded files here.
        parts = parts[:-2] if parts[-2:] == (".obsidian", "app.json") else parts
        return not any(part == "node_modules" or (part.startswith(".") and part != ".brainignore") for part in parts)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = (path if path.is_dir() else path.parent).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
