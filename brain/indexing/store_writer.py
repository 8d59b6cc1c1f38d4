"""The one way to write the index: run the index graph until the store holds what the catalog does."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from filelock import FileLock, Timeout
from haystack import Document

from brain.batches import batches
from brain.catalog import Catalog
from brain.catalog.documents import file_id_of
from brain.catalog.index_state import CONFIG_HASH, ENCODERS, Written
from brain.errors import BrainError, GraphError, ModelUnavailableError, StoreDamagedError
from brain.events import OnNotice, OnProgress, Progress
from brain.indexing.chunk_meta import documents_to_index
from brain.indexing.parallel import FEWEST_DOCUMENTS, Helpers, without_writer
from brain.indexing.purging import erase_left_out, stop_recalling
from brain.indexing.refused_chunks import lacking_vectors, refusal_problems
from brain.pipelines.definition import class_name, fingerprint
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.indexing_defaults import without_caches
from brain.pipelines.tracing import is_followed
from brain.pipelines.validation import encoders
from brain.settings import ScratchSettings, Settings
from brain_components.cancelling import check_cancelled
from brain_components.embedders.refusals import TextRefusedError, check_working, refused_texts
from brain_components.errors import Problem

# Raise this when the same graph would make different chunks or keywords; every index is then rebuilt.
_INDEX_VERSION = 3
# Documents and characters in a batch. Embedding is slow, so its batches are small: a kill loses at most one.
_KEYWORD_BATCH = (256, 600_000)
_VECTOR_BATCH = (64, 80_000)
_YIELDING_BATCH = (16, 12_000)
# So many failures in a row are the graph's fault and not the documents'.
_FAILURES_IN_A_ROW = 3
# The store is compacted at the end of a run that changed so many chunks, and during a long one to bound its memory.
_OPTIMIZE_AFTER_CHUNKS = 1000
_OPTIMIZE_EVERY_CHUNKS = 6000
# Each time costs more in a large store, so there it waits for a tenth of the chunks, but for no more than so many.
_OPTIMIZE_AT_LATEST = 25_000
# Set when chunks change, until a full run has dropped the vectors of the old text.
_SPARE_VECTORS = "spare vectors"
# Set until every document has been through a changed graph. Meanwhile the store serves what the old graph made.
_REWRITING = "rewriting"

_Waiting = tuple[str, str, int]


class StoreWriter:
    """Change the catalog in a `turn`, then `run`. Until then, searches leave out what the store has of the old text.

    ```python
    with writer.turn():
        catalog.copies(source).remove(ids)
        writer.run(ids)
    ```
    """

    def __init__(
        self, settings: Settings, catalog: Catalog, graph: Graph, progress: OnProgress, notice: OnNotice
    ) -> None:
        # An experiment goes back and forth between splitters, so there no vector is ever dropped.
        self._keep_vectors = isinstance(settings, ScratchSettings)
        self._lock = FileLock(settings.home / "index.lock", is_singleton=True)
        self._settings = settings
        self._has_turn = False
        self._was_dirty = True
        self._catalog = catalog
        self._index_state = catalog.index_state
        self._progress = progress
        self._notice = notice
        self._changed_chunks = self._optimized_at = 0
        self._optimize_every = _OPTIMIZE_EVERY_CHUNKS
        self._failures_in_a_row = 0
        self.failed: list[Problem] = []
        self.chunks_embedded = 0
        #: Whether it may use the other cores for keywords and hold the store for long, unlike work in the background.
        self.may_share = False
        #: Started before the graph was known.
        self.spare_helpers: Helpers | None = None
        self._helpers: Helpers | None = None
        self.use(graph)

    def use(self, graph: Graph) -> None:
        """Write with this graph from now on."""
        self._dismiss_helpers()
        self._graph = graph
        self._store = graph.store()
        self._encoders = encoders(graph.definition)
        self._lookups = [
            name for name, spec in graph.definition.components.items() if class_name(spec) == "VectorLookup"
        ]
        self._feeds = _sockets_into_writer(graph)

    @property
    def is_built(self) -> bool:
        """Whether any graph has built the store."""
        return bool(self._catalog.database.fact(CONFIG_HASH))

    @contextmanager
    def turn(self, *, wait: bool = True) -> Iterator[None]:
        """One sync at a time. A thread that has the turn need not wait again. Without `wait` this raises `Timeout`."""
        if not wait and self._lock.is_locked:
            raise Timeout(self._lock.lock_file)
        try:
            self._lock.acquire(timeout=0.2)
        except Timeout:
            if not wait:
                raise
            self._notice("Another `brain index` is running; waiting for it to finish.")
            while not self._lock.is_locked:
                check_cancelled()
                with suppress(Timeout):
                    self._lock.acquire(timeout=0.5)
        try:
            self._has_turn, self._was_dirty = True, self._index_state.mark_dirty()
            yield
        finally:
            self._dismiss_helpers()
            self._has_turn, self._was_dirty = False, True
            self._lock.release()

    def can_update(self) -> bool:
        """Whether single documents can be written: this graph built the store, and it has not been deleted since.

        A search could no longer tell that it had been, once a document was written to it.
        """
        if self._catalog.database.fact(CONFIG_HASH) != self._config_hash() or self._changed_models():
            return False
        return bool(self._store.count_documents()) or not self._index_state.totals().chunks

    def run(
        self,
        ids: Collection[str] | None = None,
        *,
        rebuild: bool = False,
        embed: bool = True,
        give_way: Callable[[], bool] | None = None,
    ) -> None:
        """Keywords first, so that everything can be found in seconds; then vectors, for recent documents first.

        With `ids` it looks at those documents alone, and leaves any rebuilding and tidying to a full run. Embedding
        stops early once `give_way` is true.
        """
        self._index_state.adopt_model_revisions(self._graph.model_revisions())
        erase_left_out(self._catalog, self._settings.home, self._notice)
        behind = self._index_state.behind()
        if ids is None:
            self._write_or_rebuild(rebuild)
            self._index_state.caught_up(behind)
        elif self.can_update():
            self._write_keywords(ids)
            self._index_state.caught_up(id for id in behind if id in ids)
        else:
            self._remove_orphans(ids)
            embed = False
        self._mark_clean(ids)
        if embed:
            self._write_vectors(ids, give_way)
            # Embedding downloads a model that is missing, and that may bring another revision.
            if ids is None and self._changed_models():
                self._write_or_rebuild(rebuild=False)
                self._write_vectors(ids, give_way)
        if self._changed_chunks:
            self._catalog.database.set_fact(_SPARE_VECTORS, True)
        if ids is None and not (give_way and give_way()):
            self._tidy(embed)

    def _write_or_rebuild(self, rebuild: bool) -> None:
        built_by = self._catalog.database.fact(CONFIG_HASH)
        if changed := self._changed_models():
            self._notice(f"The model {changed[0]} has a new revision, so everything is being embedded again.")
            self._empty_store()
        elif rebuild or not built_by:
            self._empty_store()
        try:
            if self._catalog.database.fact(CONFIG_HASH) != self._config_hash():
                self._notice("The index graph has changed, so the index is being rebuilt from the catalog.")
                self._change_over()
            if self._catalog.database.fact(_REWRITING):
                self._write_all("Indexing keywords", self._index_state.current(), _KEYWORD_BATCH, embed=False)
                self._catalog.database.set_fact(_REWRITING, False)
                # They are outdated now, and so are tried and reported once more.
                self.failed.clear()
                self._failures_in_a_row = 0
            self._write_keywords()
            intact = bool(self.failed) or self._store.count_documents() == self._index_state.totals().chunks
        except StoreDamagedError:
            intact = False
        if not intact:
            self._notice("The index was missing or damaged, so it is being rebuilt from the catalog.")
            self._empty_store()
            self._write_keywords()
        self._index_state.caught_up([""])

    def _change_over(self) -> None:
        """Keep the old chunks searchable until each is replaced, if the new search graph can read their keywords."""
        built = self._catalog.database.fact(ENCODERS) or {}
        changed = {kind for kind in {*built, *self._encoders} if built.get(kind) != self._signatures().get(kind)}
        if changed - {"embedder"} or not hasattr(self._store, "delete_embeddings"):
            self._empty_store()
            return
        if changed:
            self._index_state.clear_vectors()
            self._store.delete_embeddings()
        with self._catalog.database.transaction():
            self._record_graph()
            self._catalog.database.set_fact(_REWRITING, True)

    def _record_graph(self) -> None:
        self._catalog.database.set_fact(CONFIG_HASH, self._config_hash())
        self._index_state.record_encoders(self._signatures())

    def _signatures(self) -> dict[str, str]:
        return {kind: signature for kind, (_, signature) in self._encoders.items()}

    def _write_keywords(self, ids: Collection[str] | None = None) -> None:
        self._remove_orphans(ids)
        self._write_all("Indexing keywords", self._index_state.outdated(ids), _KEYWORD_BATCH, embed=False)

    def _write_vectors(self, ids: Collection[str] | None, give_way: Callable[[], bool] | None) -> None:
        if give_way and give_way():
            return
        waiting = self._index_state.without_vectors(ids)
        waiting += self._index_state.partly_refused() if ids is None else []
        try:
            self._write_all("Embedding", waiting, _YIELDING_BATCH if give_way else _VECTOR_BATCH, True, give_way)
        except ModelUnavailableError as error:
            self.failed.append(Problem("embedding model", f"{error} Until then, keyword search works."))

    def _mark_clean(self, ids: Collection[str] | None) -> None:
        """Not while another writer has the turn, in this thread or any other: its sync goes on changing documents."""
        with suppress(Timeout), self._lock.acquire(timeout=0):
            if self._lock.lock_counter == (2 if self._has_turn else 1):
                self._index_state.mark_clean(None if self._was_dirty else ids)

    def _tidy(self, embed: bool) -> None:
        # Outside its own turn a sync may be under way, and about to read the same text under another name.
        may_drop = self._has_turn and not self.failed and not self._keep_vectors
        if may_drop and self._catalog.database.fact(_SPARE_VECTORS):
            self._index_state.drop_unused_vectors()
            self._catalog.database.set_fact(_SPARE_VECTORS, False)
        if embed and self.may_share and self._is_large_import() and hasattr(self._store, "merge_segments"):
            self._store.merge_segments()
            self._optimized_at = self._changed_chunks
        # Embedding will write every chunk again, so until then a few are not worth compacting.
        self._optimize(_OPTIMIZE_AFTER_CHUNKS if embed else _OPTIMIZE_EVERY_CHUNKS)

    def _is_large_import(self) -> bool:
        changed = self._changed_chunks
        return changed >= _OPTIMIZE_EVERY_CHUNKS and changed * 5 >= self._index_state.totals().chunks

    def _optimize_now_and_then(self) -> None:
        if self._changed_chunks - self._optimized_at >= self._optimize_every:
            tenth = self._index_state.totals().chunks // 10
            self._optimize_every = min(max(tenth, _OPTIMIZE_EVERY_CHUNKS), _OPTIMIZE_AT_LATEST)
            self._optimize(self._optimize_every)

    def _optimize(self, after_chunks: int) -> None:
        if self._changed_chunks - self._optimized_at >= after_chunks:
            if hasattr(self._store, "optimize"):
                self._store.optimize()
            self._optimized_at = self._changed_chunks

    def _remove_orphans(self, among: Collection[str] | None = None) -> None:
        for ids in batches(self._index_state.orphans(among), 1000, 1000, lambda _: 1):
            stop_recalling(self._catalog, self._settings.home, ids)
            self._changed_chunks += self._store.delete_by_filter(_of_documents(ids))
            self._index_state.drop(ids)

    def _config_hash(self) -> str:
        definition = self._graph.definition
        wiring = sorted(f"{connection['sender']} {connection['receiver']}" for connection in definition.connections)
        components = without_caches(definition)
        if first := self._index_state.index_path():
            now = json.dumps(str(self._settings.index_folder))
            components = json.loads(json.dumps(components, default=str).replace(now, json.dumps(first)))
        return fingerprint(_INDEX_VERSION, components, wiring)

    def _changed_models(self) -> list[str]:
        return self._index_state.changed_models(self._graph.model_revisions())

    def _empty_store(self) -> None:
        with self._catalog.database.transaction():
            if self.is_built:
                # If this run is cut short, the next search completes it, and so finds all that could be found before.
                self._index_state.fall_behind()
            self._catalog.database.set_fact(CONFIG_HASH, None)
            self._index_state.clear()
        self._store.delete_all_documents()
        with self._catalog.database.transaction():
            if self._changed_models():
                self._index_state.drop_all_vectors()
            self._record_graph()
            self._catalog.database.set_fact(_REWRITING, False)

    def _write_all(
        self,
        stage: str,
        waiting: Sequence[_Waiting],
        limits: tuple[int, int],
        embed: bool,
        give_way: Callable[[], bool] | None = None,
    ) -> None:
        done = 0
        for batch, outputs in self._shared(waiting, limits, embed):
            if give_way and give_way():
                return
            self._progress(Progress(stage, done, len(waiting), "documents"))
            if not (outputs and self._write_made(batch, outputs)):
                self._write_or_split(batch, embed)
            self._optimize_now_and_then()
            done += len(batch)
            self._progress(Progress(stage, done, len(waiting), "documents"))

    def _shared(
        self, waiting: Sequence[_Waiting], limits: tuple[int, int], embed: bool
    ) -> Iterator[tuple[Sequence[_Waiting], Outputs | None]]:
        # The notes of one large file are promised 500 MB, and each helper takes over 100.
        if not embed:
            self.expect(sum(file_id_of(id) == id for id, _, _ in waiting))
        if embed or not self._helpers or not waiting:
            yield from ((batch, None) for batch in batches(waiting, *limits, size=lambda document: document[2]))
            return
        try:
            yield from self._helpers.share(waiting)
        finally:
            self._dismiss_helpers()

    def expect(self, documents: int) -> None:
        """Within a turn: start other processes now, if so many documents are worth sharing out."""
        is_wanted = documents >= FEWEST_DOCUMENTS and self._has_turn and self.may_share and not self._helpers
        if is_wanted and "store" in self._encoders and len(self._feeds) == 1 and not is_followed(self._settings):
            definition = without_writer(self._graph.definition, self._encoders["store"][0])
            if definition:
                self._helpers, self.spare_helpers = self.spare_helpers or Helpers(), None
                self._helpers.load(definition, self._settings)

    def look_ahead(self) -> None:
        """During a sync: let the helpers begin on the documents that it has saved so far."""
        if self._helpers:
            self._helpers.begin(self._index_state.outdated)

    def publish(self) -> None:
        """During a sync: make what it has saved so far searchable by keyword."""
        # Another writer, since whatever goes wrong here is met again, and reported, at the end of the run.
        early = StoreWriter(self._settings, self._catalog, self._graph, self._progress, self._notice)
        early._helpers, self._helpers = self._helpers, None
        try:
            with suppress(BrainError):
                early.run(embed=False)
        finally:
            early._dismiss_helpers()

    def _dismiss_helpers(self) -> None:
        helpers, self._helpers = self._helpers, None
        if helpers:
            helpers.close()

    def _write_made(self, batch: Sequence[_Waiting], outputs: Outputs) -> bool:
        """After a fault that the graph would put in words, the batch is run through that."""
        with suppress(GraphError, LookupError, TypeError, ValueError):
            self._write({id: revision for id, revision, _ in batch}, embed=False, outputs=outputs)
            return True
        return False

    def _write_or_split(self, batch: Sequence[_Waiting], embed: bool) -> None:
        try:
            revisions = {id: revision for id, revision, _ in batch}
            if embed:
                self._embed(revisions)
            else:
                self._write(revisions, embed=False)
            self._failures_in_a_row = 0
        except GraphError as error:
            if len(batch) > 1:
                for document in batch:
                    self._write_or_split([document], embed)
                return
            if not embed:
                self._index_state.begin([batch[0][0]])
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                raise
            meta = self._catalog.documents.get([batch[0][0]])[batch[0][0]].meta
            self.failed.append(Problem(meta.get("file_path") or meta.get("url") or batch[0][0], str(error)))

    def _embed(self, revisions: dict[str, str]) -> None:
        """If that fails, find the texts that the embedder refuses, and run the graph again without them."""
        try:
            self._write(revisions, embed=True)
        except (GraphError, TextRefusedError) as error:
            if (embedder := self._embedder()) is None:
                raise
            check_working(embedder)
            refused = refused_texts(embedder, lacking_vectors(self._write(revisions, embed=False)))
            # A server's error that does not come again was one of that moment.
            if not refused and isinstance(error, GraphError):
                raise
            self._write(revisions, embed=True, refused=refused)

    def _embedder(self) -> Any:
        """None unless the graph can keep single texts from it, which takes a `VectorLookup`."""
        if not (self._lookups and "embedder" in self._encoders):
            return None
        return self._graph.pipeline.get_component(self._encoders["embedder"][0])

    def _write(
        self,
        revisions: dict[str, str],
        embed: bool,
        refused: dict[str, str] | None = None,
        outputs: Outputs | None = None,
    ) -> list[Document]:
        """New chunks go in before old ones go out, so a search never finds a document missing. Returns the new.

        `refused` has the hashes of the texts that are not to be embedded, each with the reason. With `outputs`, a
        helper has run the graph up to its writer.
        """
        is_new = not self._index_state.has_any(revisions)
        if not embed:
            # A document whose text is unchanged stays searchable while it is written again.
            held = self._index_state.revisions(revisions)
            self._index_state.begin([id for id, revision in revisions.items() if held.get(id) != revision])
        if outputs:
            made = [chunk for name, socket in self._feeds for chunk in outputs.by_component[name][socket]]
            self._graph.pipeline.get_component(self._encoders["store"][0]).run(documents=made)
        else:
            inputs = {"documents": documents_to_index(self._catalog, revisions), "embed": embed}
            inputs |= {"refused": [*refused]} if refused else {}
            outputs = self._graph.run(inputs, include_outputs_from={*self._lookups, *(name for name, _ in self._feeds)})
        self.chunks_embedded += len(outputs.gather("missing"))
        for notice in outputs.gather("notices") if embed else ():
            self._notice(notice)
        chunks: dict[str, dict[str, Document]] = {id: {} for id in revisions}
        for name, socket in self._feeds:
            for chunk in outputs.by_component.get(name, {}).get(socket, ()):
                if chunk.meta.get("document_id") not in chunks:
                    raise GraphError(f"{self._graph.definition.file}: a component drops 'document_id' from the meta.")
                chunks[chunk.meta["document_id"]][chunk.id] = chunk
        kept = {"field": "id", "operator": "not in", "value": [id for own in chunks.values() for id in own]}
        if not is_new:
            self._store.delete_by_filter({"operator": "AND", "conditions": [_of_documents(list(revisions)), kept]})
        written = [self._written(id, revisions[id], list(own.values())) for id, own in chunks.items()]
        if embed and not all(one.has_vectors for one in written) and (embedder := self._embedder()):
            # Some embedders raise nothing, and give no vectors.
            check_working(embedder)
            for place, one in enumerate(written):
                if not one.has_vectors:
                    entry = self._catalog.documents.get([one.id], with_text=True)[one.id]
                    problems = refusal_problems(entry, [*chunks[one.id].values()], refused or {})
                    written[place] = replace(one, has_vectors=True, refusals=tuple(problems))
                    self.failed += problems
        self._index_state.finish(written)
        self._index_state.adopt_model_revisions(self._graph.model_revisions())
        self._changed_chunks += len(kept["value"])
        return [chunk for own in chunks.values() for chunk in own.values()]

    def _written(self, id: str, revision: str, chunks: Sequence[Document]) -> Written:
        hashes = frozenset(filter(None, (chunk.meta.get("text_hash") for chunk in chunks)))
        embedded = sum(chunk.embedding is not None for chunk in chunks)
        if not self._lookups:
            self.chunks_embedded += embedded
        return Written(id, revision, len(chunks), hashes, embedded == len(chunks) or "embedder" not in self._encoders)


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
