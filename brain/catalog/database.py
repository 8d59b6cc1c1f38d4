"""The connection to the catalog's file."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception, stop_after_delay, wait_random

from brain.catalog.migrations import MIGRATIONS
from brain.errors import CatalogDamagedError, CatalogError
from brain.settings import Settings

_BUSY_SECONDS = 60
_JSON_COLUMNS = ("body", "working", "detail", "options", "state", "meta", "value")
_encode = json.JSONEncoder(default=str).encode


def to_json(value: object) -> str:
    return _encode(value)


def among(sql: str, ids: Iterable[str] | None) -> tuple[str, *tuple[str, ...]]:
    """A statement and its parameters, in which `{among}` holds for the rows with these ids, or with None for all."""
    if ids is None:
        return (sql.format(among="TRUE"),)
    return sql.format(among="id IN (SELECT value FROM json_each(?))"), to_json(list(ids))


def is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damage_mark(file: Path) -> Path:
    """While this exists, a query has met damage in the catalog, and nothing has checked the whole file since."""
    return file.with_name(f"{file.name}.damaged")


class Database:
    """One SQLite connection that threads may share. Opening it applies the migrations that it lacks."""

    def __init__(self, file: Path, *, back_up: bool = True) -> None:
        """With `back_up`, the brain around the file is backed up before a migration."""
        self.file = file
        self._lock = threading.RLock()
        self._is_damaged = False
        with self._guarded():
            self._connection = sqlite3.connect(file, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                self._connection.row_factory = sqlite3.Row
                self._configure()
                self._migrate(back_up)
                self._identity = _identity(file)
            except BaseException:
                self._connection.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def is_current(self) -> bool:
        """Whether its file is still the one at its path, and has shown no damage."""
        return self._identity == _identity(self.file) and not self._is_damaged

    def insert_if_sound(self, table: str, row: Sequence[object]) -> None:
        """For a row of a damaged catalog, which may break a constraint or hold broken JSON."""
        columns = [column["name"] for column in self.run(f"PRAGMA table_info({table})")]
        with suppress(sqlite3.IntegrityError, TypeError, ValueError):
            for name, value in zip(columns, row, strict=True):
                if name in _JSON_COLUMNS and value is not None:
                    json.loads(str(value))
            self.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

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

    @contextmanager
    def durable(self) -> Iterator[None]:
        """A transaction that survives a power cut too. It is for what cannot be read again from a source."""
        with self._guarded():
            self.run("PRAGMA synchronous = FULL")
            try:
                with self.transaction():
                    yield
            finally:
                self.run("PRAGMA synchronous = NORMAL")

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

    def facts(self, prefix: str) -> dict[str, Any]:
        """Those whose key begins so, by the rest of the key."""
        rows = self.run("SELECT key, value FROM facts WHERE key >= ? AND key < ?", prefix, f"{prefix}\U0010ffff")
        return {key.removeprefix(prefix): json.loads(value) for key, value in rows}

    def drop_fact(self, key: str) -> None:
        self.run("DELETE FROM facts WHERE key = ?", key)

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

    def _migrate(self, back_up: bool) -> None:
        if self._version() == len(MIGRATIONS):
            return
        with self.transaction():
            version = self._version()
            if version > len(MIGRATIONS):
                raise CatalogError(f"{self.file} was written by a newer version of brain. Upgrade brain to open it.")
            if back_up and 0 < version < len(MIGRATIONS):
                self._back_up(version)
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    self.run(statement)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _back_up(self, version: int) -> None:
        from brain.archive import write_archive

        settings = Settings(self.file.parent, None)
        settings.backups_folder.mkdir(exist_ok=True)
        write_archive(settings.home, settings.new_backup(f"before-migration-from-{version}").with_suffix(".zip"))

    def _version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                self._is_damaged = True
                with suppress(OSError):
                    damage_mark(self.file).touch()
                raise CatalogDamagedError(
                    f"The catalog {self.file} is damaged: {error}. Run the command again, and it is kept aside and "
                    "replaced, with all that can be saved of it. Or use `brain restore FILE`."
                ) from error
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                remedy = "Wait for the other program that uses it, then try again."
            elif isinstance(error, sqlite3.OperationalError):
                remedy = "Check the disk's free space and the folder's permissions, then try again."
            else:
                raise
            raise CatalogError(f"Cannot use the catalog {self.file}: {error}. {remedy}") from error


def _identity(file: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = file.stat()
        return status.st_dev, status.st_ino
    return None
