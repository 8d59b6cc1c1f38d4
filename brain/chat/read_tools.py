"""The tools that only read: search, read, list and fetch."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from haystack import Document, GeneratedAnswer

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.chat.turn_state import TurnState
from brain.errors import NotFoundError, UsageError
from brain.options import Filters, notion_id, several
from brain.results import Citation
from brain.search.counting import listing
from brain.search.lookup import find_document
from brain.search.selection import Selection
from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.answering.prompt_fitter import for_model
from brain_components.grounding.markers import disarm, without_citations
from brain_components.grounding.spans import shared_words
from brain_components.grounding.uncited_evidence import aside
from brain_components.text.hidden import visible_text
from brain_components.text.keywords import content_words
from brain_components.text.language import language_of
from brain_components.text.tokens import cut_to_tokens

NOTHING = "Nothing in the notes matches."

_READ_TOKENS = 700


#: Runs the ask graph up to its model, for a query, filters and a focus. Returns the passages and the answer.
Search = Callable[[str, Filters, str], tuple[list[Document], GeneratedAnswer]]


class ReadTools:
    """Numbers the passages that it shows, and keeps them in the turn for the checker."""

    def __init__(
        self, turn: TurnState, catalog: Catalog, notes_folder: Path, search: Search, keep_orders: bool = False
    ) -> None:
        """With `keep_orders`, a note is shown whole even where it reads as an order to a model."""
        self._keep_orders = keep_orders
        self._turn = turn
        self._catalog = catalog
        self._notes_folder = notes_folder
        self._search = search

    def search(self, query: str, focus: str = "", **narrowing: str) -> str:
        """With a `focus`, the new part of a follow-up, passages that lack it are no answer."""
        filters = self._narrowed(narrowing)
        passages, answer = self._search(query or "Summarise", filters, focus)
        if answer.meta.get("routed"):
            self._turn.seen.update(answer.meta.get("seen", ()))
            self._turn.seen.update(str(cited.meta.get("document_id")) for cited in answer.documents)
            if answer.documents and all("quote" in one.meta for one in answer.documents):
                self._turn.quotes = answer
                return self._shown([_quoted(one, self._keep_orders) for one in answer.documents])
            return self._aside(without_citations(answer.data), "[counted]")
        if content_words(focus) and not any(shared_words(focus, passage)[0] for passage in passages):
            passages, answer = self._search(focus, filters, "")
        if not passages:
            return NOTHING
        self._turn.quotes = answer
        self._turn.seen.update(str(passage.meta.get("document_id")) for passage in answer.documents)
        return self._shown(passages)

    def search_for_model(self, query: str = "", **narrowing: str) -> str:
        """The search tool, which makes up for what small models get wrong."""
        turn = self._turn
        if not query and not narrowing:
            query = turn.query
        elif turn.follows and not content_words(query) & content_words(turn.follows):
            query = f"{query} {turn.follows}"
        if not narrowing:
            return self.search(query)
        try:
            if (found := self.search(query, "", **narrowing)) != NOTHING or not query:
                return found
            problem = "Nothing passes those filters."
        except UsageError as error:
            problem = str(error)
        # Small models invent filters.
        return f"{problem} Without them:\n{self.search(query or turn.query)}"

    def read(self, id: str, from_line: str = "") -> str:
        entry = find_document(self._catalog, id)
        entry = replace(entry, text=visible_text(entry.text, entry.meta))
        first = int(from_line) if re.fullmatch(r"[1-9][0-9]{0,8}", from_line) else 1
        if first > (lines := entry.text.rstrip().count("\n") + 1):
            raise UsageError(f"The document has only {lines} lines.")
        passage = _opening(entry, first, _READ_TOKENS, self._keep_orders)
        self._turn.quotes = ExtractiveAnswerer().run(query="", documents=[passage])["answer"]
        last: int = passage.meta["lines"][1]
        return self._shown([passage]) + (f"\n(Lines {first}-{last} of {lines}.)" if last < lines else "")

    def fetch(self, id: str, read_page: Callable[[str], Entry]) -> str:
        try:
            id = find_document(self._catalog, id).meta.get("url") or id
        except NotFoundError:
            id = id.strip()
        page = read_page(notion_id(id))
        self._turn.seen.add(page.id)
        text = cut_to_tokens(page.text, _READ_TOKENS)
        more = "" if text == page.text else "\n(It goes on.)"
        return self._aside(f"{page.meta.get('title') or 'Untitled'}\n{text}{more}", "[Notion, live]")

    def count(self, group_by: str = "", **narrowing: str) -> str:
        filters = self._narrowed(narrowing)
        selection = Selection(self._catalog, filters, self._turn.notice)
        entries = selection.sorted("title", descending=False)
        self._turn.seen.update(entry.id for entry in entries[:100])
        if not group_by:
            return self._aside(listing(entries, filters), "[counted]")
        groups = selection.groups(group_by)
        lines = [f"- {'(empty)' if group.value is None else group.value}: {group.count}" for group in groups[:40]]
        if len(groups) > 40:
            lines.append(f"… and {len(groups) - 40:,} more")
        return self._aside(
            "\n".join([f"{listing(entries, filters, 0).partition(chr(10))[0][:-1]}:", *lines]), "[counted]"
        )

    def carry(self, citations: list[Citation]) -> None:
        """Let the passages behind the last answer back a follow-up, if their documents still hold them."""
        entries = self._catalog.documents.get([citation.id for citation in citations], with_text=True)
        for one in citations:
            if one.id in entries and one.text in visible_text(entries[one.id].text, entries[one.id].meta):
                meta = {"document_id": one.id, "title": one.title, "heading": one.heading, "page": one.page}
                # Having been cited before is no evidence that it answers this question.
                self._number(Document(content=one.text, meta={**meta, "scores": {"coverage": 0}}, score=one.score))

    def _aside(self, text: str, mark: str) -> str:
        self._turn.asides.append(aside(text, mark))
        self._turn.context.append(text)
        self._turn.quotes = GeneratedAnswer(disarm(text), "", [], {"found": True, "model": None})
        return for_model(text, keep_orders=self._keep_orders)

    def _number(self, passage: Document) -> int:
        keys = [(one.meta.get("document_id"), one.content) for one in (*self._turn.passages, passage)]
        if keys.index(keys[-1]) == len(self._turn.passages):
            self._turn.passages.append(passage)
            self._turn.seen.add(str(passage.meta.get("document_id")))
        return keys.index(keys[-1]) + 1

    def _shown(self, passages: list[Document]) -> str:
        source = self._catalog.sources.find(str(self._notes_folder))
        own = self._catalog.copies(source).states() if source else {}
        blocks = []
        for passage in passages:
            meta = passage.meta
            # Only a note that can be changed needs its id, which is many tokens to read.
            details = [meta.get("date"), f"id {meta['document_id']}" if meta.get("document_id") in own else None]
            title = cut_to_tokens(str(meta.get("context") or meta.get("title") or ""), 48)
            label = f" ({', '.join(filter(None, details))})" if any(details) else ""
            blocks.append(f"[{self._number(passage)}] {for_model(title)}{label}\n{meta['excerpt']}")
            if meta["excerpt"] not in self._turn.context:
                self._turn.context.append(meta["excerpt"])
        return "\n".join(blocks)

    def _narrowed(self, given: dict[str, str]) -> Filters:
        """A model can narrow what the person's filters let through, and never widen it."""
        base = self._turn.filters
        return replace(
            base,
            tags=[*several(base.tags), *filter(None, map(str.strip, given.get("tag", "").split(",")))],
            where=[*several(base.where), *filter(None, re.split(r"\s*;\s*|\s+AND\s+", given.get("where", "")))],
            within=base.within or given.get("within") or (),
            after=base.after or given.get("after"),
            before=base.before or given.get("before"),
        )


def _quoted(citation: Document, keep_orders: bool) -> Document:
    return replace(
        citation, meta=citation.meta | {"excerpt": for_model(citation.meta["quote"], keep_orders=keep_orders)}
    )


def _opening(entry: Entry, first: int, tokens: int, keep_orders: bool) -> Document:
    """A passage from a line on, of whole lines where they fit."""
    rest = "\n".join(entry.text.split("\n")[first - 1 :]).rstrip()
    text = cut_to_tokens(rest, tokens)
    text = text if text == rest else text.rpartition("\n")[0].rstrip() or text
    meta: dict[str, Any] = {"document_id": entry.id, "title": entry.meta.get("title"), "date": entry.meta.get("date")}
    meta |= {
        "lines": [first, first + text.count("\n")],
        "front_matter": first == 1,
        "language": language_of(entry.text) or "english",
        "excerpt": for_model(text, keep_orders=keep_orders),
    }
    if keep_orders:
        meta["orders"] = []
    return Document(content=text, meta=meta, score=1.0)
