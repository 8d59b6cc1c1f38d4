"""Recognises a source that has been renamed or moved, so that it does not become a second one."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.relocation import relocate, stored_path
from brain.catalog.sources import SourceRecord
from brain.events import OnNotice
from brain.sources.files.contents import is_unchanged
from brain.sources.files.nesting import FILE, FOLDER, enclosing_folder
from brain_components.text.folding import normalized

_SAMPLE = 50


def follow_renames(catalog: Catalog, named: Iterable[str], notice: OnNotice) -> bool:
    """Move each source that is gone to the `named` path that has its files. Returns whether one was moved."""
    has_moved = False
    candidates = [Path(location) for location in named if Path(location).is_absolute()]
    for location in sorted((source.location for source in catalog.sources.all()), key=len):
        source = catalog.sources.find(location)
        if source is None or source.kind not in (FOLDER, FILE) or os.path.lexists(location):
            continue
        places = [*candidates, *(path / stored_path(location).name for path in candidates)]
        # Unasked, a source is followed only where the folder around it would read its files a second time.
        if enclosing_folder(catalog, source):
            places += [path for path in Path(location).parent.glob("*") if _is_same_folder(source, path)]
        places = [path for path in places if _is_new_place(catalog, source, path)]
        if place := next((path for path in places if not catalog.sources.find(str(path))), None):
            relocate(catalog, location, place)
            notice(f"{location} is now {place}. Its documents and settings were carried over.")
            has_moved = True
    return has_moved


def has_files_of(catalog: Catalog, source: SourceRecord, path: Path, *, by_name: bool = False) -> bool:
    """Whether at least half of a source's files are at their places under `path`, unchanged unless `by_name`."""
    root = stored_path(source.location)
    # Ids are hashes, so the first few are a fair sample.
    states = [(id, state) for id, state in sorted(catalog.copies(source).states().items()) if "path" in state][:_SAMPLE]
    same = 0
    for id, state in states:
        with suppress(OSError, ValueError):
            file = path.joinpath(*type(root)(state["path"]).relative_to(root).parts)
            status = file.stat()
            is_untouched = (state.get("stamp") or "").startswith(f"{status.st_size} {status.st_mtime_ns} ")
            same += by_name or is_untouched or is_unchanged(catalog, id, state, file)
    return 2 * same >= len(states) and bool(states or by_name) and path.is_dir() == (source.kind == FOLDER)


def _is_new_place(catalog: Catalog, source: SourceRecord, path: Path) -> bool:
    if _is_same_folder(source, path):
        return has_files_of(catalog, source, path, by_name=True)
    if not has_files_of(catalog, source, path):
        return False
    # With the folder above it gone too, its drive may only be away. A copy that lacks a file must not take its place.
    root = stored_path(source.location)
    files = (type(root)(state["path"]) for state in catalog.copies(source).states().values())
    is_moved = source.path is not None and source.path.parent.is_dir()
    return is_moved or all(
        path.joinpath(*file.relative_to(root).parts).exists() for file in files if file.is_relative_to(root)
    )


def _is_same_folder(source: SourceRecord, path: Path) -> bool:
    """A move keeps a folder's number in its file system, and a copy does not."""
    with suppress(OSError):
        status = path.lstat()
        return (status.st_dev, status.st_ino or None) == (source.state.get("device"), source.state.get("inode", 0))
    return False


def known_spelling(catalog: Catalog, location: str) -> str:
    """The location as the sources spell it. On macOS, ~/notes and ~/Notes are one folder, and a path stays as typed."""
    path = Path(location)
    if catalog.sources.find(location) or not path.is_absolute():
        return location
    known = {place for source in catalog.sources.all() if source.path for place in (source.path, *source.path.parents)}
    for part in (path, *path.parents):
        for place in (place for place in known if normalized(place) == normalized(part)):
            with suppress(OSError):
                if place.samefile(part):
                    return str(place / path.relative_to(part))
    return location
