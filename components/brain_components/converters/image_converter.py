"""Converts photos, screenshots and scans."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import INSTALL_EXTRA, ConversionCache, StepCache, convert_each, steps_of
from brain_components.converters.page_reading import OnPage, has_kept_pages, read_pages
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted, page_list
from brain_components.extras import installed
from brain_components.parameters import check_count


@component
class ImageConverter:
    """Reads the text in PNG, JPEG, TIFF, WebP, GIF and BMP files by OCR. Needs the `documents` extra.

    A picture may be sideways, upside down or askew. One with no text is reported in `skipped`.

    ```python
    ImageConverter().run(sources=["receipt.jpg"])["documents"][0].content
    ```
    """

    def __init__(
        self,
        max_megapixels: int = 210,
        max_pages: int = 5000,
        timeout: int = 120,
        conversion_cache: ConversionCache | None = None,
    ) -> None:
        """`timeout` is in seconds, for one picture or one page of a TIFF."""
        check_count("max_megapixels", max_megapixels)
        check_count("max_pages", max_pages)
        check_count("timeout", timeout)
        self.max_megapixels = max_megapixels
        self.max_pages = max_pages
        self.timeout = timeout
        self.conversion_cache = conversion_cache

    def unavailable(self) -> str | None:
        """Why no file can be read on this machine, if so."""
        return None if installed("rapidocr") else f"only OCR can read a picture; {INSTALL_EXTRA}"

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
        from brain_components.extraction.pictures import picture_pages

        cache = cache or steps_of(data, self.conversion_cache)
        if defer_ocr and not has_kept_pages(data, cache):
            return Extracted([], pending="OCR has yet to read it")
        options = (self.max_megapixels, self.max_pages, defer_ocr)
        pages, _ = read_pages(picture_pages, data, options, self.timeout, cache, on_page)
        texts, _ = to_markdown(pages)
        ocr, unread = (
            [number for number, page in enumerate(pages, 1) if page.origin == origin] for origin in ("ocr", "unread")
        )
        return Extracted(
            texts,
            page_unit="page" if len(pages) > 1 else None,
            ocr_pages=ocr,
            skipped=None if any(texts) or unread else "no text was found in the picture",
            pending=f"OCR has yet to read {page_list(unread)}" if unread else None,
        )
