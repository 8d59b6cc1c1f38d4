"""Sums, averages and extremes of a property."""

from typing import Any

from brain.catalog import Catalog
from brain.errors import UsageError
from brain.events import OnNotice
from brain.results import Aggregate
from brain.search.conditions import members, normalized
from brain.search.selection import Selection
from brain.search.tables import TableFinder
from brain_components.tables.query import amounts_of
from brain_components.tables.table import Column, whole
from brain_components.tables.wording import unreadable_remark

_FUNCTIONS = {"sum": "sum", "avg": "average", "min": "min", "max": "max"}


def aggregate(
    catalog: Catalog, selection: Selection, function: str, name: str, by: str | None, notice: OnNotice
) -> list[Aggregate]:
    if function not in _FUNCTIONS:
        raise UsageError(f"The function must be one of {', '.join(_FUNCTIONS)}.")
    try:
        values = selection.values(name)
    except UsageError:
        # A sheet is one document, and its columns are no properties.
        tables = TableFinder(catalog, selection.entries).every()
        columns = [
            one
            for table in tables
            for one in table.of_kind("number")
            if normalized(name) in map(normalized, (one.name, one.label))
        ]
        if len(columns) != 1 or by:
            raise
        every = range(len(columns[0].cells))
        if unreadable := [*filter(columns[0].is_unreadable, every)]:
            notice(unreadable_remark(columns[0], unreadable))
        return _aggregates(function, columns[0], [*every], None)
    # The column's type and its decimal mark are told by all documents, and not only by the few that pass.
    rows = {id: row for row, id in enumerate(values)}
    column = Column(name, [*values.values()])
    if column.kind != "number" and not (column.kind == "date" and function in ("min", "max")):
        column = Column(name, column.cells, "number")
        if not column.distinct and any(map(members, column.cells)):
            raise UsageError(f"{name} holds no numbers, so it has no {function}. --group-by counts its values.")
    passing = [entry.id for entry in selection.entries]
    if unreadable := [rows[id] for id in passing if id in rows and column.is_unreadable(rows[id])]:
        notice(unreadable_remark(column, unreadable))
    groups: dict[str | None, tuple[Any, list[str]]] = {None: (None, passing)}
    if by:
        groups = {None if one.value is None else normalized(one.value): (one.value, []) for one in selection.groups(by)}
        labels = selection.values(by)
        for id in passing:
            keys: set[str | None] = {*map(normalized, members(labels.get(id)))}
            for key in keys or {None}:
                groups[key][1].append(id)
    return [
        found
        for label, ids in groups.values()
        for found in _aggregates(function, column, [rows[id] for id in ids if id in rows], label)
    ]


def _aggregates(function: str, column: Column, rows: list[int], label: Any) -> list[Aggregate]:
    unreadable = sum(map(column.is_unreadable, rows))
    rows = [row for row in rows if column.values[row]]
    if not rows:
        return [Aggregate(function, column.name, None, "", 0, unreadable, label)]
    if column.kind == "date":
        day = (min if function == "min" else max)(value for row in rows for value in column.values[row])
        return [Aggregate(function, column.name, day.isoformat(), "", len(rows), unreadable, label)]
    return [
        Aggregate(
            function, column.name, whole(value), unit, sum(column.units[r] == unit for r in rows), unreadable, label
        )
        for value, unit in amounts_of(_FUNCTIONS[function], column, rows)
    ]
