"""The connection to the catalog's file."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from brain.catalog.migrations import MIGRATIONS
from brain.errors import CatalogError

_BUSY_SECONDS = 60


def to_json(value: object) -> str:
    return json.dumps(value, default=str)


def among(sql: str, ids: Iterable[str] | None) -> tuple[str, *tuple[str, ...]]:
    """A statement and its parameters, in which `{among}` holds for the rows with these ids, or with None for all."""
    if ids is None:
        return (sql.format(among="TRUE"),)
    return sql.format(among="id IN (SELECT value FROM json_each(?))"), to_json(list(ids))


class Database:
    """One SQLite connection that threads may share. Opening it applies the migrations that it lacks."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = threading.RLock()
        with self._guarded():
            self._connection = sqlite3.connect(file, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                self._connection.row_factory = sqlite3.Row
                self._configure()
                self._migrate()
            except BaseException:
                self._connection.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def run(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self._guarded():
            return self._connection.execute(sql, parameters).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A transaction inside another is part of it."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def compact(self) -> None:
        """Write the file anew and empty its log, so that nothing that was deleted stays in either."""
        self.run("VACUUM")
        if self.run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise CatalogError(f"Another program is reading {self.file}, so its log keeps old text until that closes.")

    def fact(self, key: str) -> Any:
        rows = self.run("SELECT value FROM facts WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def set_fact(self, key: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", key, to_json(value))

    # SQLite does not wait its turn to change the journal mode, and two first runs can meet here.
    @retry(
        retry=retry_if_exception(lambda error: getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY),
        wait=wait_random(0.01, 0.1),
        stop=stop_after_delay(_BUSY_SECONDS),
        reraise=True,
    )
    def _configure(self) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {pragma}").fetchall()

    def _migrate(self) -> None:
        if self._version() == len(MIGRATIONS):
            return
        with self.transaction():
            version = self._version()
            if version > len(MIGRATIONS):
                raise CatalogError(f"{self.file} was written by a newer version of brain. Upgrade brain to open it.")
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    self.run(statement)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                remedy = "Restore it from a backup, or move it away and index your sources again."
            elif code == sqlite3.SQLITE_BUSY:
                remedy = "Wait for the other program that uses it, then try again."
            elif isinstance(error, sqlite3.OperationalError):
                remedy = "Check the disk's free space and the folder's permissions, then try again."
            else:
                raise
            raise CatalogError(f"Cannot use the catalog {self.file}: {error}. {remedy}") from error
