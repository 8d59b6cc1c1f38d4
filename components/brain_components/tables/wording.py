"""Puts a query and its result into words."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from brain_components.tables.query import Filter, Query, Result, Total
from brain_components.tables.table import Column
from brain_components.text.counts import plural
from brain_components.text.dates import MONTHS
from brain_components.text.numbers import is_currency, written

_MOST_IN_LINE = 25
_MOST_NAMED = 6
_LONGEST_CELL = 120
_NUMBER_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_DATE_WORDS = {"<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}


def headline(result: Result) -> str:
    """The result on one line, with the figure or name that was asked for first."""
    query, noun = result.query, result.query.table.noun
    if query.aggregate == "count" and not query.group_by:
        return plural(len(result.covered), noun)
    if not result.covered and query.aggregate != "share":
        return f"No {noun} matches."
    if query.group_by and result.totals:
        return _joined([f"{group_label(query, total)}: {_amounts(query, total)}" for total in result.totals], "; ")
    if query.group_by:
        return f"No {query.group_by.name} matches."
    if result.totals:
        return _amounts(query, result.totals[0])
    if not result.rows:
        return f"No {noun} has a value there."
    if len(query.show) == 1 and len(same := {cell(query.show[0], row) for row in result.rows}) == 1 < len(result.rows):
        return same.pop() or "(empty)"
    labels = [row_label(result, row) for row in result.rows]
    if noun == "task" and not query.limit:
        return plural(len(labels), noun)
    if len(labels) == 1 or query.limit:
        return _joined(labels, "; ")
    return (
        f"{plural(len(labels), noun)}: {_joined(labels, '; ')}"
        if len(labels) <= _MOST_NAMED
        else plural(len(labels), noun)
    )


def row_label(result: Result, row: int) -> str:
    """The cells that were asked for, and in brackets what tells the row apart."""
    query = result.query
    first, *rest = shown_columns(query)
    rest = [column for column in rest if column.text(row)]
    details = ", ".join(
        f"due {cell(c, row)}" if query.table.noun == "task" and c.kind == "date" else cell(c, row) for c in rest
    )
    return (cell(first, row) or "(empty)") + (f" ({details})" if details else "")


def source_label(result: Result, row: int) -> str:
    """The row's name, and its cells that the query used."""
    query = result.query
    used = [column for column in dict.fromkeys([*query.show, *query.columns]) if column is not query.table.key]
    if query.table.noun == "task":
        return row_label(result, row)
    details = "; ".join(f"{column.label}: {cell(column, row)}" for column in used if column.text(row))
    return (cell(query.table.key, row) or "(empty)") + (f" ({details})" if details else "")


def shown_columns(query: Query) -> list[Column]:
    return [*dict.fromkeys(filter(None, [*query.show, query.table.key, query.measure]))]


def cell(column: Column, row: int) -> str:
    values = column.values[row]
    is_measured = column.kind == "number" and column.text(row)[-1:].isalpha() and not is_currency(column.units[row])
    if len(values) == 1 and column.kind in ("number", "date") and not is_measured:
        return _value(column, values[0], column.units[row] if column.kind == "number" else "")
    text = column.text(row)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def group_label(query: Query, total: Total) -> str:
    label = total.label
    if label is None or query.group_by is None:
        return "(empty)"
    if query.period:
        names = {"year": "", "quarter": f"Q{(label.month + 2) // 3} ", "month": f"{MONTHS[label.month - 1]} "}
        return f"{names[query.period]}{label.year}"
    return _value(query.group_by, label, query.group_by.unit)


