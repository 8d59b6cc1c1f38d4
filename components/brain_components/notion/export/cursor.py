"""A place in an export, for reading it a batch at a time."""

from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from haystack import Document

from brain_components.errors import Problem
from brain_components.notion.export.contents import OpenedExport
from brain_components.notion.export.limits import Limits
from brain_components.notion.export.survey import OnSurvey


class ExportCursor:
    """Give one to `NotionExportReader` in place of a path, and run the pipeline until it is `done`.

    ```python
    with ExportCursor("Export.zip") as cursor:
        while not cursor.done:
            pipeline.run({"reader": {"export": cursor}})
    ```
    """

    def __init__(self, path: str | Path, on_progress: OnSurvey | None = None) -> None:
        self.path = Path(path).expanduser().absolute()
        #: Set by the first run, which opens the export under the reader's limits.
        self.export: OpenedExport | None = None
        self.done = False
        #: How many documents have been handed out.
        self.position = 0
        self._on_progress = on_progress
        self._documents: Iterator[Document] = iter(())
        self._reported = 0

    def advance(self, limits: Limits, max_documents: int, max_characters: int) -> tuple[list[Document], list[Problem]]:
        """The next documents, and the failures that have come up since the last call."""
        if self.export is None:
            self.export = OpenedExport(self.path, limits, self._on_progress)
            self._documents = self.export.documents()
        batch: list[Document] = []
        characters = 0
        for document in self._documents:
            batch.append(document)
            characters += len(document.content or "")
            if len(batch) >= max_documents or characters >= max_characters:
                break
        else:
            self.done = True
        self.position += len(batch)
        failed, self._reported = self.export.failed[self._reported :], len(self.export.failed)
        return batch, failed

    def close(self) -> None:
        if self.export:
            self.export.close()

    def to_dict(self) -> dict[str, Any]:
        """For the snapshot that a pipeline takes of its inputs when it fails. A restored cursor starts again."""
        return {"path": str(self.path)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(data["path"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # For callers that give a cursor to a pipeline, which copies its inputs. The brain gives a path and `start`.
        return self
