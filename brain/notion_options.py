"""What part of a Notion workspace is synced, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from brain.errors import UsageError
from brain_components.notion.ids import page_id

#: The name of the live workspace among the sources.
NOTION = "notion"


@dataclass(frozen=True)
class NotionOptions:
    """Pages are named by link or id. The first four are remembered, and None keeps what was chosen before."""

    #: Only these pages and databases and what is under them. Empty means all that is shared.
    roots: Sequence[str] | None = None
    #: Never these, nor what is under them.
    exclude: Sequence[str] | None = None
    transcripts: bool | None = None
    comments: bool | None = None
    #: Sync just this page, for a first try.
    page: str | None = None
    #: Read at most this many pages; the next run goes on.
    max_pages: int | None = None

    def __post_init__(self) -> None:
        self.remembered({})
        self.for_this_run()

    def remembered(self, earlier: dict[str, Any]) -> dict[str, Any]:
        scope = {"roots": self.roots, "exclude": self.exclude}
        chosen: dict[str, Any] = {key: [*map(notion_id, given)] for key, given in scope.items() if given is not None}
        chosen |= {"transcripts": self.transcripts, "comments": self.comments}
        return earlier | {key: value for key, value in chosen.items() if value is not None}

    def for_this_run(self) -> dict[str, Any]:
        if self.max_pages is not None and self.max_pages < 1:
            raise UsageError("max_pages must be at least 1.")
        chosen = {"page": notion_id(self.page) if self.page else None, "max_pages": self.max_pages}
        return {key: value for key, value in chosen.items() if value is not None}


def notion_id(url_or_id: str) -> str:
    if id := page_id(url_or_id):
        return id
    raise UsageError(f"{url_or_id!r} is not a Notion link or id. In Notion, use Share, then Copy link.")
