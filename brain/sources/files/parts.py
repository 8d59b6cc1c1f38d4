"""Reads a file of many notes into the catalog, a batch at a time, so that its size does not matter."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import filetype
from haystack.dataclasses import ByteStream

from brain.catalog.documents import Entry, file_id, part_id
from brain.events import Progress
from brain.pipelines.graph import Outputs
from brain.sources.base import SyncRun
from brain.sources.converted import Converted
from brain.sources.converter import printable_name
from brain.sources.files.contents import digest_of
from brain.sources.files.states import State, by_file, edited, state_of
from brain.sources.metadata import checked_meta
from brain_components.errors import PartProblem, Problem, TemporaryProblem
from brain_components.readers.folder_walk import FoundFile
from brain_components.text.decoding import well_formed

_OF_THE_FILE = ("file_path", "part", "version", "thread", "modified", "blocks", "references")


@dataclass
class _Note:
    """Its attachments may come in a later batch than it does."""

    meta: dict[str, Any]
    texts: list[str]
    attachments: list[tuple[str, Converted]] = field(default_factory=list)
    problems: list[list[str]] = field(default_factory=list)
    #: Whether another try may read more of it.
    is_partial: bool = False


class PartsReader:
    def __init__(self, run: SyncRun, file: FoundFile) -> None:
        self._run = run
        self._file = file
        self._id = file_id(file.path)
        self._copies = run.catalog.copies(run.source)
        self._state = state_of(file, run)
        if file.is_fresh(time.time_ns()):
            self._state["stamp"] = None
        self._reader = run.files.config_hash[:8]
        self._keep: dict[str, list[str]] = {}
        self._open: dict[str, _Note] = {}
        self._present: set[str] = set()
        self._withheld: set[str] = set()
        #: Those that belong to no saved note.
        self._problems: list[list[str]] = []
        self._is_whole = self._is_final = True

    def read(self) -> tuple[State, bool]:
        """The file's state, with all its problems, and whether the catalog holds that state."""
        with suppress(OSError):
            self._state["digest"] = digest_of(self._file.path, self._file.size)
        with closing(self._run.files.parts(self._file, self._known(), self._keep)) as batches:
            for batch in batches:
                self._take(batch)
                self._save([*self._open][:-1])
                self._show_progress()
        self._save([*self._open])
        return self._finish()

    def _known(self) -> dict[str, str]:
        """The version of each note that need not be read again."""
        known, wanted = {}, self._run.kept_in_mail
        for id, state in self._copies.each_state(self._id):
            if "part" not in state:
                continue
            reader, _, version = (state.get("version") or "").partition(" ")
            keep = state.get("keeps", []) if wanted is None else wanted.parts.get(id, [])
            if keep:
                self._keep[state["part"]] = keep
            if reader == self._reader and keep == state.get("keeps", []) and not self._run.refetch:
                known[state["part"]] = version
        return known

    def _take(self, batch: Outputs) -> None:
        self._present.update(part_id(self._id, key) for key in batch.gather("kept"))
        for document in batch.gather("documents"):
            note = self._open.setdefault(str(document.meta.get("part", "")), _Note(document.meta, []))
            note.texts.append(document.content or "")
        for kind in ("skipped", "failed"):
            for problem in batch.gather(kind):
                owner = self._open.get(problem.part) if isinstance(problem, PartProblem) else None
                (owner.problems if owner else self._problems).append(self._listed(kind, problem))
                self._is_whole &= kind == "skipped" or isinstance(problem, PartProblem)
                self._is_final &= not isinstance(problem, TemporaryProblem)
        for stream in batch.gather("attachments"):
            if (owner := self._open.get(stream.meta["part"])) and not self._is_private(owner):
                self._attach(owner, stream)

    def _attach(self, note: _Note, stream: ByteStream) -> None:
        name, files = stream.meta["file_path"], self._run.files
        if files.accepts(name):
            result = files.convert([ByteStream(stream.data, {"file_path": name})])[0]
            self._run.pause()
            # Most pictures in a note have no words, and then nothing is missing.
            if not (result.documents or result.temporary) and filetype.is_image(stream.data):
                result = replace(result, skipped=None)
        else:
            result = Converted(skipped=files.why_not(name))
        reasons = {"skipped": result.skipped, "failed": result.failed}
        note.problems += [self._listed(kind, Problem(name, reason)) for kind, reason in reasons.items() if reason]
        note.attachments.append((name, result))
        note.is_partial |= result.temporary
        self._is_final &= not result.temporary

    def _is_private(self, note: _Note) -> bool:
        return self._copies.is_withheld(Entry(self._id, note.meta))

    def _save(self, keys: Collection[str]) -> None:
        with self._run.catalog.database.transaction():
            for key in keys:
                id, note = part_id(self._id, key), self._open.pop(key)
                try:
                    meta = {"title": key, "modified": edited(self._file), **checked_meta(note.meta)}
                except ValueError as error:
                    self._problems.append(["failed", "", f"part {key}: {error}"])
                    self._present.add(id)
                    continue
                own = {"part": key, "thread": meta.pop("thread", None), "keeps": self._keep.get(key)}
                version = meta.pop("version", None)
                own |= {"version": version and not note.is_partial and f"{self._reader} {version}"}
                own |= {"problems": note.problems}
                # Until the whole file is read, no copy says that it is.
                state = self._state | {"recipe": None}
                entry = Entry(id, meta, "\n\n".join(note.texts))
                if not self._copies.put(entry, state | {name: value for name, value in own.items() if value}):
                    self._withheld.add(id)
                    continue
                self._present.add(id)
                self._copies.remove(self._copies.attachments(id))
                for attached, uses in self._attachments(entry, note):
                    self._copies.put(attached, state | {"uses": uses})

    def _attachments(self, page: Entry, note: _Note) -> Iterator[tuple[Entry, list[str]]]:
        """Each that has text, with the digests of the conversions that it was made from."""
        inherited: dict[str, Any] = {
            key: page.meta[key] for key in ("file_path", "date", "modified", "book") if key in page.meta
        }
        inherited |= {"attached_to": page.id, "parents": [*page.meta.get("parents", ()), page.meta["title"]]}
        for number, (_, result) in enumerate(note.attachments):
            if document := result.document:
                own = {key: value for key, value in document.meta.items() if key not in (*_OF_THE_FILE, "embeds")}
                id = part_id(self._id, f"{page.meta['part']}\n{number}")
                uses = [*filter(None, [result.digest]), *result.state.get("uses", ())]
                yield Entry(id, {**own, **inherited, "rewritten": True}, document.content or ""), uses

    def _finish(self) -> tuple[State, bool]:
        state = self._state | ({} if self._is_final else {"recipe": None})
        with self._run.catalog.database.transaction():
            # A note that is missing from a file that broke off may be among those that could not be read.
            if self._is_whole:
                notes = self._copies.of_file(self._id, with_attachments=False)
                self._copies.remove(id for id in notes if id not in self._present and id not in self._withheld)
            held = self._copies.confirm(self._id, self._present, state, self._problems)
        if not held:
            return state | {"problems": self._problems}, False
        return by_file(self._copies.each_state(self._id))[self._id], True

    def _listed(self, kind: str, problem: Problem) -> list[str]:
        """Its place is kept without the file's path, which a move would change."""
        return [kind, well_formed(problem.source.removeprefix(str(self._file.path))), well_formed(problem.reason)]

    def _show_progress(self) -> None:
        if len(self._present) > 1:
            self._run.progress(
                Progress(f"Reading {printable_name(self._file.path)}", len(self._present), None, "notes")
            )
