"""A Notion database as a table."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from brain import Filters, Note, Table
from brain.ui.feedback import attempt, show_told
from brain.ui.host import Host
from brain.ui.reader import open_document
from brain.ui.search import conditions
from brain.ui.text import counted, show, value


def draw(host: Host) -> None:
    st.subheader("Databases", anchor=False)
    tables = {table.id: table for table in host.brain.tables()}
    if not tables:
        st.write("No Notion database is indexed. Connect Notion or upload an export under Sources.")
        return
    left, right = st.columns(2)
    names = _names([*tables.values()])
    table = tables[left.selectbox("Database", [*tables], format_func=names.__getitem__)]
    with right:
        where = conditions("Only rows where")
    rows: list[Note] | None = None
    with attempt(host):
        passing = {note.id for note in host.brain.documents(Filters(where=where))} if where else None
        rows = [row for row in table.rows if passing is None or row.id in passing]
    show_told()
    if rows is not None:
        show(f"{len(rows):,} of {counted(len(table.rows), 'row')}. Tick one to open it.", "faint")
        _draw_rows(table, rows, f"rows-{table.id}-{where}")


def _draw_rows(table: Table, rows: Sequence[Note], key: str) -> None:
    """The grid paints its cells and headers on a canvas, as plain text."""

    def open_row() -> None:
        for number in st.session_state[key].selection.rows:
            open_document(rows[number])

    title = next(
        name for name in ("Title" + " " * n for n in range(len(table.columns) + 1)) if name not in table.columns
    )
    columns = {name: _cells([row.properties.get(name) for row in rows]) for name in table.columns}
    data = {title: [row.title for row in rows], **columns}
    st.dataframe(data, hide_index=True, key=key, on_select=open_row, selection_mode="single-row", placeholder="")


def _cells(values: list[Any]) -> list[Any]:
    """Numbers and ticks keep their type, so that they sort as such, if the whole column has it."""
    kinds = {type(one) for one in values if one is not None}
    is_numeric = kinds <= {int, float} and all(abs(one or 0) < 2**53 for one in values)
    return values if kinds and (is_numeric or kinds == {bool}) else [*map(value, values)]


def _names(tables: Sequence[Table]) -> dict[str, str]:
    """A select box tells its options apart by their text."""
    titles = [table.title for table in tables]
    return {one.id: one.title if titles.count(one.title) == 1 else f"{one.title} ({one.id[-6:]})" for one in tables}
