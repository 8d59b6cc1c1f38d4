"""Runs the file ingest graph, for files on disk and for attachments alike."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from haystack.dataclasses import ByteStream

from brain.batches import batches
from brain.catalog.conversions import Conversions
from brain.errors import GraphError, UnreadableError
from brain.events import OnProgress, Progress
from brain.pipelines.definition import fingerprint
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.indexing_defaults import without_caches
from brain.sources.converted import Converted, sort_outputs
from brain.sources.routes import READER_VERSION, Route, trace
from brain_components.errors import OcrPending, TemporaryProblem
from brain_components.events import PAGES_READ, listening
from brain_components.extras import installed
from brain_components.readers.file_finder import FileFinder
from brain_components.readers.folder_walk import FoundFile
from brain_components.text.decoding import well_formed

T = TypeVar("T")

# Raise it when a file's name is read differently. Files are then read again, and their conversions are kept.
_NAMING_VERSION = 2
_BATCH_FILES = 200
_BATCH_BYTES = 16_000_000


class FileConverter:
    """Notes are read in batches. Any other file is read alone, and what was made of it is kept by its content."""

    def __init__(
        self,
        graph: Graph,
        conversions: Conversions,
        progress: OnProgress,
        *,
        retry: bool = False,
        defer_ocr: bool = False,
    ) -> None:
        """With `retry`, a file is converted again if it failed before, or if its converter is a plugin's."""
        self._defer_ocr = defer_ocr
        #: Whether a file was read without some of its text, because of `defer_ocr`.
        self.has_deferred_ocr = False
        self._graph = graph
        self._conversions = conversions
        self._progress = progress
        self._retry = retry
        finders = [(name, found) for name, found in graph.pipeline.walk() if isinstance(found, FileFinder)]
        if not finders:
            raise GraphError(f"{graph.definition.file}: a file ingest graph must begin with a FileFinder.")
        name, self._finder = finders[0]
        self._routes = {output: trace(graph, name, output) for output in self._finder.routes}
        self._has_ocr = installed("rapidocr")
        conditions = [(route.limits, route.unavailable) for route in self._routes.values()]
        #: Changes when the same file might convert differently, as after an extra is installed.
        self.config_hash = fingerprint(
            (READER_VERSION, _NAMING_VERSION),
            without_caches(graph.definition),
            graph.definition.connections,
            conditions,
            self._has_ocr,
        )

    @property
    def fetches_placeholders(self) -> bool:
        return self._finder.fetch_placeholders

    @property
    def max_bytes(self) -> int:
        return self._finder.max_bytes

    @property
    def ignore(self) -> Sequence[str]:
        """The patterns that the graph leaves out of every source."""
        return self._finder.ignore

    @property
    def file_types(self) -> set[str]:
        """The extensions that it accepts, with their dots."""
        given = (f".{end.lower().lstrip('*.')}" for ends in self._finder.routes.values() for end in ends)
        return {end for end in given if end.count(".") == 1 and self.accepts(f"file{end}")}

    def accepts(self, name: str) -> bool:
        """Whether a file of this name can be read on this machine. Ask before fetching the file."""
        return bool((route := self._route(name)) and not route.unavailable)

    def why_not(self, name: str) -> str:
        """The reason to report for a file that is not accepted."""
        return route.unavailable or "" if (route := self._route(name)) else self._finder.why_not(name)

    def is_note(self, name: str) -> bool:
        return bool((route := self._route(name)) and route.is_notes)

    def has_parts(self, file: FoundFile) -> bool:
        """Whether it is read with `parts`, and not with `convert`."""
        return bool((route := self._route(file.path.name, file.read_as)) and route.collection)

    def is_slow(self, file: FoundFile) -> bool:
        return file.is_placeholder or bool((route := self._route(file.path.name, file.read_as)) and route.is_slow)

    def is_too_large(self, file: FoundFile) -> bool:
        return self._finder.is_too_large(self._finder.route(file.path.name, file.read_as), file.size)

    def parts(
        self, file: FoundFile, known: dict[str, str], keep: dict[str, list[str]]
    ) -> Generator[Outputs, None, None]:
        """The batches of a file of many notes. `CollectionConverter` explains the inputs and the outputs."""
        route = self._route(file.path.name, file.read_as)
        inputs = {"start": 0, "known": known, "keep": keep, "context": file.context}
        try:
            while inputs["start"] is not None:
                outputs = self._graph.run({"sources": [file], **inputs})
                inputs = {"start": outputs.first("next_start")}
                yield outputs
        except (GraphError, UnreadableError) as error:
            yield Outputs({"graph": {"failed": [TemporaryProblem(str(file.path), str(error))]}})
        finally:
            if route and route.collection:
                route.collection.close()

    def list(self, path: Path, ignore: Sequence[str], exclude: Sequence[Path]) -> Outputs:
        """Walk a folder without reading its files. The outputs are `files`, `skipped` and `failed`."""
        return self._graph.run({"sources": [path], "list_only": True, "ignore": [*ignore], "exclude": [*exclude]})

    def batches(self, files: Sequence[T], name: Callable[[T], str], size: Callable[[T], int]) -> Iterator[Sequence[T]]:
        """The notes first. Then the other files one by one, smallest first, since any of them may take minutes."""
        yield from batches((file for file in files if self.is_note(name(file))), _BATCH_FILES, _BATCH_BYTES, size)
        yield from ([file] for file in sorted(files, key=size) if not self.is_note(name(file)))

    def convert(self, streams: Sequence[ByteStream]) -> Sequence[Converted]:
        """One result for each stream, in order. Each needs a distinct `file_path` in its meta, ending in its name."""
        paths = [str(stream.meta["file_path"]) for stream in streams]
        slow = {n: route for n, path in enumerate(paths) if (route := self._route(path)) and not route.is_notes}
        quick = iter(self._run([stream for n, stream in enumerate(streams) if n not in slow]))
        return [self._once(stream, slow[n]) if n in slow else next(quick) for n, stream in enumerate(streams)]

    def _route(self, name: str, read_as: str = "") -> Route | None:
        return self._routes.get(self._finder.route(name, read_as) or "")

    def _once(self, stream: ByteStream, route: Route) -> Converted:
        path, digest = str(stream.meta["file_path"]), hashlib.sha256(stream.data).hexdigest()
        steps, step = self._conversions.of(digest), f"file {route.config_hash}"
        conditions = fingerprint(route.limits, self.max_bytes, self._has_ocr, Path(path).suffix.lower())
        kept = steps.get(step)
        if (
            kept
            and kept["conditions"] in (None, conditions)
            and not (self._retry and (kept["failed"] or route.is_custom))
        ):
            return Converted.from_json(kept, well_formed(path), digest)

        def on_page(done: int, total: int) -> None:
            if total > 1:
                self._progress(Progress(f"Reading {printable_name(Path(path))}", done, total, "pages"))

        with listening(PAGES_READ, on_page):
            tagged = ByteStream(stream.data, {**stream.meta, "file_digest": digest}, stream.mime_type)
            result = replace(self._run([tagged])[0], digest=digest)
        if result.temporary:
            return result
        # A failure may come of a limit or of the file's extension, and a skip of OCR being absent.
        final = not result.failed and (self._has_ocr or not result.skipped)
        value = {**result.to_json(), "conditions": None if final else conditions}
        steps.put(step, value, has_text=bool(result.documents))
        return Converted.from_json(value, well_formed(path), digest)

    def _run(self, streams: Sequence[ByteStream]) -> Sequence[Converted]:
        if not streams:
            return []
        tagged = [ByteStream(s.data, {**s.meta, "stream": n}, s.mime_type) for n, s in enumerate(streams)]
        try:
            outputs = self._graph.run({"sources": tagged, **({"defer_ocr": True} if self._defer_ocr else {})})
            self.has_deferred_ocr |= any(isinstance(problem, OcrPending) for problem in outputs.gather("skipped"))
            return sort_outputs(outputs, streams)
        except (GraphError, UnreadableError) as error:
            if len(streams) == 1:
                return [Converted(failed=str(error), temporary=True)]
            return [self._run([stream])[0] for stream in streams]


def printable_name(path: Path) -> str:
    return "".join(filter(str.isprintable, well_formed(path.name)))[:40]
