"""Keeps text that a file no longer holds out of the results."""

from dataclasses import replace
from typing import Any

from haystack import Document, component

from brain.components.access import open_catalog
from brain.search.freshness import Drift, drifted
from brain.search.running import FilesChangedError
from brain_components.parameters import check_count


@component
class FreshnessFilter:
    """Drops the chunks of files that have changed or gone since they were indexed.

    A chunk whose file cannot be read now is kept, with `stale` in its meta. The notices cover the first `top_k`
    documents, since the user would not have seen the others.

    ```python
    FreshnessFilter(catalog=path).run(documents=chunks)["documents"]
    ```
    """

    def __init__(self, catalog: str | None = None, top_k: int = 10) -> None:
        check_count("top_k", top_k)
        self.catalog = catalog
        self.top_k = top_k

    @component.output_types(documents=list[Document], notices=list[str])
    def run(self, documents: list[Document], top_k: int | None = None, stop_if_changed: bool = False) -> dict[str, Any]:
        """With `stop_if_changed`, a changed file ends the run, so that the caller can index it and run again."""
        ids = [str(chunk.meta.get("document_id")) for chunk in documents]
        with open_catalog(self.catalog) as catalog:
            drift = drifted(catalog, set(ids))
        if stop_if_changed and (changed := [id for id, kind in drift.items() if kind is Drift.CHANGED]):
            raise FilesChangedError(changed)
        kept = [
            replace(chunk, meta={**chunk.meta, "stale": True}) if id in drift else chunk
            for id, chunk in zip(ids, documents, strict=True)
            if drift.get(id) in (None, Drift.UNCHECKED)
        ]
        visible = [drift[id] for id in list(dict.fromkeys(ids))[: top_k or self.top_k] if id in drift]
        notices = []
        if dropped := sum(kind is not Drift.UNCHECKED for kind in visible):
            what = "1 result whose file has" if dropped == 1 else f"{dropped:,} results whose files have"
            notices.append(f"Left out {what} changed, moved or gone. Run `brain index`.")
        if Drift.UNCHECKED in visible:
            notices.append("Some results may be out of date: their files cannot be read now. `brain status` says more.")
        return {"documents": kept, "notices": notices}
