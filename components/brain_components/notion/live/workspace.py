"""The tree of a workspace, as far as it has been seen. What the listings left out is asked for, once."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

from brain_components.notion.ids import last_id
from brain_components.notion.live import listing
from brain_components.notion.live.api import Json, NotionApi, RequestError
from brain_components.notion.live.nodes import Node, Parent, digest, is_partial, node_of, parent_of
from brain_components.notion.live.properties import MALFORMED, value_of
from brain_components.notion.live.ttl_cache import TtlCache

#: How far up the parents of a page, or of a block, are followed.
MAX_DEPTH = 100


@dataclass(frozen=True)
class Lineage:
    #: The readable pages and databases above a node, outermost first.
    above: tuple[Node, ...]
    #: Its own id and all those above it, including data sources and a parent that is not shared.
    ids: frozenset[str]
    #: Whether it or anything above it is in the trash. Notion may mark only the top of what was deleted.
    trashed: bool


class Workspace:
    """A lookup gives None for what is deleted or not shared, and raises `RequestError` when it cannot tell."""

    def __init__(self, api: NotionApi, cache: TtlCache) -> None:
        self.api = api
        self.nodes: dict[str, Node] = {}
        #: The ids of nodes that nobody has looked at since they were first seen.
        self.arrivals: deque[str] = deque()
        #: The page whose text was seen to hold each child, for when the blocks between cannot be read.
        self.holders: dict[str, str] = {}
        self._cache = cache
        self._absent: set[tuple[str, str]] = set()
        self._errors: dict[tuple[str, str], RequestError] = {}
        self._hosts: dict[str, Parent | None] = {}
        self._sources: dict[str, list[Node]] = {}
        self._may_read_users = True

    def add(self, item: Json) -> Node | None:
        """Take in a member of a listing."""
        kind, id = item.get("object"), last_id(str(item.get("id")))
        if not id or kind not in ("page", "data_source"):
            return None
        return self.lookup(kind, id) if is_partial(item) else self._keep(kind, id, item)

    def lookup(self, kind: str, id: str) -> Node | None:
        if id in self.nodes or (kind, id) in self._absent:
            return self.nodes.get(id)
        if error := self._errors.get((kind, id)):
            raise error.with_traceback(None)
        return self.retrieve(kind, id)

    def glance(self, kind: str, id: str) -> Node | None:
        """Like `lookup`, but believes an earlier sync that found nothing. Never grounds for removing a page."""
        key = f"absent {kind} {id}"
        if id not in self.nodes and self._cache.get(key):
            return None
        node = self.lookup(kind, id)
        if node is None:
            self._cache.set(key, True)
        return node

    def retrieve(self, kind: str, id: str) -> Node | None:
        """Ask Notion, whatever a listing said."""
        try:
            item = self.api.find(f"{kind}s/{id}")
            node = self._keep(kind, id, item, overrule=True) if item is not None else None
        except RequestError as error:
            self._errors[kind, id] = error
            raise
        if node is None:
            self._absent.add((kind, id))
            self.nodes.pop(id, None)
        return node

    def identify(self, id: str) -> Node | None:
        """Whatever has this id. A link does not say whether it leads to a page or a database."""
        for kind in ("page", "database", "data_source"):
            try:
                if node := self.lookup(kind, id):
                    return node
            except RequestError as error:
                if error.status != 400:
                    raise
        return None

    def lineage(self, node: Node) -> Lineage:
        above, ids, trashed = [], {node.id}, node.trashed
        while len(ids) <= MAX_DEPTH and (parent := self._parent(node)) and parent.id not in ids:
            ids.add(parent.id)
            found = (
                self._database(parent.id, node) if parent.kind == "database" else self.glance(parent.kind, parent.id)
            )
            if found is None and node.kind == "page" and node.grandparent:
                ids.add(node.grandparent.id)
                found = self.glance("database", node.grandparent.id)
            if found is None:
                break
            node, trashed = found, trashed or found.trashed
            if node.kind != "data_source":
                above.append(node)
        return Lineage(tuple(reversed(above)), frozenset(ids), trashed)

    def name(self, kind: str, id: str) -> str | None:
        """A title or a person's name."""
        if node := self.nodes.get(id):
            return None if node.trashed else node.title or "Untitled"
        if (name := self._cache.get(f"name {id}")) is None:
            try:
                name = self._user_name(id) if kind == "user" else self._title(kind, id)
            except RequestError as error:
                if error.passing:
                    raise
                name = ""
            self._cache.set(f"name {id}", name)
        return name or None

    def forget_name(self, id: str) -> None:
        """A remembered name spares the request that would find its page, which matters if that is still to be read."""
        self._cache.forget(f"name {id}")

    def values(self, page: Node) -> dict[str, Any]:
        """A page's properties, with the rest of each that the listing cut short."""
        values = dict(page.values)
        for name, property, type in page.cut_short:
            key, version = f"property {page.id} {property}", digest(page.edited, values.get(name))
            if (members := self._cache.get(key, version)) is None:
                settled = page.settled_by(self.api.now())
                try:
                    items = listing.members(self.api, f"pages/{page.id}/properties/{property}")
                except RequestError as error:
                    if error.passing:
                        raise
                    continue
                members = [{part: item[type].get(part) for part in ("object", "id", "name")} for item in items]
                if settled:
                    self._cache.set(key, members, version)
            values[name] = value_of({"type": type, type: members})
        return values

    def _keep(self, kind: str, id: str, item: Json, *, overrule: bool = False) -> Node:
        try:
            node = node_of(kind, id, item)
        except MALFORMED as error:
            raise RequestError(f"Notion's description of it could not be read ({type(error).__name__})", 200) from None
        earlier = self.nodes.get(id)
        if earlier and not overrule and earlier.edited > node.edited:
            return earlier
        if earlier is None:
            self._note(node)
        self.nodes[id] = node
        return node

    def _note(self, node: Node) -> None:
        self.arrivals.append(node.id)
        self._cache.forget(f"absent {node.kind} {node.id}")
        self.forget_name(node.id)
        if node.kind == "data_source" and node.parent:
            self._sources.setdefault(node.parent.id, []).append(node)

    def _database(self, id: str, below: Node) -> Node | None:
        """Most databases have one data source, of the same title, which then says all there is to know of them.

        That holds while the page around the database is unedited, as deleting the database would edit it.
        """
        if id in self.nodes or below.kind != "data_source":
            return self.glance("database", id)
        implied = Node("database", id, below.title, below.grandparent, sources=(below.id,))
        parent = self._parent(implied)
        around = self.nodes.get(parent.id) if parent else None
        if around is None or below.trashed or not around.settled_by(self.api.now()):
            return self.glance("database", id) or implied
        key, version = f"plain {id}", digest(around.edited, [(one.id, one.title) for one in self._sources.get(id, ())])
        if self._cache.get(key, version):
            return self.nodes.setdefault(id, implied)
        database = self.glance("database", id)
        if database and replace(database, url="") == implied:
            self._cache.set(key, True, version)
        return database or implied

    def _parent(self, node: Node) -> Parent | None:
        if not node.parent or node.parent.kind != "block":
            return node.parent
        holder = self.holders.get(node.id)
        return self._host(node.parent.id) or (Parent("page", holder) if holder else None)

    def _host(self, block: str) -> Parent | None:
        """The page that a block is on. Moving a block edits its page, so the answer holds while that is unedited."""
        if block not in self._hosts and (known := self._cache.get(f"host {block}")):
            page = self.glance("page", known[0])
            if page and page.edited.isoformat() == known[1]:
                self._hosts[block] = Parent("page", page.id)
        if block in self._hosts:
            return self._hosts[block]
        asked_at = self.api.now()
        climbed: list[str] = []
        parent: Parent | None = Parent("block", block)
        while parent and parent.kind == "block" and parent.id not in self._hosts and len(climbed) < MAX_DEPTH:
            climbed.append(parent.id)
            parent = self._above_block(parent.id)
        host = self._hosts.get(parent.id) if parent and parent.kind == "block" else parent
        self._hosts.update(dict.fromkeys(climbed, host))
        if host and host.kind == "page" and (page := self.glance("page", host.id)) and page.settled_by(asked_at):
            for id in climbed:
                self._cache.set(f"host {id}", [page.id, page.edited.isoformat()])
        return host

    def _above_block(self, id: str) -> Parent | None:
        if self._cache.get(f"absent block {id}"):
            return None
        try:
            return parent_of(self.api.get(f"blocks/{id}").get("parent"))
        except RequestError as error:
            if error.passing:
                raise
            self._cache.set(f"absent block {id}", True)
            return None

    def _title(self, kind: str, id: str) -> str:
        node = self.glance(kind, id)
        return node.title or "Untitled" if node and not node.trashed else ""

    def _user_name(self, id: str) -> str:
        try:
            return str(self.api.get(f"users/{id}").get("name") or "") if self._may_read_users else ""
        except RequestError as error:
            self._may_read_users = error.status != 403
            raise
