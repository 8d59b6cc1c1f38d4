"""Runs the index graph until the store holds exactly what the catalog does."""

from collections.abc import Callable, Collection, Sequence
from pathlib import PurePath
from typing import Any

from haystack import Document

from brain.batches import batches
from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.catalog.index_state import Vectors, Written
from brain.errors import GraphError, ModelUnavailableError, StoreDamagedError
from brain.events import OnNotice, OnProgress, Progress
from brain.pipelines.definition import fingerprint
from brain.pipelines.graph import Graph
from brain.pipelines.validation import encoders
from brain_components.errors import Problem

# Raise this when the same graph would make different chunks or keywords; every index is then rebuilt.
_INDEX_VERSION = 1
# Documents and characters in a batch. Embedding is slow, so its batches are small: a kill loses at most one.
_KEYWORD_BATCH = (256, 600_000)
_VECTOR_BATCH = (64, 80_000)
_YIELDING_BATCH = (16, 12_000)
# So many failures in a row are the graph's fault and not the documents'.
_FAILURES_IN_A_ROW = 3
# The store is compacted at the end of a run that changed so many chunks, and during a long one to bound its memory.
_OPTIMIZE_AFTER_CHUNKS = 1000
_OPTIMIZE_EVERY_CHUNKS = 25_000
# Set by a small change, which leaves it to the next full run to drop the vectors of the old text.
_SPARE_VECTORS = "spare vectors"
# What a chunk carries of its document. The rest is looked up in the catalog.
_CHUNK_META = ("title", "name", "tags", "aliases", "date", "parents", "body_line", "page_unit")

_Waiting = tuple[str, str, int]


