"""Counts and lists documents from the catalog, which has every row where a search has a few."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from haystack import Document, GeneratedAnswer, component

from brain.catalog.documents import Entry
from brain.components.access import open_catalog
from brain.search.counting import MOST_LISTED, CountingWords, count, listing
from brain.search.selection import split_filters
from brain_components.parameters import check_texts
from brain_components.text.keywords import content_words
from brain_components.text.templates import any_of, compiled

_ROW_CHARACTERS = 400


@component
class DocumentCounter:
    """Answers "how many tasks are still open?", and cites the rows that it lists.

    Every word of the question must name a folder, a database, a tag, a property's value or a date, or be among the
    words given here. Otherwise the question comes out as `unbound`, because a count of the wrong thing looks right.

    ```python
    DocumentCounter(catalog=path, filler=["are"]).run(question="How many tasks are done?", phrase="how many")["answer"]
    ```
    """

    def __init__(
        self,
        catalog: str | None = None,
        filler: list[str] | None = None,
        documents: list[str] | None = None,
        finished: list[str] | None = None,
        unfinished: list[str] | None = None,
        needs_condition: list[str] | None = None,
    ) -> None:
        """`filler` words add nothing, and `documents` words mean documents of any kind.

        `finished` holds the statuses that end a task, and `unfinished` the words that ask for all other tasks. A
        routing phrase with a word from `needs_condition` counts only if the question names a property's value.
        """
        self.catalog = catalog
        self.filler = filler or []
        self.documents = documents or []
        self.finished = finished or []
        self.unfinished = unfinished or []
        self.needs_condition = needs_condition or []
        for name in ("filler", "documents", "finished", "unfinished", "needs_condition"):
            check_texts(name, getattr(self, name))
        self._unfinished = compiled(any_of("unfinished", self.unfinished))

    @component.output_types(answer=GeneratedAnswer, context=list[str], unbound=str)
    def run(
        self,
        question: str,
        phrase: str = "",
        query: str = "",
        filters: dict[str, Any] | None = None,
        today: date | None = None,
    ) -> dict[str, Any]:
        """`phrase` is the one that routed the question here. `query` is what to search for if it cannot be counted."""
        routing = re.findall(r"\w+", phrase.casefold())
        words = CountingWords([*self.filler, *routing], self.documents, self.finished, self._unfinished)
        chosen, native = split_filters(filters)
        with open_catalog(self.catalog) as catalog:
            counted = None if native else count(catalog, question, chosen, words, today or date.today())
            if not counted or (not counted.has_condition and set(routing) & set(self.needs_condition)):
                return {"unbound": query or question}
            listed = [entry.id for entry in counted.entries[:MOST_LISTED]]
            whole = catalog.documents.get(listed, with_text=True)
        text = listing(counted.entries, counted.filters)
        lines = text.split("\n")
        rows: list[Document] = []
        for line, id in enumerate(listed, 1):
            if id in whole:
                rows.append(_row(whole[id], len(rows) + 1))
                lines[line] += f" [{len(rows)}]"
        details = {"filters": counted.filters.to_dict(), "documents": [entry.id for entry in counted.entries[:100]]}
        answer = GeneratedAnswer("\n".join(lines), question, rows, {"found": True, "model": None, "counted": details})
        return {"answer": answer, "context": [text]}


@component
class PartialRowsWarning:
    """Gives a `caveat` to each passage that is one of the rows that a question wants totalled.

    `CitationChecker` ends an answer with the caveats of the passages that it cites.

    ```python
    PartialRowsWarning(catalog=path, phrases=["total"], caveat="Some rows only.").run(query=query, documents=passages)
    ```
    """

    def __init__(
        self,
        catalog: str | None = None,
        phrases: list[str] | None = None,
        documents: list[str] | None = None,
        caveat: str = "",
    ) -> None:
        """`phrases` ask for a total, and `documents` words mean documents of any kind."""
        self.catalog = catalog
        self.phrases = phrases or []
        self.documents = documents or []
        self.caveat = caveat
        check_texts("documents", self.documents)
        self._totalling = compiled(any_of("phrases", self.phrases) + r"(?P<what>(?: \w+){0,3})")

    @component.output_types(documents=list[Document])
    def run(self, query: str, documents: list[Document]) -> dict[str, list[Document]]:
        if not (found := self._totalling.search(query)):
            return {"documents": documents}
        with open_catalog(self.catalog) as catalog:
            entries = catalog.documents.get(str(passage.meta.get("document_id")) for passage in documents)
        rows = {id for id, entry in entries.items() if self._is_row(entry, content_words(found["what"]))}
        marked = (
            replace(one, meta={**one.meta, "caveat": self.caveat}) if one.meta.get("document_id") in rows else one
            for one in documents
        )
        return {"documents": list(marked)}

    def _is_row(self, entry: Entry, counted: set[str]) -> bool:
        properties = {name.casefold() for name in entry.meta.get("properties") or ()}
        place = (entry.meta.get("parents") or [Path(entry.meta.get("file_path") or "").parent.name])[-1]
        names = content_words(" ".join([place, *(entry.meta.get("tags") or ()), *self.documents]))
        return bool(names & counted or "status" in properties or (properties and entry.meta.get("parents")))


def _row(entry: Entry, n: int) -> Document:
    text = entry.text[:_ROW_CHARACTERS].rstrip()
    meta = {"document_id": entry.id, "title": entry.meta.get("title"), "n": n, "lines": [1, text.count("\n") + 1]}
    return Document(content=text, meta=meta, score=1.0)
