"""Finds the pages to sync, and those that are gone.

Search is no inventory, so it is joined with a query of every data source, the children that pages name, and a direct
look at each known page that none of these showed.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from brain_components.errors import NotionError, Problem
from brain_components.notion.ids import last_id, page_url
from brain_components.notion.live import advice, listing
from brain_components.notion.live.api import Json, RequestError
from brain_components.notion.live.crawl import Crawl, Failure, Skip
from brain_components.notion.live.inline import Child
from brain_components.notion.live.nodes import Node
from brain_components.notion.live.workspace import Workspace

# When search shows nothing, this many known pages are tried before concluding that nothing is shared.
_PROBES = 10


class Discovery:
    def __init__(self, workspace: Workspace, crawl: Crawl) -> None:
        self._workspace = workspace
        self._crawl = crawl
        self._found: list[Node] = []
        self._problems: list[Skip | Failure] = []
        self._reported: set[str] = set()
        self._in_scope: set[str] = set()
        self._deleted: set[str] = set()
        self._not_found: set[str] = set()
        self._excluded: set[str] = set()
        self._beyond_roots: set[str] = set()
        self._complete = True
        self._roots_found = True
        self._counting = True

    def start(self) -> None:
        """List the workspace. Raises `NotionError` if none of it can be read."""
        for id, state in self._crawl.known.items():
            self._workspace.holders.update({child.id: id for child in state.children})
        for kind in ("page", "data_source"):
            try:
                self._take(listing.search(self._workspace.api, {"property": "object", "value": kind}))
            except RequestError as error:
                if not self._workspace.nodes and not isinstance(error, listing.IncompleteError):
                    raise NotionError(
                        advice.unreachable(self._workspace.api.base_url, str(error), error.status)
                    ) from None
                self._incomplete("notion", f"the search for {kind.replace('_', ' ')}s", error)
        self._find_roots()
        if (
            self._complete
            and not self._workspace.nodes
            and not any(map(self._look, islice(self._crawl.known, _PROBES)))
        ):
            raise NotionError(advice.NOTHING_SHARED)
        self._explore()
        if self._complete:
            for id in self._crawl.known:
                if id not in self._workspace.nodes:
                    self._look(id)
                    self._explore()
            if self._crawl.known and self._not_found.issuperset(self._crawl.known):
                raise NotionError(advice.ALL_GONE)
        self._counting = False

    def follow(self, page: Node, children: tuple[Child, ...]) -> None:
        for child in children:
            self._workspace.holders[child.id] = page.id
            if child.id in self._beyond_roots:
                self._workspace.arrivals.append(child.id)
            if child.id in self._crawl.exclude:
                continue
            if child.kind == "page":
                self._look(child.id)
            else:
                self._follow_database(page, child)

    def take_pages(self) -> list[Node]:
        """The pages in scope that were found since the last call."""
        self._explore()
        found, self._found = self._found, []
        return found

    def take_problems(self) -> list[Skip | Failure]:
        problems, self._problems = self._problems, []
        return problems

    def vanished(self, id: str, *, trashed: bool) -> None:
        """A page that was never seen alive may merely not be shared, so only the trash hides an export's copy."""
        if not trashed:
            self._not_found.add(id)
        if id in self._crawl.known or (trashed and id in self._crawl.held_elsewhere):
            self._deleted.add(id)

    def finish(self) -> None:
        """Tell the crawl what to remove."""
        if self._complete:
            self._search_trash()
            self._crawl.deleted = self._deleted
            # A mistyped root must not cost the user the pages that the right one holds.
            self._crawl.outside = self._excluded | (self._beyond_roots if self._roots_found else set())

    def _take(self, items: Iterator[Json]) -> None:
        for item in items:
            try:
                self._workspace.add(item)
            except RequestError as error:
                self._fail(last_id(str(item.get("id"))) or "", error)
                self._complete = self._complete and item.get("object") == "page"
            self._count()

    def _count(self) -> None:
        if self._counting:
            self._crawl.progress("listing", len(self._workspace.nodes), None)

    def _find_roots(self) -> None:
        missing = []
        for id in self._crawl.roots:
            try:
                root = self._workspace.identify(id)
            except RequestError as error:
                self._incomplete(page_url(id), "this root", error)
                continue
            if root is None:
                missing.append(id)
            elif root.trashed:
                self._problems.append(Skip(Problem(page_url(id), "this root is in Notion's trash")))
        if missing and len(missing) == len(self._crawl.roots):
            raise NotionError(f"{advice.not_found(missing[0])} Or choose another --root, or --everything.")
        for id in missing:
            self._roots_found = False
            reason = f"this root is deleted or not shared. {advice.SHARE}, or name the roots again without it"
            self._problems.append(Failure(Problem(page_url(id), reason)))

    def _explore(self) -> None:
        workspace = self._workspace
        # Children are followed last, when the listings have shown most of them and spared a request for each.
        pages: list[Node] = []
        while workspace.arrivals or pages:
            if not workspace.arrivals:
                page = pages.pop()
                self._found.append(page)
                if state := self._crawl.known.get(page.id):
                    self.follow(page, state.children)
            elif (node := workspace.nodes.get(workspace.arrivals.popleft())) and self._admit(node):
                if node.kind == "page":
                    pages.append(node)
                else:
                    self._open(node)

    def _admit(self, node: Node) -> bool:
        if node.id in self._in_scope:
            return False
        try:
            lineage = self._workspace.lineage(node)
        except RequestError as error:
            # Without its parents there is no telling whether it is excluded.
            self._fail(node.id, error)
            return False
        self._beyond_roots.discard(node.id)
        if lineage.trashed:
            self.vanished(node.id, trashed=True)
        elif not lineage.ids.isdisjoint(self._crawl.exclude):
            self._excluded.add(node.id)
        elif self._crawl.roots and lineage.ids.isdisjoint(self._crawl.roots):
            self._beyond_roots.add(node.id)
        else:
            self._in_scope.add(node.id)
            self._workspace.forget_name(node.id)
        return node.id in self._in_scope

    def _open(self, node: Node) -> None:
        url, name = page_url(node.parent.id if node.kind == "data_source" and node.parent else node.id), node.title
        try:
            if node.kind == "data_source":
                self._take(listing.rows(self._workspace.api, node.id))
            elif [source for source in node.sources if not self._workspace.glance("data_source", source)]:
                self._skip(url, f'the database "{name}" has a data source that is not shared with the connection')
        except RequestError as error:
            if error.status in (403, 404):
                self._skip(url, f'the rows of the database "{name}" are not shared with the connection')
            else:
                self._incomplete(url, f'the database "{name}"', error)

    def _follow_database(self, page: Node, child: Child) -> None:
        workspace, url = self._workspace, page_url(child.id)
        try:
            if (child.source and workspace.glance("data_source", child.source)) or workspace.glance(
                "database", child.id
            ):
                return
        except RequestError as error:
            if error.passing:
                self._incomplete(url, f'a database in "{page.title}"', error)
                return
        self._skip(url, f'a database in "{page.title}" is a linked view or is not shared; share its source to index it')

    def _look(self, id: str) -> Node | None:
        try:
            node = self._workspace.lookup("page", id)
        except RequestError as error:
            self._fail(id, error)
            return None
        if node is None:
            self.vanished(id, trashed=False)
        self._count()
        return node

    def _search_trash(self) -> None:
        workspace = self._workspace
        unseen = {id: above for id, above in self._crawl.held_elsewhere.items() if id not in workspace.nodes}
        if not unseen:
            return
        trashed: set[str | None] = set()
        # Nothing depends on this being complete: what it misses stays as the export has it.
        with suppress(RequestError):
            for item in listing.search(workspace.api, {"in_trash": True}):
                if item.get("in_trash"):
                    trashed.add(last_id(str(item.get("id"))))
                    if item.get("object") == "data_source":
                        trashed.add(last_id(str(item.get("parent"))))
        for id, above in unseen.items():
            if id in trashed:
                self._deleted.add(id)
            elif not trashed.isdisjoint(above):
                # It may have been moved out before its old parent was deleted.
                with suppress(RequestError):
                    if (node := workspace.glance("page", id)) and workspace.lineage(node).trashed:
                        self._deleted.add(id)

    def _incomplete(self, source: str, what: str, error: RequestError) -> None:
        self._complete = False
        reason = f"the listing of {what} is incomplete ({error}), so no page was removed; sync again"
        self._problems.append(Failure(Problem(source, reason)))

    def _fail(self, id: str, error: RequestError) -> None:
        if id not in self._reported:
            self._reported.add(id)
            self._problems.append(Failure(Problem(page_url(id), str(error))))

    def _skip(self, url: str, reason: str) -> None:
        if url not in self._reported:
            self._reported.add(url)
            self._problems.append(Skip(Problem(url, reason)))
