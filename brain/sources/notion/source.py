"""Syncs a Notion workspace through its API."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import uuid4

from haystack import Document

from brain.catalog.documents import Entry
from brain.errors import GraphError, NotionError
from brain.events import Progress
from brain.pipelines.definition import fingerprint
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.indexing_defaults import without_caches
from brain.sources import notion_export
from brain.sources.base import SyncRun
from brain.sources.notion.attachments import SKIPPED, Attachments, live_copies
from brain.sources.notion_export.rows import identify_rows, known_rows
from brain_components.errors import Problem
from brain_components.events import NOTICE, NOTION_PROGRESS, listening
from brain_components.notion.ids import last_id, page_id
from brain_components.notion.live.crawl import CrawlReport, CrawlRequest, PageState
from brain_components.notion.live.fetcher import NotionFetcher
from brain_components.notion.live.ttl_cache import TtlCache

_STAGES = {"listing": "Listing Notion", "reading": "Reading Notion"}
# These change how Notion is reached and never what a page says. The crawl itself watches the last two.
_NOT_IN_CONFIG_HASH = (
    *("token", "base_url", "requests_per_second", "max_retries", "file_types"),
    *("include_transcripts", "include_comments"),
)


def sync(run: SyncRun) -> None:
    graph = run.graph("ingest_notion")
    copies = live_copies(run)
    options, states = run.source.options, copies.states()
    one_page = options.get("page")
    if run.refetch and not one_page:
        # Saved at the start, so that a refetch which is cut short is continued by any later sync.
        with run.catalog.database.transaction():
            for id, saved in states.items():
                copies.set_state(id, {**saved, "recipe": ""})
    # A run for one page has no listing to correct what was remembered, so it asks afresh.
    cache = {} if run.refetch or one_page else run.source.state.get("memo", {})
    skipped_files = TtlCache({key: entry for key, entry in cache.items() if key.startswith(SKIPPED)})
    attachments = Attachments(run, {id: state for id, state in states.items() if "attached_to" in state}, skipped_files)
    fields = {name: options.get(name) for name in ("page", "max_pages", "transcripts", "comments")} | {
        "known": {id: PageState.from_dict(state) for id, state in states.items() if "attached_to" not in state},
        "recipe": _config_hash(graph),
        "refetch": run.refetch,
        "workspace_id": run.source.state.get("workspace"),
        "held_elsewhere": _exported_pages(run),
        "roots": options.get("roots") or (),
        "exclude": options.get("exclude") or (),
        "max_file_bytes": run.files.max_bytes,
    }
    request = CrawlRequest(fields, cache, run.files.file_types, attachments.unwanted())

    def progress(stage: str, done: int, total: int | None) -> None:
        run.progress(Progress(_STAGES[stage], done, total, "pages"))

    state, fetcher, crawl_id = dict(run.source.state), _fetcher(graph), uuid4().hex
    try:
        with listening(NOTION_PROGRESS, progress), listening(NOTICE, run.notice):
            for outputs, crawl in _batches(graph, crawl_id, request):
                if state.get("workspace") != crawl.workspace_id:
                    state["workspace"] = crawl.workspace_id
                    run.catalog.sources.set_state(run.source, state)
                _save(run, crawl, outputs, attachments)
    finally:
        cache = fetcher.end(crawl_id)
        identify_rows(run.catalog, known_rows(run.catalog))
        if not one_page and cache is not None:
            run.catalog.sources.set_state(run.source, {**state, "memo": cache | skipped_files.to_dict()})
    with run.catalog.database.transaction():
        # This also lifts the tombstone of a page that came back from the trash to a place outside the scope.
        copies.remove(crawl.outside)
        copies.bury(crawl.deleted)
    if crawl.left:
        pages = "1 Notion page is" if crawl.left == 1 else f"{crawl.left:,} Notion pages are"
        run.notice(f"{pages} left to read. Run `brain index --notion` again to continue.")


def read_page(graph: Graph, id: str) -> Entry:
    """One page as it is in Notion now. Nothing is saved."""
    documents: list[Document] = []
    problems: list[Problem] = []
    fetcher, crawl_id = _fetcher(graph), uuid4().hex
    try:
        for outputs, _ in _batches(graph, crawl_id, CrawlRequest({"page": id})):
            documents += outputs.gather("documents")
            problems += outputs.gather("failed") + outputs.gather("skipped")
    finally:
        fetcher.end(crawl_id)
    if entry := _entries(documents, [id]).get(id):
        return entry
    raise NotionError(f"{problems[-1].reason}." if problems else f"{graph.definition.file} dropped the page {id}.")


def workspace_name(graph: Graph) -> str:
    """The name of the workspace that the token opens."""
    return _fetcher(graph).workspace_name()


def _fetcher(graph: Graph) -> NotionFetcher:
    for _, instance in graph.pipeline.walk():
        if isinstance(instance, NotionFetcher):
            return instance
    raise _no_fetcher(graph)


def _batches(graph: Graph, crawl_id: str, request: CrawlRequest) -> Iterator[tuple[Outputs, CrawlReport]]:
    outputs = graph.run({"crawl_id": crawl_id, "request": request})
    while (report := outputs.first("report")) is not None:
        yield outputs, report
        if report.finished:
            return
        outputs = graph.run({"crawl_id": crawl_id})
    raise _no_fetcher(graph)


def _no_fetcher(graph: Graph) -> GraphError:
    return GraphError(f"{graph.definition.file}: a Notion ingest graph must begin with a NotionFetcher.")


def _save(run: SyncRun, crawl: CrawlReport, outputs: Outputs, attachments: Attachments) -> None:
    copies = live_copies(run)
    entries = _entries(outputs.gather("documents"), [visit.id for visit in crawl.visits])
    with run.catalog.database.transaction():
        for visit in crawl.visits:
            if entry := entries.get(visit.id):
                copies.put(entry, visit.state.to_dict())
            elif visit.rewritten:
                run.skipped.append(Problem(visit.shared_meta["url"], "the ingest_notion graph dropped it"))
                copies.remove([visit.id])
                continue
            attachments.follow(visit)
    run.skipped.extend(outputs.gather("skipped"))
    run.failed.extend(outputs.gather("failed"))
    attachments.save(outputs.gather("files"), crawl.refused_files)


def _entries(documents: Sequence[Document], ids: Sequence[str]) -> dict[str, Entry]:
    """A component after the fetcher may have given a page a new id, or cut it into parts."""
    parts: dict[str, list[Document]] = {id: [] for id in ids}
    for document in documents:
        id = document.id if document.id in parts else page_id(str(document.meta.get("url")))
        if id in parts:
            parts[id].append(document)
    return {
        id: Entry(id, dict(found[0].meta), "\n\n".join(part.content or "" for part in found))
        for id, found in parts.items()
        if found
    }


def _config_hash(graph: Graph) -> str:
    def essential(spec: Mapping[str, Any]) -> Mapping[str, Any]:
        if not str(spec["type"]).endswith(".NotionFetcher"):
            return spec
        return {name: value for name, value in spec["init_parameters"].items() if name not in _NOT_IN_CONFIG_HASH}

    components = {name: essential(spec) for name, spec in without_caches(graph.definition).items()}
    return fingerprint(components, graph.definition.connections)


def _exported_pages(run: SyncRun) -> dict[str, list[str]]:
    """The pages whose copy that counts is an export's, each with the ids above it."""
    exports = {source.id for source in run.catalog.sources.all(notion_export.KIND)}
    if not exports:
        return {}
    ids = {id for id, (_, source) in run.catalog.documents.revisions().items() if source in exports}
    return {
        entry.id: entry.meta.get("parent_ids", [])
        for entry in run.catalog.documents
        if entry.id in ids and last_id(entry.id) == entry.id and "attached_to" not in entry.meta
    }
