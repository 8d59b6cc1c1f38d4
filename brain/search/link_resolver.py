"""Decides which document a link leads to, as the app that wrote the link would."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any, Literal
from urllib.parse import unquote

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain_components.notion.ids import page_id
from brain_components.text.conflicts import original_place
from brain_components.text.folding import normalized
from brain_components.text.hidden import has_note_syntax
from brain_components.text.links import Link, Reading, readings
from brain_components.text.note_embeds import is_media

Kind = Literal["name", "path", "page", "other"]

_BLOCK_ID = re.compile(r"(?i)\bid::? ++([\w-]{1,64})")

_NOTION = re.compile(r"(?:https?|notion)://(?:[\w-]+\.)?notion\.(?:so|site|com)/", re.IGNORECASE)
_EVERNOTE = re.compile(r"evernote:|https://\w+\.evernote\.com/(?:shard|note)/")
_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_JOPLIN = re.compile(r"(?::/|joplin://x-callback-url/openNote\?id=)([0-9a-f]{32})(?:#(.*))?")
_BLOCK = re.compile(r"\(\(([\w-]{1,64})\)\)|id:([\w-]{1,64})")
# A scheme has at least two letters, which tells it from a Windows drive.
_ELSEWHERE = re.compile(
    r"\(?(?!file:)[a-z][a-z\d+.-]+:(?! |%20)|//|www\.|[\w.-]+\.(?:com|org|net|io|so|dev|edu)/", re.IGNORECASE
)
# Bear writes a link to a heading as `[[note/heading]]`.
_BEAR = re.compile(r"\.(?:textbundle/|textpack$|bear2bk$|bearnote$)")
_MANY = 8
_FOLDER_NOTES = ("readme", "index", "_index")


@dataclass(frozen=True)
class Resolved:
    #: What the link names, without its anchor and label.
    name: str
    #: Several for a file that holds many documents, and for Dendron's `name.*`.
    entries: Sequence[Entry] = ()
    anchor: str = ""
    label: str | None = None
    #: A "name" or a "path" may also mean a file that is not indexed. A "page" is Notion's. An "other" link, such as
    #: to the web or to a database, is never broken.
    kind: Kind = "name"

    @property
    def is_listed(self) -> bool:
        """Whether it names another document, or was meant to."""
        return bool(self.name) and bool(self.entries or not (self.kind == "other" or is_media(self.name)))


def is_notion_page(meta: Mapping[str, Any]) -> bool:
    return "parent_ids" in meta and bool(_NOTION.match(meta.get("url") or ""))


def link_keys(link: Link) -> set[str]:
    """The link can lead only to documents that have one of these among their `document_keys`. None, if to none."""
    written = link.written
    if written.startswith("[["):
        names = [written[2:-2].partition("|")[0], *(reading.name for reading in readings(written))]
        before_anchors = (name.partition(mark)[0] for name in names for mark in ("::", "^", "/"))
        return {*map(_key, (*names, *before_anchors))}
    if _NOTION.match(written):
        return {*filter(None, [page_id(written)])}
    if _EVERNOTE.match(written):
        return {_key(link.label), *_GUID.findall(written)}
    if found := _JOPLIN.fullmatch(written) or _BLOCK.fullmatch(written):
        return {(found[1] or found[2]).lower()}
    return set() if _ELSEWHERE.match(written) else {_key(path) for path in _spellings(written)}


def document_keys(entry: Entry) -> set[str]:
    """Give the entry with its text."""
    path, part = _path(entry), str(entry.meta.get("part") or "")
    stem = posixpath.splitext(posixpath.basename(path))[0]
    names = [entry.id, path, stem, f"{stem.rpartition('.')[0]}.*", part[-32:], part[-36:], *_titles(entry)]
    if stem in _FOLDER_NOTES:
        names += [posixpath.dirname(path), ".", ".."]
    return {*map(_key, filter(None, names)), *(id.lower() for id in _BLOCK_ID.findall(entry.text))}


class LinkResolver:
    """Knows the documents by every name that a link can give. It keeps no catalog, so it may outlive one."""

    def __init__(self, catalog: Catalog, entries: Iterable[Entry]) -> None:
        self.entries = {entry.id: entry for entry in entries}
        self._roots = {source.id: _as_path(source.location) for source in catalog.sources.all()}
        self._paths = {id: _path(entry) for id, entry in self.entries.items()}
        self._by_path: dict[str, list[Entry]] = {}
        #: By the last part of the path, and by the last two.
        self._by_ending: dict[str, list[Entry]] = {}
        self._by_folder: dict[str, dict[tuple[int | None, str], list[Entry]]] = {}
        self._by_title: dict[str, list[Entry]] = {}
        self._by_part: dict[str, list[Entry]] = {}
        self._children: dict[str, list[Entry]] = {}
        self._blocks: dict[str, list[Entry]] | None = None
        self._containers: set[str] = set()
        for entry in self.entries.values():
            self._add(entry)

    def resolve(self, catalog: Catalog, link: Link, note: Entry) -> Resolved:
        """Where a link in `note` leads."""
        written = link.written
        if written.startswith("[[") and written.endswith("]]"):
            return self._wikilink(written, note)
        if _NOTION.match(written):
            return self._notion(link, note)
        if _EVERNOTE.match(written):
            by_id = [entry for guid in _GUID.findall(written) for entry in self._by_part.get(guid, ())]
            return Resolved(link.label, self._nearest(by_id or self._by_title.get(normalized(link.label), ()), note))
        if found := _JOPLIN.fullmatch(written):
            # The reader lists the labels of the links to notes. Any other id is an attachment's.
            kind: Kind = "name" if link.label in (note.meta.get("links") or ()) else "other"
            entries = self._nearest(self._by_part.get(found[1], ()), note)
            return Resolved(link.label or written, entries, unquote(found[2] or ""), kind=kind)
        if found := _BLOCK.fullmatch(written):
            id = (found[1] or found[2]).lower()
            return Resolved(written, self.with_block(catalog, id, note)[:1], f"(({id}))")
        if _ELSEWHERE.match(written):
            return Resolved(written, kind="other")
        return self._destination(written, note)

    def named(self, name: str, note: Entry, vault: str = "") -> list[Entry]:
        """By path or file name, or else by title or alias. What is in the note's own source comes first."""
        wanted = _as_path(name)
        if wanted.endswith(".*"):
            return [one for one in self._children.get(wanted[:-2], ()) if one.source_id == note.source_id or vault]
        filed = self._filed(wanted, note, vault)
        if filed and (filed[0].source_id == note.source_id or vault):
            return filed
        titled = self._nearest(self._by_title.get(normalized(name), ()), note, vault)
        return titled if titled and titled[0].source_id == note.source_id else filed or titled

    def with_block(self, catalog: Catalog, id: str, note: Entry) -> list[Entry]:
        """The pages that have this Logseq or Org id, the nearest first."""
        if self._blocks is None:
            pages: dict[str, list[Entry]] = {}
            for entry in catalog.documents.holding(("id:: ", ":id: ", ":ID: ")):
                for own in _BLOCK_ID.findall(entry.text) if entry.id in self.entries else ():
                    pages.setdefault(own.lower(), []).append(self.entries[entry.id])
            self._blocks = pages
        return sorted(self._blocks.get(id, ()), key=lambda entry: self._distance(entry, note, ""))

    def _add(self, entry: Entry) -> None:
        meta, path = entry.meta, self._paths[entry.id]
        self._containers.update(meta.get("parent_ids") or ())
        if meta.get("attached_to"):
            return
        for title in {*map(normalized, _titles(entry))}:
            self._by_title.setdefault(title, []).append(entry)
        for id in {str(meta["part"])[-length:] for length in (32, 36)} if meta.get("part") else ():
            self._by_part.setdefault(id, []).append(entry)
        spellings = [path] if path else []
        if has_note_syntax(meta):
            spellings.append(posixpath.splitext(path)[0])
            self._children.setdefault(posixpath.basename(spellings[1]).rpartition(".")[0], []).append(entry)
        for spelling in spellings:
            self._by_path.setdefault(spelling, []).append(entry)
            for length in (1, 2):
                self._by_ending.setdefault(_ending(spelling, length), []).append(entry)

    def _wikilink(self, written: str, note: Entry) -> Resolved:
        candidates = list(self._readings(written, note))
        first = candidates[0]
        if "#" in (whole := written[2:-2].partition("|")[0].strip())[1:]:
            # Logseq allows the mark in a name, as in "C#".
            candidates.insert(0, Reading(whole, "", first.label))
        for reading in candidates:
            exact = [self.entries[reading.name]] if reading.name in self.entries else []
            if entries := (exact or self.named(reading.name, note, reading.vault)) if reading.name else [note]:
                return Resolved(reading.name, _as_spelt(entries, reading.name), reading.anchor, reading.label)
        return Resolved(first.name, kind="other" if "://" in first.name else "name")

    def _readings(self, written: str, note: Entry) -> Iterator[Reading]:
        first, *others = readings(written)
        if others and (others[0].vault or _is_dendron_note(note)):
            first = others.pop()
        if self._paths[note.id].endswith(".org"):
            name, _, heading = ("", "", first.name) if first.name.startswith("*") else first.name.partition("::")
            yield Reading(name, heading.lstrip("*") or first.anchor, first.label)
        yield first
        if "/" in first.name and _BEAR.search(self._paths[note.id]):
            name, _, heading = first.name.partition("/")
            yield Reading(name, heading, first.label)
        if "^" in first.name:
            name, _, block = first.name.partition("^")
            yield Reading(name, f"^{block}", first.label)
        # Elsewhere the label may be the name of a note by chance, but it is not likely to be a dotted one.
        yield from (other for other in others if "." in other.name and " " not in other.name)

    def _notion(self, link: Link, note: Entry) -> Resolved:
        id = page_id(link.written) or ""
        if id in self.entries:
            return Resolved(id, [self.entries[id]])
        is_page = is_notion_page(note.meta) and id in (note.meta.get("links") or ()) and id not in self._containers
        # An export links to a view of a database by this name, and holds no rows for it.
        return Resolved(id, kind="page" if is_page and link.label != "Untitled" else "other")

    def _destination(self, written: str, note: Entry) -> Resolved:
        names, anchor = _spellings(written), unquote(written.partition("#")[2])
        if not names[0]:
            return Resolved("", [note] if anchor else [], anchor, kind="other")
        for name in names if self._paths[note.id] else ():
            path = _as_path(name)
            inside = (self._at(posixpath.join(path, one), note) for one in _FOLDER_NOTES)
            entries = self._at(path, note) or self._filed(path, note, "", own_source=True)
            if entries := entries or next(filter(None, inside), []):
                return Resolved(name, entries, anchor, kind="path")
        # In a saved web page or a mail, a path is one on its server.
        return Resolved(names[0], kind="path" if has_note_syntax(note.meta) else "other")

    def _at(self, path: str, note: Entry) -> list[Entry]:
        """The documents at this path, from the note's folder or else from the top of its source."""
        places = [posixpath.join(posixpath.dirname(self._paths[note.id]), path), path]
        if not path.startswith(("./", "../")):
            places.append(posixpath.join(self._roots.get(note.source_id or 0, ""), path.lstrip("/")))
        found = next(filter(None, (self._by_path.get(posixpath.normpath(place)) for place in places)), [])
        return self._nearest_file(found, note, "")

    def _filed(self, path: str, note: Entry, vault: str, *, own_source: bool = False) -> list[Entry]:
        """The documents whose path ends so."""
        if not vault and (exact := self._at(path, note)):
            return exact
        if path.startswith(("./", "../")):
            return []
        ending = "/" + posixpath.normpath(path).lstrip("/")
        key = _ending(ending[1:], 2)
        namesakes = self._by_ending.get(key, [])
        if len(namesakes) > _MANY and key == ending[1:] and not vault:
            namesakes = self._around(key, note) or namesakes
        matches = [
            entry
            for entry in namesakes
            if (self._paths[entry.id].endswith(ending) or posixpath.splitext(self._paths[entry.id])[0].endswith(ending))
            and (entry.source_id == note.source_id or not own_source)
        ]
        return self._nearest_file(matches, note, vault)

    def _around(self, ending: str, note: Entry) -> list[Entry]:
        """Of the many files with this ending, those in the innermost folder around the note that has any."""
        if ending not in self._by_folder:
            inside: dict[tuple[int | None, str], list[Entry]] = {}
            for entry in (one for one in self._by_ending[ending] if original_place(one.meta) is None):
                for folder in PurePosixPath(self._paths[entry.id]).parents:
                    inside.setdefault((entry.source_id, str(folder)), []).append(entry)
            self._by_folder[ending] = inside
        folders = PurePosixPath(self._paths[note.id]).parents
        return next(filter(None, (self._by_folder[ending].get((note.source_id, str(one))) for one in folders)), [])

    def _nearest_file(self, entries: list[Entry], note: Entry, vault: str) -> list[Entry]:
        paths = [self._paths[entry.id] for entry in self._nearest(entries, note, vault)]
        return [entry for entry in entries if self._paths[entry.id] in paths]

    def _nearest(self, entries: Sequence[Entry], note: Entry, vault: str = "") -> list[Entry]:
        return [min(entries, key=lambda entry: self._distance(entry, note, vault))] if entries[1:] else [*entries]

    def _distance(self, entry: Entry, note: Entry, vault: str) -> tuple[bool, bool, bool, int, int, bool, str, str]:
        path, own = self._paths[entry.id], self._paths[note.id]
        is_elsewhere = bool(vault) and f"/{normalized(vault)}/" not in path
        is_copy = original_place(entry.meta) is not None
        # The notes of one export are nearer to each other than to those of another in the same folder.
        folders = [one.split("/")[: None if entry.meta.get("part") else -1] for one in (path, own)]
        shared = sum(1 for _ in takewhile(bool, map(str.__eq__, *folders)))
        is_other, depth = entry.source_id != note.source_id, path.count("/")
        return is_elsewhere, is_other, is_copy, -shared, depth, not path.endswith(".md"), path, entry.id


