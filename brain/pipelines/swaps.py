"""Swaps: small files that change components and connections without a copy of the whole graph."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from brain.errors import GraphError
from brain.pipelines.definition import Definition, read_yaml
from brain.pipelines.hints import unknown_name

# In the order in which they are applied.
_WIRING_KEYS = ("disconnect", "insert", "connect")


@dataclass(frozen=True)
class Swap:
    """A component with a `type` replaces its namesake whole; one without changes only the parameters that it gives."""

    file: Path
    data: dict[str, Any]

    @classmethod
    def read(cls, file: Path) -> "Swap":
        from brain.pipelines.schema import SwapFile, shape_problem

        swap = cls(file, read_yaml(file))
        if problem := shape_problem(SwapFile, swap.data):
            raise GraphError(f"{file}: {problem}")
        for spec in swap.components.values():
            spec["init_parameters"] = spec.get("init_parameters") or {}
        if problem := unknown_name("component", swap.inserted, swap.defined):
            raise GraphError(f"{file}: 'insert': {problem} Define it under 'components', with a 'type'.")
        return swap

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def description(self) -> str:
        return str(self.data.get("description") or "")

    @property
    def components(self) -> dict[str, dict[str, Any]]:
        return self.data.get("components") or {}

    @property
    def defined(self) -> dict[str, dict[str, Any]]:
        """The components that it gives whole."""
        return {name: spec for name, spec in self.components.items() if "type" in spec}

    @property
    def inserted(self) -> list[str]:
        return [step["component"] for step in self.steps("insert")]

    @property
    def graphs(self) -> list[str]:
        """The graphs whose connections it changes."""
        return [step["graph"] for key in _WIRING_KEYS for step in self.steps(key)]

    def steps(self, key: str) -> list[dict[str, str]]:
        return self.data.get(key) or []

    def conflicts_with(self, other: "Swap") -> bool:
        """Whether both replace the same component, or give one parameter different values."""
        for name in self.components.keys() & other.components.keys():
            mine, theirs = self.components[name], other.components[name]
            if "type" in mine and "type" in theirs:
                if mine != theirs:
                    return True
            elif any(theirs["init_parameters"].get(k, v) != v for k, v in mine["init_parameters"].items()):
                return True
        return False


def apply_swaps(definition: Definition, swaps: Sequence[Swap]) -> Definition:
    """The graph with the swaps in it, and in any graph that is written out inside one of its components."""
    changed = Definition(definition.file, deepcopy(definition.data), dict(definition.swapped))
    _apply(changed, definition.file.stem, swaps)
    return changed


def _apply(graph: Definition, graph_name: str, swaps: Sequence[Swap]) -> None:
    """Parameters are set last, so that they also reach a component that another swap adds or replaces."""
    for holder, spec, inner in graph.held():
        _apply(inner, str(spec["init_parameters"].get("name") or holder), swaps)
    for swap in swaps:
        for name, spec in swap.defined.items():
            if name in graph.components and name not in swap.inserted:
                _set_component(graph, name, spec, swap)
        if graph_name in swap.graphs:
            _Rewiring(graph, swap).apply(graph_name)
    for swap in swaps:
        for name, spec in swap.components.items():
            if name in graph.components and "type" not in spec:
                current = graph.components[name]
                merged = _with_parameters(current["init_parameters"], spec["init_parameters"])
                _set_component(graph, name, current | {"init_parameters": merged}, swap)


def _with_parameters(current: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A key such as `routes.count` sets one entry of a mapping, and leaves its others."""
    merged = dict(current)
    for key, value in changes.items():
        outer, _, inner = key.partition(".")
        held = merged.get(outer)
        merged[outer] = _with_parameters(held if isinstance(held, dict) else {}, {inner: value}) if inner else value
    return merged


def _set_component(graph: Definition, name: str, spec: dict[str, Any], swap: Swap) -> None:
    graph.components[name] = deepcopy(spec)
    graph.swapped[graph.label(name)] = swap.file


