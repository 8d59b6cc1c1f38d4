"""What is kept of a listed page, database or data source. Notion's own JSON is many times larger."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from brain_components.notion.ids import last_id, page_url
from brain_components.notion.live.api import Json
from brain_components.notion.live.attachments import Attachment, in_properties
from brain_components.notion.live.properties import is_cut_short, plain_text, title_of, values_of

# Notion cuts a page's time down to the minute; the rest is a margin for its servers to agree.
_SETTLING = timedelta(seconds=90)
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Parent:
    #: "page", "database", "data_source" or "block".
    kind: str
    id: str


@dataclass(frozen=True, slots=True)
class Node:
    #: "page", "database" or "data_source".
    kind: str
    id: str
    title: str
    parent: Parent | None
    trashed: bool = False
    url: str = ""
    created: datetime | None = None
    edited: datetime = _NEVER
    #: A page's properties; they may hold references.
    values: dict[str, Any] = field(default_factory=dict)
    #: The name, id and type of each property that the listing cut short.
    cut_short: tuple[tuple[str, str, str], ...] = ()
    files: tuple[Attachment, ...] = ()
    #: A database's data sources.
    sources: tuple[str, ...] = ()
    #: Where the database of a row or a data source is, for when the steps between cannot be read.
    grandparent: Parent | None = None

    def settled_by(self, moment: datetime) -> bool:
        """Whether an edit after `moment` would be sure to change `edited`."""
        return moment >= self.edited + _SETTLING


def is_partial(item: Json) -> bool:
    return "parent" not in item or "last_edited_time" not in item


def parent_of(value: Json | None, kind: str | None = None) -> Parent | None:
    kind = kind or str((value or {}).get("type")).removesuffix("_id")
    id = last_id(str((value or {}).get(f"{kind}_id")))
    return Parent(kind, id) if id and kind in ("page", "database", "data_source", "block") else None


def node_of(kind: str, id: str, item: Json) -> Node:
    """Raises one of `MALFORMED` when `item` is not what the API describes."""
    parent, trashed = parent_of(item["parent"]), bool(item.get("in_trash"))
    if kind != "page":
        sources = tuple(filter(None, (last_id(source["id"]) for source in item.get("data_sources") or ())))
        title, above = plain_text(item.get("title")), parent_of(item.get("database_parent"))
        return Node(kind, id, title, parent, trashed, page_url(id), sources=sources, grandparent=above)
    properties = item.get("properties") or {}
    return Node(
        kind,
        id,
        title_of(properties),
        parent,
        trashed,
        url=item["url"] if str(item.get("url")).startswith("https://") else page_url(id),
        created=_moment(item["created_time"]) if item.get("created_time") else None,
        edited=_moment(item["last_edited_time"]),
        values=values_of(properties),
        cut_short=tuple((name, held["id"], held["type"]) for name, held in properties.items() if is_cut_short(held)),
        files=tuple(in_properties(id, properties)),
        grandparent=parent_of(item["parent"], "database") if parent and parent.kind == "data_source" else None,
    )


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:16]


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
