"""Describes a brain from its catalog alone, so that it answers at once, even during an index run."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from brain.catalog import Catalog
from brain.pipelines.library import GraphLibrary
from brain.results import SourceInfo, Status
from brain.settings import Settings
from brain.sources import registry


def describe_sources(catalog: Catalog) -> list[SourceInfo]:
    counts = catalog.documents.count_by_source()
    tags = {"ignore_tags": ignored} if (ignored := catalog.left_out.tags()) else {}
    return [
        SourceInfo(
            s.location, s.kind, counts.get(s.id, 0), s.synced, s.options | tags, registry.get(s.kind).label(s.location)
        )
        for s in catalog.sources.all()
    ]


def describe(settings: Settings, catalog: Catalog, graphs: GraphLibrary) -> Status:
    totals = catalog.index_state.totals()
    return Status(
        home=str(settings.home),
        documents=totals.documents,
        chunks=totals.chunks,
        without_vectors=totals.without_vectors,
        waiting=len(catalog.index_state.outdated()),
        sources=describe_sources(catalog),
        models={**(catalog.database.fact("encoders") or {}), "chat": settings.get("OLLAMA_MODEL")},
        swaps=[*graphs.active_swaps()],
        bytes={
            "catalog": _disk_usage(settings.home.glob(f"{settings.catalog_file.name}*")),
            "index": _disk_usage(settings.index_folder.rglob("*")),
        },
        skipped=catalog.sources.problems("skipped"),
        failed=[*catalog.sources.problems("failed"), *catalog.index_state.refusals()],
    )


def _disk_usage(files: Iterable[Path]) -> int:
    """The store's files are sparse, so where the system tells, count the blocks in use."""
    total = 0
    with suppress(FileNotFoundError):
        for status in (file.stat() for file in files):
            total += min(status.st_size, getattr(status, "st_blocks", status.st_size) * 512)
    return total
