"""How a component reaches what its `catalog` or `brain` parameter names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from brain.catalog import Catalog
from brain.errors import GraphError
from brain.settings import Settings

UNFILLED = "Load the graph with Brain().pipelines.load, or use what `brain pipelines show` prints."


@contextmanager
def open_catalog(path: str | None) -> Iterator[Catalog]:
    """Open it for one run, so that no component holds the file. A brain that has none yet counts as empty."""
    if path is None:
        raise GraphError(f"A component's `catalog` is null. {UNFILLED}")
    catalog = Catalog(Path(path) if Path(path).exists() else Path(":memory:"))
    with closing(catalog.database):
        yield catalog


def settings_of(brain: dict[str, str | None] | None) -> Settings:
    if brain is None:
        raise GraphError(f"A component's `brain` is null. {UNFILLED}")
    return Settings.from_dict(brain)


@contextmanager
def open_brain(brain: dict[str, str | None] | None) -> Iterator[tuple[Settings, Catalog]]:
    """The same for a component that writes notes, so the catalog is created if need be."""
    settings = settings_of(brain)
    settings.create_home()
    catalog = Catalog(settings.catalog_file)
    with closing(catalog.database):
        yield settings, catalog
