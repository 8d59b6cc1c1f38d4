"""Rewrites what the catalog says of paths and ids after a folder has moved."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from brain.catalog import Catalog
from brain.catalog.documents import Entry, file_id, file_id_of
from brain.catalog.sources import SourceRecord

# What a person wrote or was shown stays as it was, even if it is no more than a path.
_WORDS = ("question", "answer", "text", "quote", "context", "title", "properties")


def stored_path(location: str) -> PurePath:
    """A path as any system stored it, since a brain can move between systems."""
    return PurePosixPath(location) if location.startswith("/") else PureWindowsPath(location)


def relocate(catalog: Catalog, old: str, new: Path) -> None:
    """The sources at or under `old` are at the same places under `new` now.

    Their documents get the ids of their new paths. The vectors are kept by the hash of their text, so that the index
    follows without embedding.
    """
    root = stored_path(old)

    def moved(path: str) -> str:
        if not path.startswith(old) or not type(root)(path).is_relative_to(root):
            return path
        return str(new.joinpath(*type(root)(path).relative_to(root).parts))

    with catalog.database.transaction():
        sources = [source for source in catalog.sources.all() if moved(source.location) != source.location]
        ids = {
            file_id_of(id): file_id(Path(moved(state["path"])))
            for source in sources
            for id, state in catalog.copies(source).states().items()
            if "path" in state and source.kind in ("folder", "file")
        }
        catalog.index_state.mark_dirty()
        for source in sources:
            _move_source(catalog, source, moved(source.location), lambda value: _renamed(value, moved, ids))
        for turn in (turn for turns in catalog.turns.everything() for turn in turns):
            body, working = _renamed(turn.body, moved, ids), _renamed(turn.working, moved, ids)
            if (body, working) != (turn.body, turn.working):
                catalog.turns.rewrite(replace(turn, body=body, working=working))
        if sources:
            catalog.index_state.fall_behind()


def _move_source(catalog: Catalog, source: SourceRecord, location: str, renamed: Callable[[Any], Any]) -> None:
    database = catalog.database
    if twin := catalog.sources.find(location):
        catalog.copies(twin).hand_over(catalog.copies(twin).states(), source)
        database.run("DELETE FROM sources WHERE id = ?", twin.id)
    database.run("UPDATE sources SET location = ? WHERE id = ?", location, source.id)
    database.run("DELETE FROM problems WHERE source_id = ?", source.id)
    catalog.sources.set_state(source, {k: v for k, v in source.state.items() if k not in ("unread", "device", "inode")})
    sql = "SELECT id, precedence, state FROM copies WHERE source_id = ? AND revision IS NOT NULL"
    for id, precedence, state in database.run(sql, source.id):
        copies = catalog.copies(source, precedence)
        if entry := copies.get(id):
            database.run("DELETE FROM copies WHERE id = ? AND source_id = ?", id, source.id)
            copies.put(Entry(renamed(id), renamed(entry.meta), entry.text), renamed(json.loads(state)))


def _renamed(value: Any, moved: Callable[[str], str], ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: own if key in _WORDS else _renamed(own, moved, ids) for key, own in value.items()}
    if isinstance(value, list):
        return [_renamed(own, moved, ids) for own in value]
    if not isinstance(value, str):
        return value
    file = file_id_of(value)
    return ids[file] + value.removeprefix(file) if file in ids else moved(value)
