"""Makes one of the brain's own notes searchable at once."""

from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from brain.catalog import Catalog
from brain.errors import BrainError
from brain.events import OnNotice
from brain.indexing.store_writer import StoreWriter
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.settings import Settings
from brain.sources.base import SyncRun
from brain.sources.converter import FileConverter
from brain.sources.files import FOLDER, folder
from brain_components.readers.folder_walk import FoundFile
from brain_components.readers.markdown_reader import MarkdownReader

# Embedding more would keep the user waiting for seconds, so it is left to `brain index` or the service.
_MOST_CHUNKS_TO_EMBED = 64


def record(file: Path, settings: Settings, catalog: Catalog) -> None:
    """Update the catalog alone for one note, which may be gone. It runs no graph, so a node may call it.

    The copy is saved without a config hash, so the next `publish` or `brain index` reads it through the ingest graph.
    """
    found = FoundFile.of(file, file.stat()) if file.exists() else None
    documents = MarkdownReader().run(sources=[file])["documents"] if found else []
    with catalog.database.transaction():
        copies = catalog.copies(catalog.sources.remember(FOLDER, str(settings.home / "notes")))
        catalog.index_state.mark_dirty()
        catalog.index_state.fall_behind(folder.file_id(file))
        if found and documents:
            folder.save(copies, found, documents[0], {"path": str(file), "stamp": None})
        else:
            copies.remove([folder.file_id(file)])


def publish(file: Path, settings: Settings, catalog: Catalog, graphs: GraphLibrary, notice: OnNotice) -> None:
    """Bring the catalog and the store in line with one file, which may be gone.

    It does not wait for an index run, which may take hours. The store and the catalog each admit two writers, and this
    one touches a single document.
    """
    id = folder.file_id(file)
    source = catalog.sources.remember(FOLDER, str(settings.home / "notes"))
    catalog.index_state.mark_dirty()
    catalog.index_state.fall_behind(id)
    try:
        if file.exists():
            reader = FileConverter(graphs.graph("ingest_files"), catalog.conversions, lambda _: None)
            run = SyncRun(source, catalog, settings, graphs.graph, reader, False, lambda _: None, notice)
            folder.read_again(run, [file])
            if problems := [*run.failed, *run.skipped]:
                raise BrainError(f"{problems[0].reason}.")
            if not catalog.copies(source).get(id):
                notice(f"The note has an ignored tag, so it is saved but not indexed. Edit it as {file}.")
        else:
            catalog.copies(source).remove([id])
        index = graphs.graph("index")
        for text in outbound_notices(index.definition):
            notice(text)
        writer = StoreWriter(settings, catalog, index, lambda _: None, notice)
        state = catalog.index_state

        def is_long() -> bool:
            return state.chunks_to_embed(id) > _MOST_CHUNKS_TO_EMBED

        if writer.is_built:
            embed = state.is_embedded()
            writer.run([id], embed=embed, give_way=is_long)
        else:
            embed = len(catalog.documents.revisions()) == 1
            with suppress(Timeout), writer.turn(wait=False):
                writer.run(embed=embed, give_way=is_long)
        for problem in writer.failed:
            notice(problem.reason)
        if state.outdated([id]):
            notice("The note is saved, and can be found once `brain index` has run.")
        elif embed and is_long():
            notice("The note is long. It can be found by its words now, and by meaning once `brain index` has run.")
    except BrainError as error:
        notice(f"The change is saved, but the index does not have it yet: {error} Then run `brain index`.")
