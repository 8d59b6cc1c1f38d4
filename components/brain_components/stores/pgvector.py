"""pgvector-haystack's store, fitted to our retrievers."""

import logging
import math
import threading
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import psycopg
from haystack import Document, default_to_dict
from haystack.dataclasses import SparseEmbedding
from haystack.document_stores.errors import DocumentStoreError, DuplicateDocumentError
from haystack.document_stores.types import DuplicatePolicy
from haystack.utils import Secret
from haystack_integrations.document_stores.pgvector import PgvectorDocumentStore
from haystack_integrations.document_stores.pgvector.filters import _convert_filters_to_where_clause_and_params
from psycopg.sql import SQL, Composable, Identifier

from brain_components.errors import StoreError
from brain_components.privacy import is_on_this_machine
from brain_components.stores.hybrid_store import KEYWORDS, MEANING, searched_note_scores, with_scores

logger = logging.getLogger(__name__)

# The stock table, with a vector of any size. PostgreSQL's own text search has no BM25, so terms get a table too.
_TABLES = (
    """CREATE TABLE IF NOT EXISTS {chunks} (id varchar(128) PRIMARY KEY, embedding vector, content text,
        blob_data bytea, blob_meta jsonb, blob_mime_type varchar(255), meta jsonb)""",
    "CREATE INDEX IF NOT EXISTS {by_note} ON {chunks} ((meta ->> 'document_id'))",
    """CREATE TABLE IF NOT EXISTS {terms} (id varchar(128) REFERENCES {chunks} ON DELETE CASCADE, term bigint,
        weight real, PRIMARY KEY (id, term))""",
    "CREATE INDEX IF NOT EXISTS {by_term} ON {terms} (term) INCLUDE (weight, id)",
)
_BY_KEYWORDS = """SELECT id, sum(weight * idf) FROM {terms} JOIN unnest(%s::bigint[], %s::float8[]) AS query (term, idf)
    USING (term) WHERE id IN (SELECT id FROM {chunks} WHERE true {filter}) GROUP BY id ORDER BY 2 DESC LIMIT %s"""
_BY_MEANING = """SELECT id, 1 - (embedding <=> %s::real[]::vector) FROM {chunks} WHERE embedding IS NOT NULL {filter}
    ORDER BY 2 DESC LIMIT %s"""


