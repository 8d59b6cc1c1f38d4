"""What became of one file in the file ingest graph."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from haystack import Document
from haystack.dataclasses import ByteStream

from brain.pipelines.graph import Outputs
from brain.sources.metadata import checked_meta
from brain_components.converters.conversion import named
from brain_components.errors import Problem, TemporaryProblem


@dataclass(frozen=True)
class Converted:
    """Its documents, or the reason why there are none. With both, the reason tells what they lack."""

    #: One for each `part` that the converter named in a document's meta, and one for whatever has no `part`.
    documents: Sequence[Document] = ()
    skipped: str | None = None
    failed: str | None = None
    #: Whether another try may go better although nothing has changed.
    temporary: bool = False
    #: The hash of the file, if what was made of it is kept in the catalog.
    digest: str | None = None

    @property
    def document(self) -> Document | None:
        """The whole file as one document, which is what an attachment is."""
        if not any("part" in document.meta for document in self.documents):
            return self.documents[0] if self.documents else None
        path = self.documents[0].meta["file_path"]
        text = "\n\n".join(f"# {one.meta['title']}\n\n{one.content}" for one in self.documents)
        return Document(id=path, content=text, meta={**named(path), "file_path": path, "rewritten": True})

    @property
    def state(self) -> dict[str, Any]:
        """What a source saves with its copy. It keeps the conversion alive, and lets later runs repeat the report."""
        state: dict[str, Any] = {"digest": self.digest, "skipped": self.skipped, "failed": self.failed}
        state["uses"] = [digest for document in self.documents for digest in document.meta.get("pictures", ())]
        return {key: value for key, value in state.items() if value} | ({"recipe": None} if self.temporary else {})

    def to_json(self) -> dict[str, Any]:
        """Without what comes from the file's name, so that it serves a copy under any other."""
        value: dict[str, Any] = {"skipped": self.skipped, "failed": self.failed}
        for document in self.documents:
            path, is_part = document.meta["file_path"], "part" in document.meta
            of_name: dict[str, Any] = {**({} if is_part else named(path)), "file_path": path}
            meta = {key: own for key, own in document.meta.items() if of_name.get(key) != own}
            if is_part:
                value.setdefault("parts", []).append({"meta": meta, "text": document.content})
            else:
                value |= {"meta": meta, "text": document.content}
        return value

    @classmethod
    def from_json(cls, value: dict[str, Any], path: str, digest: str) -> Self:
        whole = [{"text": value["text"], "meta": {**named(path), **value["meta"]}}] if "text" in value else []
        documents = [
            Document(id=path, content=one["text"], meta={**one["meta"], "file_path": path})
            for one in (*whole, *value.get("parts", ()))
        ]
        return cls(documents, value["skipped"], value["failed"], digest=digest)


def sort_outputs(outputs: Outputs, streams: Sequence[ByteStream]) -> list[Converted]:
    """One result for each stream of a run. A document names its stream by number, and a problem by path."""
    made: dict[Any, dict[str, list[Document]]] = {}
    for document in outputs.gather("documents"):
        # The converter of a file that is read alone need not pass on the stream's meta.
        number = document.meta.get("stream") if len(streams) > 1 else 0
        part = document.meta.get("part")
        made.setdefault(number, {}).setdefault("" if part is None else str(part), []).append(document)
    problems: dict[tuple[str, str], list[Problem]] = {}
    for socket in ("skipped", "failed"):
        for problem in outputs.gather(socket):
            if isinstance(problem, Problem):
                problems.setdefault((socket, problem.source), []).append(problem)
    if len(streams) == 1:
        _add_inner_problems(problems, outputs, str(streams[0].meta["file_path"]))
    results = []
    for number, stream in enumerate(streams):
        path = str(stream.meta["file_path"])
        skipped, failed = (problems.get((socket, path), []) for socket in ("skipped", "failed"))
        documents = []
        for key, pieces in made.get(number, {}).items():
            try:
                if joined := _joined(pieces, path, stream.data):
                    documents.append(_as_part(joined, key, pieces[0].meta) if key else joined)
            except ValueError as error:
                failed.append(Problem(path, f"part {key}: {error}"))
        if not (documents or skipped or failed):
            failed = [Problem(path, "its reader returned no text; run with --debug for more")]
        reasons = ["; ".join(problem.reason for problem in found) or None for found in (skipped, failed)]
        temporary = any(isinstance(problem, TemporaryProblem) for problem in (*skipped, *failed))
        results.append(Converted(documents, reasons[0], reasons[1], temporary))
    return results


def _add_inner_problems(problems: dict[tuple[str, str], list[Problem]], outputs: Outputs, path: str) -> None:
    """An attachment that holds notes answers for those. Their own attachments are not read."""
    for (socket, source), found in list(problems.items()):
        if source.startswith(path + os.sep):
            named = [Problem(path, f"{source[len(path) + 1 :]}: {problem.reason}") for problem in found]
            problems.setdefault((socket, path), []).extend(named)
    if outputs.gather("attachments"):
        reason = "the files inside it were not read; to index them, save it by itself"
        problems.setdefault(("skipped", path), []).append(Problem(path, reason))


def _as_part(document: Document, key: str, given: dict[str, Any]) -> Document:
    """A part takes nothing from its file's name, and its lines are not the file's."""
    own = checked_meta({name: value for name, value in given.items() if name in document.meta})
    meta = {"title": key, **own, "file_path": document.meta["file_path"], "part": key, "rewritten": True}
    return replace(document, meta=meta)


def _joined(pieces: Sequence[Document], path: str, data: bytes) -> Document | None:
    """One document from what a reader made of one file. A stock converter may make several, and gives no title."""
    text = "\n\n".join(piece.content or "" for piece in pieces)
    if not text.strip():
        return None
    meta = {**named(path), **pieces[0].meta, "file_path": path}
    for key in ("stream", "file_digest", "part"):
        meta.pop(key, None)
    if "name" not in pieces[0].meta:
        # A stock converter does not say whether its lines are the file's, nor that its form feeds end pages.
        if text.encode(errors="replace") != data:
            meta["rewritten"] = True
        if "\f" in text or path.lower().endswith(".pdf"):
            meta["page_unit"] = "page"
    return Document(id=path, content=text, meta=meta)