def _as_spelt(entries: list[Entry], name: str) -> list[Entry]:
    """Where file names differ only in case, the one that is written as the link is."""
    return [entry for entry in entries if entry.meta.get("name") == posixpath.basename(name)] or entries


def _is_dendron_note(note: Entry) -> bool:
    properties = note.meta.get("properties") or {}
    return "id" in properties and ("desc" in properties or isinstance(properties.get("updated"), int))


def _spellings(destination: str) -> list[str]:
    """The path in it, decoded and then as written, since a file's name may have `%` or `#` in it."""
    destination = re.sub(r"^file:(?://)?(?:/(?=[A-Za-z]:))?", "", destination)
    path = destination.partition("#")[0]
    return [*dict.fromkeys([unquote(path), unquote(path.partition("?")[0]), path, destination])]


def _titles(entry: Entry) -> list[str]:
    return [str(name) for name in (*map(entry.meta.get, ("title", "name")), *(entry.meta.get("aliases") or ())) if name]


def _key(name: str) -> str:
    return posixpath.basename(posixpath.normpath(_as_path(name))) if name else ""


def _ending(path: str, length: int) -> str:
    return "/".join(path.rsplit("/", length)[-length:])


def _path(entry: Entry) -> str:
    return _as_path(entry.meta.get("file_path") or "")


def _as_path(text: str) -> str:
    return normalized(text).replace("\\", "/")
