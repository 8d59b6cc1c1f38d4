"""A typed query on one table, and its result."""

import math
import operator
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

from brain_components.tables.table import Column, Table
from brain_components.text.numbers import Quantity

Aggregate = Literal["count", "distinct", "share", "sum", "average", "median", "min", "max"]
Operator = Literal["in", "<", "<=", ">", ">=", "between", "empty"]

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
FUNCTIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": math.fsum,
    "average": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
}


@dataclass(frozen=True)
class Filter:
    column: Column
    operator: Operator
    #: Values of the column's type. To order by, it may instead hold another column.
    values: tuple[Any, ...] = ()
    negated: bool = False

    def passes(self, row: int) -> bool:
        """A cell that is empty or cannot be read is in no range, negated or not. An empty box is unticked."""
        members = self.column.values[row]
        if self.operator == "empty":
            return bool(members or self.column.is_unreadable(row)) == self.negated
        if self.operator == "in":
            members = members or ((False,) if self.column.kind == "boolean" else ())
            return any(member in self.values for member in members) != self.negated
        if self.operator == "between":
            return any((self.values[0] <= member <= self.values[1]) != self.negated for member in members)
        bounds = self.values[0].values[row] if isinstance(self.values[0], Column) else self.values
        return any(_ORDERINGS[self.operator](member, bound) != self.negated for member in members for bound in bounds)


@dataclass(frozen=True)
class Query:
    table: Table
    #: A row must pass one filter of every group.
    where: tuple[tuple[Filter, ...], ...] = ()
    #: Without one, the result is rows.
    aggregate: Aggregate | None = None
    #: The column that is aggregated, or by which rows are sorted.
    measure: Column | None = None
    group_by: Column | None = None
    #: "month", "quarter" or "year", to group dates.
    period: str = ""
    #: None keeps rows in the table's order.
    descending: bool | None = None
    #: Rows or groups that tie with the last one are kept too.
    limit: int | None = None
    #: The comparison, and the number, that a group's result must pass.
    having: tuple[str, float] | None = None
    #: The order of texts such as Low, Medium and High, if it is not the alphabet's.
    levels: tuple[str, ...] = ()
    #: How many to pass over first, as for the second largest.
    skip: int = 0
    #: The columns that are asked for.
    show: tuple[Column, ...] = ()

    def __post_init__(self) -> None:
        """Raises `ValueError` for a query that makes no sense on its table."""
        if self.aggregate in FUNCTIONS and not (self.measure and self.measure.kind == "number"):
            raise ValueError(f"the {self.aggregate} needs a column of numbers")
        if self.aggregate == "distinct" and not self.measure:
            raise ValueError("counting different values needs a column")
        if self.period and not (self.group_by and self.group_by.kind == "date"):
            raise ValueError(f"grouping by {self.period} needs a column of dates")
        if self.having and not self.group_by:
            raise ValueError("there are no groups to choose among")
        if self.group_by and not self.aggregate:
            raise ValueError("groups need something to count or add")
        if self.descending is not None and not (self.group_by or (self.measure and not self.aggregate)):
            raise ValueError("there is nothing to sort by")

    @property
    def columns(self) -> list[Column]:
        """Those that decide its result."""
        filtered = [one.column for group in self.where for one in group]
        return [*dict.fromkeys(filter(None, [self.measure, self.group_by, *filtered]))]

    def with_column(self, old: Column, new: Column) -> "Query":
        where = tuple(tuple(replace(f, column=new) if f.column is old else f for f in group) for group in self.where)
        measure, group_by = (new if one is old else one for one in (self.measure, self.group_by))
        show = tuple(new if one is old else one for one in self.show)
        return replace(self, where=where, measure=measure, group_by=group_by, show=show)