def described(query: Query) -> str:
    """Such as 'Sum of Amount in "Expenses", where Category is Food'."""
    measure, noun = query.measure.name if query.measure else "", query.table.noun
    heads = {
        "count": f"Number of {noun}s",
        "share": f"Share of the total {measure}" if measure else f"Share of the {noun}s",
        "distinct": f"Different values of {measure}",
    }
    heads |= {"min": f"Lowest {measure}", "max": f"Highest {measure}"}
    head = heads.get(query.aggregate or "") or f"{(query.aggregate or '').capitalize()} of {measure}"
    if not query.aggregate:
        shown = () if query.table.key in query.show else query.show
        head = " and ".join(column.name for column in shown) or f"{noun.capitalize()}s"
    is_everything = query.table.is_everything or noun == "task"
    parts = [f"{head} in your notes" if is_everything else f'{head} in "{query.table.title}"']
    if query.aggregate == "share" and not query.group_by and len(query.where) > 1:
        parts.append("among those where " + " and ".join(map(_alternatives, query.where[:-1])))
        parts.append(f"where {_alternatives(query.where[-1])}")
    elif query.where:
        parts.append("where " + " and ".join(map(_alternatives, query.where)))
    if query.group_by:
        parts.append(f"for each {f'{query.period} of ' if query.period else ''}{query.group_by.name}")
    if query.having:
        parts.append(f"keeping those {_NUMBER_WORDS[query.having[0]]} {written(query.having[1])}")
    if query.descending is not None:
        is_dated = not query.aggregate and query.measure is not None and query.measure.kind == "date"
        end = (("lowest", "highest"), ("earliest", "latest"))[is_dated][query.descending]
        by = "" if query.aggregate else f" {measure}"
        count = f"{query.limit} " if query.limit and query.limit > 1 else ""
        parts.append(f"taking the {count}{end}{by}" if query.limit else f"{end}{by} first")
        parts += [f"after the first {query.skip}"] if query.skip else []
    return ", ".join(parts)


def coverage(result: Result, total: int) -> list[str]:
    """Sentences on how many rows it covered, and on the cells that it could not use."""
    query = result.query
    remarks = [f"It covers {len(result.covered):,} of {plural(total, query.table.noun)}."]
    remarks += [unreadable_remark(column, rows) for column, rows in result.unreadable.items()]
    if (column := query.measure) and (empty := sum(not column.text(row) for row in result.covered)):
        remarks.append(f"{column.name} is empty in {empty:,} of those {query.table.noun}s.")
    if units := result.mixed_units:
        remarks.append(
            f"Amounts in different units ({', '.join(unit or 'none' for unit in units)}) were compared as is."
        )
    if any(len(one.amounts) > 1 for one in result.totals):
        remarks.append("Amounts in different units are kept apart.")
    return [*remarks, query.table.left_out] if query.table.left_out else remarks


def unreadable_remark(column: Column, rows: Sequence[int]) -> str:
    examples = _joined([f'"{text[:40]}"' for text in dict.fromkeys(map(column.text, rows))], ", ", 3)
    was = "was" if len(rows) == 1 else "were"
    return f"{plural(len(rows), 'cell')} of {column.name} could not be read, and {was} left out: {examples}."


def _amounts(query: Query, total: Total) -> str:
    cents = bool(query.measure and query.measure.has_cents)
    return (
        " and ".join(
            written(*amount, cents=cents, exact=query.aggregate not in ("average", "share")) for amount in total.amounts
        )
        or "no number"
    )


def _alternatives(filters: Sequence[Filter]) -> str:
    text = " or ".join(map(_condition, filters))
    return f"({text})" if len(filters) > 1 else text


def _condition(one: Filter) -> str:
    column, verb = one.column, "is not" if one.negated else "is"
    values = [
        v.name if isinstance(v, Column) else _value(column, v, column.unit) for v in one.values[: _MOST_NAMED + 1]
    ]
    if column.kind == "boolean" and one.operator == "in" and len(one.values) == 1:
        return f"{column.name} is {'Yes' if one.values[0] != one.negated else 'No'}"
    if one.operator == "empty":
        return f"{column.name} {verb} empty"
    if one.operator == "between":
        return f"{column.name} {verb} " + (values[0] if values[0] == values[1] else f"from {values[0]} to {values[1]}")
    if one.operator != "in":
        words = _DATE_WORDS if column.kind == "date" else _NUMBER_WORDS
        return f"{column.name} {verb} {words[one.operator]} {values[0]}"
    values = [f'"{value[:_LONGEST_CELL]}"' if column.kind == "text" else value for value in values[:_MOST_NAMED]]
    more = f" or {len(one.values) - _MOST_NAMED:,} more" if len(one.values) > _MOST_NAMED else ""
    return f"{column.name} {verb} {' or '.join(values)}{more}"


def _value(column: Column, value: Any, unit: str) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float):
        return str(int(value)) if column.is_years else written(value, unit, cents=column.has_cents, exact=True)
    return str(value)


def _joined(texts: Sequence[str], separator: str, most: int = _MOST_IN_LINE) -> str:
    more = [f"and {len(texts) - most:,} more"] if len(texts) > most else []
    return separator.join([*texts[:most], *more])
