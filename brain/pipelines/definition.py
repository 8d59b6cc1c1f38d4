"""A graph as plain data: read from YAML, changed by swaps, drawn and printed. Nothing here imports Haystack."""

import hashlib
import json
import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from brain.errors import BrainError, GraphError
from brain_components.text.decoding import decode, without_fence

_MAX_BYTES = 1_000_000
_MAX_VALUES = 100_000
_GRAPH_KEYS = ("components", "connections", "metadata", "max_runs_per_component", "connection_type_validation")
_COMPONENT_KEYS = ("type", "init_parameters")
# Where a no-break space, pasted from a web page, would silently become part of a name.
_LAYOUT = re.compile(r"^[ \xa0-]++|:[ \xa0]++", re.MULTILINE)
# These change how a component works and never what it produces.
_OPERATIONAL = frozenset(
    {"threads", "batch_size", "progress_bar", "timeout", "lazy_load", "keep_alive", "cache_dir", "local_files_only"}
    | {"engine"}
)


@dataclass(frozen=True)
class Definition:
    file: Path
    data: dict[str, Any]
    #: The swap file that changed a component, by the component's name.
    swapped: dict[str, Path] = field(default_factory=dict)

    @property
    def components(self) -> dict[str, dict[str, Any]]:
        components: dict[str, dict[str, Any]] = self.data["components"]
        return components

    @property
    def connections(self) -> list[dict[str, str]]:
        return self.data.get("connections") or []

    def error(self, component: str, problem: str) -> GraphError:
        swap = f" (as changed by {self.swapped[component]})" if component in self.swapped else ""
        return GraphError(f"{self.file}: component '{component}'{swap}: {problem}")

    def to_yaml(self) -> str:
        return yaml.dump(self.data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)

    def to_mermaid(self) -> str:
        node = {name: f"n{number}" for number, name in enumerate(self.components)}
        lines = ["flowchart TD"]
        for name, spec in self.components.items():
            lines.append(f'    {node[name]}["{_label(name)}<br/>{_label(class_name(spec))}"]')
        for connection in self.connections:
            sender, _, socket = connection["sender"].partition(".")
            arrow = f'-- "{_label(socket)}" -->' if socket else "-->"
            lines.append(f"    {node[sender]} {arrow} {node[connection['receiver'].partition('.')[0]]}")
        return "\n".join(lines) + "\n"


def read_graph(file: Path) -> Definition:
    """Read a graph and check its outline."""
    data = read_components(file, _GRAPH_KEYS)
    definition = Definition(file, data)
    for name, spec in definition.components.items():
        if "type" not in spec:
            raise definition.error(name, "it has no 'type'. Give the full path of its class.")
    if not isinstance(definition.connections, list):
        raise GraphError(f"{file}: 'connections' must be a list of sender and receiver pairs.")
    for connection in definition.connections:
        _check_connection(definition, connection)
    return definition


def read_components(file: Path, allowed_keys: Collection[str]) -> dict[str, Any]:
    """Read a graph or a swap, refusing the misspelt keys that Haystack would ignore."""
    data = _read_yaml(file)
    if isinstance(data, dict) and (problem := unknown_name("key", data, allowed_keys)):
        raise GraphError(f"{file}: {problem}")
    if not isinstance(data, dict) or not isinstance(data.get("components"), dict) or not data["components"]:
        raise GraphError(f"{file}: it needs a 'components' section that maps each name to a component.")
    for name, spec in data["components"].items():
        if not isinstance(name, str) or "." in name or not isinstance(spec, dict):
            problem = "expected a name without dots, with 'type' and 'init_parameters' under it."
        elif not isinstance(spec.get("type", ""), str) or not isinstance(spec.get("init_parameters") or {}, dict):
            problem = "'type' must be the path of a class, and 'init_parameters' a mapping."
        else:
            problem = unknown_name("key", spec, _COMPONENT_KEYS)
        if problem:
            raise Definition(file, data).error(name, problem)
        spec["init_parameters"] = spec.get("init_parameters") or {}
    return data


def unknown_name(what: str, names: Collection[Any], known: Collection[str]) -> str | None:
    """A sentence about the first of `names` that is not known, with the likely correction."""
    for name in names:
        if name not in known:
            close = get_close_matches(str(name), known, n=1)
            hint = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(sorted(known)) or '(none)'}."
            return f"unknown {what} '{name}'. {hint}"
    return None


def class_name(spec: dict[str, Any]) -> str:
    return str(spec["type"]).rpartition(".")[2]


def typed_specs(spec: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`spec`, then each store or component that its parameters hold, at any depth."""
    yield spec
    for value in (spec.get("init_parameters") or {}).values():
        if isinstance(value, dict) and "." in str(value.get("type")):
            yield from typed_specs(value)


def fingerprint(*values: Any) -> str:
    """A short hash of specs that changes only when what they produce may change."""

    def essential(value: Any) -> Any:
        if isinstance(value, dict):
            return {str(k): essential(v) for k, v in value.items() if k not in _OPERATIONAL and v is not None}
        return [essential(member) for member in value] if isinstance(value, list | tuple) else value

    return hashlib.sha256(json.dumps(essential(values), sort_keys=True, default=str).encode()).hexdigest()[:16]


def _check_connection(definition: Definition, connection: Any) -> None:
    ends = ("sender", "receiver")
    if not isinstance(connection, dict):
        problem: str | None = "expected a 'sender' and a 'receiver'."
    elif not (problem := unknown_name("key", connection, ends)):
        if all(isinstance(connection.get(end), str) for end in ends):
            names = [connection[end].partition(".")[0] for end in ends]
            problem = unknown_name("component", names, definition.components)
        else:
            problem = "it needs both a 'sender' and a 'receiver', each as component.socket."
    if problem:
        shown = " -> ".join(map(str, connection.values())) if isinstance(connection, dict) else connection
        raise GraphError(f"{definition.file}: connection {shown}: {problem}")


def _read_yaml(file: Path) -> Any:
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise BrainError("it is over 1 MB, which no graph is")
        text = _LAYOUT.sub(lambda found: found[0].replace("\xa0", " "), without_fence(decode(file.read_bytes())))
        return _expanded(yaml.load(text, _Loader), iter(range(_MAX_VALUES)))
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise GraphError(f"{file}: invalid YAML{line}: {error.problem}. Mend it, indenting with spaces.") from error
    except (OSError, BrainError, yaml.YAMLError, ValueError, RecursionError) as error:
        raise GraphError(f"{file}: cannot be read as a graph: {' '.join(str(error).split())}.") from error


def _expanded(value: Any, allowance: Iterator[int]) -> Any:
    """A copy in which YAML's aliases no longer share their values, so that changing one changes no other."""
    if next(allowance, None) is None:
        raise BrainError(f"its aliases expand to over {_MAX_VALUES:,} values")
    if isinstance(value, dict):
        return {key: _expanded(member, allowance) for key, member in value.items()}
    return [_expanded(member, allowance) for member in value] if isinstance(value, list) else value


def _label(text: str) -> str:
    return "".join(
        character if character.isalnum() or character in "_- " else f"#{ord(character)};" for character in text
    )


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


# Pipeline.dumps writes tuples with this tag.
_Loader.add_constructor("tag:yaml.org,2002:python/tuple", lambda loader, node: tuple(loader.construct_sequence(node)))  # type: ignore[arg-type]
_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)
