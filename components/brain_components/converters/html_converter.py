"""Converts saved web pages."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import convert_each
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted
from brain_components.parameters import check_count


@component
class HtmlConverter:
    """Turns HTML into Markdown with its headings, lists, code and tables, and without scripts, menus or hidden parts.

    ```python
    HtmlConverter().run(sources=["recipe.html"])["documents"][0].meta["title"]
    ```
    """

    def __init__(self, max_megabytes: int = 20, timeout: int = 120) -> None:
        """The limit applies after embedded images are taken out. `timeout` is in seconds, for one file."""
        check_count("max_megabytes", max_megabytes)
        check_count("timeout", timeout)
        self.max_megabytes = max_megabytes
        self.timeout = timeout

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, Any]:
        return convert_each(sources, self._read)

    def _read(self, data: bytes, _suffix: str) -> Extracted:
        from brain_components.extraction.web_page import web_page_text
        from brain_components.extraction.worker import WORKER

        (found,) = WORKER.run(web_page_text, data, self.max_megabytes, timeout=self.timeout)
        return found
