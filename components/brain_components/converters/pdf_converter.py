"""Converts PDFs."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import INSTALL_EXTRA, ConversionCache, StepCache, convert_each, steps_of
from brain_components.converters.page_reading import OnPage, read_pages
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted, page_list, stated_title
from brain_components.extras import installed
from brain_components.parameters import check_choice, check_count


@component
class PdfConverter:
    """Turns each PDF into Markdown in reading order, with a form feed between pages.

    Columns, tables and headings are told from the place and size of the text. Running headers are dropped and words
    that a line's end broke are joined. A page with no usable text is read by OCR; if that is off or not installed, the
    file is reported in `skipped` and its other pages are still returned.

    ```python
    paper = PdfConverter().run(sources=["paper.pdf"])["documents"][0]
    paper.content.split("\\f")[2]  # the third page
    ```
    """

    def __init__(
        self,
        ocr: str = "auto",
        max_pages: int = 5000,
        timeout: int = 120,
        conversion_cache: ConversionCache | None = None,
    ) -> None:
        """`ocr` is "auto", "always" or "never". `timeout` is in seconds, for one page."""
        check_choice("ocr", ocr, ("auto", "always", "never"))
        check_count("max_pages", max_pages)
        check_count("timeout", timeout)
        self.ocr = ocr
        self.max_pages = max_pages
        self.timeout = timeout
        self.conversion_cache = conversion_cache

    def unavailable(self) -> str | None:
        """Why no file can be read on this machine, if so."""
        return f"OCR is set to always; {INSTALL_EXTRA}" if self.ocr == "always" and not installed("rapidocr") else None

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(
        self,
        sources: list[str | Path | ByteStream],
        cache: StepCache | None = None,
        on_page: OnPage | None = None,
        defer_ocr: bool = False,
    ) -> dict[str, Any]:
        """With a cache, no page goes through OCR twice. `cache` takes the place of `conversion_cache`.

        With `defer_ocr`, only cached OCR is used, and a file that needs more is `OcrPending` in `skipped`.
        """
        return convert_each(sources, lambda data, _: self._read(data, cache, on_page, defer_ocr), self.unavailable())

    def _read(self, data: bytes, cache: StepCache | None, on_page: OnPage | None, defer_ocr: bool) -> Extracted:
        from brain_components.extraction.page_markdown import to_markdown
        from brain_components.extraction.pdf import pdf_pages

        mode = self.ocr if installed("rapidocr") else "never"
        is_deferred = defer_ocr and mode != "never"
        options = (mode, is_deferred, self.max_pages)
        cache = cache or steps_of(data, self.conversion_cache)
        pages, title = read_pages(pdf_pages, data, options, self.timeout, cache, on_page, self.ocr)
        texts, heading = to_markdown(pages)
        ocr, unread, damaged = (
            [number for number, page in enumerate(pages, 1) if page.origin == origin]
            for origin in ("ocr", "unread", "damaged")
        )
        remedy = "ocr is set to never" if self.ocr == "never" else INSTALL_EXTRA
        which = "it" if len(unread) == len(pages) else page_list(unread)
        return Extracted(
            texts,
            title=stated_title(title, "\n".join(texts[:3])) or heading,
            page_unit="page",
            ocr_pages=ocr,
            skipped=f"only OCR can read {which}; {remedy}" if unread and not is_deferred else None,
            pending=f"OCR has yet to read {which}" if unread and is_deferred else None,
            failed=f"is damaged at {page_list(damaged)}; save or download it again" if damaged else None,
        )
