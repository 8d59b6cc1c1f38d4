"""`sources.json`: the sources and what is ignored, in a plain file from which a new catalog learns them again."""

import json

from brain import home_files
from brain.catalog import Catalog
from brain.settings import HOME, SOURCE_LIST, Settings


def save(settings: Settings, catalog: Catalog) -> None:
    sources = [{"kind": s.kind, "location": s.location, "options": s.options} for s in catalog.sources.all()]
    listed = {"format": 1, "home": str(settings.home), "sources": sources, "ignored_tags": catalog.left_out.tags()}
    data, file = json.dumps(listed, indent=1).encode(), settings.home / SOURCE_LIST
    if data != home_files.read(file) and (sources or listed["ignored_tags"] or file.exists()):
        home_files.write(file, data)


def load(settings: Settings, catalog: Catalog) -> bool:
    """Returns whether there was a list that could be read."""
    try:
        listed = json.loads((settings.home / SOURCE_LIST).read_bytes())
        with catalog.database.transaction():
            for source in listed["sources"]:
                catalog.sources.remember(source["kind"], source["location"], dict(source["options"]))
            catalog.left_out.set_tags([*catalog.left_out.tags(), *listed["ignored_tags"]])
            if listed["home"] != str(settings.home):
                catalog.database.set_fact(HOME, {"path": str(listed["home"])})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return False
    return True
