"""Converts Word, PowerPoint and Excel files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import INSTALL_EXTRA, ConversionCache, convert_each
from brain_components.converters.inner_pictures import Readings, read_pictures
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted
from brain_components.extraction.placeholders import filled
from brain_components.extras import installed
from brain_components.parameters import check_choice, check_count


@component
class OfficeConverter:
    """Turns DOCX, PPTX and XLSX files into Markdown with their tables. Needs the `documents` extra.

    A form feed separates slides and sheets, and a sheet's name is its heading. Speaker's notes, comments and footnotes
    are kept, and so is whatever is hidden: slides, shapes, sheets, rows and words. Struck-out text, superscripts and
    number formats are written out, and the text of each picture is read by OCR and put where the picture is.

    ```python
    OfficeConverter().run(sources=["budget.xlsx"])["documents"][0].meta["page_unit"]  # 'sheet'
    ```
    """

    def __init__(
        self,
        max_megabytes: int = 50,
        timeout: int = 300,
        ocr: str = "auto",
        max_pictures: int = 500,
        conversion_cache: ConversionCache | None = None,
    ) -> None:
        """`max_megabytes` limits the unpacked XML, so pictures do not count. `ocr` is "auto" or "never".

        `timeout` is in seconds, for a file's text and again for each of its pictures.
        """
        check_count("max_megabytes", max_megabytes)
        check_count("timeout", timeout)
        check_choice("ocr", ocr, ("auto", "never"))
        check_count("max_pictures", max_pictures)
        self.max_megabytes = max_megabytes
        self.timeout = timeout
        self.ocr = ocr
        self.max_pictures = max_pictures
        self.conversion_cache = conversion_cache

    def unavailable(self) -> str | None:
        """Why no file can be read on this machine, if so."""
        is_installed = installed("docling", "docx", "pptx", "openpyxl", "xlfmt")
        return None if is_installed else f"to read Office files, {INSTALL_EXTRA}"

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream], defer_ocr: bool = False) -> dict[str, Any]:
        """With `defer_ocr`, only cached OCR is used, and a file that needs more is `OcrPending` in `skipped`."""
        return convert_each(sources, lambda data, suffix: self._read(data, suffix, defer_ocr), self.unavailable())

    def _read(self, data: bytes, suffix: str, defer_ocr: bool) -> Extracted:
        from brain_components.extraction.office import office_text
        from brain_components.extraction.worker import WORKER

        ((found, pictures),) = WORKER.run(office_text, data, suffix, self.max_megabytes, timeout=self.timeout)
        read = Readings()
        if self.ocr != "never" and installed("rapidocr"):
            read = read_pictures(pictures, self.conversion_cache, self.max_pictures, self.timeout, defer_ocr)
        elif pictures:
            remedy = "ocr is set to never" if self.ocr == "never" else INSTALL_EXTRA
            read.skipped[f"only OCR can read it; {remedy}"] = len({*pictures.values()})
        pages = [filled(page, read.texts) for page in found.pages]
        return replace(
            found,
            # A sheet's name alone is no text.
            pages=["" if found.page_unit == "sheet" and "\n" not in page else page for page in pages],
            pictures=read.digests,
            pending=f"OCR has yet to read {_pictures(read.pending)} in it" if read.pending else None,
            skipped=None if read.pending else _reasons(read.skipped),
            failed=None if read.pending else _reasons(read.failed),
            is_temporary=read.is_temporary,
        )


def _reasons(counts: Mapping[str, int]) -> str | None:
    return "; ".join(f"{_pictures(count)} in it went unread: {why}" for why, count in counts.items()) or None


def _pictures(count: int) -> str:
    return "1 picture" if count == 1 else f"{count:,} pictures"
