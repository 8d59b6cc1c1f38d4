"""Keeps in memory what is built from all documents, until one of them changes. Threads share it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from brain.catalog import Catalog
from brain.catalog.documents import Entry

T = TypeVar("T")

_MOST_BRAINS = 2


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    generation: object = None
    value: Any = None


_slots: dict[Path, dict[object, _Slot]] = {}
_lock = threading.Lock()


def cached(*, uses_vectors: bool = False) -> Callable[[Callable[[Catalog], T]], Callable[[Catalog], T]]:
    """For a function of the catalog alone. Its result is shared, and must not hold the catalog, which may close."""

    def decorate(build: Callable[[Catalog], T]) -> Callable[[Catalog], T]:
        @wraps(build, updated=())
        def get(catalog: Catalog) -> T:
            with _lock:
                own = _slots[catalog.database.file] = _slots.pop(catalog.database.file, {})
                slot = own.setdefault(build, _Slot())
                for file in list(_slots)[:-_MOST_BRAINS]:
                    del _slots[file]
            with slot.lock:
                # Read first, so that a change during the build makes the next call build again.
                generation = catalog.derived.generation()[: 2 if uses_vectors else 1]
                if slot.generation != generation:
                    slot.generation = slot.value = None
                    slot.value = build(catalog)
                    slot.generation = generation
                value: T = slot.value
                return value

        return get

    return decorate


def forget(file: Path) -> None:
    with _lock:
        _slots.pop(file, None)


@cached()
def all_entries(catalog: Catalog) -> dict[str, Entry]:
    """Without their texts, in the order of their ids."""
    return {entry.id: entry for entry in catalog.documents}
