"""Finds the source for a location or a kind. Plugins are looked up and imported only when one is needed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import BrainError, NotFoundError, PluginError
from brain.events import OnNotice
from brain.sources import files, notion, notion_export
from brain.sources.base import RegisteredSource, Source, SyncRun

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT = "brain.sources"

#: By the kind that the catalog stores, in the order of detection.
BUILT_IN: dict[str, RegisteredSource] = {
    notion.KIND: notion.NotionSource(),
    notion_export.KIND: notion_export.ExportSource(),
    files.FOLDER: files.FolderSource(),
    files.FILE: files.FileSource(),
}


class Plugin(RegisteredSource):
    """Stands between the brain and a source from another package, which may be broken or no longer installed."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def load(self) -> Source:
        """Raises `PluginError` with the remedy."""
        if self._kind not in _entry_points():
            raise PluginError(
                f"No installed package has the source plugin '{self._kind}'. Install it again, or forget its sources "
                "with `brain sources remove`."
            )
        with self._guarded("cannot be loaded"):
            return _instance(self._kind)

    def detect(self, location: str) -> bool:
        source = self.load()
        with self._guarded(f"failed to look at {location}"):
            return source.detect(location)

    def sync(self, run: SyncRun) -> None:
        # To a plugin, a folder on an unplugged drive would look empty.
        if run.source.path and not run.source.path.exists():
            raise files.missing(run.source.path)
        try:
            source = self.load()
        except PluginError as error:
            raise NotFoundError(f"{run.location} was not synced, and its documents were kept. {error}") from error
        with self._guarded("failed", unless=BrainError):
            source.sync(run)

    def watch(self, location: str) -> Path | None:
        with suppress(PluginError), self._guarded("failed"):
            path = self.load().watch(location)
            return Path(path).resolve() if path else None
        return None

    def label(self, location: str) -> str:
        with suppress(PluginError), self._guarded("failed"):
            return str(self.load().label(location))
        return super().label(location)

    @contextmanager
    def _guarded(self, what: str, unless: type[Exception] = PluginError) -> Iterator[None]:
        try:
            yield
        except (unless, BrokenPipeError):
            raise
        except (Exception, SystemExit) as error:
            point = _entry_points()[self._kind]
            cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300].rstrip('.')}"
            package = point.dist.name if point.dist else point.module
            raise PluginError(
                f"The source plugin '{self._kind}' {what} ({cause}). Fix, upgrade or uninstall the package {package}."
            ) from error


def get(kind: str) -> RegisteredSource:
    return BUILT_IN.get(kind) or Plugin(kind)


def plugins() -> dict[str, Plugin]:
    """The installed plugins, by kind."""
    return {kind: Plugin(kind) for kind in _entry_points()}


def detect(location: str, notice: OnNotice) -> str | None:
    """The kind of the first source that reads the location. Plugins come first, as any folder or file fits ours."""
    for kind, source in (*plugins().items(), *BUILT_IN.items()):
        try:
            if source.detect(location):
                return kind
        except PluginError as error:
            notice(str(error))
    return None


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    found = {point.name: point for point in entry_points(group=ENTRY_POINT) if point.name not in BUILT_IN}
    return dict(sorted(found.items()))


@cache
def _instance(kind: str) -> Source:
    source: Source = _entry_points()[kind].load()()
    if lacking := [name for name in ("detect", "sync", "watch", "label") if not hasattr(source, name)]:
        raise TypeError(f"it has no method '{lacking[0]}'; derive its class from brain.sources.Source")
    return source
