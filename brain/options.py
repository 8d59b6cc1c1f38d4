"""The options that callers pass to the `Brain`: filters for a search, and the scope of a Notion sync."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from brain.errors import UsageError
from brain_components.notion.ids import page_id


@dataclass(frozen=True)
class Filters:
    """A document must pass all that are given. Case never matters. A single text may stand for a list of one."""

    #: It has every one of these tags, or a tag nested under it (`project` matches `project/van`).
    tags: Sequence[str] | str = ()
    #: It is, or is under, any one of these: a path, a folder's name, a title, or a Notion link.
    within: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] = ()
    #: Its date is this day or later.
    after: date | str | None = None
    #: Its date is earlier than this day.
    before: date | str | None = None
    #: Conditions on its properties, such as `Status=Done` or `Due<today`.
    where: Sequence[str] | str = ()
    #: The folder from which a relative path in `within` is read, if not the working directory.
    relative_to: str | None = None
    #: It has none of these words, with any ending, and none of these phrases.
    without: Sequence[str] | str = ()

    def __bool__(self) -> bool:
        return bool(self.tags or self.within or self.after or self.before or self.where or self.without)

    def to_dict(self) -> dict[str, Any]:
        """As JSON that means the same in another process."""
        days = {"after": self.after and str(self.after), "before": self.before and str(self.before)}
        lists = {"tags": several(self.tags), "within": several(self.within), "where": several(self.where)}
        if self.without:
            lists["without"] = several(self.without)
        return lists | days | {"relative_to": self.relative_to or (str(Path.cwd()) if self.within else None)}


def several(given: Sequence[str | os.PathLike[str]] | str | os.PathLike[str]) -> list[str]:
    return [os.fspath(given)] if isinstance(given, str | os.PathLike) else [os.fspath(one) for one in given]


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
