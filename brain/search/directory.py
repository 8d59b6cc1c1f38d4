"""Tells the search graph what only the catalog knows about whole notes."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

from brain.catalog import Catalog
from brain_components.text.phrases import Phrase

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PAGE = 200


class CatalogDirectory:
    """A `NoteDirectory`. Edit times are not in the store, because touching a file must not cost any indexing."""

    def __init__(self, catalog: Catalog) -> None:
        self._database = catalog.database

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def days(self) -> Iterator[tuple[str, str, float]]:
        sql = """SELECT id, modified, json_extract(meta, '$.date'), json_extract(meta, '$.created'),
            json_extract(meta, '$.properties') FROM documents"""
        for id, modified, own, created, properties in self._database.run(sql):
            if own:
                yield id, own, 1.0
            # A note that names its day is about that day, whenever it was last touched.
            yield from ((id, moment[:10], 0.2 if own else 0.7) for moment in (modified, created) if moment)
            yield from ((id, day, 0.7) for day in _DAY.findall(properties or ""))

    def containing(self, phrases: Sequence[Phrase]) -> list[str]:
        found, last = [], ""
        sql = "SELECT id, json_extract(meta, '$.title', '$.name'), text FROM documents WHERE id > ? ORDER BY id LIMIT ?"
        while rows := self._database.run(sql, last, _PAGE):
            for id, names, text in rows:
                whole = "\n.\n".join([*filter(None, json.loads(names)), text])
                if all(phrase.strength_in(whole) for phrase in phrases):
                    found.append(id)
            last = rows[-1]["id"]
        return found
