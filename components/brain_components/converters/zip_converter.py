"""Converts exports that come in a zip."""

from collections.abc import Iterator

from haystack import component

from brain_components.apps.archives import Member, zip_members
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading
from brain_components.errors import Problem


@component
class ZipConverter(CollectionConverter):
    """Reads the Keep notes, mail, Evernote files, TextBundles and Joplin notes in a zip, such as a Google Takeout.

    ```python
    ZipConverter().run(sources=["takeout-20260301T101500Z-001.zip"])["documents"]
    ```
    """

    def _records(self, file: Member, reading: Reading) -> Iterator[Record | Problem]:
        from brain_components.apps.zipped import zipped_records

        with zip_members(file, self._limits) as members:
            yield from zipped_records(members, self._limits, lambda key: reading.keep.get(key, ()))
