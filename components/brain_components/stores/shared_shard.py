"""Lets any number of objects and processes use one Qdrant Edge shard, which itself admits a single opener.

A process keeps the shard open, holding `owner.lock`, for as long as nobody else wants it. One that does takes
`waiter.lock` and waits for `owner.lock`. The owner watches `waiter.lock` and closes the shard between two operations.
It must then pass through `waiter.lock` itself, so it cannot take the shard straight back.
"""

import atexit
import re
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar

import qdrant_edge as edge
from filelock import FileLock, Timeout

from brain_components.errors import BrainError, StoreBusyError, StoreDamagedError, StoreError
from brain_components.renaming import rename

_POLL_SECONDS = 0.05
# Opening is the dear part, so an owner may finish a quick run of operations before it gives way.
_TENURE_SECONDS = 0.3
_SPARE_BYTES = 20_000_000
_NO_ROOM_OR_RIGHT = ("space", "storagefull", "quota", "too large", "denied", "read-only")
# A system's error text is in the user's language, so its number decides. These are the numbers of a file that is
# missing, empty or of the wrong kind. Any other, such as a sharing violation, says nothing against the index.
_DAMAGE_NUMBERS = (2, 3, 38, 87, 267, 1006) if sys.platform == "win32" else (2, 20, 21, 22)
# A new shard's files are sparse, except on NTFS.
_NEW_SHARD_BYTES = 200_000_000 if sys.platform == "win32" else 0


