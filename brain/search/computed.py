"""Makes an answer of a query's result: the result, the query in words, what it covered, and the rows as sources."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain_components.extraction.extracted import literal
from brain_components.grounding.markers import disarm
from brain_components.tables import wording
from brain_components.tables.binder import Binding
from brain_components.tables.query import Result
from brain_components.tables.table import Row, whole
from brain_components.text.hidden import visible_text

_OPENING_CHARACTERS = 400
_MOST_RETURNED = 1000


def computed_answer(
    catalog: Catalog, question: str, binding: Binding, result: Result, others: Sequence[Result], most: int
) -> GeneratedAnswer:
    """`others` are the results of other readings of the question. Where one differs, the answer gives it too."""
    query, table = result.query, binding.table
    first = wording.headline(result)
    differing = {wording.headline(other): other for other in others if _values(other) != _values(result)}
    remarks = [f"{wording.described(query)}.", *wording.coverage(result, len(table.rows))]
    taken = [f'"{word}" was taken to mean {meaning}' for word, meaning in binding.taken.items()]
    remarks += [] if binding.is_guess else [f"{one}." for one in taken]
    lines = [f"{first} (a guess: {'; '.join(taken)})" if binding.is_guess else first, "", " ".join(remarks)]
    if differing:
        lines[0] += " (the question can be read in another way; see below)"
        for text, other in differing.items():
            order = "".join(
                f", with {c.name} read month first" for c in other.query.columns if c not in other.query.table.columns
            )
            lines += ["", f"Or {text}: {wording.described(other.query)}{order}."]
    sources = _sources(catalog, [table.rows[row] for row in result.rows[:most]])
    listed = [
        f"- {disarm(wording.source_label(result, row))} [{n}]" for n, row in enumerate(result.rows[: len(sources)], 1)
    ]
    more = [f"… and {len(result.rows) - len(listed):,} more"] if len(result.rows) > len(listed) else []
    lines[0] = literal(lines[0])
    text = "\n".join([disarm("\n".join(lines)), *([""] if listed else []), *listed, *more])
    is_doubtful = bool(differing or binding.is_guess or result.mixed_units)
    columns, rows = _grid(result)
    computed: dict[str, Any] = {
        "table": table.title,
        "query": wording.described(query),
        "columns": columns,
        "rows": rows,
    }
    computed |= {
        "sorted": query.descending is not None,
        "rows_covered": len(result.covered),
        "rows_total": len(table.rows),
    }
    computed |= {"unreadable_cells": sum(map(len, result.unreadable.values()))}
    meta: dict[str, Any] = {
        "found": True,
        "model": None,
        "confidence": "low" if is_doubtful else "high",
        "computed": computed,
    }
    meta |= {"short_answer": None if is_doubtful else first, "routed": True}
    meta["seen"] = [*dict.fromkeys(row.document_id for row in table.rows)]
    return GeneratedAnswer(text, question, sources, meta)


def _values(result: Result) -> Any:
    """What must be the same for two readings to make no difference."""
    return [row[:-1] if result.totals else row[0] for row in _grid(result)[1]]


def _grid(result: Result) -> tuple[list[str], list[list[Any]]]:
    """The result as JSON: the names of its columns, and its rows."""
    query = result.query
    if not query.aggregate:
        columns = wording.shown_columns(query)
        rows = [[column.json(row) for column in columns] for row in result.rows[:_MOST_RETURNED]]
        return [column.name for column in columns], rows
    grouped = [query.group_by.name] if query.group_by else []
    return [*grouped, query.aggregate, "unit"], [
        [*([wording.group_label(query, total)] if grouped else []), whole(value), unit]
        for total in result.totals[:_MOST_RETURNED]
        for value, unit in total.amounts or [(None, "")]
    ]


def _sources(catalog: Catalog, rows: Sequence[Row]) -> list[Document]:
    entries = catalog.documents.get({row.document_id for row in rows}, with_text=True)
    entries = {id: replace(entry, text=visible_text(entry.text, entry.meta)) for id, entry in entries.items()}
    lines = {id: entry.text.split("\n") for id, entry in entries.items()}
    sources: list[Document] = []
    for row in rows:
        entry = entries.get(row.document_id)
        if entry is None or (row.line or 0) > len(lines[entry.id]):
            break
        sources.append(_source(entry, lines[entry.id], row.line, len(sources) + 1))
    return sources


def _source(entry: Entry, lines: list[str], line: int | None, n: int) -> Document:
    text = lines[line - 1].strip() if line else entry.text[:_OPENING_CHARACTERS].rstrip()
    meta: dict[str, Any] = {"document_id": entry.id, "title": entry.meta.get("title"), "n": n}
    meta["lines"] = [line, line] if line else [1, text.count("\n") + 1]
    if line and entry.meta.get("page_unit"):
        meta["page"] = lines[:line].count("\f") + 1
    return Document(content=text, meta=meta, score=1.0)
