"""Converts Bear's backups and other TextBundles."""

from collections.abc import Iterator
from dataclasses import replace

from haystack import component

from brain_components.apps.archives import Member, folder_members, zip_members
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading


@component
class TextBundleConverter(CollectionConverter):
    """Turns each note of a `.bear2bk` or `.textpack` into Markdown, with its tags, dates and files.

    For a `.textbundle` folder, give it the text file in that folder.

    ```python
    TextBundleConverter().run(sources=["Bear Notes.bear2bk"])["documents"][0].meta["title"]
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.textbundle import textbundle_records

        if file.file and file.path.stem == "text":
            records = textbundle_records(folder_members(file.file.parent, "**/*"), "", self._limits)
            yield from (replace(record, name="") for record in records)
        else:
            with zip_members(file, self._limits, "a Bear backup or a TextPack") as members:
                yield from textbundle_records(members, file.path.stem, self._limits)
