"""Decides which documents a search may return."""

from typing import Any

from haystack import component

from brain.components.access import open_catalog
from brain.search.selection import Selection, split_filters
from brain_components.retrievers.parsed_query import of_notes


@component
class SearchScope:
    """Turns the user's filters into the store's, and leaves out documents whose old text the store still holds.

    `filters` has the fields of `brain.Filters`, or is a Haystack filter. While no document has been embedded, `embed`
    comes out false, so that the search uses keywords alone.

    ```python
    SearchScope(catalog=path).run(filters={"tags": ["van"], "where": ["Status=Done"]})["filters"]
    ```
    """

    def __init__(self, catalog: str | None = None) -> None:
        self.catalog = catalog

    @component.output_types(filters=dict[str, Any] | None, embed=bool, notices=list[str])
    def run(self, filters: dict[str, Any] | None = None, mode: str | None = None, embed: bool = True) -> dict[str, Any]:
        chosen, native = split_filters(filters)
        notices: list[str] = []
        with open_catalog(self.catalog) as catalog:
            totals, outdated = catalog.index_state.totals(), catalog.index_state.outdated_in_store()
            passing = {entry.id for entry in Selection(catalog, chosen, notices.append).entries} if chosen else None
        if totals.without_vectors and mode != "keyword":
            notices.append(
                f"{totals.without_vectors:,} of {totals.documents:,} documents can be found by keyword only, "
                "until `brain index` has embedded them."
            )
            embed = embed and (totals.without_vectors < totals.documents or mode == "semantic")
        if passing is not None:
            native = of_notes(sorted(passing - outdated), native)
        elif outdated:
            current = {"field": "meta.document_id", "operator": "not in", "value": sorted(outdated)}
            native = {"operator": "AND", "conditions": [native, current]} if native else current
        return {"filters": native, "embed": embed, "notices": notices}
