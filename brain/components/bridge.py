"""Takes the second step of a question that needs two notes."""

import re
from dataclasses import dataclass, replace
from typing import Any

from haystack import Document, component, default_to_dict

from brain.components.access import open_brain
from brain.components.nested import FurtherSearch
from brain.search.selection import split_filters
from brain_components.grounding.spans import Span, passage_words, quotable_spans
from brain_components.parameters import check_count
from brain_components.retrievers.parsed_query import of_notes
from brain_components.text.keywords import content_words, search_form, words_of
from brain_components.text.plain import link_share, plain, wikilinks

_QUALIFIER = re.compile(r"\s*\(.*\)\s*$")
_MOST_NAMES = 8
_LINK_SHARE = 0.7


@dataclass(frozen=True)
class _Bridge:
    """A passage's mention of another note."""

    passage: Document
    span: Span
    name: str
    #: The id of the note that has that name.
    note: str


@component
class BridgeSearch(FurtherSearch):
    """Searches again where one of the best passages names another note, and lacks a part of the question.

    For "What is the landlord's number?", the lease names Mrs Okafor, and the note of that name has the number. The
    passage that is found there gets `meta["bridge"]`: the `name`, the id of the `passage` that has it, and the `span`
    of its sentence. An answer that quotes the one quotes the other.

    ```python
    BridgeSearch(pipeline=search, brain={"home": home}).run(query=question, documents=passages)["documents"]
    ```
    """

    def __init__(
        self,
        name: str = "search",
        pipeline: dict[str, Any] | None = None,
        brain: dict[str, str | None] | None = None,
        depth: int = 2,
        max_notes: int = 2,
    ) -> None:
        """It looks for names in the best `depth` passages, and follows at most `max_notes` of them."""
        FurtherSearch.__init__(self, name, pipeline, brain)
        check_count("depth", depth)
        check_count("max_notes", max_notes)
        self.depth = depth
        self.max_notes = max_notes

    def to_dict(self) -> dict[str, Any]:
        names = ("name", "pipeline", "brain", "depth", "max_notes")
        return default_to_dict(self, **{name: getattr(self, name) for name in names})

    @component.output_types(documents=list[Document])
    def run(
        self,
        query: str,
        documents: list[Document],
        filters: dict[str, Any] | None = None,
        mode: str | None = None,
        embed: bool = True,
        focus: str = "",
        stop_if_changed: bool = False,
    ) -> dict[str, list[Document]]:
        asked = content_words(query)
        firsts = [one for one in documents[: self.depth] if asked - passage_words(one)]
        is_dated = any("by_date" in one.meta or "of_the_days" in one.meta for one in documents)
        # With a filter, the user has said where to look.
        if not firsts or firsts[0] is not documents[0] or focus or is_dated or any(split_filters(filters)):
            return {"documents": documents}
        with open_brain(self.brain) as (_, catalog):
            names = catalog.documents.names()
        bridges = [bridge for passage in firsts for bridge in _bridges(passage, names, query)]
        bridges.sort(key=lambda one: -len(asked & content_words(one.span.text(one.passage))))
        if not (bridges := bridges[:_MOST_NAMES]):
            return {"documents": documents}
        notes = {one.note for one in bridges}
        found = self.search(
            query, of_notes(sorted(notes), None), len(notes), mode=mode, embed=embed, stop_if_changed=stop_if_changed
        )
        steps = [(one, second) for second in found for one in bridges if one.note == second.meta.get("document_id")]
        steps = [(one, second) for one, second in steps if _gain(asked, one, second)]
        steps.sort(key=lambda step: -_gain(asked, *step) - (step[1].score or 0))
        chosen: dict[str, tuple[_Bridge, Document]] = {}
        for bridge, second in steps:
            if len(chosen) < self.max_notes:
                chosen.setdefault(bridge.note, (bridge, second))
        passages = {one.id: one for one in documents}
        for bridge, second in chosen.values():
            # Its score came from a search among a few notes, and says nothing beside the others.
            second = passages.get(second.id) or replace(second, score=min(one.score or 0 for one in documents))  # noqa: PLW2901
            link = {"name": bridge.name, "passage": bridge.passage.id, "span": [bridge.span.start, bridge.span.end]}
            passages[second.id] = replace(second, meta=second.meta | {"bridge": link})
        return {"documents": [*passages.values()]}


def _gain(asked: set[str], bridge: _Bridge, second: Document) -> int:
    """How many of the question's words the second passage adds."""
    return len((asked - passage_words(bridge.passage)) & passage_words(second))


def _bridges(passage: Document, names: list[tuple[str, str]], query: str) -> list[_Bridge]:
    """A name counts where it is a link, or is written with a capital as the note's title has it."""
    text = passage.content or ""
    folded, own = search_form(text), passage.meta.get("document_id")
    candidates = [
        (id, name)
        for id, title in names
        if id != own and len(name := _QUALIFIER.sub("", title)) > 2 and search_form(name) in folded
    ]
    found: dict[str, _Bridge] = {}
    for span in quotable_spans(passage) if candidates else ():
        written = span.text(passage)
        if span.kind == "code" or link_share(written) > _LINK_SHARE:
            continue
        links = {search_form(re.split(r"[|#]", link)[0]) for link in wikilinks(written)}
        for id, name in candidates:
            is_name = name[0].isupper() and (
                len(words_of(name)) > 1 or not plain(written).lstrip("-*> ").startswith(name)
            )
            if search_form(name) in links or (is_name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", written)):
                found.setdefault(id, _Bridge(passage, span, name, id))
    return [*found.values()]
