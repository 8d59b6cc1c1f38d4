"""Values that are worked out from one document, such as its links, and kept until it changes or goes."""

from collections.abc import Callable, Iterator

from brain.catalog.database import Database, to_json
from brain.catalog.documents import Documents, Entry
from brain.errors import CatalogDamagedError, CatalogError

_BATCH = 200


class Derived:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._documents = Documents(database)

    def generation(self) -> tuple[int, int]:
        """Two numbers that cost nothing to read. One changes with any document, and the other with the index."""
        documents, indexed = self._database.run("SELECT documents, indexed FROM generation")[0]
        return documents, indexed

    def values(self, kind: str, version: str, derive: Callable[[Entry], bytes | None]) -> dict[str, bytes]:
        """Each document's value, in the order of the ids. Those that are missing or of another `version` are derived.

        A document for which `derive` gives None is left out, and tried again the next time.
        """
        sql = """SELECT documents.id, revision, value FROM documents LEFT JOIN derived
            ON (derived.id, derived.source_id, kind, version) = (documents.id, documents.source_id, ?, ?)
            ORDER BY documents.id"""
        rows = self._database.run(sql, kind, version)
        values = {id: value for id, _, value in rows}
        missing = {id: revision for id, revision, value in rows if value is None}
        ids = list(missing)
        for start in range(0, len(ids), _BATCH):
            made = [(entry, derive(entry)) for entry in self._documents.whole(ids[start : start + _BATCH])]
            values |= {entry.id: value for entry, value in made}
            self._save(
                [(kind, version, value, e.id, e.source_id, missing[e.id]) for e, value in made if value is not None]
            )
        return {id: value for id, value in values.items() if value is not None}

    def vector_model(self) -> str | None:
        """The key of the embedder that has most vectors in the cache, or of several the one that wrote last."""
        sql = "SELECT model FROM vectors GROUP BY model ORDER BY count(*) DESC, max(rowid) DESC LIMIT 1"
        return next((str(row[0]) for row in self._database.run(sql)), None)

    def chunk_vectors(self, ids: list[str], model: str, most: int) -> Iterator[tuple[str, list[bytes]]]:
        """The vectors of up to `most` chunks of each of these documents, if it is embedded in its present form."""
        current = """SELECT id FROM indexed JOIN documents USING (id, revision)
            WHERE has_vectors AND id IN (SELECT value FROM json_each(?))"""
        sql = "SELECT vector FROM chunk_hashes JOIN vectors USING (hash) WHERE document_id = ? AND model = ? LIMIT ?"
        for (id,) in self._database.run(current, to_json(ids)):
            if rows := self._database.run(sql, id, model, most):
                yield id, [row[0] for row in rows]

    def _save(self, rows: list[tuple[object, ...]]) -> None:
        """Nothing is saved for a document that has changed meanwhile. A full disk costs only the time to derive."""
        sql = """INSERT OR REPLACE INTO derived SELECT id, source_id, ?, ?, ? FROM copies
            WHERE id = ? AND source_id = ? AND revision = ?"""
        try:
            if rows:
                self._database.run_many(sql, rows)
        except CatalogError as error:
            if isinstance(error, CatalogDamagedError):
                raise