class SharedShard:
    _by_folder: ClassVar[dict[Path, "SharedShard"]] = {}

    @classmethod
    def at(cls, folder: Path, config: edge.EdgeConfig) -> "SharedShard":
        """The process's one handle on the shard in `folder`. `config` is used if the shard has to be created."""
        folder = folder.expanduser().resolve()
        return cls._by_folder.setdefault(folder, cls(folder, config))

    def __init__(self, folder: Path, config: edge.EdgeConfig) -> None:
        self.folder = folder
        self.data = folder / "shard"
        #: Edge's word frequencies go on counting deleted points until the shard is opened again.
        self.counts_deleted_points = False
        #: The number of points, while that is known. Counting takes as long as a search.
        self.count: int | None = None
        self._config = config
        self._mutex = threading.RLock()
        self._owner = FileLock(folder / "owner.lock", thread_local=False)
        self._waiter = FileLock(folder / "waiter.lock", thread_local=False)
        self._shard: edge.EdgeShard | None = None
        self._released = threading.Event()
        self._opened_at = 0.0
        self._read_ahead: set[str] = set()

    @contextmanager
    def operation(self, timeout: float, *, exact_counts: bool = False) -> Iterator[edge.EdgeShard]:
        """The open shard, for one short piece of work. Do not embed or generate inside it, or nest it."""
        with self._mutex:
            if self._shard is not None and (self._is_wanted() or not self.data.exists()):
                self.release()
            elif exact_counts and self.counts_deleted_points:
                self._close()
            self._acquire(timeout)
            try:
                yield self._shard if self._shard is not None else self._open()
            except BaseException as error:
                # The engine raises bare Exceptions, and its panics are not Exceptions at all.
                if type(error) is Exception or type(error).__name__ == "PanicException":
                    self.release()
                    raise self._failure(error) from error
                raise

    def reopen(self, config: edge.EdgeConfig) -> edge.EdgeShard:
        """Within an operation: the shard with these settings from now on. Those that are not given stay."""
        self._close()
        return self._open(config)

    def read_ahead(self, pattern: str) -> None:
        """Within an operation: read these files into the system's cache, once for each opening.

        The engine drops its files from that cache when it closes, and would fetch them again a page at a time.
        """
        if pattern not in self._read_ahead:
            self._read_ahead.add(pattern)
            buffer = bytearray(1 << 20)
            for file in self.data.glob(pattern):
                with suppress(OSError), file.open("rb", buffering=0) as opened:
                    while opened.readinto(buffer):
                        pass

    def check_room(self, needed: int = 0) -> None:
        """The engine writes to sparse files that it maps into memory, so on a full disk it would die without a word."""
        free, needed = shutil.disk_usage(self.folder).free, needed + _SPARE_BYTES
        if free < needed:
            raise StoreError(
                f"The disk of {self.folder} is full: the index needs {needed / 1e6:,.0f} MB of free space and has "
                f"{free / 1e6:,.0f}. Free some, then run `brain index` again."
            )

    def recreate(self, timeout: float) -> None:
        """Delete the shard's files, whatever state they are in. The next operation starts an empty one."""
        with self._mutex:
            self._acquire(timeout)
            self._close()
            try:
                self._discard(self.data)
            except OSError as error:
                raise self._failure(error) from error

    def release(self) -> None:
        with self._mutex:
            self._close()
            self._released.set()
            self._owner.release(force=True)
            atexit.unregister(self.release)

    def _acquire(self, timeout: float) -> None:
        if self._owner.is_locked:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._waiter.acquire(timeout, _POLL_SECONDS / 5):
                self._owner.acquire(timeout, _POLL_SECONDS / 5)
        except Timeout as error:
            raise StoreBusyError(
                f"Another process has held the index in {self.folder} for {timeout:g} seconds. "
                "Wait for it or stop it, then try again."
            ) from error
        except OSError as error:
            raise self._failure(error) from error
        atexit.register(self.release)
        self._opened_at = time.monotonic()
        self._released = threading.Event()
        threading.Thread(target=self._watch, args=(self._released,), name="shard-watch", daemon=True).start()

    def _open(self, config: edge.EdgeConfig | None = None) -> edge.EdgeShard:
        if not self.data.exists():
            # Made aside and moved into place, so that a kill leaves no half-made shard.
            self.check_room(_NEW_SHARD_BYTES)
            draft = self.folder / "draft"
            self._discard(draft)
            draft.mkdir()
            edge.EdgeShard.create(str(draft), self._config).close()
            rename(draft, self.data)
        self._shard = edge.EdgeShard.load(str(self.data), config)
        self.counts_deleted_points = False
        self._read_ahead.clear()
        self._opened_at = time.monotonic()
        return self._shard

    def _close(self) -> None:
        shard, self._shard, self.count = self._shard, None, None
        if shard is not None:
            # The write-ahead log has everything, so a failed close loses nothing.
            with suppress(Exception):
                shard.close()

    def _discard(self, folder: Path) -> None:
        trash = self.folder / "trash"
        shutil.rmtree(trash, ignore_errors=True)
        if folder.exists():
            rename(folder, trash)
            shutil.rmtree(trash)

    def _is_wanted(self) -> bool:
        if time.monotonic() - self._opened_at < _TENURE_SECONDS:
            return False
        try:
            with self._waiter.acquire(blocking=False):
                return False
        except OSError:
            return True

    def _watch(self, released: threading.Event) -> None:
        while not released.wait(_POLL_SECONDS):
            with self._mutex:
                if not released.is_set() and (not self.folder.exists() or self._is_wanted()):
                    self.release()

    def _failure(self, error: BaseException) -> BrainError:
        cause = " ".join(str(error).split())[:200]
        numbers = [*map(int, re.findall(r"(?:os error|Os \{ code:) (\d+)", str(error)))]
        is_refused = any(sign in str(error).lower() for sign in _NO_ROOM_OR_RIGHT)
        if isinstance(error, OSError) or is_refused or any(number not in _DAMAGE_NUMBERS for number in numbers):
            return StoreError(
                f"Cannot write to the index in {self.folder} ({cause}). Check free space and permissions, and that no "
                "other program holds its files."
            )
        return StoreDamagedError(f"The index in {self.folder} is damaged ({cause}). Run `brain index` to rebuild it.")
