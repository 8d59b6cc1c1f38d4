"""Converts canvases and drawings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.apps.boards import board_text
from brain_components.converters.conversion import convert_each
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted
from brain_components.readers.markdown_reader import describe
from brain_components.text.decoding import decode


@component
class CanvasConverter:
    """Turns Obsidian's `.canvas` and Excalidraw's `.excalidraw` files into the Markdown of their cards and labels.

    ```python
    CanvasConverter().run(sources=["Plan.canvas"])["documents"][0].content
    ```
    """

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, Any]:
        outputs = convert_each(sources, lambda data, _: Extracted([board_text(decode(data))]))
        return outputs | {"documents": [*map(_described, outputs["documents"])]}


def _described(board: Document) -> Document:
    said: dict[str, Any] = {**describe(f"Cards\n\n{board.content}", "")}
    return replace(board, meta=board.meta | {key: said[key] for key in ("tags", "links", "embeds") if said.get(key)})
