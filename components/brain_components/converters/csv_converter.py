"""Converts CSV and TSV files."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import convert_each
from brain_components.errors import Problem, UnreadableError
from brain_components.extraction.delimited import delimited_markdown
from brain_components.extraction.extracted import Extracted
from brain_components.parameters import check_count
from brain_components.text.decoding import decode_with_guess


@component
class CsvConverter:
    """Turns each CSV or TSV file into one Markdown table. Values stay as they are written.

    The encoding, the delimiter and the header row are found from the content. Title rows become text above the table.

    ```python
    CsvConverter().run(sources=["expenses.csv"])["documents"][0].content  # '| Date | Amount |\\n| --- | --- |\\n…'
    ```
    """

    def __init__(self, max_megabytes: int = 20) -> None:
        check_count("max_megabytes", max_megabytes)
        self.max_megabytes = max_megabytes

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, Any]:
        return convert_each(sources, self._read)

    def _read(self, data: bytes, suffix: str) -> Extracted:
        text, guess = decode_with_guess(data)
        if len(text) > self.max_megabytes * 1_000_000:
            raise UnreadableError(f"holds over {self.max_megabytes} MB of text; split it, or raise max_megabytes")
        return Extracted(
            [delimited_markdown(text, "\t" if suffix in (".tsv", ".tab") else ",")], guessed_encoding=guess
        )
