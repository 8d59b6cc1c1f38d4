"""A Notion database as a table, and SQL over all tables."""

import re
from collections.abc import Sequence
from typing import Any

from starlette.responses import Response

from brain import Filters, Table
from brain.errors import NotFoundError, UsageError
from brain.ui.filters import mistakes
from brain.ui.web import Call, view

_AT_FIRST = 300
_OF_EVERY_ROW = ("title", "date", "tags", "tag", "created", "modified")


def databases(call: Call) -> Response:
    listed, shown = call.brain.sql(), call.number("n") or _AT_FIRST
    result = None
    with mistakes() as errors:
        result = call.brain.sql(call.get("sql")) if call.get("sql") else None
    more = result and len(result.rows) > shown and call.address(n=shown * 3)
    found = {"tables": call.brain.tables(), "listed": listed, "result": result}
    return call.page("databases", **found, errors=errors, shown=shown, more=more)


def database(call: Call) -> Response:
    table = next((one for one in call.brain.tables() if one.id == call.get("id")), None)
    if table is None:
        raise NotFoundError("This database is not in the brain now. Tables lists those that are.")
    where, sort, shown = call.listed("where", ";"), call.get("sort") or "title", call.number("n") or _AT_FIRST
    found: dict[str, Any] = {"rows": None, "figures": None, "groups": None}
    with mistakes() as errors:
        named = [
            re.split(r"[!<>=~]", condition)[0].strip(" \"'") for condition in where if re.search("[<>=~]", condition)
        ]
        _check_columns(table, [*named, sort, *filter(None, map(call.get, ("of", "by")))])
        filters, ids = Filters(within=table.id, where=where), {row.id for row in table.rows}
        rows = [
            row for row in call.brain.documents(filters, sort=sort, descending=bool(call.get("desc"))) if row.id in ids
        ]
        # Titles that are dates are in order as dates.
        if sort == "title" and all(row.caption.startswith("@") and row.date for row in rows):
            rows.sort(key=lambda row: row.date or "", reverse=bool(call.get("desc")))
        found["rows"] = rows
        if call.get("function") == "count" and (name := call.get("of") or call.get("by")):
            found["groups"] = call.brain.groups(name, filters)
        elif call.get("of"):
            function, by = call.get("function") or "sum", call.get("by") or None
            found["figures"] = call.brain.aggregate(function, call.get("of"), filters, by=by)
    more = len(found["rows"] or ()) > shown and call.address(n=shown * 3)
    return call.page("database", table=table, errors=errors, sort=sort, shown=shown, more=more, **found)


def _check_columns(table: Table, names: Sequence[str]) -> None:
    """A column that only another table has would match no row, and look like an answer."""
    known = {" ".join(name.casefold().split()) for name in (*table.columns, *_OF_EVERY_ROW)}
    for name in names:
        if " ".join(name.casefold().split()) not in known:
            raise UsageError(f"This table has no column “{name}”. It has: {', '.join(['Title', *table.columns])}.")


ROUTES = [view("/databases", databases), view("/databases/{id}", database)]
