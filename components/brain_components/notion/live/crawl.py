"""One pass over a workspace: what the caller already has, what it wants, and what was found."""

from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any, Protocol, Self

from haystack import Document
from haystack.dataclasses import ByteStream

from brain_components.errors import Problem
from brain_components.notion.live.attachments import Attachment
from brain_components.notion.live.inline import Child
from brain_components.notion.live.ttl_cache import TtlCache


@dataclass(frozen=True)
class PageState:
    """What tells the next crawl whether a page must be read again, and stands in for its text if not."""

    #: Notion's time of the last edit, and Notion's time when the text was read, in seconds.
    edited: float
    read: float
    #: Whether the minute of that edit was over by then. If not, a later edit may carry the same time.
    settled: bool
    recipe: str
    #: A hash of the title, properties and parents, which can change without an edit.
    head: str
    #: The length and hash of the body, which find it again at the end of the saved document.
    body_length: int
    body_hash: str
    links: tuple[str, ...] = ()
    children: tuple[Child, ...] = ()
    #: Those in the body. The files in properties come with every listing.
    files: tuple[Attachment, ...] = ()
    left_out: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """A state of another format gives one that matches nothing, so its page is read again."""
        try:
            children = tuple(Child(**child) for child in data["children"])
            files = tuple(Attachment(**file) for file in data["files"])
            return cls(**{**data, "links": tuple(data["links"]), "children": children, "files": files})
        except (KeyError, TypeError):
            return cls(0, 0, False, "", "", 0, "")


@dataclass(frozen=True)
class Visit:
    """A page that is up to date once its `state` is saved, with its document if it was `rewritten`."""

    id: str
    state: PageState
    rewritten: bool
    title: str
    #: The part of the page's meta that its attachments share.
    shared_meta: dict[str, Any]
    files: tuple[Attachment, ...]


@dataclass(frozen=True)
class Skip:
    problem: Problem
    #: Set when an attachment broke a rule of downloading, and would again.
    attachment: str | None = None


@dataclass(frozen=True)
class Failure:
    problem: Problem


Event = Document | ByteStream | Visit | Skip | Failure


@dataclass(eq=False)
class Crawl:
    """Given to `NotionFetcher` run after run until it is `finished`. Each run returns one bounded batch.

    ```python
    crawl = Crawl(known=states)
    while not crawl.finished:
        documents = fetcher.run(crawl)["documents"]
        states |= {visit.id: visit.state for visit in crawl.visits}
    ```

    Ids are 32 hex digits. Call `close` if the loop can end early.
    """

    known: Mapping[str, PageState] = field(default_factory=dict)
    #: Returns the content of a known page's document, which spares a request when only its properties changed.
    saved_text: Callable[[str], str | None] = lambda _: None
    #: Known pages are read again when this differs from the last time.
    recipe: str = ""
    refetch: bool = False
    memo: TtlCache = field(default_factory=TtlCache)
    #: The workspace that `known` came from; a token for another is refused. The crawl fills it in.
    workspace_id: str | None = None
    #: Pages that the caller has from an export, each with the ids above it. They are looked for in the trash.
    held_elsewhere: Mapping[str, Sequence[str]] = field(default_factory=dict)

    roots: Sequence[str] = ()
    exclude: Sequence[str] = ()
    #: Visit only this page.
    page: str | None = None
    max_pages: int | None = None
    #: None leaves the choice to the fetcher.
    transcripts: bool | None = None
    comments: bool | None = None
    #: Whether to download an attachment. It may be asked more than once.
    wants_file: Callable[[Attachment], bool] = lambda _: False
    max_file_bytes: int = 50_000_000

    #: Called with "listing" or "reading", the number of pages done, and the total if there is one.
    progress: Callable[[str, int, int | None], None] = lambda *_: None
    notice: Callable[[str], None] = lambda _: None

    #: The pages of the last batch, and the reason for each attachment in it that was refused.
    visits: list[Visit] = field(default_factory=list, init=False)
    refused_files: dict[str, str] = field(default_factory=dict, init=False)
    finished: bool = field(default=False, init=False)
    #: Once finished: pages confirmed deleted, and living pages outside the scope. Empty after an incomplete listing.
    deleted: set[str] = field(default_factory=set, init=False)
    outside: set[str] = field(default_factory=set, init=False)
    #: How many pages `max_pages` left unread.
    left: int = field(default=0, init=False)
    #: The fetcher's place in the workspace, between runs.
    events: Generator[Event, None, None] | None = field(default=None, init=False, repr=False)

    def close(self) -> None:
        if self.events:
            self.events.close()

    def to_dict(self) -> dict[str, Any]:
        """A summary. When a run fails Haystack records its inputs, and warns of any that it cannot."""
        return {"known_pages": len(self.known), "finished": self.finished}

    def __deepcopy__(self, memo: object) -> Self:
        # For callers that give a crawl to a pipeline, which copies its inputs. The brain gives a `CrawlRequest`.
        return self

    def __repr__(self) -> str:
        # Tracers record inputs, and the fields run to megabytes.
        return f"Crawl({len(self.known)} known pages)"


class SavedPages(Protocol):
    def text(self, id: str) -> str | None:
        """The content of a known page's document."""


@dataclass(frozen=True)
class CrawlRequest:
    """Begins a crawl with nothing but data."""

    #: Values for those fields of `Crawl` that are data, such as `known`, `roots` and `max_pages`.
    fields: Mapping[str, Any] = field(default_factory=dict)
    #: The entries of its `memo`.
    cache: Mapping[str, list[Any]] = field(default_factory=dict)
    #: The extensions of the attachments to download, with their dots, and the ids of attachments to leave.
    file_types: Collection[str] = ()
    unwanted_files: Collection[str] = ()

    def wants_file(self, file: Attachment) -> bool:
        return PurePath(file.name).suffix.lower() in self.file_types and file.id not in self.unwanted_files

    def __repr__(self) -> str:
        return f"CrawlRequest({len(self.fields.get('known', ()))} known pages)"


@dataclass(frozen=True)
class CrawlReport:
    """How a crawl stands after one batch. `Crawl` explains the fields."""

    visits: list[Visit]
    refused_files: dict[str, str]
    workspace_id: str | None
    finished: bool
    deleted: set[str]
    outside: set[str]
    left: int

    @classmethod
    def of(cls, crawl: Crawl) -> Self:
        return cls(**{name: getattr(crawl, name) for name in cls.__annotations__})
