"""The component that reads a Notion workspace."""

import logging
from collections.abc import Callable, Generator
from contextlib import closing
from time import monotonic
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream
from haystack.utils import Secret

from brain_components.errors import NotionError, Problem
from brain_components.events import NOTICE, NOTION_PROGRESS
from brain_components.notion.live import advice
from brain_components.notion.live.api import NotionApi
from brain_components.notion.live.crawl import Crawl, CrawlReport, CrawlRequest, Event, Failure, SavedPages, Skip, Visit
from brain_components.notion.live.downloads import Downloader
from brain_components.notion.live.page_sync import Options
from brain_components.notion.live.ttl_cache import TtlCache
from brain_components.notion.live.walk import Walk

logger = logging.getLogger(__name__)

_TOKEN = Secret.from_env_var("NOTION_TOKEN")
_BATCH_BYTES = 16_000_000
# The most work that an interrupted sync has to repeat.
_BATCH_SECONDS = 2
_CHECK_TIMEOUT = 10


@component
class NotionFetcher:
    """Reads the pages and database rows that are shared with a Notion connection, as Markdown documents.

    ```python
    result = NotionFetcher(file_types=[".pdf"]).run()
    pages, pdfs = result["documents"], result["files"]
    ```

    With no input it reads everything. Given a `Crawl`, it reads what changed, one batch a run. A page that cannot be
    read is listed in `failed`; `NotionError` is raised only when the workspace as a whole cannot be.

    :param requests_per_second: None means 3, Notion's limit, and no pacing for a `base_url` on this machine.
    :param file_types: The extensions of the attachments to download when there is no `Crawl` to choose them.
    :param file_hosts: Patterns of host names to download attachments from, besides Notion's known storage.
    :param max_retries: For a passing fault. Being told to slow down does not count as one.
    :param saved_pages: Spares a request for a known page of which only the properties changed.
    """

    def __init__(
        self,
        token: Secret = _TOKEN,
        *,
        base_url: str | None = None,
        requests_per_second: float | None = None,
        include_transcripts: bool = False,
        include_comments: bool = False,
        file_types: list[str] | None = None,
        file_hosts: list[str] | None = None,
        batch_size: int = 50,
        timeout: float = 60,
        max_retries: int = 5,
        saved_pages: SavedPages | None = None,
    ) -> None:
        if not isinstance(token, Secret):
            raise TypeError("token must be a Secret, such as {type: env_var, env_vars: [NOTION_TOKEN], strict: true}.")
        if requests_per_second is not None and requests_per_second <= 0:
            raise ValueError("requests_per_second must be above 0, or null.")
        if batch_size < 1 or timeout <= 0 or max_retries < 0:
            raise ValueError("batch_size and timeout must be above 0, and max_retries at least 0.")
        if isinstance(file_types, str) or isinstance(file_hosts, str):
            raise TypeError("file_types and file_hosts must be lists.")
        self.token = token
        self.base_url = base_url
        self.requests_per_second = requests_per_second
        self.include_transcripts = include_transcripts
        self.include_comments = include_comments
        self.file_types = file_types
        self.file_hosts = file_hosts
        self.batch_size = batch_size
        self.timeout = timeout
        self.max_retries = max_retries
        self.saved_pages = saved_pages
        self._crawls: dict[str, Crawl] = {}

    @component.output_types(
        documents=list[Document],
        files=list[ByteStream],
        skipped=list[Problem],
        failed=list[Problem],
        report=CrawlReport,
    )
    def run(
        self, crawl: Crawl | None = None, crawl_id: str | None = None, request: CrawlRequest | None = None
    ) -> dict[str, Any]:
        """A `request` begins a crawl under `crawl_id`, and the id alone gets its next batch. Finish with `end`."""
        if crawl_id is not None:
            if request:
                self._begin(crawl_id, request)
            if crawl_id not in self._crawls:
                raise NotionError(f"No crawl has the id {crawl_id!r}. Begin it with a request.")
            return {**self._batch(self._crawls[crawl_id]), "report": CrawlReport.of(self._crawls[crawl_id])}
        if crawl is not None:
            return self._batch(crawl)
        endings = tuple(f".{ending.lower().lstrip('.')}" for ending in self.file_types or ())
        crawl = Crawl(wants_file=lambda file: file.name.lower().endswith(endings), notice=logger.warning)
        outputs = _no_outputs()
        with closing(crawl):
            while not crawl.finished:
                for socket, members in self._batch(crawl).items():
                    outputs[socket] += members
        return outputs

    def end(self, crawl_id: str) -> dict[str, list[Any]] | None:
        """Close a crawl, finished or not, and return the `cache` for the next request. None if it never began."""
        if (crawl := self._crawls.pop(crawl_id, None)) is None:
            return None
        crawl.close()
        return crawl.memo.to_dict()

    def workspace_name(self) -> str:
        """Check the token with a single request. Raises `NotionError` with the remedy."""
        with closing(self._connect(min(self.timeout, _CHECK_TIMEOUT), logger.warning)) as api:
            return str(api.bot(patient=False).get("workspace_name") or "an unnamed workspace")

    def _begin(self, crawl_id: str, request: CrawlRequest) -> None:
        self.end(crawl_id)
        crawl = Crawl(**request.fields, memo=TtlCache(request.cache), wants_file=request.wants_file)
        crawl.progress = NOTION_PROGRESS.get() or crawl.progress
        crawl.notice = NOTICE.get() or logger.warning
        if self.saved_pages:
            crawl.saved_text = self.saved_pages.text
        self._crawls[crawl_id] = crawl

    def _batch(self, crawl: Crawl) -> dict[str, list[Any]]:
        outputs, size, started = _no_outputs(), 0, monotonic()
        crawl.visits, crawl.refused_files = [], {}
        events = crawl.events = crawl.events or self._events(crawl)
        try:
            for event in events:
                size += _sort(event, outputs, crawl)
                full = len(outputs["documents"]) >= self.batch_size or size >= _BATCH_BYTES
                # A document and its visit, which follows it, belong in one batch.
                if not isinstance(event, Document) and (full or monotonic() - started > _BATCH_SECONDS):
                    return outputs
        except NotionError as error:
            if not crawl.visits and not any(outputs.values()):
                raise
            # What was read is handed over first, so that the next sync does not have to read it again.
            crawl.events = _raising(error)
            return outputs
        crawl.finished = True
        return outputs

    def _events(self, crawl: Crawl) -> Generator[Event, None, None]:
        options = Options(
            transcripts=self.include_transcripts if crawl.transcripts is None else crawl.transcripts,
            comments=self.include_comments if crawl.comments is None else crawl.comments,
            file_hosts=tuple(self.file_hosts or ()),
        )
        with closing(self._connect(self.timeout, crawl.notice)) as api, closing(Downloader(self.timeout)) as downloader:
            yield from Walk(api, downloader, crawl, options).events()

    def _connect(self, timeout: float, notice: Callable[[str], None]) -> NotionApi:
        try:
            token = self.token.resolve_value()
        except ValueError:
            raise NotionError(advice.NO_TOKEN) from None
        return NotionApi(
            str(token or "").strip(),
            base_url=self.base_url,
            requests_per_second=self.requests_per_second,
            timeout=timeout,
            max_retries=self.max_retries,
            notice=notice,
        )


def _no_outputs() -> dict[str, list[Any]]:
    return {"documents": [], "files": [], "skipped": [], "failed": []}


def _sort(event: Event, outputs: dict[str, list[Any]], crawl: Crawl) -> int:
    """Put an event where it belongs, and return its size."""
    match event:
        case Document():
            outputs["documents"].append(event)
            return len(event.content or "")
        case ByteStream():
            outputs["files"].append(event)
            return len(event.data)
        case Visit():
            crawl.visits.append(event)
        case Failure():
            outputs["failed"].append(event.problem)
        case Skip():
            outputs["skipped"].append(event.problem)
            if event.attachment:
                crawl.refused_files[event.attachment] = event.problem.reason
    return 0


def _raising(error: NotionError) -> Generator[Event, None, None]:
    yield from ()
    raise error
