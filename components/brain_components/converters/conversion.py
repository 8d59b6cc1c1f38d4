"""What every converter does around the reading of one file."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from haystack import Document
from haystack.dataclasses import ByteStream

from brain_components.errors import OcrPending, Problem, TemporaryProblem, UnreadableError
from brain_components.extraction.extracted import Extracted
from brain_components.extras import install_command
from brain_components.meta import NoteMeta
from brain_components.text.dates import date_in_path
from brain_components.text.decoding import well_formed

INSTALL_EXTRA = f"install the documents extra: {install_command('documents')}"


class StepCache(Protocol):
    """Keeps the result of a slow step, such as the OCR of one page, as a JSON value."""

    def get(self, step: str) -> Any: ...

    def put(self, step: str, value: Any) -> None: ...


class ConversionCache(Protocol):
    """Keeps the slow steps of many files, by the SHA-256 of each file's bytes."""

    def get(self, digest: str, step: str) -> Any: ...

    def put(self, digest: str, step: str, value: Any) -> None: ...


@dataclass(frozen=True)
class FileSteps:
    """The `StepCache` of one file."""

    cache: ConversionCache
    digest: str

    def get(self, step: str) -> Any:
        return self.cache.get(self.digest, step)

    def put(self, step: str, value: Any) -> None:
        self.cache.put(self.digest, step, value)


def steps_of(data: bytes, cache: ConversionCache | None) -> StepCache | None:
    return FileSteps(cache, hashlib.sha256(data).hexdigest()) if cache else None


def named(path: str) -> NoteMeta:
    """What a file's name says about it."""
    name = well_formed(Path(path).stem)
    meta: NoteMeta = {"title": name or "Untitled", "name": name}
    if day := date_in_path(Path(path)):
        meta["date"] = day.isoformat()
    return meta


def convert_each(
    sources: Sequence[str | Path | ByteStream], read: Callable[[bytes, str], Extracted], unavailable: str | None = None
) -> dict[str, Any]:
    """A converter's outputs. `read` is given a file's bytes and its extension in lower case."""
    from brain_components.extraction.worker import WorkerError

    documents: list[Document] = []
    skipped: list[Problem] = []
    failed: list[Problem] = []
    for source in sources:
        given = source.meta if isinstance(source, ByteStream) else {"file_path": str(Path(source).absolute())}
        path = str(given.get("file_path", ""))
        if unavailable:
            skipped.append(TemporaryProblem(path, unavailable))
            continue
        try:
            data = source.data if isinstance(source, ByteStream) else Path(source).read_bytes()
            found = read(data, Path(path).suffix.lower())
        except UnreadableError as error:
            failed.append(Problem(path, str(error)))
            continue
        except (OSError, WorkerError) as error:
            failed.append(TemporaryProblem(path, getattr(error, "strerror", None) or str(error)))
            continue
        if (text := well_formed(found.text)).strip():
            meta = {**named(path), **_described(found), **given, "file_path": well_formed(path)}
            documents.append(Document(content=text, meta=meta))
        elif not (found.skipped or found.failed or found.pending):
            skipped.append(Problem(path, "holds no text"))
        if found.pending:
            skipped.append(OcrPending(path, found.pending))
        if found.skipped:
            skipped.append((TemporaryProblem if found.is_temporary else Problem)(path, found.skipped))
        if found.failed:
            failed.append(Problem(path, found.failed))
    return {"documents": documents, "skipped": skipped, "failed": failed}


def _described(found: Extracted) -> dict[str, Any]:
    title = well_formed(" ".join((found.title or "").split())[:300])
    meta: dict[str, Any] = {"title": title, "page_unit": found.page_unit, "ocr_pages": found.ocr_pages}
    meta |= {"rewritten": True, "guessed_encoding": found.guessed_encoding, "pictures": found.pictures}
    return {key: value for key, value in meta.items() if value}
