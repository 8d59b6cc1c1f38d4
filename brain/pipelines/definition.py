"""A graph as plain data: read from YAML, changed by swaps, drawn and printed. Nothing here imports Haystack."""

import hashlib
import json
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml

from brain.errors import BrainError, GraphError
from brain.pipelines.hints import unknown_name
from brain_components.text.decoding import decode, without_fence

#: The newest `metadata.version` that this program reads, and that of the shipped graphs.
GRAPH_VERSION = 2

_MAX_BYTES = 1_000_000
_MAX_VALUES = 100_000
# Where a no-break space, pasted from a web page, would silently become part of a name.
_INDENTATION = re.compile(r"^[ \xa0-]++|:[ \xa0]++", re.MULTILINE)
# These change how a component works and never what it produces.
_OPERATIONAL = frozenset(
    {"threads", "batch_size", "progress_bar", "timeout", "lazy_load", "keep_alive", "cache_dir", "local_files_only"}
    | {"engine"}
)


@dataclass(frozen=True)
class Definition:
    file: Path
    data: dict[str, Any]
    #: The swap file that changed a component or made a connection, by the name that errors give it.
    swapped: dict[str, Path] = field(default_factory=dict)
    #: For a graph that a component holds, the path to it, such as "search/".
    prefix: str = ""

    @property
    def version(self) -> int:
        return int((self.data.get("metadata") or {}).get("version", 1))

    @property
    def components(self) -> dict[str, dict[str, Any]]:
        components: dict[str, dict[str, Any]] = self.data["components"]
        return components

    @property
    def connections(self) -> list[dict[str, str]]:
        return self.data.get("connections") or []

    def declared(self, key: str) -> dict[str, list[str]]:
        """The sockets that Hayhooks' `inputs` or `outputs` key lists under each name, as component.socket."""
        section = self.data.get(key) or {}
        return {name: [paths] if isinstance(paths, str) else [*paths] for name, paths in section.items()}

    def held(self) -> Iterator[tuple[str, dict[str, Any], "Definition"]]:
        """Each graph in a `pipeline` parameter, after its component and the spec that has the parameter.

        That spec is the component's own, or one among its parameters, such as an agent's search. The graphs share their
        data with this one.
        """
        for name, component in self.components.items():
            for spec in typed_specs(component):
                if isinstance(data := (spec.get("init_parameters") or {}).get("pipeline"), dict):
                    yield name, spec, replace(self, data=data, prefix=f"{self.prefix}{name}/")

    def nested(self) -> dict[str, "Definition"]:
        """The graphs that components hold in a `pipeline` parameter of their own."""
        return {name: inner for name, spec, inner in self.held() if spec is self.components[name]}

    def walk(self) -> Iterator["Definition"]:
        """This graph, then those inside it at any depth."""
        yield self
        for _, _, inner in self.held():
            yield from inner.walk()

    def label(self, part: str | dict[str, str]) -> str:
        """How errors name a component or a connection."""
        if isinstance(part, str):
            return f"component '{self.prefix}{part}'"
        return f"connection {self.prefix}{part['sender']} -> {self.prefix}{part['receiver']}"

    def error(self, part: str | dict[str, str], problem: str) -> GraphError:
        """An error about a component or a connection, which names the swap that changed it, if one did."""
        label = self.label(part)
        ends = [] if isinstance(part, str) else [self.label(end.partition(".")[0]) for end in part.values()]
        swap = next((f" (as changed by {self.swapped[one]})" for one in (label, *ends) if one in self.swapped), "")
        return GraphError(f"{self.file}: {label}{swap}: {problem}")

    def to_yaml(self) -> str:
        return yaml.dump(self.data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)

    def to_mermaid(self) -> str:
        node = {name: f"n{number}" for number, name in enumerate(self.components)}
        lines = ["flowchart TD"]
        for name, spec in self.components.items():
            lines.append(f'    {node[name]}["{_mermaid_text(name)}<br/>{_mermaid_text(class_name(spec))}"]')
        for connection in self.connections:
            sender, _, socket = connection["sender"].partition(".")
            arrow = f'-- "{_mermaid_text(socket)}" -->' if socket else "-->"
            lines.append(f"    {node[sender]} {arrow} {node[connection['receiver'].partition('.')[0]]}")
        return "\n".join(lines) + "\n"


