"""Joins each database's table with its rows' pages, so that every row comes out once and typed."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from brain_components.notion.export.matching import match_rows, own_cells, title_key
from brain_components.notion.export.names import name_key
from brain_components.notion.export.outline import Node, Row
from brain_components.notion.export.values import Column, Kind, Titles, comparable, infer

_CREATED = re.compile(r"(?:date )?created(?: (?:time|at|on|date))?|creation (?:date|time)")
_EDITED = re.compile(r"(?:date |last )?(?:edited|modified|updated)(?: (?:time|at|on|date))?")
# How many databases with titles in common are tried as the source of a view.
_SOURCES = 8


@dataclass
class Database:
    node: Node
    columns: dict[str, Column] = field(default_factory=dict)
    #: The CSV's line for each page that has one.
    lines: dict[str, Row] = field(default_factory=dict)
    #: Every row that has a page, with the cells of both.
    paged: list[Row] = field(default_factory=list)
    #: The rows that have no page, by the ids that their documents get.
    pageless: dict[str, Row] = field(default_factory=dict)
    #: The pages in its folder that are not rows of it.
    templates: set[str] = field(default_factory=set)
    #: The CSV's title for each page whose own is a relative date. The CSV says which day `@Today` was.
    dated_titles: dict[str, str] = field(default_factory=dict)
    #: The columns that say when a row was made and last edited.
    created: str | None = None
    edited: str | None = None

    def properties(self, cells: Mapping[str, str], titles: Titles) -> dict[str, Any]:
        columns = {**self.columns, **{name: Column(Kind.TEXT) for name in cells if name not in self.columns}}
        return {name: column.value(cells.get(name, ""), titles) for name, column in columns.items()}


def merged(line: Row | None, shown: Mapping[str, str]) -> dict[str, str]:
    """A row's cells. The CSV's are plain text and so preferred, but where the two disagree only the page has an id."""
    cells = dict(line.cells) if line else {}
    for name, cell in shown.items():
        if name not in cells or (cell != cells[name] and not _agree(cell, cells[name])):
            cells[name] = cell
    return cells


def read_databases(
    nodes: Mapping[str, Node], parents: Mapping[str, str], file_names: Collection[str]
) -> dict[str, Database]:
    """By id. An HTML page with properties whose database was not exported makes one of its parent, or of itself."""
    members: dict[str, list[Node]] = {id: [] for id, node in nodes.items() if node.is_database}
    for node in nodes.values():
        parent = parents.get(node.id, node.id)
        if node.page and (node.outline.types or (parent != node.id and nodes[parent].is_database)):
            members.setdefault(parent, []).append(node)
    databases = {id: _join(nodes[id], pages, file_names) for id, pages in members.items()}
    _drop_views(databases.values(), nodes)
    return databases


def _agree(on_page: str, in_csv: str) -> bool:
    # A page may show a date in its relative form, or only the first line of a text.
    return on_page.startswith("@") or comparable(on_page) in (comparable(in_csv), comparable(in_csv.split("\n")[0]))


def _join(node: Node, pages: Sequence[Node], file_names: Collection[str]) -> Database:
    database = Database(node)
    if node.table:
        database.lines, rows = match_rows(pages, node.table, node.listed)
        database.dated_titles = _dated_titles(pages, database.lines)
        seen: Counter[str] = Counter()
        for row in rows:
            key = title_key(row.title)
            seen[key] += 1
            digest = hashlib.sha256(f"{node.id}\n{key}\n{seen[key]}".encode()).hexdigest()
            database.pageless[row.id or f"row-{digest[:16]}"] = row
        # While a row lacks its page, a page that lacks its row may only have been mismatched.
        if node.table.complete and not rows:
            database.templates = {page.id for page in pages if page.id not in database.lines}
    types: dict[str, str] = {}
    for page in (page for page in pages if page.id not in database.templates):
        line = database.lines.get(page.id)
        cells = merged(line, own_cells(page, node.table, line))
        database.paged.append(Row(page.title, line.cells if line and line.cells == cells else cells, page.id))
        types.update(page.outline.types)
    values: dict[str, set[str]] = {name: set() for name in (*(node.table.columns if node.table else ()), *types)}
    for row in (*database.paged, *database.pageless.values()):
        for name, cell in row.cells.items():
            values.setdefault(name, set()).add(cell)
    database.columns = {name: infer(name, cells, types.get(name, ""), file_names) for name, cells in values.items()}
    database.created = _time_column(database.columns, types, "created_time", _CREATED)
    database.edited = _time_column(database.columns, types, "last_edited_time", _EDITED)
    return database


def _dated_titles(pages: Sequence[Node], lines: Mapping[str, Row]) -> dict[str, str]:
    """Such a page was matched by its values alone, which proves nothing if another has the same."""
    retitled = {
        page.id: line
        for page in pages
        if "@" in page.title and (line := lines.get(page.id)) and title_key(line.title) != title_key(page.title)
    }
    alike = Counter(frozenset(line.cells.items()) for line in retitled.values())
    return {id: line.title for id, line in retitled.items() if alike[frozenset(line.cells.items())] == 1}


def _time_column(
    columns: Mapping[str, Column], types: Mapping[str, str], type: str, usual: re.Pattern[str]
) -> str | None:
    dated = [name for name, column in columns.items() if column.kind is Kind.DATE]
    typed = [name for name in dated if types.get(name) == type]
    return next(iter(typed or (name for name in dated if usual.fullmatch(name_key(name)))), None)


def _drop_views(databases: Collection[Database], nodes: Mapping[str, Node]) -> None:
    """A linked view has an id of its own and no pages. Of tables that show the same rows, the fullest keeps them."""
    taken = {id for id, node in nodes.items() if node.page or node.is_database}
    holders: defaultdict[str, dict[str, list[Row]]] = defaultdict(dict)
    by_id = {database.node.id: database for database in databases}
    for database in sorted(databases, key=_fullness, reverse=True):
        database.pageless = {id: row for id, row in database.pageless.items() if id not in taken}
        if not database.paged:
            titles = {title_key(row.title) for row in database.pageless.values()}
            shared = Counter(id for title in titles for id in holders.get(title, ()))
            for id, _ in shared.most_common(_SOURCES):
                rows = [row for title in titles for row in holders.get(title, {}).get(id, ())]
                for repeated in _repeats(database, by_id[id], rows):
                    del database.pageless[repeated]
        taken.update(database.pageless)
        for row in (*database.paged, *database.pageless.values()):
            holders[title_key(row.title)].setdefault(database.node.id, []).append(row)


def _fullness(database: Database) -> tuple[bool, bool, int, int, str]:
    complete = bool(database.node.table and database.node.table.complete)
    return bool(database.paged), complete, len(database.columns), len(database.pageless), database.node.id


def _repeats(view: Database, source: Database, rows: Sequence[Row]) -> list[str]:
    """The rows of `view` that are among these `rows` of `source`, if it is a view of that at all."""
    table, original = view.node.table, source.node.table
    if not table or (original and original.title_column != table.title_column):
        return []
    source_is_complete = bool(original and original.complete)
    shared = [name for name in table.columns if name in source.columns]
    if (source_is_complete and len(shared) < len(table.columns)) or (table.columns and not shared):
        return []
    if source_is_complete and not table.complete:
        # Where databases have an `_all` file, a table without one can only be a view, however it shows its values.
        shared = []

    def key(row: Row) -> tuple[str, ...]:
        return title_key(row.title), *(comparable(row.cells.get(name, "")) for name in shared)

    available = Counter(map(key, rows))
    repeats = []
    for id, row in view.pageless.items():
        if row.id is None and available[key(row)] > 0:
            available[key(row)] -= 1
            repeats.append(id)
    needed = len(view.pageless) if table.complete else len(view.pageless) / 2
    return repeats if len(repeats) >= needed and (source.paged or not table.complete) else []
