"""Runs a user's own SQL. It runs on a copy in memory, so nothing that it does can reach the catalog or a file."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from brain.errors import UsageError

MAX_ROWS = 100_000
_MAX_QUERY_CHARACTERS = 100_000
_MAX_VALUE_BYTES = 2_000_000
_MAX_RESULT_BYTES = 200_000_000
_MAX_COLUMNS = 1000
# Texts, comments and other quotes; what is compared with, which may be meant as a text; and any other "name".
_TOKEN = re.compile(
    r"""'[^']*'|--[^\n]*|/\*.*?\*/|`[^`]*`|\[[^\]]*\]|(?:[=<>]|\blike|\bthen|\belse)\s*"(?:[^"]|"")*"|\bin\s*\(\s*"[^)]*\)"""
    r"""|"(?P<name>(?:[^"]|"")*)\"""",
    re.IGNORECASE | re.DOTALL,
)
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


@dataclass(frozen=True)
class SqlTable:
    #: The first is the one that is listed. Each of them works.
    names: list[str]
    #: Where it comes from.
    origin: str
    #: Each one's name, and its type in SQL.
    columns: list[tuple[str, str]]
    rows: Callable[[], Iterable[Sequence[Any]]]
    #: What to tell the user if a query reads this column.
    remarks: Callable[[str], str | None] = lambda _: None


def run_query(
    query: str, tables: Sequence[SqlTable], seconds: float, notice: Callable[[str], None]
) -> tuple[list[str], list[list[Any]]]:
    """The names of the result's columns, and its rows. Only the tables that the query names are copied."""
    if not query.strip() or len(query) > _MAX_QUERY_CHARACTERS:
        raise UsageError(f"Give one SELECT statement of up to {_MAX_QUERY_CHARACTERS:,} characters.")
    named = {
        name.casefold(): table
        for table in tables
        for name in table.names
        if name.replace('"', '""').casefold() in query.casefold()
    }
    read: set[tuple[str, str]] = set()

    def authorize(action: int, table: str | None, column: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ and table and column:
            read.add((table.casefold(), column))
        return sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY

    with closing(sqlite3.connect(":memory:")) as connection:
        for name, table in named.items():
            _copy(connection, name, table)
        connection.commit()
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("SELECT * FROM json_each('[]')")
        connection.execute("PRAGMA query_only = ON")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.set_authorizer(authorize)
        deadline = time.monotonic() + seconds
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 200)
        try:
            if '"' in query and not query.lstrip().lower().startswith("explain"):
                connection.execute(f"EXPLAIN {_TOKEN.sub(_as_name, query)}")
            cursor = connection.execute(query)
            columns, rows = [column[0] for column in cursor.description or ()], _fetch(cursor)
        except (sqlite3.Error, sqlite3.Warning, UnicodeError, ValueError, OverflowError, MemoryError) as error:
            raise UsageError(_explained(error, seconds)) from error
    if not columns:
        raise UsageError("That is no query. Give one SELECT statement.")
    for name, column in sorted(read):
        if name in named and (remark := named[name].remarks(column)):
            notice(remark)
    return columns, rows


def _as_name(token: re.Match[str]) -> str:
    """SQLite takes a misspelt "name" for a text, whose sum is 0. In backticks it is an error."""
    return token[0] if token["name"] is None else "`" + token["name"].replace('""', '"').replace("`", "``") + "`"


def _copy(connection: sqlite3.Connection, name: str, table: SqlTable) -> None:
    # Notes spell a value as they like, so text is compared without its case.
    columns = [f"{_quoted(column)} {kind} COLLATE NOCASE" for column, kind in table.columns[:_MAX_COLUMNS]]
    connection.execute(f"CREATE TABLE {_quoted(name)} ({', '.join(columns)})")
    insert = f"INSERT INTO {_quoted(name)} VALUES ({', '.join('?' * len(columns))})"
    connection.executemany(insert, (row[: len(columns)] for row in table.rows()))


def _fetch(cursor: sqlite3.Cursor) -> list[list[Any]]:
    rows, size = [], 0
    for row in cursor:
        rows.append([_as_json(value) for value in row])
        size += sum(len(value) if isinstance(value, str) else 8 for value in rows[-1])
        if len(rows) > MAX_ROWS or size > _MAX_RESULT_BYTES:
            raise UsageError(f"The result is over the limit of {MAX_ROWS:,} rows or 200 MB. Add a LIMIT.")
    return rows


def _as_json(value: Any) -> Any:
    return value.hex() if isinstance(value, bytes) else None if value in (float("inf"), float("-inf")) else value


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


def _explained(error: Exception, seconds: float) -> str:
    text = str(error)
    if text == "interrupted":
        return f"The query was stopped after {seconds:g} seconds. Narrow it, or raise --timeout."
    if "not authorized" in text or "readonly" in text or "authorization denied" in text:
        return "Only SELECT is allowed: the tables are read-only."
    return f"The query failed: {text.rstrip('.')}. `brain sql --tables` lists the tables and their columns."
