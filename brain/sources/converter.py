"""Runs the file ingest graph, for files on disk and for attachments alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from haystack import Document
from haystack.dataclasses import ByteStream

from brain.errors import GraphError
from brain.graphs.definition import fingerprint
from brain.graphs.graph import Graph, Outputs
from brain_components.errors import Problem
from brain_components.readers.file_finder import FileFinder

# Raise this when the readers change what they make of the same bytes; every file is then read again.
_READER_VERSION = 1


@dataclass(frozen=True)
class Converted:
    """What became of one file: a document, or the reason why it was skipped or failed."""

    document: Document | None = None
    skipped: str | None = None
    failed: str | None = None


class FileConverter:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        finders = [instance for _, instance in graph.pipeline.walk() if isinstance(instance, FileFinder)]
        if not finders:
            raise GraphError(f"{graph.definition.file}: a file ingest graph must begin with a FileFinder.")
        self._finder = finders[0]
        #: Changes when the same file might convert differently.
        self.recipe = fingerprint(_READER_VERSION, graph.definition.components, graph.definition.connections)

    @property
    def max_bytes(self) -> int:
        return self._finder.max_bytes

    def accepts(self, name: str) -> bool:
        """Whether the graph has a reader for a file of this name. Ask before fetching the file."""
        return self._finder.route(name) is not None

    def why_not(self, name: str) -> str:
        """The reason to report for a file that is not accepted."""
        return self._finder.why_not(name)

    def list(self, path: Path, ignore: Sequence[str], exclude: Sequence[Path]) -> Outputs:
        """Walk a folder without reading its files. The outputs are `files`, `skipped` and `failed`."""
        return self._graph.run({"sources": [path], "list_only": True, "ignore": [*ignore], "exclude": [*exclude]})

    def convert(self, streams: Sequence[ByteStream]) -> Sequence[Converted]:
        """One result for each stream, in order. Each needs a distinct `file_path` in its meta, ending in its name."""
        if not streams:
            return []
        tagged = [ByteStream(s.data, {**s.meta, "stream": n}, s.mime_type) for n, s in enumerate(streams)]
        try:
            outputs = self._graph.run({"sources": tagged})
        except GraphError as error:
            if len(streams) == 1:
                return [Converted(failed=str(error))]
            return [self.convert([stream])[0] for stream in streams]
        parts: dict[Any, list[Document]] = {}
        for document in outputs.gather("documents"):
            parts.setdefault(document.meta.get("stream"), []).append(document)
        skipped, failed = (_reasons(outputs.gather(socket)) for socket in ("skipped", "failed"))
        results = []
        for number, stream in enumerate(streams):
            path = str(stream.meta["file_path"])
            if document := _joined(parts.get(number, []), path):
                results.append(Converted(document))
            elif path in skipped:
                results.append(Converted(skipped=skipped[path]))
            else:
                results.append(
                    Converted(failed=failed.get(path, "its reader returned no text; run with --debug for more"))
                )
        return results


def _reasons(problems: Sequence[Any]) -> dict[str, str]:
    return {problem.source: problem.reason for problem in problems if isinstance(problem, Problem)}


def _joined(parts: Sequence[Document], path: str) -> Document | None:
    """One document from what a reader made of one file. A stock converter may make several, and gives no title."""
    text = "\n\n".join(part.content or "" for part in parts)
    if not text.strip():
        return None
    name = Path(path).stem
    meta = {"title": name, "name": name, **parts[0].meta, "file_path": path}
    del meta["stream"]
    return Document(id=path, content=text, meta=meta)
