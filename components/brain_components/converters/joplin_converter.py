"""Converts Joplin's exports."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from haystack import component

from brain_components.apps.archives import Member, folder_members, tar_members
from brain_components.apps.note import Record
from brain_components.converters.collection import CollectionConverter, Reading

if TYPE_CHECKING:
    from brain_components.apps.joplin import Library


@component
class JoplinConverter(CollectionConverter):
    """Turns each note of a `.jex` file into Markdown, with its notebooks, tags, dates and files.

    For an unpacked export, give it the notes' own files. It finds the rest beside them.

    ```python
    JoplinConverter().run(sources=["Notes.jex"])["documents"][0].meta["parents"]
    ```
    """

    #: The unpacked export that was last read, with its folder and context.
    _last: tuple[Path, str | None, "Library"] | None = None

    def _records(self, file: Member, reading: Reading) -> Iterator[Record]:
        from brain_components.apps.joplin import Library

        if file.file and file.path.suffix == ".md":
            folder = file.file.parent
            if not (self._last and reading.context and self._last[:2] == (folder, reading.context)):
                files = (
                    one for place in ("*.md", "resources/*", ".resource/*") for one in folder_members(folder, place)
                )
                self._last = folder, reading.context, Library([*files], self._limits)
            yield from self._last[2].records([file])
        else:
            with tar_members(file, self._limits, "a Joplin export") as members:
                library = Library(members, self._limits)
                yield from library.records(library.notes)
