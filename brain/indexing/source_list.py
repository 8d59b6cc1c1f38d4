"""`sources.json`: the sources and what is ignored, in a plain file from which a new catalog learns them again."""

import json
from pathlib import Path
from typing import Any

from brain import home_files
from brain.catalog import Catalog
from brain.settings import HOME, SOURCE_LIST, Settings


def save(settings: Settings, catalog: Catalog) -> None:
    write(settings.home, catalog, str(settings.home))


def write(folder: Path, catalog: Catalog, home: str) -> None:
    """`home` is the one that the catalog's paths are from."""
    sources = [{"kind": s.kind, "location": s.location, "options": s.options} for s in catalog.sources.all()]
    listed = {"format": 1, "home": home, "sources": sources, "ignored_tags": catalog.left_out.tags()}
    data, file = json.dumps(listed, indent=1).encode(), folder / SOURCE_LIST
    if data != home_files.read(file) and (sources or listed["ignored_tags"] or file.exists()):
        home_files.write(file, data)


def read(settings: Settings) -> dict[str, Any] | None:
    """None if there is no list, or it is damaged."""
    try:
        listed = json.loads((settings.home / SOURCE_LIST).read_bytes())
        sources = [
            {"kind": str(one["kind"]), "location": str(one["location"]), "options": dict(one["options"])}
            for one in listed["sources"]
        ]
        return {"home": str(listed["home"]), "sources": sources, "ignored_tags": [*map(str, listed["ignored_tags"])]}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def load(settings: Settings, catalog: Catalog) -> bool:
    """Returns whether there was a list that could be read."""
    if not (listed := read(settings)):
        return False
    with catalog.database.transaction():
        for source in listed["sources"]:
            catalog.sources.remember(source["kind"], source["location"], source["options"])
        catalog.left_out.set_tags([*catalog.left_out.tags(), *listed["ignored_tags"]])
        if listed["home"] != str(settings.home):
            catalog.database.set_fact(HOME, {"path": listed["home"]})
    return True