@dataclass(frozen=True)
class Total:
    """An aggregate of some rows."""

    #: The value that they share, if they are a group.
    label: Any
    #: One for each unit, since euros and dollars do not add up. Empty if no row has a number.
    amounts: tuple[Quantity, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Result:
    query: Query
    #: The rows that pass the filters.
    covered: list[int]
    #: The rows that it rests on or consists of, in order.
    rows: list[int]
    #: One, or one for each group. Empty if the result is rows.
    totals: list[Total]
    #: For each column, the rows that were left out because their cell could not be read.
    unreadable: dict[Column, list[int]]

    @property
    def mixed_units(self) -> list[str]:
        """The units among amounts that were compared as bare numbers, if there are several."""
        query = self.query
        compared = [(f.column, range(len(query.table.rows))) for group in query.where for f in group]
        ordered = [(query.measure, self.covered)] if query.measure and query.descending is not None else []
        for column, rows in (*compared, *ordered):
            if column.kind == "number" and len(units := {column.units[row] for row in rows if column.values[row]}) > 1:
                return sorted(units)
        return []


def run(query: Query, among: Iterable[int] | None = None) -> Result:
    """`among` limits it to some rows."""
    everything = [*(range(len(query.table.rows)) if among is None else among)]
    covered = _passing(query.where, everything)
    unreadable, counted = {}, set(covered)
    for column in query.columns:
        others = [group for group in query.where if all(one.column is not column for one in group)]
        if doubtful := _passing(others, [row for row in everything if column.is_unreadable(row)]):
            is_filtered = any(f.column is column and f.operator != "empty" for group in query.where for f in group)
            unreadable[column] = doubtful if is_filtered else [row for row in doubtful if row in counted]
    unreadable = {column: rows for column, rows in unreadable.items() if rows}
    if not query.aggregate:
        return Result(query, covered, _sorted_rows(query, covered), [], unreadable)
    if not query.group_by:
        # In "what share of Ann's tasks are done", the last condition is the share and the others are its base.
        base = _passing(query.where[:-1], everything) if query.aggregate == "share" else []
        return Result(query, covered, covered, [_total(query, None, covered, base)], unreadable)
    totals = [_total(query, label, rows, covered) for label, rows in _groups(query, covered).items()]
    if query.having:
        compare, bound = _ORDERINGS[query.having[0]], query.having[1]
        totals = [one for one in totals if one.label is not None and any(compare(a.value, bound) for a in one.amounts)]
    if query.descending is not None:
        totals = [total for total in totals if total.amounts and total.label is not None]
    if query.descending is None and query.group_by.kind in ("date", "number"):
        totals.sort(key=lambda total: (total.label is None, total.label or 0))
    else:
        sign = 1 if query.descending is False else -1
        totals.sort(key=lambda total: sign * total.amounts[0].value if total.amounts else math.inf)
    totals = _first(totals[query.skip :], query.limit, lambda total: total.amounts)
    return Result(query, covered, [*dict.fromkeys(row for total in totals for row in total.rows)], totals, unreadable)


def amounts_of(function: str, column: Column, rows: Iterable[int]) -> tuple[Quantity, ...]:
    """One of `FUNCTIONS` of the numbers in these rows, for each unit."""
    by_unit: dict[str, list[float]] = {}
    for row in rows:
        for value in column.values[row]:
            by_unit.setdefault(column.units[row], []).append(value)
    return tuple(Quantity(round(FUNCTIONS[function](values), 10), unit) for unit, values in by_unit.items())


def _passing(where: Sequence[tuple[Filter, ...]], rows: list[int]) -> list[int]:
    for group in where:
        # A set, since part of a name can match most of a long column.
        quick = [replace(f, values=frozenset(f.values)) if f.operator == "in" else f for f in group]  # type: ignore[arg-type]
        rows = [row for row in rows if any(one.passes(row) for one in quick)]
    return rows


def _sorted_rows(query: Query, rows: list[int]) -> list[int]:
    if (column := query.measure) is None or query.descending is None:
        return rows

    def key(row: int) -> Any:
        value = column.values[row][0]
        if column.kind == "text":
            return query.levels.index(value.casefold()) if query.levels else value.casefold()
        # Times of day order the rows of one day, where they are written as ISO 8601.
        is_timed = column.kind == "date" and column.text(row)[:10] == value.isoformat()
        return (value, column.text(row) if is_timed else "") if column.kind == "date" else value

    ordered = sorted((row for row in rows if column.values[row]), key=key, reverse=query.descending)[query.skip :]
    if query.limit is None:
        return ordered + [row for row in rows if not column.values[row]]
    return ordered[: query.limit] if column.kind == "date" and query.limit > 1 else _first(ordered, query.limit, key)


def _first(ordered: list[Any], limit: int | None, key: Callable[[Any], Any]) -> list[Any]:
    if limit is None or len(ordered) <= limit:
        return ordered
    last = key(ordered[limit - 1])
    return ordered[:limit] + [one for one in ordered[limit:] if key(one) == last]


def _groups(query: Query, rows: list[int]) -> dict[Any, list[int]]:
    assert query.group_by
    groups: dict[Any, list[int]] = {}
    for row in rows:
        for value in query.group_by.values[row] or (None,):
            groups.setdefault(_period(value, query.period) if value and query.period else value, []).append(row)
    return groups


def _period(day: date, period: str) -> date:
    """Its first day."""
    return date(day.year, {"year": 1, "quarter": day.month - (day.month - 1) % 3}.get(period, day.month), 1)


def _total(query: Query, label: Any, rows: list[int], base: list[int]) -> Total:
    amounts: tuple[Quantity, ...] = (Quantity(len(rows)),)
    if query.aggregate == "share":
        column = query.measure
        part, whole = (
            math.fsum(sum(column.values[row]) for row in own) if column else len(own) for own in (rows, base)
        )
        amounts = (Quantity(100 * part / whole, "%"),) if whole else ()
    elif query.measure and query.aggregate == "distinct":
        amounts = (Quantity(len({value for row in rows for value in query.measure.values[row]})),)
    elif query.measure and query.aggregate in FUNCTIONS:
        amounts = amounts_of(query.aggregate, query.measure, rows)
    return Total(label, amounts, tuple(rows))