@dataclass(frozen=True)
class _Rewiring:
    """Changes a graph's connections in place. Sockets are checked later, when the components exist."""

    graph: Definition
    swap: Swap

    def apply(self, graph_name: str) -> None:
        self.graph.data["connections"] = self.graph.connections
        for key, change in zip(_WIRING_KEYS, (self._disconnect, self._insert, self._connect), strict=True):
            for number, step in enumerate(self.swap.steps(key), start=1):
                try:
                    if step["graph"] == graph_name:
                        change(step)
                except GraphError as error:
                    raise GraphError(
                        f"{self.swap.file}: '{key}', entry {number}, in {self.graph.file}: {error}"
                    ) from None

    def _disconnect(self, step: dict[str, str]) -> None:
        incoming = self._connections_at("receiver", step["receiver"])
        gone = [one for one in self._connections_at("sender", step["sender"]) if one in incoming]
        if not gone:
            receiver = step["receiver"].partition(".")[0]
            known = [_arrow(one) for one in self.graph.connections if one["receiver"].partition(".")[0] == receiver]
            raise GraphError(unknown_name("connection", [_arrow(step)], known))
        for connection in gone:
            self._remove(connection)

    def _insert(self, step: dict[str, str]) -> None:
        name, spec = step["component"], self.swap.defined[step["component"]]
        end, place = ("receiver", step["before"]) if step.get("before") else ("sender", step["after"])
        if name in self.graph.components:
            # A copy that was saved from `brain pipelines show` has the swap in it already.
            if self.graph.components[name]["type"] == spec["type"] and self._is_joined(name, place):
                return _set_component(self.graph, name, spec, self.swap)
            raise GraphError(f"the graph already has a component '{name}'. Give the new one another name.")
        interrupted = self._connections_at(end, place)
        # Where a connection names no socket, Haystack picks the one whose type fits.
        new_input, new_output = (f"{name}.{step[key]}" if step.get(key) else name for key in ("input", "output"))
        _set_component(self.graph, name, spec, self.swap)
        for connection in interrupted:
            self._remove(connection)
            self._add(connection | {end: new_input if end == "receiver" else new_output})
        if end == "receiver":
            self._add({"sender": new_output, "receiver": place})
            self._redeclare("inputs", place, new_input)
        else:
            self._add({"sender": place, "receiver": new_input})
            self._redeclare("outputs", place, new_output)
        return None

    def _connect(self, step: dict[str, str]) -> None:
        connection = {"sender": step["sender"], "receiver": step["receiver"]}
        for path in connection.values():
            name = path.partition(".")[0]
            if name not in self.graph.components and name in self.swap.defined:
                _set_component(self.graph, name, self.swap.defined[name], self.swap)
            self._check_component(name)
        self._add(connection)

    def _connections_at(self, end: str, place: str) -> list[dict[str, str]]:
        """The connections whose "sender" or "receiver" is this socket."""
        name, _, socket = place.partition(".")
        self._check_component(name)
        touching = [one for one in self.graph.connections if one[end].partition(".")[0] == name]
        if not socket:
            known = sorted({one[end] for one in touching} - {name})
            choices = f" These are connected: {', '.join(known)}." if known else ""
            raise GraphError(f"'{name}' is ambiguous. Name its socket, as {name}.SOCKET.{choices}")
        other = "sender" if end == "receiver" else "receiver"
        unnamed = [one for one in touching if one[end] == name]
        found = [one for one in touching if one[end] == place or (one in unnamed and one[other].endswith(f".{socket}"))]
        if unnamed and not found:
            raise GraphError(
                f"'{place}' is ambiguous, because the connection {_arrow(unnamed[0])} names no socket of '{name}'. "
                "Name it there, or with 'input' and 'output' where the component is inserted."
            )
        return found

    def _is_joined(self, name: str, place: str) -> bool:
        pairs = ({path.partition(".")[0] for path in one.values()} for one in self.graph.connections)
        return {name, place.partition(".")[0]} in pairs

    def _check_component(self, name: str) -> None:
        if problem := unknown_name("component", [name], self.graph.components):
            raise GraphError(problem)

    def _add(self, connection: dict[str, str]) -> None:
        if connection not in self.graph.connections:
            self.graph.data["connections"].append(connection)
            self.graph.swapped[self.graph.label(connection)] = self.swap.file

    def _remove(self, connection: dict[str, str]) -> None:
        self.graph.data["connections"].remove(connection)
        self.graph.swapped.setdefault(self.graph.label(connection["receiver"].partition(".")[0]), self.swap.file)

    def _redeclare(self, key: str, old: str, new: str) -> None:
        """Move a declared input or output to the component that now stands at that end of the graph."""
        new = new if "." in new else f"{new}.{old.partition('.')[2]}"
        for name, paths in self.graph.declared(key).items():
            if old in paths:
                self.graph.data[key][name] = [new if path == old else path for path in paths]


def _arrow(connection: dict[str, str]) -> str:
    return f"{connection['sender']} -> {connection['receiver']}"
