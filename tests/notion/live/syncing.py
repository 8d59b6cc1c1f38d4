"""Runs the real sync, graphs and catalog without the index, which keeps the many sync tests quick."""

from pathlib import Path
from typing import Any

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.events import Progress
from brain.pipelines.library import GraphLibrary
from brain.settings import Settings
from brain.sources.base import SyncRun
from brain.sources.converter import FileConverter
from brain.sources.notion import source as notion
from tests.notion.live.stand_in import StandIn
from tests.notion.live.stand_in_workspace import Item


class Syncer:
    def __init__(self, home: Path, server: StandIn) -> None:
        self.settings = Settings.locate(home)
        self.settings.create_home()
        self.catalog = Catalog(self.settings.catalog_file)
        self.graphs = GraphLibrary(self.settings)
        self.notices: list[str] = []
        self.progress: list[Progress] = []
        self._server = server

    def close(self) -> None:
        self.graphs.close()
        self.catalog.database.close()

    def __call__(self, *, refetch: bool = False, **options: Any) -> SyncRun:
        """Sync once. The server's log then holds the requests of this sync alone."""
        self._server.log.clear()
        self._server.downloads.clear()
        run = SyncRun(
            source=self.catalog.sources.remember("notion", "notion", options),
            catalog=self.catalog,
            settings=self.settings,
            graph=self.graphs.graph,
            files=FileConverter(
                self.graphs.graph("ingest_files"), self.catalog.conversions, self.progress.append, retry=refetch
            ),
            refetch=refetch,
            progress=self.progress.append,
            notice=self.notices.append,
        )
        notion.sync(run)
        return run

    def titles(self) -> list[str]:
        return sorted(entry.meta["title"] for entry in self.catalog.documents)

    def saved(self, item: Item) -> Entry:
        return self.catalog.documents.get([item.id], with_text=True)[item.id]

    def attachments(self) -> list[Entry]:
        ids = [entry.id for entry in self.catalog.documents if "attached_to" in entry.meta]
        return sorted(self.catalog.documents.get(ids, with_text=True).values(), key=lambda entry: entry.text)

    def everything_saved(self) -> str:
        return str(
            [
                tuple(row)
                for table in ("copies", "sources")
                for row in self.catalog.database.run(f"SELECT * FROM {table}")
            ]
        )

    def export(self, *pages: Item) -> None:
        """Give the catalog an export's copies of these pages."""
        copies = self.catalog.copies(self.catalog.sources.remember("export", "Export.zip"))
        for page in pages:
            meta = {"title": f"{page.title} (exported)", "parent_ids": [page.parent.id] if page.parent else []}
            copies.put(Entry(page.id, meta, "old"), {})

    def edit_graph(self, name: str, old: str, new: str) -> None:
        file = self.graphs.edit(name)
        text = file.read_text(encoding="utf-8")
        assert old in text
        file.write_text(text.replace(old, new), encoding="utf-8")
