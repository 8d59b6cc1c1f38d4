"""The tools that only read: search, read, list and fetch."""

import re
from dataclasses import replace
from typing import Any

from haystack import Document, GeneratedAnswer

from brain.catalog.documents import Entry
from brain.chat.workshop import Workshop
from brain.errors import NotFoundError, UsageError
from brain.events import OnNotice
from brain.options import Filters, several
from brain.search.counting import listing
from brain.search.lookup import find_document
from brain.search.selection import Selection
from brain_components.answering.extractive_answerer import ExtractiveAnswerer
from brain_components.answering.prompt_fitter import for_model
from brain_components.grounding.markers import disarm
from brain_components.grounding.spans import passage_words
from brain_components.grounding.uncited_evidence import aside
from brain_components.text.keywords import content_words
from brain_components.text.tokens import cut_to_tokens

NOTHING = "Nothing in the notes matches."

_READ_TOKENS = 700
_OVERVIEW_TOKENS = 900
_OVERVIEW_NOTES = 12


class ReadTools:
    """Numbers the passages that it shows, and keeps them for the checker."""

    def __init__(self, shop: Workshop, filters: Filters, graph: str | None, notice: OnNotice) -> None:
        self._shop = shop
        self._filters = filters
        self._graph = graph
        self._notice = notice
        self.passages: list[Document] = []
        self.asides: list[Document] = []
        self.quotes: GeneratedAnswer | None = None
        self.context: list[str] = []
        #: The ids of the documents whose text or title was shown.
        self.seen: set[str] = set()

    def search(self, query: str, focus: str = "", **narrowing: str) -> str:
        """With a `focus`, the new part of a follow-up, passages that lack it are no answer."""
        filters = self._narrowed(narrowing)
        if not content_words(query) - content_words("summary summarise summarize overview notes") and filters:
            return self.overview(**narrowing)
        passages, quotes = self._shop.searcher(filters, self._graph, self._notice).passages(query, focus)
        if (words := content_words(focus)) and not any(words & passage_words(passage) for passage in passages):
            passages, quotes = self._shop.searcher(filters, self._graph, self._notice).passages(focus)
        if not passages or not quotes:
            return NOTHING
        self.quotes = quotes
        self.seen.update(str(passage.meta.get("document_id")) for passage in quotes.documents)
        return self._shown(passages)

    def overview(self, **narrowing: str) -> str:
        """The beginning of each of the latest documents that pass."""
        catalog = self._shop.catalog()
        entries = Selection(catalog, self._narrowed(narrowing), self._notice).sorted("modified", descending=True)
        chosen = catalog.documents.get([entry.id for entry in entries[:_OVERVIEW_NOTES]], with_text=True).values()
        if not chosen:
            return NOTHING
        passages = [
            _opening(entry, entry.meta.get("body_line", 1), _OVERVIEW_TOKENS // len(chosen)) for entry in chosen
        ]
        self.quotes = ExtractiveAnswerer(_OVERVIEW_NOTES, 200, 0).run(query="", documents=passages)["answer"]
        self._notice(f"This draws on the beginnings of {len(chosen)} of {len(entries):,} documents.")
        return self._shown(passages)

    def read(self, id: str, from_line: str = "") -> str:
        entry = find_document(self._shop.catalog(), id)
        first = int(from_line) if re.fullmatch(r"[1-9][0-9]{0,8}", from_line) else 1
        if first > (lines := entry.text.rstrip().count("\n") + 1):
            raise UsageError(f"The document has only {lines} lines.")
        passage = _opening(entry, first, _READ_TOKENS)
        self.quotes = ExtractiveAnswerer().run(query="", documents=[passage])["answer"]
        last: int = passage.meta["lines"][1]
        return self._shown([passage]) + f"\n(Lines {first}-{last} of {lines}.)" * (last < lines)

    def fetch(self, id: str) -> str:
        try:
            id = find_document(self._shop.catalog(), id).meta.get("url") or id
        except NotFoundError:
            id = id.strip()
        page = self._shop.read_live(id)
        self.seen.add(page.id)
        text = cut_to_tokens(page.text, _READ_TOKENS)
        return self._aside(f"{page.title}\n{text}" + "\n(It goes on.)" * (text != page.text), "[Notion, live]")

    def count(self, group_by: str = "", **narrowing: str) -> str:
        filters = self._narrowed(narrowing)
        selection = Selection(self._shop.catalog(), filters, self._notice)
        entries = selection.sorted("title", descending=False)
        self.seen.update(entry.id for entry in entries[:100])
        if not group_by:
            return self._aside(listing(entries, filters), "[counted]")
        groups = selection.groups(group_by)
        lines = [f"- {'(empty)' if group.value is None else group.value}: {group.count}" for group in groups[:40]]
        lines += [f"… and {len(groups) - 40:,} more"] * (len(groups) > 40)
        return self._aside(
            "\n".join([f"{listing(entries, filters, 0).partition(chr(10))[0][:-1]}:", *lines]), "[counted]"
        )

    def carry(self, passages: list[Document]) -> None:
        """Let the passages behind the last answer back a follow-up, without showing them again."""
        for passage in passages:
            self._number(passage)

    def _aside(self, text: str, mark: str) -> str:
        self.asides.append(aside(text, mark))
        self.context.append(text)
        self.quotes = GeneratedAnswer(disarm(text), "", [], {"found": True, "model": None})
        return for_model(text)

    def _number(self, passage: Document) -> int:
        keys = [(one.meta.get("document_id"), one.content) for one in (*self.passages, passage)]
        if keys.index(keys[-1]) == len(self.passages):
            self.passages.append(passage)
            self.seen.add(str(passage.meta.get("document_id")))
        return keys.index(keys[-1]) + 1

    def _shown(self, passages: list[Document]) -> str:
        own = {note.id for note in self._shop.notes.all()}
        blocks = []
        for passage in passages:
            meta = passage.meta
            # Only a note that can be changed needs its id, which is many tokens to read.
            details = [meta.get("date"), f"id {meta['document_id']}" if meta.get("document_id") in own else None]
            title = cut_to_tokens(str(meta.get("context") or meta.get("title") or ""), 48)
            label = f" ({', '.join(filter(None, details))})" * any(details)
            blocks.append(f"[{self._number(passage)}] {for_model(title)}{label}\n{meta['excerpt']}")
            self.context += [meta["excerpt"]] * (meta["excerpt"] not in self.context)
        return "\n".join(blocks)

    def _narrowed(self, given: dict[str, str]) -> Filters:
        """A model can narrow what the person's filters let through, and never widen it."""
        base = self._filters
        return replace(
            base,
            tags=[*several(base.tags), *filter(None, map(str.strip, given.get("tag", "").split(",")))],
            where=[*several(base.where), *filter(None, re.split(r"\s*;\s*|\s+AND\s+", given.get("where", "")))],
            within=base.within or given.get("within") or (),
            after=base.after or given.get("after"),
            before=base.before or given.get("before"),
        )


def _opening(entry: Entry, first: int, tokens: int) -> Document:
    """A passage from a line on, of whole lines where they fit."""
    rest = "\n".join(entry.text.split("\n")[first - 1 :]).rstrip()
    text = cut_to_tokens(rest, tokens)
    text = text if text == rest else text.rpartition("\n")[0].rstrip() or text
    meta: dict[str, Any] = {"document_id": entry.id, "title": entry.meta.get("title"), "date": entry.meta.get("date")}
    meta |= {
        "lines": [first, first + text.count("\n")],
        "front_matter": first == 1,
        "excerpt": for_model(text),
    }
    return Document(content=text, meta=meta, score=1.0)
