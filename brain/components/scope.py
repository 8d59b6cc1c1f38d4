"""Decides which documents a search may return."""

from typing import Any

from haystack import component

from brain.components.access import open_catalog
from brain.search.freshness import Drift, drifted
from brain.search.running import FilesChangedError
from brain.search.selection import Selection, split_filters
from brain_components.parameters import check_count
from brain_components.retrievers.parsed_query import of_notes
from brain_components.retrievers.sections import Sections


@component
class SearchScope:
    """Turns the user's filters into the store's, and leaves out documents whose old text the store still holds.

    `filters` has the fields of `brain.Filters`, or is a Haystack filter. While no document has been embedded, `embed`
    comes out false, so that the search uses keywords alone.

    With `within`, the filter also passes the notes that those notes embed, to `embed_depth` embeds inside embeds.
    `sections` has the lines of those that are embedded in part, and must be connected to the retriever.

    ```python
    SearchScope(catalog=path).run(filters={"tags": ["van"], "where": ["Status=Done"]})["filters"]
    ```
    """

    def __init__(self, catalog: str | None = None, embed_depth: int = 0) -> None:
        check_count("embed_depth", embed_depth, minimum=0)
        self.catalog = catalog
        self.embed_depth = embed_depth

    @component.output_types(filters=dict[str, Any] | None, embed=bool, sections=Sections, notices=list[str])
    def run(
        self,
        filters: dict[str, Any] | None = None,
        mode: str | None = None,
        embed: bool = True,
        stop_if_changed: bool = False,
    ) -> dict[str, Any]:
        chosen, native = split_filters(filters)
        notices: list[str] = []
        passing: set[str] | None = None
        sections: Sections = {}
        with open_catalog(self.catalog) as catalog:
            totals, outdated = catalog.index_state.totals(), catalog.index_state.outdated_in_store()
            if chosen:
                selection = Selection(catalog, chosen, notices.append)
                embedded = selection.embedded(self.embed_depth)
                passing = {entry.id for entry in (*selection.entries, *selection.attachments())} | embedded.lines.keys()
                sections = {id: lines for id, lines in embedded.lines.items() if lines is not None}
                # These decide what is searched, whether or not they turn out to be results.
                deciding = {*embedded.embedders, *sections} if stop_if_changed else set()
                drift = drifted(catalog, deciding) if deciding else {}
                if changed := [id for id, kind in drift.items() if kind is Drift.CHANGED]:
                    raise FilesChangedError(changed)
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
        return {"filters": native, "embed": embed, "sections": sections, "notices": notices}
