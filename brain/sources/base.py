"""What a source must do, and what its sync is given. Importing this loads no Haystack."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.left_out import LeftOut
from brain.catalog.sources import SourceRecord
from brain.events import OnNotice, OnProgress
from brain.settings import Settings
from brain.sources.metadata import checked_meta
from brain_components.errors import Problem, TemporaryProblem

if TYPE_CHECKING:
    from brain.pipelines.graph import Graph
    from brain.sources.converter import FileConverter
    from brain.sources.files.threads import KeptInMail


@dataclass(frozen=True)
class SyncRun:
    """One sync of one location.

    A sync lists the items that it passed over or could not read, all of them on every run, since the lists replace
    those of the run before. It raises a `BrainError` when the location as a whole cannot be read.

    The built-in sources write to `catalog.copies(source)` themselves, in small transactions, so that a killed run
    loses little.
    """

    source: SourceRecord
    catalog: Catalog
    settings: Settings
    #: Returns the graph of a role, such as "ingest_notion".
    graph: Callable[[str], "Graph"]
    files: "FileConverter"
    #: Read everything again, even what looks unchanged.
    refetch: bool
    progress: OnProgress
    notice: OnNotice
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    #: Lets urgent work go ahead between long steps that report no progress. Never call it inside a transaction.
    pause: Callable[[], None] = field(default=lambda: None)
    #: Which messages keep their quotes and signature. It is known once every source has been read.
    kept_in_mail: "KeptInMail | None" = None
    #: If it is given, the files that are slow to read are only added to it.
    put_off: set[Path] | None = None

    @property
    def location(self) -> str:
        """An absolute path, or an address such as `imap://example.org/inbox`."""
        return self.source.location

    def save(self, key: str, text: str, meta: Mapping[str, Any] | None = None, *, version: str | None = None) -> None:
        """Add or replace the Markdown document that `key` names within this location.

        `meta` is a `NoteMeta`. If it is malformed, the item is listed in `failed` and its earlier copy stays.
        """
        id, copies = self._id(key), self.catalog.copies(self.source)
        try:
            given = checked_meta(meta or {})
        except ValueError as error:
            self.failed.append(Problem(f"{key} in {self.location}", str(error)))
            return
        if not text.strip():
            self.skipped.append(Problem(f"{key} in {self.location}", "holds no text"))
            copies.remove([id])
            return
        if "file_path" not in given and "url" not in given:
            given["file_path" if self.source.path else "url"] = self.location
        if "modified" not in given:
            earlier, now = copies.get(id), datetime.now().astimezone().isoformat(timespec="seconds")
            given["modified"] = earlier.meta["modified"] if earlier and earlier.text == text else now
        copies.put(Entry(id, {"title": key, **given, "rewritten": True}, text), {"version": version})
        self.pause()

    def is_current(self, key: str, version: str) -> bool:
        """Whether an earlier sync saved `key` with this `version`, so that it need not be read again."""
        return not self.refetch and self._saved.get(self._id(key), {}).get("version") == version

    def keep_only(self, keys: Iterable[str]) -> None:
        """Remove every other document of this location. Call it last, and only after a complete listing."""
        copies = self.catalog.copies(self.source)
        copies.remove(copies.states().keys() - set(map(self._id, keys)))

    def report(self, source: str, state: Mapping[str, Any]) -> None:
        """List what kept a file, or a part of it, from being read. `state` holds a `Converted.state`."""
        kind = TemporaryProblem if state.get("recipe", "") is None else Problem
        for problems, key in ((self.skipped, "skipped"), (self.failed, "failed")):
            if key in state:
                problems.append(kind(source, state[key]))
        for key, place, reason in state.get("problems", ()):
            (self.failed if key == "failed" else self.skipped).append(kind(source + place, reason))

    @cached_property
    def ignored_tags(self) -> list[str]:
        return LeftOut(self.catalog.database).tags()

    @cached_property
    def _saved(self) -> dict[str, dict[str, Any]]:
        return self.catalog.copies(self.source).states()

    def _id(self, key: str) -> str:
        return hashlib.sha256(f"{self.location}\n{key}".encode(errors="backslashreplace")).hexdigest()[:16]


class Source(Protocol):
    """A kind of place that holds documents. A subclass must write `detect` and `sync`, and may keep the other two.

    ```python
    class Fortunes(Source):
        def detect(self, location: str) -> bool:
            return location.endswith(".fortunes")

        def sync(self, run: SyncRun) -> None:
            texts = Path(run.location).read_text(encoding="utf-8").split("%")
            for number, text in enumerate(texts):
                run.save(str(number), text)
            run.keep_only(map(str, range(len(texts))))
    ```
    """

    def detect(self, location: str) -> bool:
        """Whether this source reads what was given to `brain index`: a path that exists, or an address."""

    def sync(self, run: SyncRun) -> None:
        """Bring the catalog up to date with `run.location`."""

    def watch(self, location: str) -> Path | None:
        """The file or folder whose changes make `brain serve` sync. With None it syncs at intervals."""
        return Path(location) if Path(location).is_absolute() else None

    def label(self, location: str) -> str:
        """A short name to show."""
        return Path(location).name or location


@dataclass(frozen=True)
class PathsOutcome:
    """What came of syncing a few paths of a source."""

    #: The documents that may have changed.
    ids: frozenset[str] = frozenset()
    #: Whether a sync of the whole source would find nothing more to do about these paths.
    is_complete: bool = False


class RegisteredSource(Source):
    """A source as the registry gives it. Only built-in sources depart from these defaults."""

    #: Its documents are the files at its path, with ids by their paths. So a search can check them against the disk,
    #: and they can pass to another such source that holds the same files.
    holds_files = False
    #: It changes only when a file that a walk of its path finds does, so that a walk can stand in for a sync.
    follows_files = False
    #: People delete it once it is indexed, as they do a download, and that is no fault.
    is_disposable = False

    def sync_paths(self, run: SyncRun, paths: Collection[Path]) -> PathsOutcome:
        """Sync just these changed paths, if that can be done quickly."""
        return PathsOutcome()
