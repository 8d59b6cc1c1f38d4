"""Tells the search graph what only the catalog knows about whole notes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from haystack import default_to_dict

from brain.components.access import open_catalog
from brain_components.text.phrases import Phrase
from brain_components.text.wanted_words import completions

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class CatalogDirectory:
    """A `NoteDirectory` and `WordDirectory`. Edit times are not in the store, as touching a file must cost nothing."""

    def __init__(self, catalog: str | None = None) -> None:
        self.catalog = catalog

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, catalog=self.catalog)

    def days(self) -> Iterator[tuple[str, str, float]]:
        with open_catalog(self.catalog) as catalog:
            rows = catalog.documents.dates()
        for id, modified, own, created, properties in rows:
            if own:
                yield id, own, 1.0
            # A note that names its day is about that day, whenever it was last touched.
            yield from ((id, moment[:10], 0.2 if own else 0.7) for moment in (modified, created) if moment)
            yield from ((id, day, 0.7) for day in _DAY.findall(properties or ""))

    def containing(self, phrases: Sequence[Phrase]) -> list[str]:
        with open_catalog(self.catalog) as catalog:
            texts = ((id, "\n.\n".join([*names, text])) for id, names, text in catalog.documents.texts())
            return [id for id, whole in texts if all(phrase.strength_in(whole) for phrase in phrases)]

    def completions(self, prefix: str) -> list[str]:
        with open_catalog(self.catalog) as catalog:
            return completions(prefix, ("\n".join([*names, text]) for _, names, text in catalog.documents.texts()))