def read_graph(file: Path) -> Definition:
    """Read a graph and check its shape."""
    definition = Definition(file, read_yaml(file))
    for graph in definition.walk():
        # A later version may have another shape, so this comes first.
        match graph.data:
            case {"metadata": {"version": int(version)}} if version > GRAPH_VERSION:
                raise GraphError(
                    f"{file}: it is a version {version} graph, and this program reads up to version {GRAPH_VERSION}. "
                    "Upgrade local-second-brain, or go back to the shipped graph with `brain pipelines reset`."
                )
        if problem := not is_shipped(file) and _shape_problem(graph):
            raise GraphError(f"{file}: {problem}")
        for spec in graph.components.values():
            spec["init_parameters"] = spec.get("init_parameters") or {}
        for connection in graph.connections:
            names = [end.partition(".")[0] for end in connection.values()]
            if problem := unknown_name("component", names, graph.components):
                raise graph.error(connection, problem)
    return definition


def is_shipped(file: Path) -> bool:
    """The tests check the shape of these, which spares a search the 40 ms that the schema takes to build."""
    return any(file.is_relative_to(folder) for folder in import_module("brain.pipelines_yaml").__path__)


def _shape_problem(graph: Definition) -> str | None:
    from brain.pipelines.schema import GraphFile, shape_problem

    return shape_problem(GraphFile, graph.data, graph.prefix)


def class_name(spec: dict[str, Any]) -> str:
    return str(spec["type"]).rpartition(".")[2]


def typed_specs(spec: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`spec`, then each store or component that its parameters hold, at any depth."""
    yield spec
    for value in (spec.get("init_parameters") or {}).values():
        is_typed = isinstance(value, dict) and "." in str(value.get("type"))
        if is_typed and isinstance(value.get("init_parameters") or {}, dict):
            yield from typed_specs(value)


def fingerprint(*values: Any) -> str:
    """A short hash of specs that changes only when what they produce may change."""

    def essential(value: Any) -> Any:
        if isinstance(value, dict):
            return {str(k): essential(v) for k, v in value.items() if k not in _OPERATIONAL and v is not None}
        return [essential(member) for member in value] if isinstance(value, list | tuple) else value

    return hashlib.sha256(json.dumps(essential(values), sort_keys=True, default=str).encode()).hexdigest()[:16]


def read_yaml(file: Path) -> Any:
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise BrainError("it is over 1 MB, which no graph is")
        text = without_fence(decode(file.read_bytes()))
        text = _INDENTATION.sub(lambda found: found[0].replace("\xa0", " "), text)
        return _expanded(yaml.load(text, _Loader), iter(range(_MAX_VALUES)))
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise GraphError(f"{file}: invalid YAML{line}: {error.problem}. Fix it, indenting with spaces.") from error
    except (OSError, BrainError, yaml.YAMLError, ValueError, RecursionError) as error:
        raise GraphError(f"{file}: cannot be read as a graph: {' '.join(str(error).split())}.") from error


def _expanded(value: Any, budget: Iterator[int]) -> Any:
    """A copy in which YAML's aliases no longer share their values, so that changing one changes no other."""
    if next(budget, None) is None:
        raise BrainError(f"its aliases expand to over {_MAX_VALUES:,} values")
    if isinstance(value, dict):
        return {key: _expanded(member, budget) for key, member in value.items()}
    return [_expanded(member, budget) for member in value] if isinstance(value, list) else value


def _mermaid_text(text: str) -> str:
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
