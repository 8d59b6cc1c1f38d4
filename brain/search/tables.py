"""Makes typed tables of what the catalog holds: databases, notes with front matter, and tables inside documents."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from brain import results
from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.search import build_results
from brain.search.conflicts import copies_beside_notes
from brain.search.embeds import Embedded
from brain_components.tables.markdown import find_tables
from brain_components.tables.table import Column, Row, Table
from brain_components.text.counts import plural
from brain_components.text.dates import parse_moment
from brain_components.text.keywords import search_form
from brain_components.text.struck import without_struck

# What a table's rule has in it, however it is aligned.
_RULE_MARKS = ("-|", "- |", ":|", ": |")
_BOOKKEEPING = {"title", "tags", "tag", "aliases", "alias", "id", "uid", "uuid", "cssclass", "cssclasses"}
_DATES = {"date", "created", "updated", "modified"}
# Notes that share only these are no table.
_COMMON = _DATES | {"desc", "description", "nav_order", "slug", "permalink", "layout", "draft", "publish"}
_MOST_COLUMNS = 60
_MOST_PARSED = 24
# In a folder in which this share of the notes has properties, the others are an index or a template, and no rows.
_ROW_SHARE = 0.75


def tables(entries: Iterable[Entry]) -> list[results.Table]:
    """The Notion databases."""
    found = []
    for id, members in _databases(entries).items():
        notes = [*map(build_results.note, members)]
        columns = dict.fromkeys(name for note in notes for name in note.properties)
        found.append(results.Table(id, " > ".join(notes[0].parents), [*columns], notes))
    return sorted(found, key=lambda table: (table.title.casefold(), table.id))


@dataclass(eq=False)
class _Collection:
    """Documents that may be the rows of a table."""

    #: "database", "folder", "tag", or "all".
    kind: str
    id: str
    title: str
    entries: list[Entry]


class TableFinder:
    """The tables among some documents. It keeps what it has parsed, so make a new one when the catalog changes."""

    def __init__(
        self, catalog: Catalog, entries: Sequence[Entry] | None = None, embedded: Embedded | None = None
    ) -> None:
        """The tables in what `entries` have `embedded` count too, but those documents are no rows."""
        self.embedded = embedded or Embedded()
        self._entries = {entry.id: entry for entry in (catalog.documents if entries is None else entries)}
        self._roots = {source.id: Path(source.location) for source in catalog.sources.all()}
        self._copies = copies_beside_notes(self._entries.values())
        ids = {*self._entries, *self.embedded.lines}
        holding = catalog.documents.holding(_RULE_MARKS, None if entries is None else ids)
        self._holding = {entry.id: entry for entry in holding if entry.id in ids}
        self._written = lru_cache(_MOST_PARSED)(self._read)
        self._collected = lru_cache(_MOST_PARSED)(self._collect)

    @property
    def ids(self) -> Collection[str]:
        return self._entries.keys()

    def every(self) -> Iterator[Table]:
        """Each database, each folder of notes with properties, and each table inside a document."""
        for collection in self._collections:
            if collection.kind in ("database", "folder") and not (table := self._collected(collection)).is_loose:
                yield table
        for id in sorted(self._holding, key=lambda id: (_title(self._holding[id]).casefold(), id)):
            yield from self._written(id)

    def candidates(self, stems: Collection[str], *, any_table: bool, of_documents: bool, most: int = 8) -> list[Table]:
        """The tables that have most of these stems, found without parsing the others.

        With `any_table`, a few that have none will do. `of_documents` adds the table of all documents.
        """
        # A stem begins its words, but for the i of "categori".
        beginnings = {stem.removesuffix("i") or stem for stem in stems}

        def held(text: str) -> int:
            return sum(beginning in text for beginning in beginnings)

        scores: dict[str | _Collection, int] = {}
        for collection, (name, columns, cells) in self._collection_words.items():
            is_eligible = held(name) or (columns and collection.kind != "tag" and (any_table or held(columns)))
            if is_eligible or (columns and collection.kind != "tag" and 0 < held(cells) == len(beginnings)):
                scores[collection] = 2 * held(name) + held(columns) + held(cells)
        scores |= {id: 2 * held(name) + held(text) for id, (name, text) in self._document_words.items()}
        chosen = sorted((key for key in scores if scores[key] or any_table), key=lambda key: -scores[key])[:most]
        chosen += self._collections[-1:] if of_documents else []
        return [t for key in chosen for t in (self._written(key) if isinstance(key, str) else [self._collected(key)])]

    def folders(self, entry: Entry) -> list[str]:
        """The names above a document, outermost first."""
        root, file = self._roots.get(entry.source_id or 0), entry.meta.get("file_path")
        if entry.meta.get("parents") or not (root and file and root in Path(file).parents):
            return [*(entry.meta.get("parents") or ())]
        return [*Path(file).parent.relative_to(root.parent).parts]

    @cached_property
    def _collections(self) -> list[_Collection]:
        databases = _databases(self._entries.values())
        found = [_Collection("database", id, rows[0].meta["parents"][-1], rows) for id, rows in databases.items()]
        rows = {entry.id for members in databases.values() for entry in members}
        groups: dict[tuple[str, str], _Collection] = {}
        for entry in self._entries.values():
            places = [("tag", tag.casefold(), tag) for tag in entry.meta.get("tags") or ()]
            if (file := entry.meta.get("file_path")) and not entry.meta.get("parents"):
                folder = str(file).rpartition("/" if "/" in file else "\\")[0]
                places.append(("folder", folder, Path(folder).name))
            for kind, id, title in places if entry.id not in rows else ():
                groups.setdefault((kind, id), _Collection(kind, id, title, [])).entries.append(entry)
        # A single note tagged "tasks" holds tasks; it is not one.
        found += [group for group in groups.values() if len(group.entries) > 1]
        return [*found, _Collection("all", "documents", "All documents", [*self._entries.values()])]

    @cached_property
    def _collection_words(self) -> dict[_Collection, tuple[str, str, str]]:
        found = {}
        for one in self._collections[:-1]:
            names = {name for entry in one.entries for name in _properties(entry)}
            cells = " ".join(f"{_title(entry)} {[*_properties(entry).values()]}" for entry in one.entries if names)
            found[one] = search_form(one.title), search_form(" ".join(names)), search_form(cells)
        return found

    @cached_property
    def _document_words(self) -> dict[str, tuple[str, str]]:
        found = {}
        for id, entry in (one for one in self._holding.items() if one[0] not in self._copies):
            lines = entry.text.split("\n")
            names = [*_names(entry), *(line for line in lines if line.startswith("#"))]
            found[id] = search_form(" ".join(names)), search_form(" ".join(line for line in lines if "|" in line))
        return found

    def _read(self, id: str) -> list[Table]:
        entry, found = self._holding[id], []
        for one in find_tables(_corrected(self.embedded.text(entry))):
            title = _title(entry) if one.heading in ("", _title(entry)) else f"{_title(entry)} > {one.heading}"
            table = Table(f"{id}:{one.lines[0]}", title, one.columns, [Row(id, line) for line in one.lines])
            table.names = [*filter(None, [one.heading, *_names(entry)])]
            table.context = " ".join([*self.folders(entry), one.lead])
            table.left_out = "The table's own totals are left out." if one.totals else ""
            found.append(table)
        return found

    def _collect(self, collection: _Collection) -> Table:
        entries = sorted(collection.entries, key=lambda entry: (_title(entry).casefold(), entry.id))
        copies = 0 if collection.kind == "all" else sum(entry.id in self._copies for entry in entries)
        if 0 < copies < len(entries):
            entries = [entry for entry in entries if entry.id not in self._copies]
        rows = [entry for entry in entries if _filled(entry) - _COMMON]
        is_loose = collection.kind == "all" or (collection.kind != "database" and 2 * len(rows) <= len(entries))
        left_out = ""
        if collection.kind == "folder" and len(entries) > len(rows) >= _ROW_SHARE * len(entries):
            left_out = f"Left out: {plural(len(entries) - len(rows), 'note')} in that folder without properties."
            entries = rows
        if 0 < copies < len(collection.entries):
            left_out = f"{left_out} Conflict copies are left out.".strip()
        return Table(
            collection.id,
            f"#{collection.title}" if collection.kind == "tag" else collection.title,
            self._columns(entries, is_loose),
            [Row(entry.id) for entry in entries],
            context=" ".join(self.folders(entries[0])) if entries and collection.kind != "all" else "",
            noun="row" if collection.kind == "database" else "document",
            left_out=left_out,
            is_loose=is_loose,
            is_everything=collection.kind == "all",
            has_titles=True,
        )

    def _columns(self, entries: list[Entry], is_loose: bool) -> list[Column]:
        properties = [{name.casefold(): value for name, value in _properties(entry).items()} for entry in entries]
        counts = Counter(name for entry in entries for name in _properties(entry))
        names = {name.casefold(): name for name, _ in reversed(counts.most_common(_MOST_COLUMNS))}
        columns = [Column("Title", [*map(_title, entries)], "text")]
        for key, name in reversed(names.items()):
            if not (is_loose and key in _DATES):
                cells = [own.get(key) for own in properties]
                # Some apps write these as Unix times.
                cells = [_as_time(cell) for cell in cells] if key in _DATES else cells
                columns.append(Column(name, cells))
        if any(entry.meta.get("tags") for entry in entries):
            columns.append(Column("Tags", [entry.meta.get("tags") for entry in entries], "text"))
        own_days = [entry.meta.get("date") for entry in entries]
        if is_loose:
            days = [day or entry.meta.get("modified") for day, entry in zip(own_days, entries, strict=True)]
            columns += [Column("Date", days, "date"), Column("Folder", [*map(self.folders, entries)], "text")]
        elif "date" not in names and 2 * sum(map(bool, own_days)) > len(entries):
            columns.append(Column("Date", own_days, "date"))
        return columns


_last: dict[Path, tuple[str, TableFinder]] = {}


def table_finder(catalog: Catalog) -> TableFinder:
    """That of the whole catalog. The last one made is kept while no document changes, for a service's next question."""
    version, kept = catalog.documents.version(), _last.get(catalog.database.file)
    if kept and kept[0] == version:
        return kept[1]
    finder = TableFinder(catalog)
    _last.clear()
    _last[catalog.database.file] = version, finder
    return finder