class PgvectorStore(PgvectorDocumentStore):
    """Two tables in PostgreSQL with the pgvector extension. Search is exact, and ranks as the built-in store does.

    ```python
    PgvectorStore(Secret.from_env_var("PG_CONN_STR"), table_name="notes").count_documents()
    ```
    """

    def __init__(self, connection_string: Secret, table_name: str = "brain", schema_name: str = "public") -> None:
        super().__init__(connection_string=connection_string, table_name=table_name, schema_name=schema_name)
        self._mutex = threading.RLock()

    def to_dict(self) -> dict[str, Any]:
        names = {"table_name": self.table_name, "schema_name": self.schema_name}
        return default_to_dict(self, connection_string=self.connection_string.to_dict(), **names)

    def count_documents(self) -> int:
        with self._connected():
            return super().count_documents()

    def write_documents(self, documents: list[Document], policy: DuplicatePolicy = DuplicatePolicy.NONE) -> int:
        with self._connected() as connection:
            if policy == DuplicatePolicy.SKIP:
                taken = self._rows(
                    "SELECT id FROM {chunks} WHERE id = ANY(%s)", [document.id for document in documents]
                )
                documents = [document for document in documents if (document.id,) not in taken]
            if not documents:
                return 0
            written = super().write_documents([replace(one, sparse_embedding=None) for one in documents], policy)
            with connection.transaction(), connection.cursor() as cursor:
                # The planner overrates how many terms a chunk has, and would scan a large table for each batch.
                cursor.execute("SET LOCAL enable_seqscan = off")
                vectors = self._changed_terms({document.id: document.sparse_embedding for document in documents})
                cursor.execute(self._sql("DELETE FROM {terms} WHERE id = ANY(%s)"), [list(vectors)])
                with cursor.copy(self._sql("COPY {terms} FROM STDIN")) as copy:
                    for id, vector in vectors.items():
                        for term, weight in zip(vector.indices, vector.values, strict=True) if vector else ():
                            copy.write_row((id, term, weight))
            return written

    def delete_by_filter(self, filters: dict[str, Any]) -> int:
        with self._connected():
            return super().delete_by_filter(filters)

    def delete_all_documents(self) -> None:
        self._rows("TRUNCATE {chunks}, {terms}")

    def delete_table(self) -> None:
        self._rows("DROP TABLE IF EXISTS {terms}, {chunks}")

    def search(
        self,
        embedding: list[float] | None,
        sparse_embedding: SparseEmbedding | None,
        filters: dict[str, Any] | None = None,
        limit: int = 100,
    ) -> list[Document]:
        """See `HybridStore.search`."""
        sides: dict[str, tuple[str, list[Any]]] = {}
        if sparse_embedding is not None and sparse_embedding.indices:
            known = self._statistics(sparse_embedding.indices)
            weights = zip(sparse_embedding.indices, sparse_embedding.values, strict=True)
            idfs = {term: weight * known[term][0] for term, weight in weights if term in known}
            sides[KEYWORDS] = _BY_KEYWORDS, [list(idfs), list(idfs.values())]
        if embedding is not None:
            sides[MEANING] = _BY_MEANING, [[float(value) for value in embedding]]
        scores = {name: self._scored(*side, filters, limit) for name, side in sides.items()}
        found = {id for side in scores.values() for id in side}
        for name, side in sides.items():
            if others := list(found - scores[name].keys()):
                scores[name] |= self._scored(*side, {"field": "id", "operator": "in", "value": others}, len(others))
        if embedding is None and sparse_embedding is None:
            found = set(self._scored("SELECT id, 0 FROM {chunks} WHERE true {filter} LIMIT %s", [], filters, limit))
        rows = self._rows("SELECT id, content, meta FROM {chunks} WHERE id = ANY(%s)", list(found))
        return [with_scores(Document(id=id, content=text, meta=meta or {}), scores) for id, text, meta in rows]

    def note_scores(self, sparse_embedding: SparseEmbedding, notes: list[str]) -> dict[str, float]:
        return searched_note_scores(self, sparse_embedding, notes)

    def best_scores(self, terms: Sequence[int]) -> list[float]:
        """See `HybridStore.best_scores`."""
        known = self._statistics(terms)
        return [math.prod(known[term]) if term in known else 0.0 for term in terms]

    def _changed_terms(self, vectors: dict[str, SparseEmbedding | None]) -> dict[str, SparseEmbedding | None]:
        """Embedding writes each chunk again with the same terms, and reading their rows costs far less than writing."""
        sql = "SELECT id, array_agg(term), array_agg(weight) FROM {terms} WHERE id = ANY(%s) GROUP BY id"
        held = {id: _as_stored(terms, weights) for id, terms, weights in self._rows(sql, [*vectors])}
        return {
            id: one for id, one in vectors.items() if not one or held.get(id) != _as_stored(one.indices, one.values)
        }

    def _statistics(self, terms: Sequence[int]) -> dict[int, tuple[float, float]]:
        """The inverse document frequency and the highest weight of each term that occurs."""
        total = self.count_documents()
        sql = "SELECT term, count(*), max(weight) FROM {terms} WHERE term = ANY(%s::bigint[]) GROUP BY term"
        return {term: (math.log(1 + (total - n + 0.5) / (n + 0.5)), top) for term, n, top in self._rows(sql, [*terms])}

    def _scored(self, sql: str, values: list[Any], filters: dict[str, Any] | None, limit: int) -> dict[str, float]:
        condition, more = _convert_filters_to_where_clause_and_params(filters, "AND") if filters else (SQL(""), ())
        return {id: float(score) for id, score in self._rows(sql, *values, *more, limit, filter=condition)}

    def _rows(self, sql: str, *values: Any, **parts: Composable) -> list[Any]:
        with self._connected() as connection:
            cursor = connection.execute(self._sql(sql, **parts), values or None, prepare=False)
            return cursor.fetchall() if cursor.description else []

    def _sql(self, text: str, **parts: Composable) -> Any:
        return SQL(text).format(
            chunks=Identifier(self.schema_name, self.table_name),
            terms=Identifier(self.schema_name, f"{self.table_name}_terms"),
            by_note=Identifier(f"{self.table_name}_by_note"),
            by_term=Identifier(f"{self.table_name}_by_term"),
            **parts,
        )

    def _initialize_table(self) -> None:
        assert self._connection is not None
        host = self._connection.info.host
        if not host.startswith(("/", "@")) and not is_on_this_machine(f"//[{host}]" if ":" in host else f"//{host}"):
            logger.warning("The index is kept at %s, not on this machine: your text is sent there.", host)
        # Creating an index locks its table even if the index exists, which would make a search wait for a writer.
        last = Identifier(self.schema_name, f"{self.table_name}_by_term").as_string()
        if self._connection.execute("SELECT to_regclass(%s)", [last]).fetchone() == (None,):
            with self._connection.transaction():
                self._connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [last])
                for statement in _TABLES:
                    self._connection.execute(self._sql(statement))
        self._table_initialized = True

    @contextmanager
    def _connected(self) -> Iterator[psycopg.Connection[Any]]:
        with self._mutex:
            try:
                self._ensure_db_setup()
                assert self._connection is not None
                yield self._connection
            except DuplicateDocumentError:
                raise
            except (DocumentStoreError, psycopg.Error, ValueError) as error:
                self.close()
                # The complaint about a malformed connection string quotes it, password and all.
                malformed = type(error.__cause__) is psycopg.ProgrammingError
                cause = "the address is malformed" if malformed else " ".join(str(error.__cause__ or error).split())
                raise StoreError(
                    f"PostgreSQL cannot be used ({cause[:160]}). Check PG_CONN_STR, and that it runs with pgvector."
                ) from (None if malformed else error)


def _as_stored(terms: Sequence[int], weights: Sequence[float]) -> dict[int, float]:
    return dict(zip(terms, array("f", weights), strict=True))
