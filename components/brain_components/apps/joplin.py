"""Joplin's export: a file for each note, notebook, tag and attachment, which ends in its `name: value` fields.

A `.jex` is a tar of these files, and "RAW" is the same in a folder.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from brain_components.apps.archives import Limits, Member
from brain_components.apps.note import (
    AppNote,
    Attachment,
    EncryptedError,
    InBinError,
    Record,
    checklist,
    dated,
    file_name,
    filled,
    local,
    moment,
    unix_time,
    version_of,
)
from brain_components.apps.pictures import inline_pictures
from brain_components.errors import UnreadableError
from brain_components.extraction.html_text import html_to_markdown, parse_html
from brain_components.readers.app_layouts import JOPLIN_ITEM, JOPLIN_NOTE, joplin_type
from brain_components.text.decoding import decode
from brain_components.text.plain import without_image_data

_NOTEBOOK, _RESOURCE, _TAG, _NOTE_TAG = 2, 4, 5, 6
_HTML = "2"
_LINK = re.compile(r":/([0-9a-f]{32})")
_NOTE_LINK = re.compile(r"(?<!!)\[([^\[\]\n]{1,300})\]\(:/([0-9a-f]{32})")


@dataclass(frozen=True)
class _Item:
    title: str
    body: str
    fields: dict[str, str]

    @property
    def is_deleted(self) -> bool:
        return self.fields.get("deleted_time", "0") not in ("", "0")


class Library:
    """The notes of an export, and all else that they refer to."""

    def __init__(self, members: Sequence[Member], limits: Limits) -> None:
        self._limits = limits
        self._files = {one.path.stem: one for one in members if one.path.parent.name in ("resources", ".resource")}
        self._items: dict[str, _Item] = {}
        self._tags: dict[str, list[str]] = {}
        #: With them, the files that are too damaged to tell.
        self.notes: list[Member] = []
        for member in members:
            if not JOPLIN_ITEM.fullmatch(member.path.name) or member is self._files.get(member.path.stem):
                continue
            with member.open() as stream:
                stream.seek(max(0, member.size - 200) & ~3)
                kind = joplin_type(stream.read(300))
            if kind in (JOPLIN_NOTE, None):
                self.notes.append(member)
            elif kind in (_NOTEBOOK, _RESOURCE, _TAG, _NOTE_TAG):
                with suppress(UnreadableError):
                    self._add(member.path.stem, kind, _parsed(member.read_text(limits)))

    def records(self, notes: Iterable[Member]) -> Iterator[Record]:
        for member in notes:
            id = member.path.stem
            try:
                item = _parsed(member.read_text(self._limits))
            except UnreadableError as error:
                yield Record(id, "" if member.file else member.path.name, "", partial(_refuse, error))
                continue
            linked = [
                (self._items.get(one), getattr(self._files.get(one), "size", 0)) for one in _LINK.findall(item.body)
            ]
            version = version_of(repr((item, self._notebooks(item), self._tags_of(id), linked)))
            yield Record(
                id, "" if member.file else item.title or member.path.name, version, partial(self._note, id, item)
            )

    def _add(self, id: str, kind: int, item: _Item) -> None:
        if kind == _NOTE_TAG:
            self._tags.setdefault(item.fields.get("note_id", ""), []).append(item.fields.get("tag_id", ""))
        else:
            self._items[id] = item

    def _notebooks(self, item: _Item) -> list[_Item]:
        """Outermost first."""
        above: dict[str, _Item] = {}
        while (id := item.fields.get("parent_id", "")) in self._items and id not in above:
            item = above[id] = self._items[id]
        return [*reversed(above.values())]

    def _tags_of(self, id: str) -> list[str]:
        return sorted({self._items[tag].title for tag in self._tags.get(id, ()) if tag in self._items} - {""})

    def _note(self, id: str, item: _Item) -> AppNote:
        fields, notebooks = item.fields, self._notebooks(item)
        if any(one.is_deleted for one in (item, *notebooks)):
            raise InBinError
        if fields.get("encryption_applied") == "1":
            raise EncryptedError("Joplin")
        if fields.get("markup_language") == _HTML:
            html, attachments = inline_pictures(item.body)
            text = html_to_markdown(parse_html(html))
        else:
            text, attachments = without_image_data(item.body), []
        properties: dict[str, Any] = {"author": fields.get("author"), "source": fields.get("source_url")}
        properties["notebook"] = notebooks[-1].title if notebooks else None
        if fields.get("is_todo") == "1":
            properties["done"] = unix_time(fields.get("todo_completed"), 1000) is not None
            properties["due"] = (due := unix_time(fields.get("todo_due"), 1000)) and local(due).date().isoformat()
            words = item.title + (f" (due {properties['due']})" if due else "")
            text = f"{checklist([(words, properties['done'])])}\n\n{text}"
        times = (fields.get(f"user_{name}") or fields.get(name) for name in ("created_time", "updated_time"))
        meta = dated(*map(moment, times)) | {
            "tags": self._tags_of(id),
            "parents": [one.title for one in notebooks if one.title],
            "links": [*dict.fromkeys(label for label, to in _NOTE_LINK.findall(item.body) if to not in self._files)],
            "properties": filled(properties),
        }
        if fields.get("is_conflict") == "1":
            meta["conflict_part"] = fields.get("conflict_original_id") or "unknown"
        note = AppNote(item.title, text, meta, attachments)
        for linked in dict.fromkeys(_LINK.findall(item.body)):
            about = self._items.get(linked)
            if file := self._files.get(linked):
                name = file_name(about.title, about.fields.get("mime")) if about else file.path.name
                name += file.path.suffix * ("." not in name)
                note.attachments.append(Attachment(name, partial(file.read, self._limits)))
            elif about and "mime" in about.fields:
                note.lacks.append(f"its file {about.title} is not in the export")
        return note


def _parsed(data: bytes) -> _Item:
    content, _, ending = decode(data).rstrip().rpartition("\n\n")
    pairs = (line.partition(":") for line in ending.split("\n"))
    fields = {name.strip(): value.strip() for name, _, value in pairs}
    if "type_" not in fields:
        raise UnreadableError("is cut short, or is no Joplin note; export it again")
    title, _, body = content.partition("\n")
    return _Item(title.strip(), body.strip("\n"), fields)


def _refuse(error: UnreadableError) -> AppNote:
    raise error
