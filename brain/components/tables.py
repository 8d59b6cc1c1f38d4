"""Answers a question by computing over a table, which has every row where a search has a few."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from haystack import Document, GeneratedAnswer, component, default_to_dict
from haystack.core.serialization import component_to_dict

from brain.catalog import Catalog
from brain.components.access import open_catalog
from brain.search.computed import computed_answer
from brain.search.running import current_documents
from brain.search.selection import Selection, split_filters
from brain.search.tables import TableFinder, table_finder
from brain.search.tasks import gather, task_table
from brain_components.errors import ModelUnavailableError
from brain_components.parameters import check_count, check_share, check_texts
from brain_components.tables.binder import Binding, bind
from brain_components.tables.meaning import Meaning
from brain_components.tables.mentions import Question
from brain_components.tables.query import Filter, Query, run
from brain_components.tables.reading import COMPUTING
from brain_components.tables.table import Table
from brain_components.tables.vocabulary import Vocabulary

_LONGEST_QUESTION = 300


@component
class TableAnswerer:
    """Binds a question to a table, its columns and its values, runs the query, and cites the rows.

    Every word must name one of those, be among `words`, or be close in meaning to the table or a column. Otherwise the
    question comes out as `unbound`, and `attempts` tells which words of it each table lacked.

    ```python
    TableAnswerer(catalog=path, words={"sum": "total"}).run(question="total amount")["answer"]
    ```
    """

    def __init__(
        self,
        catalog: str | None = None,
        words: dict[str, Any] | None = None,
        synonyms: list[str] | None = None,
        embedder: Any = None,
        similarity: float = 0.4,
        max_sources: int = 25,
    ) -> None:
        """`similarity` is the least cosine, by a document `embedder`, at which a word stands for a table or column."""
        check_share("similarity", similarity)
        check_count("max_sources", max_sources)
        self.catalog = catalog
        self.words = words
        self.synonyms = synonyms
        self.embedder = embedder
        self.similarity = similarity
        self.max_sources = max_sources
        self._vocabulary = Vocabulary(words, synonyms or ())
        self._meaning = Meaning(self._embed, similarity)

    def to_dict(self) -> dict[str, Any]:
        embedder = component_to_dict(self.embedder, "embedder") if self.embedder else None
        own = {name: getattr(self, name) for name in ("catalog", "words", "synonyms", "similarity", "max_sources")}
        return default_to_dict(self, **own, embedder=embedder)

    @component.output_types(
        answer=GeneratedAnswer, context=list[str], unbound=str, attempts=list[dict[str, Any]], notices=list[str]
    )
    def run(
        self,
        question: str,
        query: str = "",
        typed: str = "",
        filters: dict[str, Any] | None = None,
        today: date | None = None,
        mode: str | None = None,
        stop_if_changed: bool = False,
        points_back: bool = False,
    ) -> dict[str, Any]:
        """`query` is what to search for if `question` cannot be bound. In a chat, the message as `typed` is bound, and
        not the follow-up with its subject added. One that `points_back`, as with "it", is about that subject and is not
        bound. In keyword `mode` the embedder is left alone.
        """
        query, question = query or question, typed or question
        chosen, native = split_filters(filters)
        if native or points_back or len(question) > _LONGEST_QUESTION:
            return {"unbound": query}
        asked = Question(question, self._vocabulary, today or date.today())
        if asked.has("prose"):
            return {"unbound": query}
        meaning = Meaning(lambda _: (), self.similarity) if mode == "keyword" else self._meaning
        notices: list[str] = []
        with open_catalog(self.catalog) as catalog:
            selection = Selection(catalog, chosen, lambda _: None) if chosen else None
            finder = (
                TableFinder(catalog, selection.entries, selection.embedded()) if selection else table_finder(catalog)
            )
            bindings = self._bind(asked, catalog, finder, meaning, bool(chosen), notices)
            if (
                bindings
                and bindings[0].query
                and (answer := self._answer(catalog, question, bindings, stop_if_changed, notices))
            ):
                return {"answer": answer, "context": [answer.data], "notices": notices}
        attempts = [_attempt(one) for one in bindings if one.unbound and (one.needs_all_rows or one.lacks_name)]
        return {"unbound": query, "attempts": attempts, "notices": notices}

    def _bind(
        self,
        asked: Question,
        catalog: Catalog,
        finder: TableFinder,
        meaning: Meaning,
        is_narrowed: bool,
        notices: list[str],
    ) -> list[Binding]:
        any_table = is_narrowed or asked.has(*COMPUTING, "unfinished", "overdue")
        tables = finder.candidates(asked.sought, any_table=any_table, of_documents=asked.has("documents"))
        return bind(asked, tables, meaning, is_named=is_narrowed)

    def _answer(
        self, catalog: Catalog, question: str, bindings: list[Binding], stop_if_changed: bool, notices: list[str]
    ) -> GeneratedAnswer | None:
        """Tables that fit equally well are other readings, unless they have no such rows."""
        results = []
        for binding in (one for one in bindings if one.query and one.weight > bindings[0].weight - 0.05):
            rows = binding.table.rows
            current = current_documents(catalog, {row.document_id for row in rows}, stop_if_changed, notices.append)
            if (among := [n for n, row in enumerate(rows) if row.document_id in current]) and binding.query:
                results.append((binding, run(binding.query, among), among))
        if not (results := [one for one in results if one[1].covered] or results):
            return None
        binding, result, among = results[0]
        others = [*(run(other, among) for other in binding.alternatives), *(one[1] for one in results[1:])]
        answer = computed_answer(catalog, question, binding, result, others, self.max_sources)
        is_wanted = binding.needs_all_rows or binding.is_named or binding.table.noun == "task"
        is_wanted &= bool(result.rows) or not binding.has_parts
        # A few words that find no row, or read two ways, may have been about something else.
        return answer if is_wanted or (result.rows and answer.meta["confidence"] == "high") else None

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        if self.embedder is None:
            return []
        try:
            getattr(self.embedder, "warm_up", lambda: None)()
            return [
                one.embedding for one in self.embedder.run(documents=[Document(content=t) for t in texts])["documents"]
            ]
        except ModelUnavailableError:
            return []


@component
class TaskLister(TableAnswerer):
    """Answers "what is still open?" from the checkboxes and TODO items of all notes, as a table called one of `names`.

    Unless the question says otherwise, it is about the open ones. It comes out as `unbound` if there are no tasks, or
    if it is about a table of the user's own, such as a database called Tasks.

    ```python
    TaskLister(catalog=path, words=words, names=["tasks"]).run(question="Which tasks are overdue?")["answer"]
    ```
    """

    def __init__(
        self,
        catalog: str | None = None,
        words: dict[str, Any] | None = None,
        names: list[str] | None = None,
        max_sources: int = 50,
    ) -> None:
        TableAnswerer.__init__(self, catalog, words, max_sources=max_sources)
        check_texts("names", names or [])
        self.names = names or []

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(
            self, catalog=self.catalog, words=self.words, names=self.names, max_sources=self.max_sources
        )

    def _bind(
        self,
        asked: Question,
        catalog: Catalog,
        finder: TableFinder,
        meaning: Meaning,
        is_narrowed: bool,
        notices: list[str],
    ) -> list[Binding]:
        own = TableAnswerer._bind(self, asked, catalog, finder, meaning, is_narrowed, notices)
        own = [one for one in own if one.query and not one.table.is_loose]
        tasks = gather(catalog, finder.ids if is_narrowed else None, finder.embedded)
        table = task_table(tasks, self.names, finder.folders)
        bindings = bind(asked, [table] if table.rows else [], meaning, is_named=True, lists=True)
        bindings = [replace(one, query=_open(one.query, table), alternatives=[]) for one in bindings if one.query]
        if any(one.is_named for one in own):
            if bindings:
                notices.append("The checkboxes in your notes are not included. `brain tasks` lists them.")
            return []
        if titles := " and ".join(f'"{one.table.title}"' for one in own):
            table.left_out = f"The rows of {titles} are not included; name that table to ask about them."
        return bindings


def _open(query: Query, table: Table) -> Query:
    task, done, due, _, note, _ = table.columns
    if done not in query.columns:
        query = replace(query, where=(*query.where, (Filter(done, "in", (False,)),)))
    return query if query.aggregate else replace(query, show=(task, due, note))


def _attempt(binding: Binding) -> dict[str, Any]:
    return {
        "table": binding.table.title,
        "columns": [column.name for column in binding.table.columns],
        "documents": [*dict.fromkeys(row.document_id for row in binding.table.rows)],
        "unbound": binding.unbound,
        "is_meant": binding.is_meant,
    }
