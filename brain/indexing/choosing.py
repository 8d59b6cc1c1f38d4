"""Decides which sources an index run is about, and remembers the new ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.catalog.sources import Kind, Source
from brain.errors import NotFoundError, UsageError
from brain.events import OnNotice
from brain.options import NOTION, NotionOptions
from brain.settings import Settings
from brain.sources.files import folder
from brain_components.notion.export.detect import is_export
from brain_components.text.decoding import well_formed


class SourceChooser:
    def __init__(self, settings: Settings, catalog: Catalog, notice: OnNotice) -> None:
        self._settings = settings
        self._catalog = catalog
        self._notice = notice

    def kind(self, path: Path) -> Kind:
        if "\ufffd" in well_formed(str(path)):
            raise UsageError(f"The name of {well_formed(str(path))} is not valid Unicode. Rename it.")
        if path.is_relative_to(self._settings.home / "memory"):
            raise UsageError(f"{path} is the brain's memory, which must not pass for notes. Copy out what you want.")
        if path.exists():
            return "export" if is_export(path) else "folder" if path.is_dir() else "file"
        if known := self._catalog.sources.find(str(path)):
            return known.kind
        raise NotFoundError(f"{path} does not exist. Check the path.")

    def remember(
        self, named: dict[Path, Kind], notion: NotionOptions | None, ignore: Sequence[str] | None
    ) -> list[Source]:
        """The sources that were named, and those inside the folders among them."""
        sources = self._catalog.sources
        chosen: dict[int, Source] = {}
        for path, kind in named.items():
            known = sources.find(str(path))
            if known and known.kind != kind and "export" in (kind, known.kind):
                sources.forget(known)
            options: dict[str, Any] | None = None if ignore is None else {"ignore": [*filter(None, ignore)]}
            source = sources.remember(kind, str(path), options)
            folder.take_over(self._catalog, source)
            chosen[source.id] = source
            chosen |= {inner.id: inner for inner in sources.all() if path in Path(inner.location).parents}
        if notion:
            known = sources.find(NOTION)
            source = sources.remember("notion", NOTION, notion.remembered(known.options if known else {}))
            chosen[source.id] = replace(source, options=source.options | notion.for_this_run())
        return list(chosen.values())

    def remembered(self, at_hand_only: bool) -> list[Source]:
        """Every source; for a rebuild, only those on this machine, since it must work without Notion or a drive."""
        sources = self._catalog.sources.all()
        if not sources:
            self._notice("There are no sources yet. Add one with `brain index FOLDER` or `brain index --notion`.")
        return [s for s in sources if not at_hand_only or (s.kind != "notion" and Path(s.location).exists())]
