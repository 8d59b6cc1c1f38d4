"""Replaces a catalog that is missing, empty or damaged, and gives the new one all that can still be found."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from brain.atomic import move, replace_file
from brain.catalog import Catalog
from brain.catalog.database import damage_mark, is_damage
from brain.errors import CatalogError
from brain.events import OnNotice
from brain.indexing import source_list
from brain.settings import CATALOG, SOURCE_LIST, Settings

#: Names the folder that a catalog is being moved to, until the new catalog has what could be saved of it.
_ASIDE = "catalog.aside"
# What the user made comes first. The vectors and conversions spare hours of work. The store's account is not needed.
_TABLES = ("turns", "changes", "sources", "copies", "conversions", "vectors", "facts")
_KEPT_FACTS = ("ignored tags", "home", "model revisions", "removed sources", "purging", "to erase ", "change under ")
_RANGE = 500
# Where the table cannot tell its last row, it is taken to end after so many rows that are not there.
_MOST_MISSED = 20_000


def set_aside_if_damaged(settings: Settings) -> None:
    file, pointer = settings.catalog_file, settings.home / _ASIDE
    if pointer.exists() and (_aside(settings) / CATALOG).exists():
        return
    if file.exists() and (pointer.exists() or not _is_sound(file)):
        if not pointer.exists():
            replace_file(pointer, settings.new_backup("damaged").name.encode())
        (folder := _aside(settings)).mkdir(parents=True, exist_ok=True)
        try:
            # The catalog goes last: until it has, the next start takes this up again.
            for name in (f"{CATALOG}-wal", f"{CATALOG}-shm", CATALOG):
                with suppress(FileNotFoundError):
                    move(settings.home / name, folder / name)
        except PermissionError as error:
            raise CatalogError(
                f"{file} is damaged, and cannot be moved aside ({error.strerror}). Stop `brain serve`, `brain ui` and "
                "any other program that has it open, then try again."
            ) from error
    for left in settings.home.glob(f"{CATALOG}-*") if not file.exists() else ():
        # They belong to the catalog that is missing, and a process that still has it open would share them.
        (folder := settings.backups_folder / "missing-catalog").mkdir(parents=True, exist_ok=True)
        move(left, folder / left.name)
    damage_mark(file).unlink(missing_ok=True)


def refill_if_lost(settings: Settings, catalog: Catalog, notice: OnNotice) -> None:
    pointer = settings.home / _ASIDE
    if not pointer.exists() and not (catalog.is_blank() and _was_used(settings)):
        return
    aside = _aside(settings) / CATALOG if pointer.exists() else None
    with catalog.database.transaction():
        if aside and aside.exists() and aside.stat().st_size:
            _salvage(aside, catalog)
        has_list = source_list.load(settings, catalog)
        notes = _find_own_notes(settings, catalog)
        catalog.index_state.fall_behind()
        what = "missing"
        if aside and aside.exists():
            what = f"{'damaged' if aside.stat().st_size else 'empty'}, and is kept as {aside}"
        turns = sum(conversation.turns for conversation in catalog.turns.conversations())
        sources = "Run `brain index`" if has_list else "Give your folders and ignore patterns to `brain index` again"
        # Said before the transaction ends, so that no kill can leave it unsaid.
        notice(
            f"The catalog {settings.catalog_file} was {what}. A new one was made. Your memory is whole, and so are "
            f"your own notes ({notes:,}). Messages of conversations that could be saved: {turns:,}. {sources} to read "
            "your sources, or bring everything back with `brain restore FILE`."
        )
    pointer.unlink(missing_ok=True)


def _aside(settings: Settings) -> Path:
    return settings.backups_folder / Path((settings.home / _ASIDE).read_text(encoding="utf-8")).name


def _was_used(settings: Settings) -> bool:
    home = settings.home
    return (home / SOURCE_LIST).exists() or settings.index_folder.exists() or any((home / "notes").glob("*"))


def _is_sound(file: Path) -> bool:
    """All of it is read only if a query has met damage."""
    if not file.stat().st_size:
        return False
    try:
        with closing(sqlite3.connect(file, 60)) as connection:
            if damage_mark(file).exists():
                return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
            connection.execute("SELECT count(*) FROM sqlite_schema").fetchall()
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return isinstance(error, sqlite3.DatabaseError) and not is_damage(error)
    return True


def _find_own_notes(settings: Settings, catalog: Catalog) -> int:
    files = [file for file in (settings.home / "notes").rglob("[!.]*.md") if file.is_file()]
    if files:
        from brain.notes.publishing import record

        for file in files:
            record(file, settings, catalog)
    return len(files)


def _salvage(damaged: Path, catalog: Catalog) -> None:
    """Copy each row that can still be read."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{damaged.as_uri()}?mode=ro", uri=True)) as old:
        # With this, SQLite reads a file that was cut short as far as it goes.
        old.execute("PRAGMA writable_schema = ON")
        for table in _TABLES:
            start = missed = 0
            last = _last_row(old, table)
            while start <= last if last is not None else missed < _MOST_MISSED:
                rows = _rows(old, table, start, start + _RANGE)
                start, missed = start + _RANGE, 0 if rows else missed + _RANGE
                for row in rows:
                    if table != "facts" or str(row[0]).startswith(_KEPT_FACTS):
                        catalog.database.insert_if_sound(table, row)
    # A source that seems unchanged would not be read again for the documents that were lost.
    catalog.database.run("UPDATE sources SET state = json_remove(state, '$.stamp')")


def _last_row(old: sqlite3.Connection, table: str) -> int | None:
    with suppress(sqlite3.Error, UnicodeDecodeError):
        return min(int(old.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0]), 10**8)
    return None


def _rows(old: sqlite3.Connection, table: str, start: int, end: int) -> list[tuple[object, ...]]:
    try:
        return old.execute(f"SELECT * FROM {table} WHERE rowid >= ? AND rowid < ?", (start, end)).fetchall()
    except (sqlite3.Error, UnicodeDecodeError):
        middle = (start + end) // 2
        return [*_rows(old, table, start, middle), *_rows(old, table, middle, end)] if middle > start else []
