"""What became of one file in the file ingest graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from haystack import Document
from haystack.dataclasses import ByteStream

from brain.pipelines.graph import Outputs
from brain_components.converters.conversion import named
from brain_components.errors import Problem, TemporaryProblem


@dataclass(frozen=True)
class Converted:
    """A document, or the reason why there is none. With both, the reason tells what the document lacks."""

    document: Document | None = None
    skipped: str | None = None
    failed: str | None = None
    #: Whether another try may go better although nothing has changed.
    temporary: bool = False
    #: The hash of the file, if what was made of it is kept in the catalog.
    digest: str | None = None

    @property
    def state(self) -> dict[str, Any]:
        """What a source saves with its copy. It keeps the conversion alive, and lets later runs repeat the report."""
        state = {"digest": self.digest, "skipped": self.skipped, "failed": self.failed}
        return {key: value for key, value in state.items() if value} | ({"recipe": None} if self.temporary else {})

    def to_json(self) -> dict[str, Any]:
        """Without what comes from the file's name, so that it serves a copy under any other."""
        value: dict[str, Any] = {"skipped": self.skipped, "failed": self.failed}
        if self.document:
            path = self.document.meta["file_path"]
            of_name: dict[str, Any] = {**named(path), "file_path": path}
            value["meta"] = {key: own for key, own in self.document.meta.items() if of_name.get(key) != own}
            value["text"] = self.document.content
        return value

    @classmethod
    def from_json(cls, value: dict[str, Any], path: str, digest: str) -> Self:
        document = None
        if "text" in value:
            document = Document(
                id=path, content=value["text"], meta={**named(path), **value["meta"], "file_path": path}
            )
        return cls(document, value["skipped"], value["failed"], digest=digest)


def sort_outputs(outputs: Outputs, streams: Sequence[ByteStream]) -> list[Converted]:
    """One result for each stream of a run. A document names its stream by number, and a problem by path."""
    parts: dict[Any, list[Document]] = {}
    for document in outputs.gather("documents"):
        parts.setdefault(document.meta.get("stream"), []).append(document)
    problems: dict[tuple[str, str], list[Problem]] = {}
    for socket in ("skipped", "failed"):
        for problem in outputs.gather(socket):
            if isinstance(problem, Problem):
                problems.setdefault((socket, problem.source), []).append(problem)
    results = []
    for number, stream in enumerate(streams):
        path = str(stream.meta["file_path"])
        skipped, failed = (problems.get((socket, path), []) for socket in ("skipped", "failed"))
        joined = _joined(parts.get(number, []), path, stream.data)
        if not (joined or skipped or failed):
            failed = [Problem(path, "its reader returned no text; run with --debug for more")]
        reasons = ["; ".join(problem.reason for problem in found) or None for found in (skipped, failed)]
        temporary = any(isinstance(problem, TemporaryProblem) for problem in (*skipped, *failed))
        results.append(Converted(joined, reasons[0], reasons[1], temporary))
    return results


def _joined(parts: Sequence[Document], path: str, data: bytes) -> Document | None:
    """One document from what a reader made of one file. A stock converter may make several, and gives no title."""
    text = "\n\n".join(part.content or "" for part in parts)
    if not text.strip():
        return None
    meta = {**named(path), **parts[0].meta, "file_path": path}
    del meta["stream"]
    if "name" not in parts[0].meta:
        # A stock converter does not say whether its lines are the file's, nor that its form feeds end pages.
        if text.encode(errors="replace") != data:
            meta["rewritten"] = True
        if "\f" in text or path.lower().endswith(".pdf"):
            meta["page_unit"] = "page"
    return Document(id=path, content=text, meta=meta)
