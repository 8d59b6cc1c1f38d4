"""Converts Google Keep's notes."""

import os
from collections.abc import Iterator

from haystack import component

from brain_components.apps.archives import Member
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading


@component
class KeepConverter(CollectionConverter):
    """Turns the JSON file of a Keep note into Markdown, with its labels, dates and list, and the files beside it.

    ```python
    KeepConverter().run(sources=["Takeout/Keep/Shopping.json"])["documents"][0].content
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.keep import keep_record

        def beside(name: str) -> Member | None:
            path = file.file.parent / name if file.file else None
            is_plain = path and file.file and path.parent == file.file.parent and os.path.isfile(path)  # noqa: PTH113
            return Member.of_file(path) if path and is_plain and not path.is_symlink() else None

        yield keep_record(file, "", beside, self._limits)
