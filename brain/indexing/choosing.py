"""Decides which sources an index run is about, and remembers the new ones."""

from dataclasses import replace
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.errors import NotFoundError, UsageError
from brain.events import OnNotice
from brain.options import NOTION, NotionOptions
from brain.settings import Settings
from brain.sources import registry
from brain.sources.files.nesting import take_over
from brain_components.text.decoding import well_formed


class SourceChooser:
    def __init__(self, settings: Settings, catalog: Catalog, notice: OnNotice) -> None:
        self._settings = settings
        self._catalog = catalog
        self._notice = notice

    def kind(self, location: str) -> str:
        path = Path(location)
        if "\ufffd" in well_formed(location):
            raise UsageError(f"The name of {well_formed(location)} is not valid Unicode. Rename it.")
        if path.is_relative_to(self._settings.home / "memory"):
            raise UsageError(f"{path} is the brain's memory, which must not pass for notes. Copy out what you want.")
        if self._is_private(path):
            raise UsageError(
                f"{path} is the brain's own folder, with its catalog and its profiles. Name a folder of your notes; "
                "those that you take with `brain note` are indexed already."
            )
        known = self._catalog.sources.find(location)
        is_on_disk = path.is_absolute() and path.exists()
        # A change of kind drops the documents, which installing or losing a plugin must never do.
        if known and not (is_on_disk and known.kind in registry.BUILT_IN):
            return known.kind
        if path.is_absolute() and not is_on_disk:
            raise NotFoundError(f"{path} does not exist. Check the path.")
        kind = registry.detect(location, self._notice)
        if kind is None:
            raise NotFoundError(f"No source reads {location}. Give a folder or a file, or install a plugin for it.")
        if known and kind not in registry.BUILT_IN:
            self._notice(f"The plugin '{kind}' can read {location}. To use it, run `brain sources remove` on it first.")
            return known.kind
        return kind

    def _is_private(self, path: Path) -> bool:
        """A folder of the user's may lie in a home, but not in one of its private folders."""
        private, home = self._settings.private_paths, self._settings.home
        is_around = (one for one in private if one in path.parents and not home.is_relative_to(one))
        return path in private or any(is_around)

    def remember(self, named: dict[str, str], notion: NotionOptions | None) -> list[SourceRecord]:
        """The sources that were named, each with its kind, and those inside the folders among them."""
        sources = self._catalog.sources
        chosen: dict[int, SourceRecord] = {}
        for location, kind in named.items():
            known, holds_files = sources.find(location), registry.get(kind).holds_files
            if known and registry.get(known.kind).holds_files != holds_files:
                sources.forget(known)
            source = sources.remember(kind, location)
            take_over(self._catalog, source, keep_copies=holds_files)
            chosen[source.id] = source
            chosen |= {inner.id: inner for inner in sources.all() if inner.path and source.path in inner.path.parents}
        if notion:
            known = sources.find(NOTION)
            source = sources.remember(NOTION, NOTION, notion.remembered(known.options if known else {}))
            chosen[source.id] = replace(source, options=source.options | notion.for_this_run())
        return list(chosen.values())

    def remembered(self, at_hand_only: bool) -> list[SourceRecord]:
        """Every source; for a rebuild, only those on this machine, since it must work without a network or a drive."""
        sources = self._catalog.sources.all()
        if not sources:
            self._notice("There are no sources yet. Add one with `brain index FOLDER` or `brain index --notion`.")
        return [source for source in sources if not at_hand_only or (source.path and source.path.exists())]
