"""Notion exports, zipped or unpacked."""

from pathlib import Path

from brain.sources.base import RegisteredSource, SyncRun

KIND = "export"


class ExportSource(RegisteredSource):
    follows_files = True
    is_disposable = True

    def detect(self, location: str) -> bool:
        from brain_components.notion.export.detect import is_export

        return Path(location).exists() and is_export(Path(location))

    def sync(self, run: SyncRun) -> None:
        from brain.sources.notion_export import source

        source.sync(run)
