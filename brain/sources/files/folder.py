"""Syncs a folder of notes, or a single file."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from haystack import Document
from haystack.dataclasses import ByteStream

from brain.catalog.documents import Copies, Entry, file_id_of, part_id
from brain.catalog.documents import file_id as file_id
from brain.events import Progress
from brain.sources.base import SyncRun
from brain.sources.files.embeds import EmbedFinder, tie
from brain.sources.files.ignoring import erase_if_moved_out, patterns
from brain.sources.files.nesting import missing
from brain_components.errors import Problem
from brain_components.readers.file_finder import IN_THE_CLOUD, too_large
from brain_components.readers.folder_walk import FoundFile
from brain_components.text.dates import timestamp

_QUICK_BYTES = 1_000_000

_States = dict[str, dict[str, Any]]


def by_file(states: _States) -> _States:
    """One state for each file, by the file's id. The documents of one file are all saved with the same."""
    return {file_id_of(id): state for id, state in states.items()}


def sync(run: SyncRun) -> None:
    root = Path(run.source.location)
    if not root.exists():
        raise missing(root)
    copies = run.catalog.copies(run.source)
    known = by_file(copies.states())
    run.pause()
    listing = run.files.list(root, **left_out(run))
    run.pause()
    found: dict[str, FoundFile] = {file_id(file.path): file for file in listing.gather("files")}
    status = root.stat()
    device, place = status.st_dev, {"device": status.st_dev, "inode": status.st_ino}
    if known and not found and run.source.state.get("device", device) != device:
        # An unplugged drive can leave its empty mount point behind.
        raise missing(root)
    run.skipped.extend(listing.gather("skipped"))
    run.failed.extend(listing.gather("failed"))
    unreadable = {Path(problem.source) for problem in run.failed}
    # The files that gave no document, so that a later run can report them without reading them.
    unread: dict[str, dict[str, Any]] = dict(run.source.state.get("unread", {}))
    run.catalog.sources.set_state(run.source, {**place, "unread": unread})
    gone = {id: Path(state["path"]) for id, state in known.items() if id not in found}
    gone = {id: path for id, path in gone.items() if unreadable.isdisjoint((path, *path.parents))}
    erase_if_moved_out(run.catalog, run.source, {id: known[id] for id in gone if not os.path.lexists(gone[id])})
    # An embedded file need not be in the listing, and whether a note still embeds it is known only later.
    copies.remove_files(id for id in gone if not known[id].get("embedded_in"))
    read_changed(found, known, unread, run)
    run.pause()

    notes = {id: state for id, state in known.items() if id in found and "embeds" in state}
    embedders = EmbedFinder(run, found.values()).embedders(notes) if notes else {}
    unlisted = {id: file for file in embedders if (id := file_id(file.path)) not in found}
    read_changed(unlisted, known, unread, run)
    found |= unlisted

    with run.catalog.database.transaction():
        copies.remove_files(gone.keys() - found.keys())
        tie(copies, known, {file_id(file.path): notes for file, notes in embedders.items()})
        unread = {id: state for id, state in unread.items() if id in found}
        run.catalog.sources.set_state(run.source, {**place, "unread": unread})


def read_again(run: SyncRun, paths: Sequence[Path]) -> None:
    """Read those of these files that are notes, and so quick to read, without looking at the rest of the folder."""
    files = []
    for path in paths:
        with suppress(OSError):
            file = FoundFile.of(path, path.stat())
            files += [file] if is_short_note(run, file) and path.is_file() else []
    _read(files, {}, {}, run)


def is_short_note(run: SyncRun, file: FoundFile) -> bool:
    return run.files.is_note(file.path.name) and file.size <= _QUICK_BYTES and not file.is_placeholder


def left_out(run: SyncRun) -> dict[str, Any]:
    """The finder's `ignore` and `exclude`: the source's patterns, the sources inside it, and the brain's own files."""
    root = Path(run.source.location)
    others = [Path(source.location) for source in run.catalog.sources.all() if source.id != run.source.id]
    exclude = [path for path in (*others, *run.settings.private_paths) if root in path.parents]
    return {"ignore": patterns(run.catalog, run.source), "exclude": exclude}


def read_changed(files: dict[str, FoundFile], known: _States, unread: _States, run: SyncRun) -> None:
    """Read the files that are new or changed, repeat the reports on the others, and bring the states up to date."""
    changed = []
    for id, file in files.items():
        state = unread.get(id) or known.get(id, {})
        if not run.refetch and _state(file, run).items() <= state.items():
            run.report(str(file.path), state)
        elif not run.files.accepts(file.path.name):
            run.skipped.append(Problem(str(file.path), run.files.why_not(file.path.name)))
        elif file.is_placeholder and not run.files.fetches_placeholders:
            run.skipped.append(Problem(str(file.path), IN_THE_CLOUD))
        elif file.size > run.files.max_bytes:
            run.failed.append(Problem(str(file.path), too_large(run.files.max_bytes)))
        else:
            changed.append(file)
    done = 0
    for batch in run.files.batches(changed, lambda file: file.path.name, lambda file: file.size):
        run.progress(Progress("Reading files", done, len(changed), "files"))
        _read(batch, known, unread, run)
        done += len(batch)
        run.progress(Progress("Reading files", done, len(changed), "files"))


def _read(files: Sequence[FoundFile], known: _States, unread: _States, run: SyncRun) -> None:
    started = time.time_ns()
    read, streams = [], []
    for file in files:
        try:
            streams.append(ByteStream(file.path.read_bytes(), {"file_path": str(file.path)}))
            read.append(file)
        except OSError as error:
            run.failed.append(Problem(str(file.path), f"cannot be read ({error.strerror}); check its permissions"))
    results = run.files.convert(streams)
    copies = run.catalog.copies(run.source)
    with run.catalog.database.transaction():
        for file, result in zip(read, results, strict=True):
            id, state = file_id(file.path), _state(file, run) | result.state
            if file.is_fresh(started):
                state["stamp"] = None
            run.report(str(file.path), state)
            before = copies.of_file(id)
            saved = [*filter(None, (save(copies, file, document, state) for document in result.documents))]
            # A document that is missing from a file that failed may be the very one that could not be read.
            if not result.failed:
                copies.remove(set(before).difference(saved))
            if saved:
                known[id] = state
                unread.pop(id, None)
            elif result.documents:
                # Not even the name of a file with an ignored tag is kept.
                known.pop(id, None)
                unread.pop(id, None)
            else:
                unread[id] = state
                if not result.failed:
                    known.pop(id, None)


def save(copies: Copies, file: FoundFile, document: Document, state: dict[str, Any]) -> str | None:
    """Returns the copy's id, unless it has an ignored tag."""
    meta = {"modified": _edited(file), **document.meta}
    if embeds := meta.pop("embeds", None):
        state |= {"embeds": embeds, "title": meta["title"]}
    id = part_id(file_id(file.path), meta["part"]) if "part" in meta else file_id(file.path)
    return id if copies.put(Entry(id, meta, document.content or ""), state) else None


def _state(file: FoundFile, run: SyncRun) -> dict[str, Any]:
    return {"path": str(file.path), "stamp": file.signature, "recipe": run.files.config_hash}


def _edited(file: FoundFile) -> str:
    # Windows cannot convert a time in the first day of 1970, or before it.
    seconds = min(max(file.modified_ns / 1e9, 86_400), 2**33)
    return timestamp(datetime.fromtimestamp(seconds, UTC).astimezone())
