"""The catalog's account of what the store holds, and the vectors that spare it embedding a text twice."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass

from brain.catalog.database import Database, among, to_json
from brain_components.errors import Problem

_DIRTY = "unsettled"
#: The fact in which a full index run leaves a digest of everything that it depended on.
UP_TO_DATE = "quiet"
#: The signatures of the embedder, keyword encoder and store that the index was built with.
ENCODERS = "encoders"
_EARLIER_EMBEDDER = "Onnx with model Xenova/all-MiniLM-L6-v2, model_file onnx/model_quantized.onnx, pooling mean"
_IS_NEWER = "begun with granite as the default"
_MODEL_REVISIONS = "model revisions"
#: The hash of the graph that built the store.
CONFIG_HASH = "recipe"
_BEHIND = "behind "
_INDEX_PATH = "index path"
_REFUSED = "refused "


@dataclass(frozen=True)
class Written:
    """A document whose chunks the store now has."""

    id: str
    revision: str
    chunks: int
    hashes: frozenset[str]
    #: Whether every chunk has a vector, but for those that the embedder refused.
    has_vectors: bool
    refusals: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class Totals:
    documents: int
    chunks: int
    without_vectors: int


class IndexState:
    """Where a method takes `ids`, it looks at those documents alone, at a cost that the others do not add to."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def revisions(self, ids: Iterable[str] | None = None) -> dict[str, str | None]:
        """None is a document that is being written anew. One whose first writing was cut short is left out."""
        sql = """SELECT id, revision FROM indexed WHERE {among}
            AND (revision IS NOT NULL OR EXISTS (SELECT 1 FROM chunk_hashes WHERE document_id = indexed.id))"""
        return {row[0]: row[1] for row in self._database.run(*among(sql, ids))}

    def has_any(self, ids: Iterable[str]) -> bool:
        """Whether the store may hold something of one of these documents."""
        return bool(self._database.run(*among("SELECT 1 FROM indexed WHERE {among} LIMIT 1", ids)))

    def totals(self) -> Totals:
        sql = """SELECT count(*), total(chunks), total(NOT has_vectors) FROM indexed WHERE revision IS NOT NULL"""
        return Totals(*map(int, self._database.run(sql)[0]))

    def outdated(self, ids: Iterable[str] | None = None) -> list[tuple[str, str, int]]:
        """The id, revision and length of each document that the store lacks in its current form, newest first."""
        return self._waiting("indexed.revision IS NOT documents.revision", ids)

    def current(self) -> list[tuple[str, str, int]]:
        """The same for the documents that it has."""
        return self._waiting("indexed.revision IS documents.revision", None)

    def without_vectors(self, ids: Iterable[str] | None = None) -> list[tuple[str, str, int]]:
        return self._waiting("indexed.revision IS documents.revision AND NOT has_vectors", ids)

    def partly_refused(self) -> list[tuple[str, str, int]]:
        """The same for the embedded documents of which the embedder refused a chunk."""
        ids = self._database.facts(_REFUSED)
        return self._waiting("indexed.revision IS documents.revision AND has_vectors", ids) if ids else []

    def refusals(self) -> list[Problem]:
        return [Problem(*one) for own in self._database.facts(_REFUSED).values() for one in own]

    def has_vectors(self) -> bool:
        """Whether any document in the store is embedded."""
        return bool(self._database.run("SELECT 1 FROM indexed WHERE has_vectors AND chunks LIMIT 1"))

    def is_embedded(self) -> bool:
        """False for a brain that has been indexed by keyword only, whose new documents are then not embedded either."""
        return self.has_vectors() or not self.totals().without_vectors

    def chunks_to_embed(self, id: str) -> int:
        """How many of this document's chunks have no cached vector."""
        sql = """SELECT count(*) FROM chunk_hashes WHERE document_id = ?
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.hash = chunk_hashes.hash)"""
        return int(self._database.run(sql, id)[0][0])

    def orphans(self, ids: Iterable[str] | None = None) -> list[str]:
        """Documents that the store holds and the catalog no longer does."""
        sql = """SELECT id FROM indexed WHERE {among}
            AND NOT EXISTS (SELECT 1 FROM documents WHERE documents.id = indexed.id)"""
        return [row[0] for row in self._database.run(*among(sql, ids))]

    def stale(self, ids: Iterable[str] | None = None) -> list[str]:
        """Documents of which the store may hold text that the catalog has since changed or dropped."""
        sql = """SELECT id FROM indexed WHERE {among} AND (revision IS NULL
            OR revision IS NOT (SELECT revision FROM documents WHERE documents.id = indexed.id))"""
        return [row[0] for row in self._database.run(*among(sql, ids))]

    def outdated_in_store(self) -> set[str]:
        """The ids that a search must leave out. It costs nothing unless a write is under way or was cut short."""
        return set(self.stale()) if self._database.fact(_DIRTY) else set()

    def unwritten(self) -> int:
        """How many documents the store still lacks of a sync that is under way or was cut short."""
        sql = """SELECT count(*) FROM documents LEFT JOIN indexed USING (id)
            WHERE indexed.revision IS NOT documents.revision"""
        return int(self._database.run(sql)[0][0]) if self._database.fact(_DIRTY) else 0

    def mark_dirty(self) -> bool:
        """Call this before changing documents, so that searches check what the store holds. Returns if they did."""
        with self._database.transaction():
            was_dirty = bool(self._database.fact(_DIRTY))
            self._database.set_fact(UP_TO_DATE, None)
            self._database.set_fact(_DIRTY, True)
        return was_dirty

    def mark_clean(self, ids: Iterable[str] | None = None) -> None:
        """End those checks, unless a document is still stale. Give `ids` only if no other one can be."""
        with self._database.transaction():
            if not self.stale(ids):
                self._database.set_fact(_DIRTY, False)

    def begin(self, ids: Iterable[str]) -> None:
        """Note that the store is about to change, so that the next run cleans up after a kill."""
        self._database.run_many("INSERT OR REPLACE INTO indexed VALUES (?, NULL, 0, 0)", [(id,) for id in ids])

    def finish(self, written: Sequence[Written]) -> None:
        with self._database.transaction():
            self.drop([one.id for one in written])
            rows = [(one.id, one.revision, one.chunks, one.has_vectors) for one in written]
            self._database.run_many("INSERT INTO indexed VALUES (?, ?, ?, ?)", rows)
            hashes = [(one.id, hash) for one in written for hash in one.hashes]
            self._database.run_many("INSERT INTO chunk_hashes VALUES (?, ?)", hashes)
            for one in (one for one in written if one.refusals):
                self._database.set_fact(_REFUSED + one.id, [*map(astuple, one.refusals)])

    def drop(self, ids: Sequence[str]) -> None:
        with self._database.transaction():
            self._database.run_many("DELETE FROM indexed WHERE id = ?", [(id,) for id in ids])
            self._database.run_many("DELETE FROM chunk_hashes WHERE document_id = ?", [(id,) for id in ids])
            for id in self._database.facts(_REFUSED).keys() & ids:
                self._database.drop_fact(_REFUSED + id)

    def clear(self) -> None:
        """Forget what the store holds. The chunk hashes stay, because they keep the vectors alive."""
        self._database.run("UPDATE indexed SET revision = NULL, chunks = 0, has_vectors = 0")

    def forget_store(self) -> None:
        """For a catalog that has come without its index, or to a server's store that holds something else."""
        with self._database.transaction():
            self.clear()
            self._database.set_fact(CONFIG_HASH, None)
            self.mark_dirty()
            self.fall_behind()

    def fall_behind(self, id: str = "") -> None:
        """Have the next search bring the store up to date first: for one document, or else for all."""
        self._database.set_fact(_BEHIND + id, True)

    def behind(self) -> list[str]:
        """The ids given to `fall_behind`, where "" stands for all."""
        return list(self._database.facts(_BEHIND))

    def caught_up(self, ids: Iterable[str]) -> None:
        with self._database.transaction():
            for id in ids:
                self._database.drop_fact(_BEHIND + id)

    def index_path(self) -> str | None:
        """Where the index was before its home first moved. The graph's hash goes on naming that, and so stays."""
        path: str | None = self._database.fact(_INDEX_PATH)
        return path

    def keep_index_path(self, path: str) -> None:
        self._database.set_fact(_INDEX_PATH, self.index_path() or path)

    def clear_vectors(self) -> None:
        """Note that the store has lost its vectors, and nothing else."""
        self._database.run("UPDATE indexed SET has_vectors = NOT chunks")

    def drop_unused_vectors(self) -> None:
        self._database.run("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM chunk_hashes)")

    def record_encoders(self, signatures: Mapping[str, str]) -> None:
        with self._database.transaction():
            if self._database.fact(ENCODERS) is None:
                self._database.set_fact(_IS_NEWER, True)
            self._database.set_fact(ENCODERS, signatures)

    def is_older(self) -> bool:
        """Whether it was begun by a release whose default embedder was MiniLM, or a graph has embedded it so."""
        if (built := self._database.fact(ENCODERS)) is None:
            return False
        return not self._database.fact(_IS_NEWER) or built.get("embedder") == _EARLIER_EMBEDDER

    def model_revisions(self) -> dict[str, str]:
        """The revision of each embedding model that made the vectors, in the store and in the cache."""
        return dict(self._database.fact(_MODEL_REVISIONS) or {})

    def changed_models(self, revisions: Mapping[str, str]) -> list[str]:
        """Those of these models whose vectors were made by another revision."""
        recorded = self.model_revisions()
        return [model for model, revision in revisions.items() if recorded.get(model, revision) != revision]

    def adopt_model_revisions(self, revisions: Mapping[str, str]) -> None:
        """Credit the store's vectors, if it has any, to these revisions. A recorded revision stays."""
        is_new = revisions.keys() - self.model_revisions().keys()
        if is_new and self.has_vectors():
            with self._database.transaction():
                self._database.set_fact(_MODEL_REVISIONS, {**revisions, **self.model_revisions()})

    def drop_all_vectors(self) -> None:
        """Those of every embedder: one model may be behind several, and the cache knows them only by their hashes."""
        with self._database.transaction():
            self._database.run("DELETE FROM vectors")
            self._database.set_fact(_MODEL_REVISIONS, None)

    def _waiting(self, condition: str, ids: Iterable[str] | None) -> list[tuple[str, str, int]]:
        sql = f"""SELECT documents.id, documents.revision, length(text) FROM documents LEFT JOIN indexed USING (id)
            WHERE {{among}} AND {condition} ORDER BY modified DESC, documents.id"""
        return [(row[0], row[1], row[2]) for row in self._database.run(*among(sql, ids))]


class Vectors:
    """The `VectorCache` of one embedding model."""

    def __init__(self, database: Database, model: str) -> None:
        self._database = database
        self._model = model

    def get(self, hashes: Sequence[str]) -> dict[str, list[float]]:
        sql = "SELECT hash, vector FROM vectors WHERE hash IN (SELECT value FROM json_each(?)) AND model = ?"
        rows = self._database.run(sql, to_json(list(hashes)), self._model)
        return {row[0]: array("f", row[1]).tolist() for row in rows}

    def put(self, vectors: Mapping[str, Sequence[float]]) -> None:
        rows = [(hash, self._model, array("f", vector).tobytes()) for hash, vector in vectors.items()]
        self._database.run_many("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
