"""Converts Evernote's exports."""

from collections.abc import Iterator

from haystack import component

from brain_components.apps.archives import Member
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading


@component
class EvernoteConverter(CollectionConverter):
    """Turns each note of an `.enex` file into Markdown, with its tags, dates, tables, checkboxes and tasks.

    The notebook is the file's name, since the file does not state it.

    ```python
    EvernoteConverter().run(sources=["Recipes.enex"])["documents"][0].meta["tags"]
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.evernote import evernote_records

        return evernote_records(file, self._limits)
