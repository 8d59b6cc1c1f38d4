"""The `Brain` object, which every front end calls. It imports Haystack only in the methods that run a graph."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from brain.catalog import Catalog
from brain.filters import Filters
from brain.graphs.library import GraphLibrary
from brain.notion_options import NotionOptions, notion_id
from brain.progress import OnNotice, OnProgress
from brain.querying import shapes, status
from brain.querying.lookup import find_document, find_source
from brain.querying.selection import Selection
from brain.results import Answer, Check, FullNote, Group, Hit, IndexReport, Note, SourceInfo, Status
from brain.settings import Settings

if TYPE_CHECKING:
    from brain.indexing.indexer import Indexer

StrPath = str | os.PathLike[str]


class Brain:
    """A person's indexed notes.

    ```python
    with Brain() as brain:
        brain.index("~/notes")
        print(brain.ask("What do tyres cost for the van?").answer)
    ```

    `home` and `profile` default to BRAIN_HOME and BRAIN_PROFILE. Notices go to `on_notice`, or else to the log. Where a
    method takes `pipeline`, that is the name or the file of a graph to run in place of the usual one.
    """

    def __init__(
        self, home: StrPath | None = None, profile: str | None = None, *, on_notice: OnNotice | None = None
    ) -> None:
        self._settings = Settings.locate(home, profile)
        self._notice: OnNotice = on_notice or logging.getLogger("brain").warning
        self.pipelines = GraphLibrary(self._settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def home(self) -> Path:
        return self._settings.home

    def close(self) -> None:
        """Let go of the catalog and the store. Using the object again opens them again."""
        self.pipelines.close()
        if catalog := vars(self).pop("_catalog", None):
            catalog.database.close()

    def index(
        self,
        *paths: StrPath,
        notion: NotionOptions | bool = False,
        ignore: Sequence[str] | None = None,
        keyword_only: bool = False,
        rebuild: bool = False,
        refetch: bool = False,
        pipeline: StrPath | None = None,
        on_progress: OnProgress | None = None,
    ) -> IndexReport:
        """Remember each folder, file or Notion export as a source and sync it. With none named, sync every source.

        `ignore` holds patterns as in `.gitignore`, and is remembered with the folders. `rebuild` remakes the index from
        the catalog, and `refetch` reads every source again.
        """
        return self._indexer(on_progress, pipeline).index(
            [Path(path).expanduser().resolve() for path in paths],
            NotionOptions() if notion is True else notion or None,
            ignore,
            keyword_only=keyword_only,
            rebuild=rebuild,
            refetch=refetch,
        )

    def search(
        self,
        query: str,
        *,
        k: int | None = None,
        mode: str | None = None,
        filters: Filters | None = None,
        pipeline: StrPath | None = None,
    ) -> list[Hit]:
        """The best passage of each of the best `k` documents. `mode` is "hybrid", "keyword" or "semantic"."""
        from brain.querying.searcher import Searcher

        searcher = Searcher(self._catalog, self.pipelines, self._notice)
        return searcher.search(query, k, mode, filters or Filters(), _name(pipeline))

    def ask(
        self,
        question: str,
        *,
        k: int | None = None,
        mode: str | None = None,
        filters: Filters | None = None,
        pipeline: StrPath | None = None,
        use_model: bool = True,
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        """A cited answer from the best `k` documents.

        `on_text` receives the answer as it is written, in checked pieces that add up to it. If the model breaks off or
        takes back what it began with, the last piece is the whole answer, after a blank line.
        """
        from brain.querying.searcher import Searcher

        notices: list[str] = []
        pieces: list[str] = []

        def notice(text: str) -> None:
            notices.append(text)
            self._notice(text)

        def stream(piece: str) -> None:
            pieces.append(piece)
            if on_text:
                on_text(piece)

        searcher = Searcher(self._catalog, self.pipelines, notice)
        answer = searcher.ask(question, k, mode, filters or Filters(), _name(pipeline), use_model, on_text and stream)
        shown = "".join(pieces)
        stream(answer.answer[len(shown) :] if answer.answer.startswith(shown) else f"\n\n{answer.answer}")
        return replace(answer, notices=notices)

    def documents(self, filters: Filters | None = None, *, sort: str = "title", descending: bool = False) -> list[Note]:
        """Every document that passes the filters, sorted by a property or by title, date or modified."""
        return [shapes.note(entry) for entry in self._select(filters).sorted(sort, descending=descending)]

    def groups(self, by: str, filters: Filters | None = None) -> list[Group]:
        """How many of the documents that pass have each value of a property, or each tag."""
        return self._select(filters).groups(by)

    def show(self, reference: str, *, live: bool = False) -> FullNote:
        """One document with its text, by id, path, title or Notion link. `live` reads the page from Notion now."""
        if not live:
            return shapes.full_note(find_document(self._catalog, reference))
        from brain.sources import notion

        id = notion_id(reference)
        return shapes.full_note(notion.read_page(self.pipelines.graph("ingest_notion"), id))

    def sources(self) -> list[SourceInfo]:
        return status.describe_sources(self._catalog)

    def remove_source(self, source: StrPath) -> int:
        """Forget a source, and return how many documents went with it. Its files are not touched."""
        found = find_source(self._catalog, os.fspath(source))
        return self._indexer(None, None).forget(found)

    def status(self) -> Status:
        return status.describe(self._settings, self._catalog, self.pipelines)

    def doctor(self) -> list[Check]:
        """Check the graphs, the embedder, the index, Ollama and Notion. It downloads nothing."""
        from brain.doctor import examine

        return list(examine(self._settings, lambda: self._catalog, self.pipelines))

    @cached_property
    def _catalog(self) -> Catalog:
        self._settings.create_home()
        return Catalog(self._settings.catalog_file)

    def _select(self, filters: Filters | None) -> Selection:
        return Selection(self._catalog, filters or Filters(), self._notice)

    def _indexer(self, on_progress: OnProgress | None, pipeline: StrPath | None) -> "Indexer":
        from brain.indexing.indexer import Indexer

        progress = on_progress or (lambda _: None)
        return Indexer(self._settings, self._catalog, self.pipelines, progress, self._notice, _name(pipeline))


def _name(pipeline: StrPath | None) -> str | None:
    return None if pipeline is None else os.fspath(pipeline)
