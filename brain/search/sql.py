"""The tables that `brain sql` offers."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.user_sql import SqlTable, run_query
from brain.errors import UsageError
from brain.events import OnNotice
from brain.results import Rows
from brain.search.build_results import day_of
from brain.search.link_resolver import LinkResolver
from brain.search.running import Reindex, current_documents, with_repairs
from brain.search.stored_links import NO_LINKS, stored_links
from brain.search.tables import TableFinder
from brain.search.tasks import gather
from brain_components.tables.table import Column, Table
from brain_components.text.counts import plural

_TYPES = {"text": "TEXT", "number": "NUMERIC", "date": "TEXT", "boolean": "INTEGER"}


def run_sql(catalog: Catalog, query: str | None, seconds: float, reindex: Reindex, notice: OnNotice) -> Rows:
    """Without a query, a row for each table. Files that have changed are read again first."""
    if not 0 < seconds < math.inf:
        raise UsageError("The timeout must be a number of seconds above 0.")
    ids = {entry.id for entry in catalog.documents}
    current = with_repairs(lambda stop: current_documents(catalog, ids, stop, notice), reindex)
    tables = _tables(catalog, [entry for entry in catalog.documents if entry.id in current])
    if query is not None:
        return Rows(*run_query(query, tables, seconds, notice))
    described = (
        [one.names[0], ", ".join(f"{name} {kind}" for name, kind in one.columns), one.origin] for one in tables
    )
    return Rows(["table", "columns", "from"], [*described])


def _tables(catalog: Catalog, entries: list[Entry]) -> list[SqlTable]:
    """`documents`, `tasks` and `links`, and then each table that a question could be about."""
    tables = [
        _built_in("documents", "id title path url date modified tags properties", partial(_documents, entries)),
        _built_in("tasks", "text done due line document_id document", partial(_tasks, catalog, entries)),
        _built_in("links", "document_id document target target_id", partial(_links, catalog, entries)),
    ]
    taken = Counter(table.names[0] for table in tables)
    titles = {entry.id: entry.meta.get("file_path") or " > ".join(entry.meta.get("parents") or ()) for entry in entries}
    for table in TableFinder(catalog, entries).every():
        # A sheet or a table under a heading goes by that alone too.
        slug, short = (_slug(name) for name in (table.title, table.title.rpartition(" > ")[2]))
        names: list[str] = []
        for name in dict.fromkeys([slug, short, table.title.casefold()]):
            while not names and taken[name]:
                taken[slug] += 1
                name = f"{slug}_{taken[slug]}"  # noqa: PLW2901
            if not taken[name] and not name.startswith("sqlite_"):
                taken[name] += 1
                names.append(name)
        first = table.rows[0]
        origin = titles[first.document_id] if first.line or table.noun == "row" else table.id
        columns = [(column.name, _TYPES[column.kind]) for column in table.columns]
        tables.append(SqlTable(names, str(origin), _distinct(columns), partial(_rows, table), partial(_remark, table)))
    return tables


def _built_in(name: str, columns: str, rows: Any) -> SqlTable:
    typed = [(column, "INTEGER" if column in ("done", "line") else "TEXT") for column in columns.split()]
    return SqlTable([name], "all documents", typed, rows)


def _slug(title: str) -> str:
    slug = re.sub(r"[\W_]+", "_", title.casefold()).strip("_") or "table"
    return f"t_{slug}" if slug[0].isdigit() or slug.startswith("sqlite_") or slug == "table" else slug


def _distinct(columns: list[tuple[str, str]]) -> list[tuple[str, str]]:
    seen: Counter[str] = Counter()
    named = []
    for name, kind in columns:
        seen[name.casefold()] += 1
        named.append((name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})", kind))
    return named


def _documents(entries: Sequence[Entry]) -> Iterator[list[Any]]:
    for entry in entries:
        meta = entry.meta
        lists = [json.dumps(one, ensure_ascii=False) for one in (meta.get("tags") or [], meta.get("properties") or {})]
        yield [entry.id, *map(meta.get, ("title", "file_path", "url")), day_of(entry), meta.get("modified"), *lists]


def _tasks(catalog: Catalog, entries: Sequence[Entry]) -> Iterator[list[Any]]:
    for entry, item in gather(catalog, [entry.id for entry in entries]):
        yield [item.text, item.done, item.due and item.due.isoformat(), item.line, entry.id, entry.meta.get("title")]


def _links(catalog: Catalog, entries: Sequence[Entry]) -> Iterator[list[Any]]:
    """A target that names no document has no id."""
    resolver, stored = LinkResolver(catalog, entries), stored_links(catalog)
    for entry in entries:
        resolved = (resolver.resolve(catalog, link, entry) for link in stored.get(entry.id, NO_LINKS).links)
        targets = {one.name: one.entries[0].id if one.entries else None for one in resolved if one.is_listed}
        yield from ([entry.id, entry.meta.get("title"), name, id] for name, id in targets.items())


def _rows(table: Table) -> Iterator[list[Any]]:
    for row in range(len(table.rows)):
        yield [None if column.is_unreadable(row) else column.json(row) for column in table.columns]


def _remark(table: Table, name: str) -> str | None:
    column: Column | None = next((column for column in table.columns if column.name == name), None)
    if column is None:
        return None
    remarks = []
    if count := sum(map(column.is_unreadable, range(len(table.rows)))):
        remarks.append(
            f'{plural(count, "cell")} of {name} in "{table.title}" could not be read, and SQL sees NULL there.'
        )
    if column.other_order:
        remarks.append(f"The dates in {name} could be read either way, and were read day first.")
    if column.kind == "number" and len(set(filter(None, column.units))) > 1:
        remarks.append(f"{name} has amounts in different units, which SQL does not tell apart.")
    return " ".join(remarks) or None
