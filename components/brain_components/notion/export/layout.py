"""Finds each page's parent, in any of the three ways that an export lays out its folders."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable

from brain_components.notion.export.archive import Location
from brain_components.notion.export.matching import databases_of
from brain_components.notion.export.names import name_key, parse_folder
from brain_components.notion.export.outline import Node
from brain_components.notion.export.survey import Survey

_DEEPEST = 64
# What may set apart the folders of siblings with one title: the two ends of the id, or a count.
_SUFFIX = re.compile(r" (?:([0-9a-f]{4})-([0-9a-f]{4})|\(\d+\)|\d+)$")


class Layout:
    """The tree of an export. A folder that names a page which has no file adds a node to the survey."""

    def __init__(self, survey: Survey) -> None:
        self._nodes = survey.nodes
        self.parents: dict[str, str] = {}
        self._by_stem: defaultdict[tuple[Location, str], dict[str, Node]] = defaultdict(dict)
        self._by_ends: dict[tuple[Location, str], str] = {}
        self._linkers: defaultdict[tuple[Location, str], list[Node]] = defaultdict(list)
        self._row_owners: dict[tuple[Location, str, str], str] = {}
        self._index(survey)
        for node in list(self._nodes.values()):
            self._place(node)
        is_flat = not any(self._nodes[id].host is None for id in self.parents)
        self._place_listed_rows()
        if is_flat:
            self._place_flat(survey)

    def ancestors(self, id: str) -> list[Node]:
        """The pages and databases above this one, outermost first."""
        chain = {id: None}
        while (parent := self.parents.get(id)) and parent not in chain and len(chain) <= _DEEPEST:
            chain[parent] = None
            id = parent
        return [self._nodes[above] for above in reversed(chain)][:-1]

    def owner(self, folder: Location, child: Node | None = None) -> str | None:
        """The page or database whose folder this is or lies in. A teamspace's folder has none."""
        while folder:
            title, id = parse_folder(folder[-1])
            if id and id not in self._nodes:
                self._nodes[id] = Node(id, title, folder[:-1])
                self._place(self._nodes[id])
            id = id or self._sibling(folder[:-1], name_key(title), child)
            if id and not (child and id == child.id):
                return id
            folder = folder[:-1]
        return None

    def _index(self, survey: Survey) -> None:
        for member, name in survey.named:
            self._by_stem[member.path[:-1], name_key(name.stem)][name.id] = self._nodes[name.id]
            self._by_ends[member.path[:-1], name.id[:4] + name.id[-4:]] = name.id
        for node in self._nodes.values():
            for id in (*node.outline.block_links, *node.outline.links):
                self._linkers[node.folder, id].append(node)
            for row in node.table.rows if node.table else ():
                self._row_owners.setdefault((node.folder, name_key(node.title), name_key(row.title)), node.id)

    def _place(self, node: Node) -> None:
        if parent := node.host or self.owner(node.folder, node):
            self.parents[node.id] = parent

    def _sibling(self, folder: Location, stem: str, child: Node | None) -> str | None:
        """The owner of a folder that has no id in its name. Titles repeat, so the child may have to tell."""
        candidates = self._by_stem.get((folder, stem), {})
        if not candidates and (suffix := _SUFFIX.search(stem)):
            if suffix[1] and (id := self._by_ends.get((folder, suffix[1] + suffix[2]))):
                return id
            stem = stem[: suffix.start()]
            candidates = self._by_stem.get((folder, stem), {})
        if child and len(candidates) != 1:
            if candidates and (id := self._row_owners.get((folder, stem, name_key(child.title)))):
                return id
            for linker in self._linkers.get((folder, child.id), ()):
                if linker.id in candidates or (not candidates and child.id in linker.outline.block_links):
                    return linker.id
        return next(iter(candidates), None)

    def _place_listed_rows(self) -> None:
        """An HTML table names its rows. Views name them too, so the database with a file of its own goes first."""
        for database in sorted(self._nodes.values(), key=lambda node: (node.host is not None, -len(node.listed))):
            for row in database.listed:
                if row.id and row.id in self._nodes and row.id != database.id:
                    parent = self.parents.get(row.id)
                    if parent is None or not self._nodes[parent].is_database:
                        self.parents[row.id] = database.id

    def _place_flat(self, survey: Survey) -> None:
        for id, parent in survey.sitemap.parents.items() if survey.sitemap else ():
            if id in self._nodes and parent in self._nodes:
                self.parents.setdefault(id, parent)
        free = [node for node in self._nodes.values() if node.id not in self.parents and not node.is_database]
        self.parents.update(databases_of(free, [node for node in self._nodes.values() if node.table]))

        # A subpage's link is a block of its own. So is a link back to the parent, hence the search from the top down.
        linked = {id for node in self._nodes.values() for id in node.outline.block_links if id != node.id}
        below: defaultdict[str, list[str]] = defaultdict(list)
        for id, parent in self.parents.items():
            below[parent].append(id)
        tops = [node for node in self._nodes.values() if node.id not in self.parents]
        seen: set[str] = set()
        self._descend((node.id for node in tops if node.id not in linked), below, seen)
        for node in sorted(tops, key=lambda node: -len(node.outline.block_links)):
            if node.id not in seen:
                self._descend([node.id], below, seen)

    def _descend(self, tops: Iterable[str], below: dict[str, list[str]], seen: set[str]) -> None:
        waiting = deque(tops)
        seen.update(waiting)
        while waiting:
            parent = waiting.popleft()
            for id in (*below.get(parent, ()), *self._nodes[parent].outline.block_links):
                if id in self._nodes and id not in seen and self.parents.setdefault(id, parent) == parent:
                    seen.add(id)
                    waiting.append(id)
