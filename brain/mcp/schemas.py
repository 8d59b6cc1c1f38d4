"""What the tools return. A result lands in a model's context, so each has a bounded size and says if it was cut."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, RootModel

from brain import Citation, Hit, Note, Problem

#: For the passages, rows or text of one result, as JSON.
MOST_CHARACTERS = 24_000
_PASSAGE, _PROPERTIES, _VALUE, _NOTICE, _TAGS, _NOTICES, _PROBLEMS = 3000, 1500, 300, 600, 20, 8, 10

Item = TypeVar("Item", bound=BaseModel)


class Result(BaseModel):
    cut: bool = Field(False, description="Whether something was left out to keep this short; `notices` says what.")
    notices: list[str] = []


class Document(BaseModel):
    id: str = Field(description="Give this to read_note.")
    title: str
    path: str | None
    url: str | None = Field(description="Its link in Notion.")
    tags: list[str]
    properties: dict[str, Any]
    modified: str | None
    book: str | None = Field(None, description="For a chapter, its book. Cite both.")
    conflict_of: str | None = Field(None, description="Set on a sync tool's conflict copy: the file to prefer.")


class Passage(Document):
    heading: str
    lines: list[int] | None = Field(description="Its first and last line, as read_note counts them.")
    page: int | None
    score: float
    text: str
    stale: bool = Field(description="Whether this is a kept copy of a file that cannot be read now.")


class Source(Passage):
    n: int = Field(description="Its number in the answer.")
    quote: str


class Found(Result):
    query: str
    results: list[Passage]


class Listing(Result):
    total: int
    documents: list[Document]
    next_offset: int | None


class Excerpt(Result, Document):
    text: str
    lines: list[int]
    total_lines: int
    next: dict[str, int] | None = Field(description="If it was cut, the arguments with which read_note goes on.")


class Answered(Result):
    answer: str
    found: bool
    confidence: Literal["high", "low", "none"] = Field(
        description="high: the notes answer it. low: they may not, and these are the closest passages. none: not found."
    )
    short_answer: str | None = Field(description="The few words of a note that answer, if there are such words.")
    model: str | None = Field(description="The local model that wrote it; null if it is quoted from the notes.")
    citations: list[Source]
    computed: dict[str, Any] | None = Field(
        None, description="If it was computed from a table: the query and its result."
    )
    documents_read: int | None = Field(None, description="For a summary: how many documents were read whole.")
    documents_total: int | None = Field(None, description="For a summary: how many documents its subject has.")


class OpenItem(BaseModel):
    text: str
    done: bool
    due: str | None
    line: int = Field(description="As read_note counts them.")
    id: str = Field(description="Its document's id.")
    title: str


class TaskList(Result):
    total: int
    tasks: list[OpenItem]
    next_offset: int | None


class Neighbour(Passage):
    reason: str = Field(description="Why it is related.")


class Neighbours(Result):
    results: list[Neighbour]


class Named(BaseModel):
    id: str = Field(description="Give this to read_note.")
    title: str
    path: str | None
    url: str | None


class Linked(Result):
    links: list[Named]
    backlinks: list[Named]
    broken: list[str] = Field(description="What its links name that is no document, file or web address.")


class Copies(BaseModel):
    count: int
    documents: list[Named] = Field(description="The most recently edited first.")


class Duplicates(Result):
    total: int = Field(description="How many groups there are.")
    groups: list[Copies]
    next_offset: int | None


class Subject(BaseModel):
    label: str
    count: int
    examples: dict[str, str] = Field(description="The titles of a few of its notes, by id.")


class Subjects(Result):
    groups: list[Subject]


class Row(RootModel[list[Any]]):
    pass


class Grid(Result):
    columns: list[str]
    rows: list[Row]


class Trouble(BaseModel):
    source: str
    reason: str


class Synced(Result):
    added: int
    updated: int
    removed: int
    unchanged: int
    chunks_embedded: int
    skipped: list[Trouble]
    failed: list[Trouble]


class Origin(BaseModel):
    source: str
    kind: str
    documents: int
    last_sync: str | None


class State(Result):
    documents: int
    chunks: int
    without_vectors: int = Field(description="Documents that so far are found by keyword only.")
    waiting: int = Field(description="Documents that are read but not indexed yet.")
    sources: list[Origin]
    models: dict[str, str | None]
    skipped: list[Trouble]
    failed: list[Trouble]


class Saved(Result, Document):
    pass


class Shortener:
    """Shortens the parts of one result, and keeps account of it. `notices` are the brain's, which may still grow."""

    def __init__(self, notices: list[str]) -> None:
        self._notices = notices
        self._cuts: dict[str, None] = {}

    def remarks(self) -> dict[str, Any]:
        """The fields of `Result`. Call it last."""
        notices = [self.text(notice, _NOTICE) for notice in self.first(self._notices, _NOTICES, "notices")]
        return {"cut": bool(self._cuts), "notices": [*notices, *self._cuts]}

    def remark(self, notice: str) -> None:
        self._notices.append(notice)

    def left_out(self, notice: str) -> None:
        self._cuts[notice] = None

    def text(self, text: str, most: int = _VALUE) -> str:
        if len(text) <= most:
            return text
        self.left_out("Text that ends in … was shortened. read_note gives a document's whole text.")
        return f"{text[:most]}…"

    def first(self, items: Sequence[Any], most: int, what: str) -> list[Any]:
        if len(items) > most:
            self.left_out(f"Only the first {most} {what} are given.")
        return [*items[:most]]

    def fitting(self, items: Iterable[Item], what: str, remedy: str) -> list[Item]:
        kept: list[Item] = []
        room = MOST_CHARACTERS
        for item in items:
            room -= len(item.model_dump_json())
            if kept and room < 0:
                self.left_out(f"Only the first {len(kept)} {what} fit. {remedy}")
                break
            kept.append(item)
        return kept

    def document(self, note: Note) -> dict[str, Any]:
        return {
            "id": note.id,
            "title": self.text(note.title),
            "path": note.path,
            "url": note.url,
            "tags": [self.text(tag, 100) for tag in self.first(note.tags, _TAGS, "tags of a document")],
            "properties": self._properties(note.properties),
            "modified": note.modified,
            "book": note.book and self.text(note.book),
            "conflict_of": note.conflict_of,
        }

    def named(self, notes: Sequence[Note], most: int, what: str) -> list[Named]:
        kept = self.first(notes, most, what)
        return [Named(id=note.id, title=self.text(note.title, 100), path=note.path, url=note.url) for note in kept]

    def passage(self, hit: Hit, lines: list[int] | None) -> dict[str, Any]:
        own = {"heading": self.text(hit.heading), "lines": lines, "page": hit.page, "score": round(hit.score, 4)}
        own |= {"text": self.text(hit.text, _PASSAGE), "stale": hit.stale}
        if isinstance(hit, Citation):
            own |= {"n": hit.n, "quote": self.text(hit.quote, _PASSAGE)}
        return self.document(hit) | own

    def troubles(self, skipped: Sequence[Problem], failed: Sequence[Problem]) -> dict[str, Any]:
        return {
            name: [
                Trouble(source=self.text(one.source), reason=self.text(one.reason, _NOTICE))
                for one in self.first(problems, _PROBLEMS, f"of {len(problems):,} {name} items")
            ]
            for name, problems in (("skipped", skipped), ("failed", failed))
        }

    def _properties(self, properties: dict[str, Any]) -> dict[str, Any]:
        kept: dict[str, Any] = {}
        room = _PROPERTIES
        for name, value in properties.items():
            written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
            room -= len(name) + min(len(written), _VALUE) + 6
            if room < 0:
                self.left_out("Some properties are left out. read_note gives a document's whole text.")
                break
            kept[name] = value if len(written) <= _VALUE else self.text(written)
        return kept
