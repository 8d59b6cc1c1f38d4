"""Ties the files that notes embed to those notes."""

import os
import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain.catalog.documents import Copies, Entry
from brain.sources.base import SyncRun
from brain.sources.files.ignoring import patterns
from brain_components.errors import Problem, UnreadableError
from brain_components.readers.folder_walk import FoundFile, is_ignored
from brain_components.text.decoding import well_formed

#: The `id`, `title` and `path` of each note that embeds one file.
Embedders = list[dict[str, str]]


class EmbedFinder:
    """Finds the file that a note means: beside the note, from the top of the folder, or by name as Obsidian does.

    It also finds files that the listing lacks, in a hidden folder or beside a note that is a source by itself. It never
    reaches outside the source's folder, since a note from elsewhere could name any file on the machine.
    """

    def __init__(self, run: SyncRun, listed: Iterable[FoundFile]) -> None:
        self._run = run
        root = Path(run.source.location)
        self._is_one_file = not root.is_dir()
        self._top = root.parent if self._is_one_file else root
        self._patterns = [*run.files.ignore, *patterns(run.catalog, run.source)]
        self._by_name: dict[str, list[FoundFile]] = {}
        for file in listed:
            self._by_name.setdefault(_folded(file.path.name), []).append(file)

    def embedders(self, states: Mapping[str, dict[str, Any]]) -> dict[FoundFile, Embedders]:
        """Each embedded file with its notes, from the states of the notes."""
        found: dict[FoundFile, Embedders] = {}
        for id, state in sorted(states.items(), key=lambda item: item[1]["path"]):
            targets = (target for target in state.get("embeds", ()) if not self._run.files.is_note(target))
            for file in dict.fromkeys(self._find(target, Path(state["path"])) for target in targets):
                if file:
                    note = {"id": id, "title": state["title"], "path": well_formed(state["path"])}
                    found.setdefault(file, []).append(note)
        return found

    def _find(self, target: str, note: Path) -> FoundFile | None:
        places = [Path(os.path.normpath(path)) for path in (note.parent / target, self._top / target.lstrip("/"))]
        namesakes = self._by_name.get(_folded(posixpath.basename(target)), [])
        for place in (place for place in places if place.is_relative_to(self._top)):
            same = [file for file in namesakes if _folded(file.path.as_posix()) == _folded(place.as_posix())]
            if file := min(same, key=lambda file: file.path != place, default=None) or self._unlisted(place):
                return file
        ending = "/" + _folded(posixpath.normpath(target)).lstrip("/")
        matches = [file for file in namesakes if _folded(file.path.as_posix()).endswith(ending)]
        if not matches and target.startswith("..") and self._is_left_out(places[0]):
            reason = f"a note embeds it, but it lies outside {self._top}; index the folder that holds both"
            if (problem := Problem(str(places[0]), reason)) not in self._run.skipped:
                self._run.skipped.append(problem)
        return min(matches, key=lambda f: (not f.path.is_relative_to(note.parent), len(f.path.parts)), default=None)

    def _unlisted(self, path: Path) -> FoundFile | None:
        hidden = any(part.startswith(".") for part in path.relative_to(self._top).parts)
        with suppress(OSError, ValueError, UnreadableError):
            if (hidden or self._is_one_file) and path.is_file():
                inside = path.resolve().is_relative_to(self._top.resolve())
                if inside and not is_ignored(self._top, path, self._patterns):
                    return FoundFile.of(path, path.stat())
        return None

    def _is_left_out(self, path: Path) -> bool:
        if any(path.is_relative_to(source.location) for source in self._run.catalog.sources.all()):
            return False
        return not path.is_relative_to(self._top) and os.path.isfile(path)  # noqa: PTH113


def tie(copies: Copies, states: Mapping[str, dict[str, Any]], wanted: Mapping[str, Embedders]) -> None:
    """Give each copy its notes. It stays a document of its own, and outlives them."""
    for id, state in states.items():
        notes = wanted.get(id)
        if notes == state.get("embedded_in"):
            continue
        for copy_id, own in copies.each_state(id):
            if entry := copies.get(copy_id):
                # A part has its own place, such as its book.
                dropped = ("embedded_in", "parents") if copy_id == id else ("embedded_in",)
                meta = {key: value for key, value in entry.meta.items() if key not in dropped}
                if notes:
                    meta = {"parents": [notes[0]["title"]], **meta, "embedded_in": notes}
                copies.put(Entry(copy_id, meta, entry.text), {**own, "embedded_in": notes})


def _folded(name: str) -> str:
    """Notes move between systems that differ in case and in how they compose accents."""
    return well_formed(name).casefold()
