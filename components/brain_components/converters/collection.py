"""What the converters of exports, mailboxes and books share: one file gives many notes, a batch at a time."""

import os
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.apps.archives import Limits, Member
from brain_components.apps.note import AppNote, EncryptedError, InBinError, Record, filled
from brain_components.errors import PartProblem, Problem, TemporaryProblem, UnreadableError
from brain_components.parameters import check_count
from brain_components.text.dates import timestamp
from brain_components.text.decoding import well_formed

_BATCH_NOTES = 200
_BATCH_BYTES = 16_000_000
_SOCKETS = ("documents", "attachments", "kept", "skipped", "failed")

#: The output that it leaves by, and the thing itself.
_Item = tuple[str, Any]


@dataclass(frozen=True)
class Reading:
    """What a run was told beside the file."""

    #: The version of each note that need not be read again, by its `part`.
    known: Mapping[str, str]
    #: For some messages, which of "quotes" and "signature" stay in.
    keep: Mapping[str, list[str]]
    #: Changes when the files around this one do.
    context: str | None


class CollectionConverter:
    """A subclass lists a file's records. Each becomes a document with a `part` and a `version` in its meta.

    A note's files leave through `attachments`, each with the note's `part`, for the converters of their types. A note
    that cannot be read is named in `failed`, and the others go on.
    """

    def __init__(
        self,
        max_megabytes: int = Limits.max_megabytes,
        max_text_megabytes: int = Limits.max_text_megabytes,
        max_expansion: int = Limits.max_expansion,
        max_members: int = Limits.max_members,
    ) -> None:
        """A file may have any size. `Limits` explains the limits on what is in it."""
        self.max_megabytes = max_megabytes
        self.max_text_megabytes = max_text_megabytes
        self.max_expansion = max_expansion
        self.max_members = max_members
        self._limits = Limits(max_megabytes, max_text_megabytes, max_expansion, max_members)
        for name, value in asdict(self._limits).items():
            check_count(name, value)
        self._open: Generator[_Item, None, None] | None = None
        self._place: tuple[list[str], int] = ([], 0)

    @component.output_types(
        documents=list[Document],
        attachments=list[ByteStream],
        kept=list[str],
        skipped=list[Problem],
        failed=list[Problem],
        next_start=int,
    )
    def run(
        self,
        sources: list[str | Path | ByteStream],
        start: int | None = None,
        known: dict[str, str] | None = None,
        keep: dict[str, list[str]] | None = None,
        context: str | None = None,
    ) -> dict[str, Any]:
        """Reads everything, or with `start` one batch; `next_start` is then given unless the batch was the last.

        `Reading` explains the other inputs, which the first batch needs. The parts in `known` that have not changed
        are listed in `kept`.
        """
        paths, reading = [*map(_path, sources)], Reading(known or {}, keep or {}, context)
        outputs: dict[str, Any] = {socket: [] for socket in _SOCKETS}
        if start is None:
            # This may be an attachment of the very file that is open.
            for socket, item in self._items(sources, reading):
                outputs[socket].append(item)
            return outputs
        if not (start and self._open and self._place == (paths, start)):
            self.close()
            self._open = self._items(sources, reading)
            deque(islice(self._open, start), maxlen=0)
        size = 0
        for position, (socket, item) in enumerate(self._open, start + 1):
            outputs[socket].append(item)
            size += len(item.data) if socket == "attachments" else len(item.content) if socket == "documents" else 0
            if len(outputs["documents"]) >= _BATCH_NOTES or size >= _BATCH_BYTES:
                self._place = paths, position
                return outputs | {"next_start": position}
        self.close()
        return outputs

    def close(self) -> None:
        """Let go of a file that was not read to its end."""
        if self._open:
            self._open.close()
        self._open = None

    def _records(self, file: Member, reading: Reading) -> Iterable[Record | Problem]:
        """A `Problem` is about one file in an archive. With no source, it tells what was passed over."""
        raise NotImplementedError

    def _items(self, sources: list[str | Path | ByteStream], reading: Reading) -> Generator[_Item, None, None]:
        for source in sources:
            path = _path(source)
            try:
                file = (
                    Member.of_bytes(path, source.data) if isinstance(source, ByteStream) else Member.of_file(Path(path))
                )
                yield from self._of_file(file, path, reading)
            except UnreadableError as error:
                yield "failed", Problem(path, str(error))
            except OSError as error:
                yield "failed", TemporaryProblem(path, f"cannot be read ({error.strerror}); check its permissions")

    def _of_file(self, file: Member, path: str, reading: Reading) -> Iterator[_Item]:
        seen: Counter[str] = Counter()
        in_bin, is_empty = 0, True
        for record in self._records(file, reading):
            is_empty = False
            if isinstance(record, Problem):
                yield "failed" if record.source else "skipped", Problem(_inside(path, record.source), record.reason)
                continue
            seen[record.key] += 1
            key = well_formed(record.key if seen[record.key] == 1 else f"{record.key} ({seen[record.key]})")
            place = _inside(path, record.name)
            if reading.known.get(key) == record.version:
                yield "kept", key
                continue
            try:
                note = record.read()
            except InBinError:
                in_bin += 1
            except UnreadableError as error:
                yield "failed", PartProblem(place, str(error), key)
                yield from [] if isinstance(error, EncryptedError) else [("kept", key)]
            except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
                yield "failed", PartProblem(place, f"is malformed ({error!r:.100}); export it again", key)
                yield "kept", key
            else:
                yield from _of_note(note, {"file_path": path, "part": key, "version": record.version}, place)
        if in_bin:
            yield "skipped", Problem(path, f"left out what is in the bin: {in_bin:,} of {seen.total():,}")
        if is_empty:
            yield "skipped", Problem(path, "holds no notes")


def _of_note(note: AppNote, given: dict[str, str], place: str) -> Iterator[_Item]:
    key, title = given["part"], well_formed(" ".join(note.title.split())[:300])
    if not (title or note.text.strip() or note.attachments or note.lacks):
        if "book" not in note.meta:
            yield "skipped", PartProblem(place, "holds no text", key)
        return
    title = title or "Untitled"
    text = well_formed(note.text).strip("\n") if note.text.strip() else f"# {title}"
    meta = {name: _iso(name, value) for name, value in filled(note.meta).items()}
    meta |= {**given, "title": title, "file_path": well_formed(given["file_path"]), "rewritten": True}
    yield "documents", Document(id=f"{meta['file_path']} {key}", content=text, meta=meta)
    yield from (("skipped", PartProblem(place, reason, key)) for reason in dict.fromkeys(note.lacks))
    for attachment in note.attachments:
        name = _inside(place, well_formed(attachment.name))
        try:
            yield "attachments", ByteStream(attachment.read(), {"file_path": name, "part": key})
        except UnreadableError as error:
            yield "failed", PartProblem(name, str(error), key)


def _iso(name: str, value: Any) -> Any:
    if isinstance(value, datetime):
        return value.date().isoformat() if name == "date" else timestamp(value)
    return value


def _path(source: str | Path | ByteStream) -> str:
    return str(source.meta.get("file_path", "") if isinstance(source, ByteStream) else Path(source).absolute())


def _inside(path: str, name: str) -> str:
    """Names a note or an attachment as if its file were a folder."""
    return f"{path}{os.sep}{name[-200:]}" if name else path
