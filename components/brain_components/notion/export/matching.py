"""Pairs the lines of a CSV with pages. A CSV has no ids, and titles repeat."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence

from brain_components.notion.export.markdown_page import plain, read_properties
from brain_components.notion.export.names import name_key
from brain_components.notion.export.outline import Node, Row, Table
from brain_components.notion.export.values import comparable, without_paths

# Past this many pages and rows of one title, they pair in order rather than by likeness.
_COMPARED = 100
# A name holds about this much of a title, and a page that cannot be read has only its name.
_NAME_LETTERS = 30


def title_key(title: str) -> str:
    return name_key(plain(without_paths(title))) or "untitled"


def own_cells(page: Node, table: Table | None, row: Row | None = None) -> dict[str, str]:
    """The properties that a page itself shows."""
    if not table or not page.outline.head:
        return page.outline.cells
    lines = page.outline.head.split("\n")
    return read_properties(lines, table.columns, complete=table.complete, row=row.cells if row else None)[0]


def match_rows(pages: Sequence[Node], table: Table, listed: Sequence[Row]) -> tuple[dict[str, Row], list[Row]]:
    """The row of each page that has one, by the page's id, and the rows that have no page."""
    columns = set(table.columns)
    shown = [Row(page.title, own_cells(page, table), page.id) for page in pages]
    waiting = list(table.rows)
    matched: dict[str, Row] = {}

    def values(row: Row) -> frozenset[tuple[str, str]]:
        return frozenset((name, comparable(cell)) for name, cell in row.cells.items() if name in columns)

    def pair(key: Callable[[Row], Hashable], may_pair: Callable[[Row], bool] = lambda _: True) -> None:
        nonlocal waiting
        groups: defaultdict[Hashable, deque[Row]] = defaultdict(deque)
        for page in shown:
            if page.id not in matched:
                groups[key(page)].append(page)
        left = []
        for row in waiting:
            group = groups.get(key(row)) if may_pair(row) else None
            if not group:
                left.append(row)
                continue
            if 1 < len(group) <= _COMPARED:
                wanted = values(row)
                likeness = [len(wanted & values(page)) for page in group]
                group.rotate(-likeness.index(max(likeness)))
            matched[group.popleft().id or ""] = row
        waiting = left

    pair(lambda row: row.id, lambda row: row.id is not None)
    pair(lambda row: (title_key(row.title), values(row)), lambda row: row.id is None)
    pair(lambda row: title_key(row.title), lambda row: row.id is None)
    pair(_letters, lambda row: row.id is None and bool(_letters(row)))
    # The page of a row with no title is "Untitled" in the user's language, and a date in a title may be relative.
    pair(values, lambda row: row.id is None and (not row.title or "@" in row.title))

    # An HTML table beside the CSV knows the ids of rows whose pages were left out.
    ids: defaultdict[str, deque[str]] = defaultdict(deque)
    present = {page.id for page in pages}
    for row in listed:
        if row.id and row.id not in present:
            ids[title_key(row.title)].append(row.id)
    pageless = []
    for row in waiting:
        known = ids.get(title_key(row.title))
        if row.title or row.cells:
            pageless.append(Row(row.title, row.cells, row.id or (known.popleft() if known else None)))
    return matched, pageless


def databases_of(pages: Sequence[Node], databases: Sequence[Node]) -> Mapping[str, str]:
    """For a flat export: the database that each page is a row of, going by its title and properties."""
    by_title: defaultdict[str, dict[str, tuple[Node, Table, bool]]] = defaultdict(dict)
    exact: set[tuple[str, str, frozenset[str]]] = set()
    for database in databases:
        for row in database.table.rows if database.table else ():
            assert database.table
            key = title_key(row.title)
            bare = not row.cells or by_title[key].get(database.id, (None, None, False))[2]
            by_title[key][database.id] = (database, database.table, bare)
            exact.add((database.id, key, frozenset(map(comparable, row.cells.values()))))
    found = {}
    for page in pages:
        key = title_key(page.title)
        ranked = []
        for database, table, bare in (by_title.get(key) or by_title.get("untitled", {})).values():
            cells = {name: cell for name, cell in own_cells(page, table).items() if name in table.columns}
            same = (database.id, key if key in by_title else "untitled", frozenset(map(comparable, cells.values())))
            if (cells and (key in by_title or same in exact)) or (bare and key in by_title):
                ranked.append((same in exact, table.complete, len(cells), len(table.rows), database.id))
        if ranked:
            found[page.id] = max(ranked)[-1]
    return found


def _letters(row: Row) -> str:
    return "".join(filter(str.isalnum, title_key(row.title)))[:_NAME_LETTERS]
