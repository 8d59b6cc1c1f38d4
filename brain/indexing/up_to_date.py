"""Lets an index run end at once when nothing has changed, before Haystack is even imported."""

import hashlib
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.index_state import UP_TO_DATE
from brain.catalog.sources import SourceRecord
from brain.client.discovery import BUILD
from brain.pipelines.library import GraphLibrary
from brain.pipelines.revisions import cached_revision
from brain.results import IndexReport, Problem
from brain.settings import Settings
from brain.sources import registry
from brain.sources.files.ignoring import patterns
from brain_components.extras import installed
from brain_components.readers.folder_walk import FoundFile, walk
from brain_components.text.decoding import well_formed


class UpToDateCheck:
    """A full run leaves a digest of everything that it depended on, and any other writer clears it."""

    def __init__(self, settings: Settings, catalog: Catalog, graphs: GraphLibrary) -> None:
        self._settings = settings
        self._catalog = catalog
        self._graphs = graphs
        self._seen: set[str] = set()

    def report(self, locations: Sequence[str], *, keyword_only: bool) -> IndexReport | None:
        """What a full run would report, if it is certain to find nothing to do."""
        started = time.monotonic()
        last, sources = self._catalog.database.fact(UP_TO_DATE), self._catalog.sources.all()
        if not last or not (keyword_only or last["embedded"]) or last["index"] != self._index_files():
            return None
        if any(cached_revision(model) != revision for model, revision in last.get("revisions", {}).items()):
            return None
        if paths := [*map(Path, locations)]:
            if not set(paths) <= {Path(source.location) for source in sources}:
                return None
            sources = [s for s in sources if any(Path(s.location).is_relative_to(path) for path in paths)]
        if self.snapshot(sources) != last["snapshot"]:
            return None
        skipped = [Problem(*problem) for problem in last["skipped"]]
        return IndexReport(0, 0, 0, last["documents"], 0, skipped, [], round(time.monotonic() - started, 2))

    def snapshot(self, sources: Sequence[SourceRecord]) -> str | None:
        """None if a change might go unseen. It must be taken before the sources are read."""
        if not all(registry.get(source.kind).follows_files for source in sources):
            return None
        now, everyone = time.time_ns(), [source.location for source in self._catalog.sources.all()]
        # Installing an extra changes a folder of packages.
        folders = [Path(name) for name in sys.path if name.endswith("-packages")]
        packages = sorted({folder.stat().st_mtime_ns for folder in folders if folder.is_dir()})
        parts = [
            BUILD,
            self._graphs.signature(),
            str([packages, installed("rapidocr"), installed("docling")]),
            *everyone,
        ]
        for source in sorted(sources, key=lambda source: source.id):
            root = Path(source.location)
            if not root.exists():
                return None
            parts.append(f"{source.id} {source.kind} {source.options}")
            own = [path for path in self._settings.private_paths if root in path.parents]
            for file in walk(root, patterns(self._catalog, source), own):
                if not isinstance(file, FoundFile) or file.is_fresh(now):
                    return None
                self._seen.add(str(file.path))
                parts.append(f"{file.path} {file.signature}")
        return hashlib.sha256(os.fsencode("\n".join(parts))).hexdigest()

    def record(
        self, snapshot: str | None, sources: Sequence[SourceRecord], report: IndexReport, revisions: Mapping[str, str]
    ) -> None:
        """`revisions` are those of the models that the run embedded with."""
        index = self._index_files()
        if not snapshot or report.failed or not index or any(type(one) is not Problem for one in report.skipped):
            return
        states = (state for source in sources for _, state in self._catalog.copies(source).each_state())
        # A note can embed a file that the walk passes over.
        if all(state["path"] in self._seen for state in states if "path" in state):
            last = {
                "snapshot": snapshot,
                "index": index,
                "revisions": dict(revisions),
                "embedded": not self._catalog.index_state.totals().without_vectors,
            }
            last |= {"documents": report.added + report.updated + report.unchanged}
            self._catalog.database.set_fact(
                UP_TO_DATE, last | {"skipped": [[*map(well_formed, astuple(one))] for one in report.skipped]}
            )

    def _index_files(self) -> str | None:
        """Notices a store that was deleted or cut short. Other damage is repaired by the first search that meets it."""
        with suppress(OSError):
            files = [
                Path(top, name) for top, _, names in os.walk(self._settings.index_folder / "shard") for name in names
            ]
            # Opening the store, as any search does, folds its journals in.
            listing = sorted(f"{file} {file.stat().st_size}" for file in files if "journal" not in file.name)
            return hashlib.sha256(os.fsencode("\n".join(listing))).hexdigest() if files else None
        return None
