"""Syncs a folder of notes, or a single file."""

import hashlib
import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from haystack import Document
from haystack.dataclasses import ByteStream

from brain.catalog.documents import Copies, Entry, part_id
from brain.catalog.documents import file_id as file_id
from brain.events import Progress
from brain.sources.base import SyncRun
from brain.sources.files import references
from brain.sources.files.changes import FolderScan
from brain.sources.files.contents import is_verbatim
from brain.sources.files.embeds import EmbedFinder, tie
from brain.sources.files.ignoring import erase_if_moved_out, inner_places, patterns
from brain.sources.files.nesting import missing
from brain.sources.files.parts import PartsReader
from brain.sources.files.states import States, by_file, edited, state_of
from brain_components.errors import Problem
from brain_components.readers.file_finder import IN_THE_CLOUD, too_large
from brain_components.readers.folder_walk import FoundFile

_QUICK_BYTES = 1_000_000


def sync(run: SyncRun) -> None:
    root = Path(run.source.location)
    if not root.exists():
        raise missing(root)
    copies, scan = run.catalog.copies(run.source), FolderScan(run.catalog, run.settings, run.source)
    known = by_file(copies.each_state())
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
    resolve_references(run, known, unread, found)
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
        put_off = set() if run.put_off is None else run.put_off
        if run.files.has_deferred_ocr:
            put_off.update(Path(one["path"]) for one in (*known.values(), *unread.values()) if not one.get("recipe"))
        scan.record(put_off)


def read_again(run: SyncRun, paths: Sequence[Path]) -> None:
    """Read those of these files that are notes, and so quick to read, without looking at the rest of the folder."""
    copies, read = run.catalog.copies(run.source), States()
    # A note of an unpacked export may be a Markdown file too, but is a part, and needs the files around it.
    whole = (path for path in paths if set(copies.of_file(file_id(path))) <= {file_id(path)})
    _read([file for file in _existing(whole) if is_short_note(run, file)], read, {}, run)
    if any("references" in state for state in read.values()):
        resolve_references(run, {}, {}, read)


def resolve_references(run: SyncRun, known: States, unread: States, among: Collection[str] | None = None) -> set[str]:
    """Read again the notes whose block references are outdated, and return their ids."""
    documents = run.catalog.documents
    states = {id: state for key in ("blocks", "references") for id, _, state in documents.states_with(key, run.source)}
    wanted = {id: found for id, found in references.outdated(states.items()).items() if among is None or id in among}
    files = [file for file in _existing(Path(state["path"]) for state, _ in wanted.values()) if not file.is_placeholder]
    # Whatever there is to report about them has been.
    quiet = replace(run, skipped=[], failed=[])
    for batch in run.files.batches(files, lambda file: file.path.name, lambda file: file.size):
        _read(batch, known, unread, quiet, {id: blocks for id, (_, blocks) in wanted.items()})
    return set(wanted)


def _existing(paths: Iterable[Path]) -> Iterator[FoundFile]:
    for path in paths:
        with suppress(OSError):
            if path.is_file():
                yield FoundFile.of(path, path.stat())


def is_short_note(run: SyncRun, file: FoundFile) -> bool:
    is_note = run.files.is_note(file.path.name) and not file.read_as
    return is_note and file.size <= _QUICK_BYTES and not file.is_placeholder


def left_out(run: SyncRun) -> dict[str, Any]:
    """The finder's `ignore` and `exclude`: the source's patterns, the sources inside it, and the brain's own files."""
    return {"ignore": patterns(run.catalog, run.source), "exclude": inner_places(run.catalog, run.settings, run.source)}


def read_changed(files: dict[str, FoundFile], known: States, unread: States, run: SyncRun) -> None:
    """Read the files that are new or changed, repeat the reports on the others, and bring the states up to date."""
    changed = []
    for id, file in files.items():
        state = unread.get(id) or known.get(id, {})
        is_outdated = run.refetch or (run.kept_in_mail and id in run.kept_in_mail.outdated)
        if not is_outdated and state_of(file, run).items() <= state.items():
            run.report(str(file.path), state)
        elif not (file.read_as or run.files.accepts(file.path.name)):
            run.skipped.append(Problem(str(file.path), run.files.why_not(file.path.name)))
        elif file.is_placeholder and not run.files.fetches_placeholders:
            run.skipped.append(Problem(str(file.path), IN_THE_CLOUD))
        elif run.files.is_too_large(file):
            run.failed.append(Problem(str(file.path), too_large(run.files.max_bytes)))
        elif run.put_off is not None and (file.size > _QUICK_BYTES or run.files.is_slow(file)):
            run.put_off.add(file.path)
        else:
            changed.append(file)
    done = 0
    for batch in run.files.batches(changed, lambda file: file.path.name + file.read_as, lambda file: file.size):
        run.progress(Progress("Reading files", done, len(changed), "files"))
        if run.files.has_parts(batch[0]):
            _read_parts(batch[0], known, unread, run)
        else:
            _read(batch, known, unread, run)
        done += len(batch)
        run.progress(Progress("Reading files", done, len(changed), "files"))


def _read_parts(file: FoundFile, known: States, unread: States, run: SyncRun) -> None:
    id = file_id(file.path)
    state, is_saved = PartsReader(run, file).read()
    run.report(str(file.path), state)
    known.pop(id, None)
    unread.pop(id, None)
    (known if is_saved else unread)[id] = state


def _read(
    files: Sequence[FoundFile],
    known: States,
    unread: States,
    run: SyncRun,
    referenced: Mapping[str, dict[str, str]] | None = None,
) -> None:
    """`referenced` has, by a note's id, the words of the blocks that it refers to."""
    started = time.time_ns()
    read, streams = [], []
    for file in files:
        try:
            given = {"referenced": referenced[file_id(file.path)]} if referenced else {}
            streams.append(ByteStream(file.path.read_bytes(), {"file_path": str(file.path), **given}))
            read.append(file)
        except OSError as error:
            run.failed.append(Problem(str(file.path), f"cannot be read ({error.strerror}); check its permissions"))
    results = run.files.convert(streams)
    copies = run.catalog.copies(run.source)
    with run.catalog.database.transaction():
        for file, stream, result in zip(read, streams, results, strict=True):
            id, state = file_id(file.path), state_of(file, run) | result.state
            if blocks := references.mark(stream.meta.get("referenced")):
                state["referenced"] = blocks
            if not result.digest and result.document and not is_verbatim(result.document.content, stream.data):
                state["digest"] = hashlib.sha256(stream.data).hexdigest()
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
    meta = {"modified": edited(file), **document.meta}
    if embeds := meta.pop("embeds", None):
        state |= {"embeds": embeds, "title": meta["title"]}
    state |= {key: meta.pop(key) for key in ("blocks", "references") if key in meta}
    id = part_id(file_id(file.path), meta["part"]) if "part" in meta else file_id(file.path)
    return id if copies.put(Entry(id, meta, document.content or ""), state) else None
