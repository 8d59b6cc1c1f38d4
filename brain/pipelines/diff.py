"""Compares an edited graph or swap with the shipped one, as data."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

_ABSENT = object()


@dataclass(frozen=True)
class Difference:
    #: The graph or swap.
    name: str
    #: The keys that lead to the value, such as "components.retriever.init_parameters.top_k".
    path: str
    kind: Literal["added", "removed", "changed"]
    shipped: Any
    edited: Any


def differences(name: str, shipped: dict[str, Any], edited: dict[str, Any]) -> Iterator[Difference]:
    """Metadata and the order of connections are left out, since they change nothing in a run."""
    for path, old, new in _compare((), _comparable(shipped), _comparable(edited)):
        # A connection is its own key, and is reported as the value.
        place = "connections" if path[0] == "connections" else ".".join(path)
        if old is _ABSENT:
            yield Difference(name, place, "added", None, new)
        elif new is _ABSENT:
            yield Difference(name, place, "removed", old, None)
        else:
            yield Difference(name, place, "changed", old, new)


def _comparable(data: dict[str, Any]) -> Any:
    connections = (f"{one['sender']} -> {one['receiver']}" for one in data.get("connections") or ())
    data = data | {"metadata": None, "connections": {connection: connection for connection in connections}}
    # YAML has dates and tuples, which JSON output lacks.
    return json.loads(json.dumps(data, default=str, skipkeys=True))


def _compare(path: tuple[str, ...], old: Any, new: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _compare((*path, key), old.get(key, _ABSENT), new.get(key, _ABSENT))
    elif old != new:
        yield path, old, new
