"""Converts books."""

from collections.abc import Iterator

from haystack import component

from brain_components.apps.archives import Member, zip_members
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading


@component
class EpubConverter(CollectionConverter):
    """Turns each chapter of an EPUB into Markdown, in reading order. Its meta has the `book` and a `chapter` number.

    ```python
    [chapter.meta["title"] for chapter in EpubConverter().run(sources=["Emma.epub"])["documents"]]
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.epub import epub_records

        with zip_members(file, self._limits, "an EPUB book") as members:
            yield from epub_records(members, file.path.stem, self._limits)
