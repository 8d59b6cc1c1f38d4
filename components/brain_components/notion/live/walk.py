"""The order of a crawl: check the token, list, refresh what is unchanged, read the rest, confirm what is gone."""

import heapq
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from brain_components.errors import NotionError, Problem
from brain_components.notion.live import advice
from brain_components.notion.live.api import PERSON, NotionApi, RequestError
from brain_components.notion.live.comments import may_read_comments
from brain_components.notion.live.crawl import Crawl, Event, Failure, Skip, Visit
from brain_components.notion.live.discovery import Discovery
from brain_components.notion.live.downloads import Downloader
from brain_components.notion.live.nodes import Node
from brain_components.notion.live.page_sync import Need, Options, PageReader
from brain_components.notion.live.properties import MALFORMED
from brain_components.notion.live.workspace import Workspace

logger = logging.getLogger(__name__)

# A first sync that is forbidden this many pages, and allowed none, lacks the capability.
_FORBIDDEN_PAGES = 5


class Walk:
    def __init__(self, api: NotionApi, downloader: Downloader, crawl: Crawl, options: Options) -> None:
        self._api = api
        self._downloader = downloader
        self._crawl = crawl
        self._options = options
        self._workspace = Workspace(api, crawl.memo)
        self._discovery = Discovery(self._workspace, crawl)
        self._queue: list[tuple[Need, float, str]] = []
        self._read = self._failed = self._forbidden = 0

    def events(self) -> Iterator[Event]:
        self._check_workspace()
        pages = self._one_page(self._crawl.page) if self._crawl.page else self._all_pages()
        if pages and self._options.comments and not may_read_comments(self._api, pages[0].id):
            self._options = replace(self._options, comments=False)
            yield Failure(Problem("notion", f"pages were read without comments. {advice.READ_COMMENTS}"))
        reader = PageReader(self._workspace, self._crawl, self._options, self._downloader)
        while True:
            for page in pages:
                yield from self._consider(page, reader)
            yield from self._discovery.take_problems()
            if self._queue and self._read != self._crawl.max_pages:
                self._report()
                if next_page := self._workspace.nodes.get(heapq.heappop(self._queue)[2]):
                    yield from self._read_page(next_page, reader)
            elif not pages:
                break
            pages = [] if self._crawl.page else self._discovery.take_pages()
        if self._read or self._failed:
            self._report()
        self._crawl.left = len(self._queue)
        if not self._crawl.page:
            self._discovery.finish()

    def _check_workspace(self) -> None:
        bot = self._api.bot()
        before, now = self._crawl.workspace_id, bot.get("workspace_id")
        # To another workspace's token every known page is a 404, which would pass for its deletion.
        if (
            self._crawl.known
            and before
            and now
            and before != now
            and before.startswith(PERSON) == now.startswith(PERSON)
        ):
            raise NotionError(advice.other_workspace(str(bot.get("workspace_name") or "unnamed")))
        self._crawl.workspace_id = now or before

    def _all_pages(self) -> list[Node]:
        self._discovery.start()
        return self._discovery.take_pages()

    def _one_page(self, id: str) -> list[Node]:
        crawl = self._crawl
        try:
            page = self._workspace.identify(id)
            lineage = self._workspace.lineage(page) if page else None
        except RequestError as error:
            raise NotionError(f"Cannot read the page {id}: {_explained(error)}.") from None
        if page and page.kind != "page":
            raise NotionError(
                f'"{page.title}" is a database, not a page. Name one of its rows, or sync it with --root.'
            )
        if not page or not lineage or lineage.trashed:
            if id not in crawl.known and not (page and id in crawl.held_elsewhere):
                raise NotionError(f'"{page.title}" is in Notion\'s trash.' if page else advice.not_found(id))
            crawl.deleted = {id}
            return []
        if not lineage.ids.isdisjoint(crawl.exclude):
            raise NotionError(f'"{page.title}" is excluded from the sync. Change --exclude, or use --everything.')
        if crawl.roots and lineage.ids.isdisjoint(crawl.roots):
            crawl.notice(f'"{page.title}" is under none of the roots, so the next full sync removes it.')
        return [page]

    def _consider(self, page: Node, reader: PageReader) -> Iterable[Event]:
        page = self._workspace.nodes.get(page.id, page)
        try:
            state = self._crawl.known.get(page.id)
            if state and state.edited > page.edited.timestamp():
                # Search lags, and must not bring back the properties of an earlier version.
                if not (current := self._still_there(page)):
                    return ()
                page = current
            need = reader.need(page)
            if need is None and (events := reader.refresh(page)):
                return events
        except (RequestError, *MALFORMED) as error:
            return [_failure(page, error)]
        # Recent edits come first. Pages that are read only to make sure take turns.
        order = state.read if state and need is Need.UNSURE else -page.edited.timestamp()
        heapq.heappush(self._queue, (Need.CHANGED if need is None else need, order, page.id))
        return ()

    def _read_page(self, page: Node, reader: PageReader) -> Iterator[Event]:
        try:
            events = reader.read(page)
        except (RequestError, *MALFORMED) as error:
            self._failed += 1
            yield from self._unreadable(page, error)
            return
        self._read += 1
        for event in events:
            yield event
            if isinstance(event, Visit) and not self._crawl.page:
                self._discovery.follow(page, event.state.children)

    def _unreadable(self, page: Node, error: Exception) -> Iterator[Event]:
        status = error.status if isinstance(error, RequestError) else None
        self._forbidden += status == 403
        if self._forbidden == _FORBIDDEN_PAGES and not self._read and not self._crawl.known:
            raise NotionError(f"Notion lists the pages but forbids reading them. {advice.READ_CONTENT}.")
        try:
            if status == 404 and not self._still_there(page):
                if page.id not in self._crawl.known:
                    yield Skip(Problem(page.url, "Notion lists this page, but it is deleted or not shared"))
                return
        except RequestError as second:
            error = second
        yield _failure(page, error)

    def _still_there(self, page: Node) -> Node | None:
        current = self._workspace.retrieve("page", page.id)
        if current and not self._workspace.lineage(current).trashed:
            return current
        self._discovery.vanished(page.id, trashed=current is not None)
        return None

    def _report(self) -> None:
        waiting, limit = len(self._queue), self._crawl.max_pages
        done = self._read + self._failed
        self._crawl.progress("reading", done, done + (waiting if limit is None else min(waiting, limit - self._read)))


def _failure(page: Node, error: Exception) -> Failure:
    logger.debug("Could not read the page %s", page.id, exc_info=error)
    return Failure(Problem(page.url, f'"{page.title or "Untitled"}" could not be read: {_explained(error)}'))


def _explained(error: Exception) -> str:
    if not isinstance(error, RequestError):
        return f"Notion's reply had an unexpected shape ({type(error).__name__}); run with --debug for more"
    return f"{error}. {advice.READ_CONTENT}" if error.status == 403 else str(error)
