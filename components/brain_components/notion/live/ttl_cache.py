"""Answers that one sync keeps for the next, so that an unchanged workspace costs few requests."""

import time
from collections.abc import Mapping
from typing import Any

LIFETIME = 7 * 86_400


class TtlCache:
    """JSON values by key. One is forgotten when its `version` differs, and after a week in any case."""

    def __init__(self, saved: Mapping[str, list[Any]] | None = None) -> None:
        now = time.time()
        self._entries = {key: entry for key, entry in (saved or {}).items() if 0 <= now - entry[0] < LIFETIME}

    def get(self, key: str, version: str = "") -> Any:
        entry = self._entries.get(key)
        return entry[2] if entry and entry[1] == version else None

    def set(self, key: str, value: object, version: str = "") -> None:
        self._entries[key] = [int(time.time()), version, value]

    def forget(self, key: str) -> None:
        self._entries.pop(key, None)

    def to_dict(self) -> dict[str, list[Any]]:
        return dict(self._entries)
