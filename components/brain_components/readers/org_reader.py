"""Reads Org notes."""

from pathlib import Path

from haystack import component

from brain_components.readers.markdown_reader import LOGSEQ_FOLDERS, MarkdownReader
from brain_components.text.org import org_to_markdown


@component
class OrgReader(MarkdownReader):
    """Turns Org files into Markdown documents whose lines are the file's, and is otherwise a `MarkdownReader`.

    In a folder named `pages` or `journals`, headlines are the items of an outline, as in Logseq.

    ```python
    OrgReader().run(sources=["pages/faq.org"])["documents"][0].content
    ```
    """

    def _as_markdown(self, text: str, path: Path) -> str:
        return org_to_markdown(text, is_outline=path.parent.name in LOGSEQ_FOLDERS)
