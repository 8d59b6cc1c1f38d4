"""Where documents come from. A plugin needs only the two names exported here; docs/sources.md shows how."""

from brain.sources.base import Source, SyncRun

__all__ = ["Source", "SyncRun"]
