"""Converts Word, PowerPoint and Excel files."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import INSTALL_EXTRA, convert_each
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted
from brain_components.extras import installed
from brain_components.parameters import check_count


@component
class OfficeConverter:
    """Turns DOCX, PPTX and XLSX files into Markdown with their tables. Needs the `documents` extra.

    A form feed separates slides and sheets, and a sheet's name is its heading. Speaker's notes, comments and footnotes
    are kept, and so is whatever is hidden: slides, shapes, sheets, rows and words.

    ```python
    OfficeConverter().run(sources=["budget.xlsx"])["documents"][0].meta["page_unit"]  # 'sheet'
    ```
    """

    def __init__(self, max_megabytes: int = 50, timeout: int = 300) -> None:
        """The limit is on the unpacked XML, so pictures do not count. `timeout` is in seconds, for one file."""
        check_count("max_megabytes", max_megabytes)
        check_count("timeout", timeout)
        self.max_megabytes = max_megabytes
        self.timeout = timeout

    def unavailable(self) -> str | None:
        """Why no file can be read on this machine, if so."""
        return None if installed("docling", "docx", "pptx", "openpyxl") else f"to read Office files, {INSTALL_EXTRA}"

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream], defer_ocr: bool = False) -> dict[str, Any]:
        return convert_each(sources, self._read, self.unavailable())

    def _read(self, data: bytes, suffix: str) -> Extracted:
        from brain_components.extraction.office import office_text
        from brain_components.extraction.worker import WORKER

        (found,) = WORKER.run(office_text, data, suffix, self.max_megabytes, timeout=self.timeout)
        return found
