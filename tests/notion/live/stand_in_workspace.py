"""The content of the stand-in for Notion, and the JSON that describes it."""

import hashlib
import itertools
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

Json = dict[str, Any]


def dashed(id: str) -> str:
    return str(uuid.UUID(id))


def text(value: str) -> list[Json]:
    """Rich text in two pieces, of which a reader must join both."""
    halves = filter(None, (value[: len(value) // 2], value[len(value) // 2 :]))
    return [{"type": "text", "text": {"content": half, "link": None}, "plain_text": half} for half in halves]


def prop(type: str, value: Any) -> Json:
    return {"type": type, type: value}


def relation(*pages: "Item") -> Json:
    return prop("relation", [{"id": dashed(page.id)} for page in pages])


@dataclass(eq=False)
class Item:
    #: "page", "database", "data_source" or "block".
    kind: str
    id: str
    title: str
    parent: "Item | None"
    created: datetime
    edited: datetime
    #: `{file:KEY}` in it, or in a property, becomes a freshly signed link.
    markdown: str = ""
    transcript: str = ""
    properties: Json = field(default_factory=dict)
    comments: list[Json] = field(default_factory=list)
    #: The blocks that its Markdown leaves out.
    unknown: list["Item"] = field(default_factory=list)
    #: A block's type and what that holds.
    content: Json = field(default_factory=lambda: prop("toggle", {}))
    in_search: bool = True
    #: Listed with nothing but its id.
    partial: bool = False
    shared: bool = True
    in_trash: bool = False
    is_archived: bool = False

    @property
    def url(self) -> str:
        return f"https://app.notion.com/p/{self.id}"

    @property
    def tag(self) -> str:
        """How its parent's Markdown refers to it."""
        if self.kind == "block":
            return f'<unknown url="https://app.notion.com/p/{self.parent.id}#{self.id}"/>'
        return f'<{self.kind} url="{self.url}">{self.title}</{self.kind}>'

    @property
    def under_trash(self) -> bool:
        return self.in_trash or (self.parent is not None and self.parent.under_trash)


class Workspace:
    def __init__(self) -> None:
        self.id = dashed("a" * 32)
        self.name = "Harbour Works"
        self.items: dict[str, Item] = {}
        self.users: dict[str, str] = {}
        self.files: dict[str, bytes] = {}
        #: Notion's clock stands still until a test moves it.
        self.now = datetime(2026, 6, 1, 12, 0, 5, tzinfo=UTC)
        self.children_show_trash = True
        self._numbers = itertools.count(1)

    def wait(self, **span: float) -> None:
        self.now += timedelta(**span)

    def page(self, title: str, markdown: str = "", parent: Item | None = None, **more: Any) -> Item:
        """A page, or a row if `parent` is a database. A parent page names it in its Markdown."""
        if parent and parent.kind == "database":
            parent = self.sources(parent)[0]
        return self._add("page", title, parent, markdown=markdown, **more)

    def database(self, title: str, parent: Item | None = None, **more: Any) -> Item:
        database = self._add("database", title, parent, **more)
        self.data_source(title, database, **more)
        return database

    def data_source(self, title: str, database: Item, **more: Any) -> Item:
        return self._add("data_source", title, database, **more)

    def block(self, parent: Item, markdown: str = "", **more: Any) -> Item:
        return self._add("block", "", parent, markdown=markdown, **more)

    def user(self, name: str) -> Json:
        """A person as a property gives one: without the name."""
        id = self.new_id()
        self.users[id] = name
        return {"object": "user", "id": dashed(id)}

    def file(self, name: str, data: bytes) -> str:
        key = f"{self.new_id()}/{name}"
        self.files[key] = data
        return f"{{file:{key}}}"

    def edit(self, item: Item, **changes: Any) -> None:
        vars(item).update(changes, edited=self.now)

    def sources(self, database: Item) -> list[Item]:
        return [item for item in self.items.values() if item.parent is database]

    def new_id(self) -> str:
        # The ids of one workspace share a long prefix.
        return f"1f0c2a9e77b180d2{next(self._numbers):016x}"

    def trashed(self, item: Item) -> bool:
        return item.under_trash if self.children_show_trash else item.in_trash

    def describe(self, item: Item) -> Json:
        body = {"object": item.kind, "id": dashed(item.id), "parent": _parent(item), "in_trash": self.trashed(item)}
        for name, moment in (("created_time", item.created), ("last_edited_time", item.edited)):
            exact = item.kind in ("database", "data_source")
            body[name] = moment.isoformat(timespec="milliseconds") if exact else f"{moment:%Y-%m-%dT%H:%M}:00.000Z"
        if item.kind == "block":
            return {**body, **item.content}
        if item.kind == "database":
            sources = [{"id": dashed(source.id), "name": source.title} for source in self.sources(item)]
            return {**body, "title": text(item.title), "url": item.url, "data_sources": sources}
        if item.kind == "data_source":
            above = _parent(item.parent)
            return {
                **body,
                "title": text(item.title),
                "url": item.parent.url,
                "database_parent": above,
                "properties": {},
            }
        title = "Name" if item.parent and item.parent.kind == "data_source" else "title"
        properties = {name: _first_25(name, value) for name, value in item.properties.items()}
        properties[title] = {"id": "title", **prop("title", text(item.title))}
        return {**body, "url": item.url, "is_archived": item.is_archived, "properties": properties}

    def _add(self, kind: str, title: str, parent: Item | None, **more: Any) -> Item:
        long_ago = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=20 * len(self.items))
        item = Item(kind, self.new_id(), title, parent, **{"created": long_ago, "edited": long_ago, **more})
        self.items[item.id] = item
        while parent and parent.kind == "block":
            parent = parent.parent
        if parent and parent.kind == "page" and kind != "block":
            parent.markdown = f"{parent.markdown}\n{item.tag}".lstrip("\n")
        return item


def property_id(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:4]


def _first_25(name: str, value: Json) -> Json:
    value, type = {"id": property_id(name), **value}, value.get("type")
    if type in ("relation", "people") and isinstance(value[type], list):
        more = {"has_more": len(value[type]) > 25} if type == "relation" else {}
        return {**value, type: value[type][:25], **more}
    return value


def _parent(item: Item) -> Json:
    if item.parent is None:
        return {"type": "workspace", "workspace": True}
    key = f"{item.parent.kind}_id"
    database = {"database_id": dashed(item.parent.parent.id)} if item.parent.kind == "data_source" else {}
    return {"type": key, key: dashed(item.parent.id), **database}
