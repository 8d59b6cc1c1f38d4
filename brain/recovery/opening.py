"""Opens a brain's catalog, and first puts right whatever has happened to the home since it was last used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.database import damage_mark
from brain.errors import CatalogDamagedError
from brain.events import OnNotice
from brain.settings import BRAIN_ID, HOME, ScratchSettings, Settings, keep_private


def open_catalog(settings: Settings, notice: OnNotice) -> Catalog:
    settings.create_home()
    file = settings.catalog_file
    if isinstance(settings, ScratchSettings):
        return Catalog(file)
    catalog = _open_if_in_order(settings) or _repair(settings, notice)
    with _closing_on_error(catalog):
        keep_private(file)
        if catalog.journal.under_way():
            _settle(settings, catalog)
    return catalog


def _open_if_in_order(settings: Settings) -> Catalog | None:
    """The usual case, which takes no lock and imports nothing more."""
    file = settings.catalog_file
    with suppress(FileNotFoundError, CatalogDamagedError):
        if file.stat().st_size and not damage_mark(file).exists():
            with _closing_on_error(catalog := Catalog(file)):
                if (catalog.database.fact(HOME) or {}).get("path") == str(settings.home):
                    return catalog
            catalog.database.close()
    return None


def _repair(settings: Settings, notice: OnNotice) -> Catalog:
    """The catalog learns where its home is last of all, so that a repair which is cut short is begun again."""
    from filelock import FileLock

    from brain.indexing import source_list
    from brain.recovery import lost_catalog, moved_home

    with FileLock(settings.home / "catalog.lock"):
        lost_catalog.set_aside_if_damaged(settings)
        with _closing_on_error(catalog := Catalog(settings.catalog_file)):
            lost_catalog.refill_if_lost(settings, catalog, notice)
            moved_home.follow(settings, catalog, notice)
            source_list.save(settings, catalog)
            catalog.database.set_fact(BRAIN_ID, catalog.database.fact(BRAIN_ID) or os.urandom(8).hex())
            catalog.database.set_fact(HOME, {"path": str(settings.home), "user": str(Path.home())})
    return catalog


def _settle(settings: Settings, catalog: Catalog) -> None:
    from brain.notes.changes import Changes

    def record(file: Path) -> None:
        from brain.notes import publishing

        publishing.record(file, settings, catalog)

    Changes(settings.home, lambda: catalog, record).settle()


@contextmanager
def _closing_on_error(catalog: Catalog) -> Iterator[None]:
    try:
        yield
    except BaseException:
        catalog.database.close()
        raise
