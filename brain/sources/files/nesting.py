"""How sources on disk lie within one another, and whether they are there at all."""

from pathlib import Path

from brain.catalog import Catalog
from brain.catalog.sources import SourceRecord
from brain.errors import NotFoundError

FOLDER = "folder"
FILE = "file"


def enclosing_folder(catalog: Catalog, source: SourceRecord) -> SourceRecord | None:
    """The nearest folder source that holds this one."""
    parents = Path(source.location).parents
    around = [other for other in catalog.sources.all(FOLDER) if Path(other.location) in parents]
    return max(around, key=lambda other: len(other.location), default=None)


def take_over(catalog: Catalog, source: SourceRecord, *, keep_copies: bool) -> None:
    """Take files from the folder around this source: a file belongs to the innermost source that holds it."""
    if outer := enclosing_folder(catalog, source):
        copies = catalog.copies(outer)
        inside = [id for id, state in copies.states().items() if Path(state["path"]).is_relative_to(source.location)]
        if keep_copies:
            copies.hand_over(inside, source)
        else:
            copies.remove(inside)


def is_mounted(source: SourceRecord) -> bool:
    """Whether its drive is there, so that a file which cannot be found was deleted."""
    path = Path(source.location)
    if source.kind == FILE:
        return path.parent.is_dir()
    try:
        device = path.stat().st_dev
        return source.state.get("device", device) == device or any(path.iterdir())
    except OSError:
        return False


def missing(root: Path) -> NotFoundError:
    return NotFoundError(
        f"{root} is missing, so its documents were kept. Reconnect its drive, give its new place to `brain index`, "
        "or forget it with `brain sources remove`."
    )
