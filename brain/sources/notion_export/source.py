"""Syncs a Notion export, zipped or unpacked."""

from contextlib import closing
from dataclasses import astuple
from pathlib import Path
from typing import Any

from brain.archive import brain_in
from brain.catalog.documents import Entry
from brain.errors import GraphError, NotFoundError, UnreadableError
from brain.events import Progress
from brain.pipelines.definition import fingerprint
from brain.pipelines.graph import Graph
from brain.sources.base import SyncRun
from brain.sources.notion_export.attachments import sync_attachments
from brain.sources.notion_export.replacement import Extent, replace_earlier
from brain.sources.notion_export.rows import identify_rows, known_rows
from brain.sources.pictures import pictures_by_page
from brain_components.errors import Problem, TemporaryProblem
from brain_components.events import NOTION_PROGRESS, listening
from brain_components.notion.export.contents import OpenedExport
from brain_components.notion.export.folders import export_signature
from brain_components.notion.export.reader import NotionExportReader

# Raise this when the reader changes what it makes of the same export; every export is then read again.
_READER_VERSION = 2


def sync(run: SyncRun) -> None:
    path = Path(run.source.location)
    if not path.exists():
        raise NotFoundError(
            f"{path} is missing, so its pages were kept. Put it back, index a newer export, "
            "or forget it with `brain sources remove`."
        )
    # The uploads inside it would pass for a newer export, and take the place of the real ones.
    if path.is_file() and brain_in(path) is not None:
        raise UnreadableError(
            f"{path} is a backup of a brain, not an export. To bring it back, use `brain restore FILE`."
        )
    graph = run.graph("ingest_export")
    config_hash = fingerprint(
        _READER_VERSION, graph.definition.components, graph.definition.connections, run.files.config_hash
    )
    signature = export_signature(path)
    state = run.source.state
    if signature and not run.refetch and (state.get("stamp"), state.get("recipe")) == (signature, config_hash):
        run.skipped.extend(Problem(*problem) for problem in state["skipped"])
        run.failed.extend(Problem(*problem) for problem in state["failed"])
        return

    def surveyed(_stage: str, done: int, total: int | None) -> None:
        run.progress(Progress("Checking the export", done, total, "files"))

    reader = next((one for _, one in graph.pipeline.walk() if isinstance(one, NotionExportReader)), None)
    if reader is None:
        raise _no_reader(graph)
    with closing(reader), listening(NOTION_PROGRESS, surveyed):
        export, extent, present = _sync_pages(run, graph, reader)
        present |= sync_attachments(run, export)

    copies = run.catalog.copies(run.source)
    with run.catalog.database.transaction():
        known = known_rows(run.catalog)
        if export.fully_listed:
            absent = {id: state for id, state in copies.states().items() if id not in present}
            copies.remove(id for id, state in absent.items() if export.unread.isdisjoint((id, state.get("table"))))
        identify_rows(run.catalog, known)
        notices = replace_earlier(run, export, present) if export.fully_listed else []
        if any(isinstance(problem, TemporaryProblem) for problem in (*run.skipped, *run.failed)):
            config_hash = ""
        problems = {"skipped": [*map(astuple, run.skipped)], "failed": [*map(astuple, run.failed)]}
        run.catalog.sources.set_state(
            run.source, {**extent.to_state(), **problems, "stamp": signature, "recipe": config_hash}
        )
    for notice in notices:
        run.notice(notice)


def _sync_pages(run: SyncRun, graph: Graph, reader: NotionExportReader) -> tuple[OpenedExport, Extent, set[str]]:
    """Save every page. The first run of the graph checks the whole export, so a bad one changes nothing."""
    outputs = graph.run({"export": run.location, "start": 0})
    if (export := reader.opened) is None:
        raise _no_reader(graph)
    coverage = export.coverage()
    extent = Extent.of(coverage)
    # With no signature, a run that is killed is begun again, and a later export can still take this one's place.
    run.catalog.sources.set_state(run.source, extent.to_state())
    copies = run.catalog.copies(run.source)
    present, pictures = set(), pictures_by_page(export.attachments)
    while True:
        run.skipped.extend(outputs.gather("skipped"))
        run.failed.extend(outputs.gather("failed"))
        with run.catalog.database.transaction():
            for document in outputs.gather("documents"):
                # A row with no page lasts as long as its table does.
                above = document.meta.get("parent_ids") or [None]
                state: dict[str, Any] = {} if document.id in coverage.ids else {"table": above[-1]}
                if document.id in pictures:
                    state["pictures"] = pictures[document.id]
                copies.put(Entry(document.id, document.meta, document.content or ""), state)
                present.add(document.id)
        start = outputs.first("next_start")
        run.progress(Progress("Reading the export", start or export.total, export.total, "pages"))
        if start is None:
            return export, extent, present
        outputs = graph.run({"export": run.location, "start": start})


def _no_reader(graph: Graph) -> GraphError:
    return GraphError(f"{graph.definition.file}: an export ingest graph must begin with a NotionExportReader.")
