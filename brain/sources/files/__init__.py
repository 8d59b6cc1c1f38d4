"""Folders and single files on disk."""

from collections.abc import Collection
from pathlib import Path

from brain.sources.base import PathsOutcome, RegisteredSource, SyncRun
from brain.sources.files.nesting import FILE, FOLDER, missing

__all__ = ["FILE", "FOLDER", "FileSource", "FolderSource", "missing"]


class FolderSource(RegisteredSource):
    holds_files = True
    follows_files = True

    def detect(self, location: str) -> bool:
        return Path(location).is_dir()

    def sync(self, run: SyncRun) -> None:
        from brain.sources.files import folder

        folder.sync(run)

    def sync_paths(self, run: SyncRun, paths: Collection[Path]) -> PathsOutcome:
        from brain.sources.files import saves

        return saves.sync(run, paths)


class FileSource(FolderSource):
    def detect(self, location: str) -> bool:
        return Path(location).exists()