class StoreWriter:
    def __init__(
        self, catalog: Catalog, graph: Graph, progress: OnProgress, notice: OnNotice, *, keep_vectors: bool
    ) -> None:
        self._keep_vectors = keep_vectors
        self._catalog = catalog
        self._index_state = catalog.index_state
        self._graph = graph
        self._store = graph.store()
        self._progress = progress
        self._notice = notice
        self._encoders = encoders(graph.definition)
        name = self._encoders.get("embedder", ("", ""))[0]
        self._vectors = Vectors(catalog.database, fingerprint(graph.definition.components.get(name)))
        self._feeds = _sockets_into_writer(graph)
        self._changed_chunks = self._optimized_at = 0
        self._failures_in_a_row = 0
        self.failed: list[Problem] = []

    @property
    def chunks_embedded(self) -> int:
        return self._vectors.added

    def run(self, *, rebuild: bool, embed: bool, give_way: Callable[[], bool] | None = None) -> None:
        """Keywords first, so that everything can be found in seconds; then vectors, for recent documents first."""
        recipe = self._recipe()
        built_by = self._catalog.database.fact("recipe")
        if rebuild or built_by != recipe:
            if built_by and not rebuild:
                self._notice("The index graph has changed, so the index is being rebuilt from the catalog.")
            self._empty_store(recipe)
        try:
            self.write_keywords()
            intact = bool(self.failed) or self._store.count_documents() == self._index_state.totals().chunks
        except StoreDamagedError:
            intact = False
        if not intact:
            self._notice("The index was missing or damaged, so it is being rebuilt from the catalog.")
            self._empty_store(recipe)
            self.write_keywords()
        self._catalog.database.set_fact("unsettled", bool(self.failed))
        self.finish(embed=embed, give_way=give_way)

    def finish(self, *, embed: bool, give_way: Callable[[], bool] | None) -> None:
        """The part of a run that can wait: vectors, and tidying up."""
        if embed:
            self.write_vectors(give_way=give_way)
        if give_way and give_way():
            return
        has_spare = self._changed_chunks or self._catalog.database.fact(_SPARE_VECTORS)
        if has_spare and not self.failed and not self._keep_vectors:
            self._index_state.drop_unused_vectors()
            self._catalog.database.set_fact(_SPARE_VECTORS, False)
        self._optimize(_OPTIMIZE_AFTER_CHUNKS)

    def is_in_charge(self) -> bool:
        """Whether the store was built by this graph."""
        return bool(self._catalog.database.fact("recipe") == self._recipe())

    def update(self, ids: Collection[str]) -> None:
        """Bring just these documents up to date, with vectors if the rest have theirs."""
        complete = not self._index_state.totals().without_vectors
        self.write_keywords(ids)
        self._catalog.database.set_fact("unsettled", bool(self._index_state.stale()))
        if complete:
            self.write_vectors(ids)

    def has_lost_all(self) -> bool:
        """Whether the store was deleted, which a search could no longer tell once a document had been written to it."""
        return not self._store.count_documents() and bool(self._index_state.totals().chunks)

    def write_keywords(self, ids: Collection[str] | None = None) -> None:
        """Make every document, or just these, findable in its current form."""
        if ids:
            self._catalog.database.set_fact(_SPARE_VECTORS, True)
        self._remove_orphans(ids)
        self._write_all("Indexing keywords", self._index_state.outdated(ids), _KEYWORD_BATCH, embed=False)

    def write_vectors(self, ids: Collection[str] | None = None, give_way: Callable[[], bool] | None = None) -> None:
        if give_way and give_way():
            return
        waiting = self._index_state.without_vectors(ids)
        try:
            self._write_all("Embedding", waiting, _YIELDING_BATCH if give_way else _VECTOR_BATCH, True, give_way)
        except ModelUnavailableError as error:
            self.failed.append(Problem("embedding model", f"{error} Until then, keyword search works."))

    def settle(self) -> None:
        """Take removed documents out of the store, and start no other work."""
        try:
            self._remove_orphans()
        except StoreDamagedError as error:
            self._notice(str(error))
            return
        self._index_state.drop_unused_vectors()
        if stale := self._index_state.stale():
            self._notice(f"{len(stale):,} documents cannot be found until `brain index` has run.")
        self._catalog.database.set_fact("unsettled", bool(stale))

    def _optimize(self, after_chunks: int) -> None:
        if self._changed_chunks - self._optimized_at >= after_chunks and hasattr(self._store, "optimize"):
            self._store.optimize()
            self._optimized_at = self._changed_chunks

    def _remove_orphans(self, among: Collection[str] | None = None) -> None:
        for ids in batches(self._index_state.orphans(among), 1000, 1000, lambda _: 1):
            self._changed_chunks += self._store.delete_by_filter(_of_documents(ids))
            self._index_state.drop(ids)

    def _recipe(self) -> str:
        definition = self._graph.definition
        wiring = sorted(f"{connection['sender']} {connection['receiver']}" for connection in definition.connections)
        return fingerprint(_INDEX_VERSION, definition.components, wiring)

    def _empty_store(self, recipe: str) -> None:
        with self._catalog.database.transaction():
            self._catalog.database.set_fact("recipe", None)
            self._index_state.clear()
        self._store.delete_all_documents()
        with self._catalog.database.transaction():
            self._catalog.database.set_fact("recipe", recipe)
            self._catalog.database.set_fact("encoders", {kind: found[1] for kind, found in self._encoders.items()})

    def _write_all(
        self,
        stage: str,
        waiting: Sequence[_Waiting],
        limits: tuple[int, int],
        embed: bool,
        give_way: Callable[[], bool] | None = None,
    ) -> None:
        done = 0
        for batch in batches(waiting, *limits, size=lambda document: document[2]):
            if give_way and give_way():
                return
            self._progress(Progress(stage, done, len(waiting), "documents"))
            self._write_or_split(batch, embed)
            self._optimize(_OPTIMIZE_EVERY_CHUNKS)
            done += len(batch)
            self._progress(Progress(stage, done, len(waiting), "documents"))

    def _write_or_split(self, batch: Sequence[_Waiting], embed: bool) -> None:
        try:
            self._write({id: revision for id, revision, _ in batch}, embed)
            self._failures_in_a_row = 0
        except GraphError as error:
            if len(batch) > 1:
                for document in batch:
                    self._write_or_split([document], embed)
                return
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                raise
            meta = self._catalog.documents.get([batch[0][0]])[batch[0][0]].meta
            self.failed.append(Problem(meta.get("file_path") or meta.get("url") or batch[0][0], str(error)))

    def _write(self, revisions: dict[str, str], embed: bool) -> None:
        """New chunks go in before old ones go out, so a search never finds a document missing."""
        roots = {source.id: source.location for source in self._catalog.sources.all() if source.kind == "folder"}
        documents = [
            Document(id=id, content=entry.text, meta=_chunk_meta(entry, roots))
            for id, entry in self._catalog.documents.get(revisions, with_text=True).items()
        ]
        if not embed:
            self._index_state.begin(revisions)
        inputs = {"documents": documents, "embed": embed, "vector_cache": self._vectors}
        outputs = self._graph.run(inputs, include_outputs_from={name for name, _ in self._feeds})
        for notice in outputs.gather("notices") if embed else ():
            self._notice(notice)
        chunks: dict[str, dict[str, Document]] = {id: {} for id in revisions}
        for name, socket in self._feeds:
            for chunk in outputs.by_component.get(name, {}).get(socket, ()):
                if chunk.meta.get("document_id") not in chunks:
                    raise GraphError(f"{self._graph.definition.file}: a component drops 'document_id' from the meta.")
                chunks[chunk.meta["document_id"]][chunk.id] = chunk
        kept = {"field": "id", "operator": "not in", "value": [id for own in chunks.values() for id in own]}
        self._store.delete_by_filter({"operator": "AND", "conditions": [_of_documents(list(revisions)), kept]})
        self._index_state.finish([self._written(id, revisions[id], list(own.values())) for id, own in chunks.items()])
        self._changed_chunks += len(kept["value"])

    def _written(self, id: str, revision: str, chunks: Sequence[Document]) -> Written:
        hashes = frozenset(filter(None, (chunk.meta.get("text_hash") for chunk in chunks)))
        embedded = sum(chunk.embedding is not None for chunk in chunks)
        if not self._graph.takes("vector_cache"):
            self._vectors.added += embedded
        return Written(id, revision, len(chunks), hashes, embedded == len(chunks) or "embedder" not in self._encoders)


def _chunk_meta(entry: Entry, roots: dict[int, str]) -> dict[str, Any]:
    meta = {"document_id": entry.id, **{key: entry.meta[key] for key in _CHUNK_META if entry.meta.get(key)}}
    root, file = roots.get(entry.source_id or 0), entry.meta.get("file_path")
    if root and file and (folders := PurePath(file).parts[len(PurePath(root).parts) : -1]):
        meta["folders"] = list(folders)
    return meta


def _of_documents(ids: list[str]) -> dict[str, Any]:
    return {"field": "meta.document_id", "operator": "in", "value": ids}


def _sockets_into_writer(graph: Graph) -> list[tuple[str, str]]:
    """The outputs that feed the component with the store. What passes there is what the store was given."""
    writers = {name for name, instance in graph.pipeline.walk() if hasattr(instance, "document_store")}
    edges = graph.pipeline.graph.edges(data=True)
    feeds = [(sender, edge["from_socket"].name) for sender, receiver, edge in edges if receiver in writers]
    if not feeds:
        raise graph.definition.error(min(writers), "nothing is connected to its input 'documents'. Add a connection.")
    return feeds
