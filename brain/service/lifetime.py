"""Decides when the service frees its models, when it leaves, and when it starts anew."""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from brain import Brain
from brain.client.discovery import BUILD, ServiceDiscovery
from brain.client.wire import installed_build
from brain.events import OnNotice

_CHECK_SECONDS = 2
_QUICK_JOB_SECONDS = 0.2
# An installer must have finished before the new version is imported.
_SETTLED_SECONDS = 6
_UNINSTALLED_SECONDS = 120
_LOG_BYTES = 1_000_000


@dataclass(frozen=True)
class IdleLimits:
    """In minutes, and 0 is never."""

    free_after: float = 10
    leave_after: float = 0


class Lifetime:
    def __init__(self, brains: Sequence[Brain], limits: IdleLimits, notice: OnNotice) -> None:
        self._brains = brains
        self._discovery = ServiceDiscovery(brains[0].home)
        self._limits = limits
        self._notice = notice
        self._mutex = threading.Lock()
        self._jobs = 0
        self._last_request = self._last_work = self._build_since = time.monotonic()
        self._build: str | None = BUILD
        self.holds_models = True
        #: Set if it has ended because another version was installed in its place.
        self.is_replaced = False

    @contextmanager
    def busy(self, *, is_request: bool = True) -> Iterator[None]:
        """Indexing keeps the models, but only requests keep the service from leaving afterwards."""
        with self._mutex:
            self._jobs += 1
            self.holds_models = True
        began = time.monotonic()
        try:
            yield
        finally:
            if time.monotonic() - began > _QUICK_JOB_SECONDS:
                _return_freed_memory()
            with self._mutex:
                self._jobs -= 1
                self._last_work = time.monotonic()
                self._last_request = self._last_work if is_request else self._last_request

    def watch(self, stop: Callable[[], None]) -> None:
        """Calls `stop` from another thread when it is time."""

        def run() -> None:
            while not (reason := self._reason_to_leave()):
                self._free_if_idle()
                _shorten(self._discovery.log_file)
                time.sleep(_CHECK_SECONDS)
            self._notice(reason)
            stop()

        threading.Thread(target=run, name="lifetime", daemon=True).start()

    def _reason_to_leave(self) -> str | None:
        now, build = time.monotonic(), None
        with suppress(OSError):
            build = installed_build()
        if build != self._build:
            self._build, self._build_since = build, now
        if build != BUILD and now - self._build_since > (_SETTLED_SECONDS if build else _UNINSTALLED_SECONDS):
            self.is_replaced = bool(build)
            return "Another version of brain was installed." if build else "brain was uninstalled."
        if not self._discovery.address_file.exists():
            return f"Leaving, as {self._discovery.address_file} has been moved or deleted."
        if (minutes := self._limits.leave_after) and not self._jobs and now - self._last_request > minutes * 60:
            return f"Leaving after {minutes:g} idle minutes."
        return None

    def _free_if_idle(self) -> None:
        with self._mutex:
            is_idle = not self._jobs and time.monotonic() - self._last_work > self._limits.free_after * 60 > 0
            if is_idle and self.holds_models:
                self.holds_models = False
                for brain in self._brains:
                    brain.free_models()
                gc.collect()
                _return_freed_memory()


def _return_freed_memory() -> None:
    """glibc keeps what the models free, in gaps that add up over many answers. musl lacks the call."""
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)


def _shorten(log: Path) -> None:
    """In place, since the file is this process's output."""
    with suppress(OSError):
        if log.stat().st_size > _LOG_BYTES:
            log.write_bytes(log.read_bytes()[-_LOG_BYTES // 4 :].partition(b"\n")[2])
