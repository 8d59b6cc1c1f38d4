"""Follows a home that was moved, copied or restored under another path."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from brain.catalog import Catalog
from brain.catalog.relocation import relocate, stored_path
from brain.events import OnNotice
from brain.settings import CATALOG, HOME, Settings
from brain.sources.files.nesting import FOLDER
from brain.sources.files.renames import has_files_of


def follow(settings: Settings, catalog: Catalog, notice: OnNotice) -> None:
    was, home = catalog.database.fact(HOME) or {}, settings.home
    old = was.get("path") or _earlier_home(catalog, home)
    if not old or old == str(home):
        return
    with catalog.database.transaction():
        catalog.index_state.keep_index_path(str(stored_path(old) / settings.index_folder.name))
        for name in ("notes", "uploads"):
            relocate(catalog, str(stored_path(old) / name), home / name)
        places = [*_common_ends(stored_path(old), home), *([(was["user"], Path.home())] if "user" in was else [])]
        for before, now in places:
            _follow_sources(catalog, before, now, notice)
        catalog.database.set_fact(HOME, {"path": str(home)})


def _follow_sources(catalog: Catalog, before: str, now: Path, notice: OnNotice) -> None:
    """Sources that are gone from under `before`, and whose files are under `now`."""
    root = stored_path(before)
    for location in [source.location for source in catalog.sources.all()]:
        source, path = catalog.sources.find(location), stored_path(location)
        if source and type(path) is type(root) and path.is_relative_to(root) and not Path(location).exists():
            place = now.joinpath(*path.relative_to(root).parts)
            if has_files_of(catalog, source, place):
                relocate(catalog, location, place)
                notice(f"{location} is now {place}. Its documents and settings were carried over.")


def _common_ends(old: PurePath, new: Path) -> Iterator[tuple[str, Path]]:
    """What may have moved with the home: /home/ann/brain became /home/bo/brain, so /home/ann may be /home/bo."""
    yield str(old), new
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
        yield str(old), new


def _earlier_home(catalog: Catalog, home: Path) -> str | None:
    """An earlier release did not record its home. Its own notes and uploads tell where that was."""
    written = catalog.journal.files()
    for source in catalog.sources.all():
        path = stored_path(source.location)
        if path.parent.parent.name == "uploads" and home.joinpath(*path.parts[-3:]).exists():
            return str(path.parents[2])
        if source.kind == FOLDER and path.name == "notes" and source.location != str(home / "notes"):
            names = {f"notes/{stored_path(state['path']).name}" for state in catalog.copies(source).states().values()}
            # A folder of the user's may have the same name, and even copies of the notes.
            is_home = not Path(path).exists() or Path(path.parent, CATALOG).exists()
            if is_home and not names.isdisjoint(written):
                return str(path.parent)
    return None
