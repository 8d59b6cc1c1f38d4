"""What the index graph is told of a document, and so what its chunks carry. The rest is looked up in the catalog."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from haystack import Document

from brain.catalog import Catalog
from brain.catalog.documents import Entry, file_id, part_id
from brain.sources import registry
from brain_components.chunk import Chunk
from brain_components.text.conflicts import original_name, original_place
from brain_components.text.hidden import has_note_syntax

_COPIED = ("title", "name", "tags", "aliases", "date", "parents", "book", "body_line", "page_unit")
# Every chunk carries so many tags, and so many aliases. With all, a note's index would grow as the square of its size.
_MOST_LABELS = 40
_INLINE_TAG = re.compile(r"#([\w/.-]+)")


def documents_to_index(catalog: Catalog, ids: Iterable[str]) -> list[Document]:
    roots = {one.id: one.location for one in catalog.sources.all() if registry.get(one.kind).holds_files}
    entries = catalog.documents.get(ids, with_text=True)
    return [Chunk(id=id, content=entry.text, meta=chunk_meta(entry, roots)) for id, entry in entries.items()]


def chunk_meta(entry: Entry, roots: dict[int, str]) -> dict[str, Any]:
    """`roots` has the folder of each source that holds files, by its id."""
    meta = {"document_id": entry.id, **{key: entry.meta[key] for key in _COPIED if entry.meta.get(key)}}
    _limit_labels(meta, entry.text)
    # Lets the splitter tell whether a cleaner before it has moved the lines.
    meta["line_breaks"] = entry.text.count("\n")
    if not has_note_syntax(entry.meta):
        meta["literal"] = True
    root, file = roots.get(entry.source_id or 0), entry.meta.get("file_path")
    if root and file and (folders := PurePath(file).parts[len(PurePath(root).parts) : -1]):
        meta["folders"] = list(folders)
    if original := original_place(entry.meta):
        id, (_, dot, part) = file_id(Path(original[0])), entry.id.partition(".")
        meta["conflict_of"] = part_id(id, original[1]) if original[1] else f"{id}{dot}{part}"
        # The file's name keeps the mark, so a search for it finds the copy. In the title it would blur the meaning.
        meta |= {"title": original_name(meta["title"])} if "title" in meta else {}
    return meta


def _limit_labels(meta: dict[str, Any], text: str) -> None:
    """The others become one text, which costs nothing to copy. A tag in the note's own text is found there."""
    tags, aliases = (meta.get(key, [])[_MOST_LABELS:] for key in ("tags", "aliases"))
    if not (tags or aliases):
        return
    meta |= {key: meta[key][:_MOST_LABELS] for key in ("tags", "aliases") if key in meta}
    inline = {tag.rstrip("./-").casefold() for tag in _INLINE_TAG.findall(text)}
    if more := [*aliases, *(tag for tag in tags if tag.casefold() not in inline)]:
        meta["more_labels"] = "\n".join(more)