def _corrected(text: str) -> str:
    """A cell such as `~~£40~~ £35` has the value that is not struck out. One with nothing else stays as it is."""

    def standing(cell: re.Match[str]) -> str:
        rest = without_struck(cell[0])
        return rest if any(map(str.isalnum, rest)) else cell[0]

    return re.sub(r"[^|\n]+", standing, text) if "~~" in text else text


def _databases(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """In Notion only a row has properties, and what is right above it is its database."""
    rows: dict[str, list[Entry]] = {}
    for entry in entries:
        meta = entry.meta
        if meta.get("properties") and meta.get("parent_ids") and meta.get("parents") and not meta.get("attached_to"):
            rows.setdefault(meta["parent_ids"][-1], []).append(entry)
    return rows


def _title(entry: Entry) -> str:
    """Without the id that Notion adds to the name of a CSV file."""
    return re.sub(r" [0-9a-f]{32}(?:_all)?$", "", str(entry.meta.get("title") or "Untitled"))


def _as_time(cell: Any) -> Any:
    moment = parse_moment(cell) if isinstance(cell, int | float) else None
    return moment.isoformat() if moment else cell


def _filled(entry: Entry) -> set[str]:
    return {name.casefold() for name, value in _properties(entry).items() if value not in (None, "", [], {})}


def _names(entry: Entry) -> list[str]:
    return [*dict.fromkeys([_title(entry), entry.meta.get("name") or "", *(entry.meta.get("aliases") or ())])]


def _properties(entry: Entry) -> dict[str, Any]:
    own: dict[str, Any] = entry.meta.get("properties") or {}
    is_row = bool(entry.meta.get("parent_ids"))
    return {
        name: value for name, value in own.items() if name.casefold() not in (("tags",) if is_row else _BOOKKEEPING)
    }
