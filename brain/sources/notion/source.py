"""Syncs a Notion workspace through its API."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

from haystack import Document

from brain.catalog.documents import Entry
from brain.errors import GraphError, NotionError
from brain.events import Progress
from brain.pipelines.definition import fingerprint
from brain.pipelines.graph import Graph, Outputs
from brain.sources import notion_export
from brain.sources.base import SyncRun
from brain.sources.notion.attachments import Attachments, live_copies
from brain.sources.notion_export.rows import identify_rows, known_rows
from brain_components.errors import Problem
from brain_components.notion.ids import last_id, page_id
from brain_components.notion.live.crawl import Crawl, PageState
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
    memo = TtlCache(None if run.refetch or one_page else run.source.state.get("memo"))
    attachments = Attachments(run, {id: state for id, state in states.items() if "attached_to" in state}, memo)
    crawl = Crawl(
        known={id: PageState.from_dict(state) for id, state in states.items() if "attached_to" not in state},
        saved_text=lambda id: entry.text if (entry := copies.get(id)) else None,
        recipe=_config_hash(graph),
        refetch=run.refetch,
        memo=memo,
        workspace_id=run.source.state.get("workspace"),
        held_elsewhere=_exported_pages(run),
        roots=options.get("roots") or (),
        exclude=options.get("exclude") or (),
        page=one_page,
        max_pages=options.get("max_pages"),
        transcripts=options.get("transcripts"),
        comments=options.get("comments"),
        wants_file=attachments.wants,
        max_file_bytes=run.files.max_bytes,
        progress=lambda stage, done, total: run.progress(Progress(_STAGES[stage], done, total, "pages")),
        notice=run.notice,
    )
    state = dict(run.source.state)
    try:
        while not crawl.finished:
            outputs = _run(graph, crawl)
            if state.get("workspace") != crawl.workspace_id:
                state["workspace"] = crawl.workspace_id
                run.catalog.sources.set_state(run.source, state)
            _save(run, crawl, outputs, attachments)
    finally:
        crawl.close()
        identify_rows(run.catalog, known_rows(run.catalog))
        if not one_page:
            run.catalog.sources.set_state(run.source, {**state, "memo": memo.to_dict()})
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
    with closing(Crawl(page=id)) as crawl:
        while not crawl.finished:
            outputs = _run(graph, crawl)
            documents += outputs.gather("documents")
            problems += outputs.gather("failed") + outputs.gather("skipped")
    if entry := _entries(documents, [id]).get(id):
        return entry
    raise NotionError(f"{problems[-1].reason}." if problems else f"{graph.definition.file} dropped the page {id}.")


def workspace_name(graph: Graph) -> str:
    """The name of the workspace that the token opens."""
    for _, instance in graph.pipeline.walk():
        if isinstance(instance, NotionFetcher):
            return instance.workspace_name()
    raise _no_fetcher(graph)


def _run(graph: Graph, crawl: Crawl) -> Outputs:
    outputs = graph.run({"crawl": crawl})
    if crawl.events is None and not crawl.finished:
        raise _no_fetcher(graph)
    return outputs


def _no_fetcher(graph: Graph) -> GraphError:
    return GraphError(f"{graph.definition.file}: a Notion ingest graph must begin with a NotionFetcher.")


def _save(run: SyncRun, crawl: Crawl, outputs: Outputs, attachments: Attachments) -> None:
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

    components = {name: essential(spec) for name, spec in graph.definition.components.items()}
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
