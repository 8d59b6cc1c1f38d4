"""A Notion workspace, read through its API."""

from importlib import import_module
from typing import Any

from brain.options import NOTION
from brain.sources.base import RegisteredSource, SyncRun

KIND = NOTION


class NotionSource(RegisteredSource):
    def detect(self, location: str) -> bool:
        """The workspace is added with `--notion`, and never by a path."""
        return False

    def sync(self, run: SyncRun) -> None:
        from brain.sources.notion import source

        source.sync(run)

    def label(self, location: str) -> str:
        return "Notion"


def __getattr__(name: str) -> Any:
    """These are imported on first use, because they load Haystack."""
    if name in ("sync", "read_page", "workspace_name"):
        return getattr(import_module(f"{__name__}.source"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
