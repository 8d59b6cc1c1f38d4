"""The component that reads a Notion export."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

from haystack import Document, component, default_from_dict, default_to_dict

from brain_components.errors import Problem
from brain_components.events import NOTION_PROGRESS
from brain_components.notion.export.contents import OpenedExport
from brain_components.notion.export.cursor import ExportCursor
from brain_components.notion.export.limits import Limits

_BATCH_CHARACTERS = 8_000_000
_NOT_A_PAGE = "not a page; an ExportCursor's `export.attachments` gives its bytes"


@component
class NotionExportReader:
    """Turns a Notion export, zipped or unpacked, Markdown & CSV or HTML, into a document for each page and row.

    ```python
    documents = NotionExportReader().run(export="Export.zip")["documents"]
    ```

    A document's id is its page's, and its meta is a `NoteMeta`. `Limits` explains the limits.
    """

    def __init__(
        self,
        *,
        max_expansion: int = Limits.max_expansion,
        max_members: int = Limits.max_members,
        max_nesting: int = Limits.max_nesting,
        max_page_bytes: int = Limits.max_page_bytes,
        max_csv_bytes: int = Limits.max_csv_bytes,
        batch_size: int = 200,
    ) -> None:
        if batch_size < 1:
            raise ValueError(f"batch_size must be above zero, not {batch_size}")
        self.limits = Limits(max_expansion, max_members, max_nesting, max_page_bytes, max_csv_bytes)
        self.batch_size = batch_size
        self._cursor: ExportCursor | None = None

    @property
    def opened(self) -> OpenedExport | None:
        """The export that is being read in batches. It stays open until `close`, since opening it checks every file."""
        return self._cursor.export if self._cursor else None

    def close(self) -> None:
        if self._cursor:
            self._cursor.close()
        self._cursor = None

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, **asdict(self.limits), batch_size=self.batch_size)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return default_from_dict(cls, data)

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem], next_start=int)
    def run(self, export: str | Path | ExportCursor, start: int | None = None) -> dict[str, Any]:
        """Given a path, reads every page and lists the other files as skipped. Given a cursor, reads its next batch.

        With a path and `start`, reads one batch from that document on, and gives `next_start` unless it was the last.

        Raises `UnreadableError` for an export that is corrupt, past a limit, or without pages.
        """
        if isinstance(export, ExportCursor):
            documents, failed = export.advance(self.limits, self.batch_size, _BATCH_CHARACTERS)
            skipped = export.export.skipped if export.export and export.done else []
            return {"documents": documents, "skipped": skipped, "failed": failed}
        if start is not None:
            cursor = self._cursor_at(export, start)
            return self.run(cursor) | ({} if cursor.done else {"next_start": cursor.position})
        outputs: dict[str, list[Any]] = {"documents": [], "skipped": [], "failed": []}
        with ExportCursor(export) as cursor:
            while not cursor.done:
                for socket, members in self.run(cursor).items():
                    outputs[socket] += members
            attachments = cursor.export.attachments if cursor.export else []
        outputs["skipped"] += [Problem(attachment.member.label, _NOT_A_PAGE) for attachment in attachments]
        return outputs

    def _cursor_at(self, path: str | Path, start: int) -> ExportCursor:
        progress = NOTION_PROGRESS.get()
        cursor = ExportCursor(path, partial(progress, "checking") if progress else None)
        if start and self._cursor and (self._cursor.path, self._cursor.position) == (cursor.path, start):
            return self._cursor
        self.close()
        self._cursor = cursor
        while cursor.position < start and not cursor.done:
            cursor.advance(self.limits, start - cursor.position, _BATCH_CHARACTERS)
        return cursor
