"""Syncs just the paths in a folder that have changed, without looking at the rest of it."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from brain.sources.base import PathsOutcome, SyncRun
from brain.sources.files import folder
from brain.sources.files.changes import forget_folders
from brain.sources.files.ignoring import erase_if_moved_out
from brain.sources.files.states import by_file
from brain_components.readers.app_layouts import BUNDLE, JOPLIN_ITEM
from brain_components.readers.folder_walk import IGNORE_FILE, FoundFile
from brain_components.readers.vault_exclusions import is_settings_file

# With more than these, as after a checkout, a sync of the whole source costs little more, and can give way.
_MOST_PATHS = 1000
_MOST_NOTES = 200


def sync(run: SyncRun, paths: Collection[Path]) -> PathsOutcome:
    """Each path is a file or a folder in the source, and may be gone.

    Only notes are read. What is slow, or depends on other files as embeds and links do, is left to a whole sync.
    """
    if not _can_narrow(run, paths):
        return PathsOutcome()
    listing = run.graph("ingest_files").run(
        {"sources": [Path(run.source.location)], "list_only": True, "only": [*paths], **folder.left_out(run)}
    )
    found: dict[str, FoundFile] = {folder.file_id(file.path): file for file in listing.gather("files")}
    quick = {id: file for id, file in found.items() if _is_quick(run, file)}
    if len(quick) > _MOST_NOTES or listing.gather("failed"):
        return PathsOutcome()
    copies = run.catalog.copies(run.source)
    held = copies.states_under(paths)
    before = by_file(held.items())
    after = dict(before)
    unread = {
        id: state
        for id, state in run.source.state.get("unread", {}).items()
        if id in found or not _is_under(state["path"], paths)
    }
    gone = [id for id, state in before.items() if id not in found and not state.get("embedded_in")]
    erase_if_moved_out(run.catalog, run.source, {id: before[id] for id in gone})
    forget_folders(run.catalog, run.source, [before[id]["path"] for id in gone])
    copies.remove_files(gone)
    run.skipped.extend(listing.gather("skipped"))
    folder.read_changed(quick, after, unread, run)
    has_blocks = any("blocks" in state or "references" in state for state in (*before.values(), *after.values()))
    resolved = folder.resolve_references(run, {}, unread) if has_blocks else set()
    run.catalog.sources.set_state(run.source, run.source.state | {"unread": unread})
    run.catalog.sources.amend_problems(run.source, lambda item: _is_under(item, paths), run.skipped, run.failed)
    same_ties = all(_ties(before.get(id)) == _ties(after.get(id) if id in found else None) for id in {*before, *after})
    # A file that is read as a part of another is not listed, and that other may have changed with it.
    listed = {file.path for file in found.values()} | {Path(state["path"]) for state in before.values()}
    are_alone = all(path in listed or not _may_belong_to_another(path) for path in paths)
    return PathsOutcome(frozenset({*held, *quick, *resolved}), same_ties and are_alone and len(quick) == len(found))


def _can_narrow(run: SyncRun, paths: Collection[Path]) -> bool:
    if not run.graph("ingest_files").takes("only"):
        return False
    if len(paths) > _MOST_PATHS or any(path.name == IGNORE_FILE or is_settings_file(path) for path in paths):
        return False
    if not all(str(path).isprintable() for path in paths):
        return False
    try:
        # On an unplugged drive every file seems to be gone.
        return Path(run.source.location).stat().st_dev == run.source.state.get("device")
    except OSError:
        return False


def _is_quick(run: SyncRun, file: FoundFile) -> bool:
    """A file that is reached through a link may have another name in the folder, under which it counts."""
    is_read = file.read_as or run.files.accepts(file.path.name)
    return (folder.is_short_note(run, file) or not is_read) and Path(os.path.realpath(file.path)) == file.path


def _may_belong_to_another(path: Path) -> bool:
    return BUNDLE in str(path).lower() or bool(JOPLIN_ITEM.fullmatch(f"{path.stem}.md")) or path.parent.name == "Keep"


def _is_under(item: str, paths: Collection[Path]) -> bool:
    return any(item == name or item.startswith(name + os.sep) for name in map(str, paths))


def _ties(state: Mapping[str, Any] | None) -> list[Any]:
    """What binds a copy to other files, or to a kept conversion."""
    return [(state or {}).get(key) for key in ("embeds", "title", "embedded_in", "digest")]
