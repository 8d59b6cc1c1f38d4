"""What the `Brain` returns. `to_dict` gives the JSON that the commands print."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from brain_components.errors import Problem as Problem


@dataclass(frozen=True)
class _Result:
    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Note(_Result):
    """A document, whatever its source."""

    id: str
    title: str
    #: The absolute path of its file, if it has one.
    path: str | None
    #: Its link in Notion, if it has one.
    url: str | None
    tags: list[str]
    properties: dict[str, Any]
    modified: str | None
    #: The day that it is about, or else the day it was modified. `after` and `before` compare this.
    date: str | None
    aliases: list[str]
    links: list[str]
    #: The titles of the Notion pages and databases above it, outermost first, or of a note that embeds it.
    parents: list[str]
    #: The `id`, `title` and `path` of each note or Notion page that embeds this file.
    embedded_in: list[dict[str, str | None]]
    #: For a chapter, the title of its book.
    book: str | None = field(default=None, kw_only=True)
    #: If its file is a sync tool's conflict copy, the path of the file that it is a copy of.
    conflict_of: str | None = field(default=None, kw_only=True)

    @property
    def caption(self) -> str:
        """Its title as a list of results shows it: after its book, and with the mark of a conflict copy."""
        return self._captioned("")

    def _captioned(self, heading: str) -> str:
        names = [self.book if self.book != self.title else None, self.title, heading]
        return ("[conflict copy] " if self.conflict_of else "") + " > ".join(filter(None, names))


@dataclass(frozen=True)
class FullNote(Note):
    text: str


@dataclass(frozen=True)
class Hit(Note):
    """A passage of a document."""

    heading: str
    #: The first and last line in the file, from 1.
    lines: list[int] | None
    #: The PDF page, the slide or the sheet, from 1.
    page: int | None
    #: Which of those `page` is: "page", "slide" or "sheet".
    page_unit: str | None
    score: float
    #: The passage as written.
    text: str
    #: For each signal, its raw `value` and its `part` of the score.
    signals: dict[str, dict[str, float | None]]
    #: Whether this is a kept copy of a file that cannot be read now, and so may be out of date.
    stale: bool = field(default=False, kw_only=True)

    @property
    def caption(self) -> str:
        """The same, followed by its headings."""
        return self._captioned(self.heading)


@dataclass(frozen=True)
class Citation(Hit):
    #: Its number in the answer.
    n: int
    #: The part of the passage that backs the answer, verbatim.
    quote: str
    quote_lines: list[int] | None


@dataclass(frozen=True)
class Related(Hit):
    """A note that is worth seeing beside another, with its most telling passage."""

    #: One short phrase, such as "Links to this note".
    reason: str


@dataclass(frozen=True)
class Links(_Result):
    #: The documents that a note links to, in the order of its text, and those that link to it, by title.
    links: list[Note]
    backlinks: list[Note]
    #: What its other links name, if that is no document, file or web address.
    broken: list[str]


@dataclass(frozen=True)
class LinkTarget(_Result):
    """The document that a link leads to."""

    id: str
    title: str
    #: A wikilink's label, if it has one.
    label: str | None
    #: The first and last line, from 1, of the heading's section or the block that the link names.
    lines: list[int] | None


@dataclass(frozen=True)
class MapGroup(_Result):
    id: int
    label: str
    #: How many of the map's points are in it.
    count: int
    x: float
    y: float


@dataclass(frozen=True)
class MapPoint(_Result):
    id: str
    title: str
    x: float
    y: float
    group: int


@dataclass(frozen=True)
class NoteMap(_Result):
    """The notes on a plane, grouped by subject. Coordinates lie from -1 to 1, on one scale for both axes."""

    groups: list[MapGroup]
    points: list[MapPoint]


@dataclass(frozen=True)
class Answer(_Result):
    answer: str
    found: bool
    #: The model that wrote it; None if it is quoted or was refused without one.
    model: str | None
    citations: list[Citation]
    #: Whether the model stopped at its length limit.
    cut: bool = False
    #: How many sentences are marked as not backed by the notes.
    unverified: int = 0
    #: The prompt's and the reply's tokens, as the model counted them.
    usage: dict[str, int] | None = None
    notices: list[str] = field(default_factory=list)
    #: The excerpts that were in the prompt, or that would have been if a model had been asked.
    context: list[str] = field(default_factory=list)
    #: "high" if the notes answer the question, "low" if they may not, and "none" exactly when nothing was `found`.
    confidence: Literal["high", "low", "none"] = field(default="low", kw_only=True)
    #: The few words of a note that answer, if it is "high" and there are such words.
    short_answer: str | None = field(default=None, kw_only=True)
    #: For an answer that was computed from a table: its `table`, the `query` in words, the result as `columns` and
    #: `rows`, whether those are `sorted`, and the counts `rows_covered`, `rows_total` and `unreadable_cells`.
    computed: dict[str, Any] | None = field(default=None, kw_only=True)
    #: For a summary or a comparison: how many documents were read whole, and how many its subject has.
    documents_read: int | None = field(default=None, kw_only=True)
    documents_total: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.found == (self.confidence == "none"):
            object.__setattr__(self, "confidence", "low" if self.found else "none")


ChangeAction = Literal["add", "update", "delete", "remember", "forget", "undo", "tool"]
ChangeStatus = Literal["pending", "applied", "rejected", "void", "failed", "undone"]


@dataclass(frozen=True)
class Change(_Result):
    """A change to a note or to long-term memory, or the call of an added tool. A pending one waits for a yes."""

    id: str
    action: ChangeAction
    #: "void" if its file changed before the yes came.
    status: ChangeStatus
    #: Such as 'Delete the note “Tyres”'.
    description: str
    #: The exact change as a unified diff; for a tool, its arguments.
    diff: str
    #: A sentence on what has come of it.
    outcome: str
    path: str | None
    #: The file's whole text once it is changed.
    text: str | None
    conversation: str | None
    created: str


@dataclass(frozen=True)
class ToolRun(_Result):
    name: str
    arguments: dict[str, Any]
    #: What the model was told.
    result: str
    failed: bool = False
    #: False if the message itself called for it, and no model did.
    by_model: bool = True


@dataclass(frozen=True, kw_only=True)
class Turn(Answer):
    """A message and what came of it."""

    #: The id with which to go on.
    conversation: str
    question: str
    created: str
    tools: list[ToolRun] = field(default_factory=list)
    #: What it changed or proposed, as each stands now.
    changes: list[Change] = field(default_factory=list)

    @property
    def pending(self) -> list[Change]:
        """The changes that wait for `Brain.changes.approve` or `reject`."""
        return [change for change in self.changes if change.status == "pending"]


@dataclass(frozen=True)
class Conversation(_Result):
    id: str
    #: How it began.
    title: str
    started: str
    updated: str
    turns: int


@dataclass(frozen=True)
class Draft(_Result):
    """The text of a picture. Nothing has been saved."""

    text: str
    #: The vision model that read it, or None for OCR.
    model: str | None


#: The endings of the pictures that browsers can draw.
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".svg")


@dataclass(frozen=True)
class Picture:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Group(_Result):
    #: None for the documents in which the property is empty.
    value: Any
    count: int


@dataclass(frozen=True)
class Aggregate(_Result):
    """A figure that was worked out from a property of many documents."""

    #: "sum", "avg", "min" or "max".
    function: str
    property: str
    #: A number; for the "min" and "max" of dates, a day. None if no document has a value.
    value: float | str | None
    #: Such as "€" or "km". Amounts in different units get an aggregate each.
    unit: str
    #: How many documents it rests on, and in how many the property could not be read.
    count: int
    unreadable: int
    #: With grouping, the value that those documents share.
    group: Any = None


@dataclass(frozen=True)
class Task(_Result):
    """A checkbox or a TODO item."""

    text: str
    done: bool
    #: As YYYY-MM-DD.
    due: str | None
    #: From 1, in the document's text, which for a Markdown note is its file.
    line: int
    document: Note


@dataclass(frozen=True)
class Rows(_Result):
    """The result of a query in SQL."""

    columns: list[str]
    rows: list[list[Any]]


@dataclass(frozen=True)
class Table(_Result):
    """A Notion database."""

    id: str
    #: Its title, after those of the pages above it.
    title: str
    columns: list[str]
    rows: list[Note]


@dataclass(frozen=True)
class IndexReport(_Result):
    added: int
    updated: int
    removed: int
    unchanged: int
    chunks_embedded: int
    skipped: list[Problem]
    failed: list[Problem]
    seconds: float


@dataclass(frozen=True)
class SourceInfo(_Result):
    #: A path, an address that a plugin reads, or "notion".
    source: str
    kind: str
    documents: int
    last_sync: str | None
    options: dict[str, Any]
    #: A short name to show.
    label: str = ""


@dataclass(frozen=True)
class Backup(_Result):
    """A backup that was written or restored."""

    file: str
    home: str
    #: How many files it holds, and its own size.
    files: int
    bytes: int
    #: After a restore, the folder that holds the brain which was there before.
    replaced: str | None = None


@dataclass(frozen=True)
class Status(_Result):
    home: str
    #: Documents that can be searched.
    documents: int
    chunks: int
    #: Documents that so far can be found by keyword only.
    without_vectors: int
    #: Documents that have been read but are not in the index yet.
    waiting: int
    sources: list[SourceInfo]
    #: The "embedder" and "keyword encoder" that built the index, and OLLAMA_MODEL as "chat".
    models: dict[str, str | None]
    swaps: list[str]
    #: Disk space in use, for the "catalog" and the "index".
    bytes: dict[str, int]
    skipped: list[Problem]
    failed: list[Problem]


@dataclass(frozen=True)
class Check(_Result):
    name: str
    status: Literal["ok", "warning", "error"]
    #: What was found and, unless all is well, what to do.
    detail: str


@dataclass(frozen=True)
class Backlog(_Result):
    """What a search cannot see yet of the folders and files that are sources. It is false if there is nothing."""

    #: The paths that are new, changed or gone.
    changed: list[str] = field(default_factory=list)
    #: Changed files that are too slow to read before a search, such as scans.
    put_off: list[str] = field(default_factory=list)
    #: The sources that could not be looked through in time.
    unchecked: list[str] = field(default_factory=list)
    #: How many documents have been read, and are not in the index yet.
    documents: int = 0
    #: The sources that need a sync.
    sources: list[str] = field(default_factory=list)
    #: The processor's time that looking took.
    seconds: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.changed or self.put_off or self.unchecked or self.documents)

    def __str__(self) -> str:
        if files := [*self.changed, *self.put_off]:
            others = f" and {len(files) - 1:,} more have" if files[1:] else " has"
            return f"{files[0]}{others} changed since the last sync"
        if self.unchecked:
            return f"there was no time to check all of {self.unchecked[0]} for changes"
        return f"{self.documents:,} of the documents cannot be searched yet"
