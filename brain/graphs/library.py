"""The graphs of one brain: the shipped ones, the user's edited copies, and the swaps that are on."""

import hashlib
import json
import os
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import GraphError, NotFoundError
from brain.graphs.agreement import check_agreement, check_window
from brain.graphs.definition import Definition, class_name, read_graph, typed_specs, unknown_name
from brain.graphs.filling import NAMES, from_settings
from brain.graphs.roles import ROLES
from brain.graphs.swaps import Swap, apply_swaps
from brain.settings import Settings

if TYPE_CHECKING:
    from haystack import Pipeline

    from brain.graphs.graph import Graph

_SHIPPED = Path(str(import_module("brain.pipelines_yaml").__file__)).parent
_ACTIVE_FORMAT = 1
_MOST_KEPT = 16


@dataclass(frozen=True)
class GraphInfo:
    name: str
    #: "graph" or "swap".
    kind: str
    file: Path
    description: str
    #: Whether `file` is the user's own.
    edited: bool
    #: Whether a swap is on. Always true of a graph.
    active: bool


class GraphLibrary:
    """`Brain.pipelines`. A `name` is a graph's, or the path of a YAML file, which runs without swaps."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        #: Where the user's own graphs and swaps are.
        self.folder = settings.graphs_folder
        self._built: list[Graph] = []
        self._chosen: dict[tuple[object, ...], tuple[str, Graph]] = {}
        self._mutex = threading.RLock()
        self._on_trial: Sequence[str] = ()

    def list(self) -> Sequence[GraphInfo]:
        """Every graph, then every swap."""
        active = [*self._implied_swaps(), *self.active_swaps()]
        return [
            GraphInfo(name, kind, file, _description(file), self._is_users(file), kind == "graph" or name in active)
            for kind, files in (("graph", self._files()), ("swap", self._files("swaps")))
            for name, file in files.items()
        ]

    def show(self, name: str) -> str:
        """The YAML that would run, with swaps applied and settings filled in. For a swap, its file."""
        if name not in self._files() and name in self._files("swaps"):
            swap = Swap.read(self._files("swaps")[name])
            return Definition(swap.file, {"description": swap.description, "components": swap.components}).to_yaml()
        return self._build(self.definition(name)).definition.to_yaml()

    def draw(self, name: str) -> str:
        """The graph as Mermaid text."""
        return self.definition(name).to_mermaid()

    def load(self, name: str) -> "Pipeline":
        """A new Haystack pipeline of the graph as it would run, to inspect or change."""
        from brain.graphs.graph import Graph

        return Graph(self._filled(self.definition(name)), self._settings).pipeline

    def edit(self, name: str) -> Path:
        """The user's own copy of a graph or swap, made from the shipped one if there is none yet."""
        file = self._named(name)
        if self._is_users(file):
            return file
        copy = self.folder / file.relative_to(_SHIPPED)
        self._make_folder(copy.parent)
        shutil.copyfile(file, copy)
        return copy

    def reset(self, name: str) -> Path | None:
        """Go back to the shipped graph or swap. Returns where the edited copy was put aside, if there was one."""
        file = self._named(name)
        if not self._is_users(file):
            return None
        backups = (file.with_name(f"{file.name}.{number}.bak") for number in range(1, 100_000))
        backup = file.rename(next(candidate for candidate in backups if not candidate.exists()))
        if name not in self._files("swaps"):
            self.turn_off(name, missing_ok=True)
        return backup

    def reset_all(self) -> Sequence[Path]:
        """Turn every swap off and reset all that was shipped. Graphs and swaps of the user's own making stay."""
        self._set_active([])
        return [backup for file in sorted(_SHIPPED.rglob("*.yaml")) if (backup := self.reset(file.stem))]

    def use(self, *names: str) -> Sequence[str]:
        """Turn on swaps, named or given as files. Returns those that were turned off because they conflict."""
        before = self.active_swaps()
        chosen = self._joined([self._swap(name) for name in before if name in self._files("swaps")], names)
        self._check_together(chosen)
        for swap in chosen:
            if swap.file != self._files("swaps").get(swap.name):
                self._make_folder(self.folder / "swaps")
                shutil.copyfile(swap.file, self.folder / "swaps" / f"{swap.name}.yaml")
        after = [swap.name for swap in chosen]
        self._set_active(after)
        return [name for name in before if name not in after]

    def try_out(self, *names: str) -> None:
        """Turn on swaps for this object alone, in place of those tried before. Nothing is saved."""
        self._on_trial = [str(self._swap(name).file) for name in names]

    def is_swap(self, name: str) -> bool:
        """Whether a name or a file is a swap, and not a graph."""
        if name in self._files() or name in self._files("swaps"):
            return name not in self._files()
        try:
            return bool(self._swap(name))
        except (NotFoundError, GraphError):
            return False

    def turn_off(self, *names: str, missing_ok: bool = False) -> None:
        active = self.active_swaps()
        if not missing_ok and (problem := unknown_name("swap", names, {*active, *self._files("swaps")})):
            raise NotFoundError(problem.capitalize())
        self._set_active([name for name in active if name not in names])

    def check(self, name: str | None = None) -> None:
        """Raise `GraphError` for the first fault in one graph or swap, or in all the graphs as they would run."""
        if name is None:
            self._check_together(self._swaps_in_use())
        elif name not in self._files() and name in self._files("swaps"):
            self._check_together([self._swap(name)])
        else:
            role, graph = self.choose(name, *([name] if name in ROLES else ROLES))
            if name == role and role in ("index", "search"):
                check_agreement(self.graph("index").definition, self.graph("search").definition)
            check_window(graph.definition)

    def definition(self, name: str, swaps: Sequence[Swap] | None = None) -> Definition:
        """The graph with swaps applied and nothing filled in."""
        if file := self._files().get(name):
            return apply_swaps(read_graph(file), [*(self._swaps_in_use() if swaps is None else swaps)])
        if (file := Path(name).expanduser()).is_file():
            return read_graph(file.resolve())
        raise NotFoundError(f"No such file, and {unknown_name('graph', [name], self._files())}")

    def graph(self, role: str) -> "Graph":
        return self.choose(None, role)[1]

    def choose(self, pipeline: str | None, *roles: str, swaps: Sequence[str] = ()) -> tuple[str, "Graph"]:
        """The graph that `--pipeline` names and which of the roles it has; without a name, the first role's graph.

        `swaps` are on for this graph alone, even if it is a file.
        """
        key = (pipeline, roles, tuple(swaps), self.stamp(*([Path(pipeline).expanduser()] if pipeline else [])))
        with self._mutex:
            if key not in self._chosen:
                in_use = self._joined(self._swaps_in_use(), swaps)
                definition = apply_swaps(self.definition(pipeline or roles[0], in_use), [*map(self._swap, swaps)])
                graph = self._build(definition, in_use)
                role = next((role for role in roles if pipeline and graph.fits(role)), roles[0])
                graph.check_role(role)
                self._chosen = dict([*self._chosen.items(), (key, (role, graph))][-_MOST_KEPT:])
            return self._chosen[key]

    def stamp(self, *others: Path) -> str:
        """Changes whenever a graph might run differently: with the user's files, the swaps and the settings."""
        own = [*self.folder.glob("*.yaml"), *self.folder.glob("swaps/*.yaml"), self.folder / "active.json"]
        digest = hashlib.sha256(json.dumps([self._on_trial, *map(self._settings.get, NAMES)]).encode())
        for file in (*sorted(own), *map(Path, self._on_trial), *others):
            with suppress(OSError, ValueError), file.open("rb") as opened:
                digest.update(os.fsencode(file) + opened.read(2_000_000))
        return digest.hexdigest()

    def searching_with(self, ask: "Graph", search: "Graph") -> "Graph":
        """The ask graph with another search graph in it."""
        data = deepcopy(ask.definition.data)
        for spec in data["components"].values():
            if class_name(spec) == "SearchGraph":
                spec["init_parameters"]["pipeline"] = search.definition.data
        return self._build(replace(ask.definition, data=data))

    def inner(self, outer: "Graph", component: str) -> "Graph":
        """The graph that a SearchGraph component runs."""
        parameters = outer.definition.components[component]["init_parameters"]
        file = self._files().get(parameters.get("name") or "search", outer.definition.file)
        built = (graph for graph in self._built if graph.definition.data == parameters["pipeline"])
        return next(built, None) or self._build(Definition(file, parameters["pipeline"]))

    def close(self) -> None:
        with self._mutex:
            for graph in self._built:
                graph.close()
            self._built.clear()
            self._chosen.clear()

    def _build(self, definition: Definition, swaps: Sequence[Swap] | None = None) -> "Graph":
        from brain.graphs.graph import Graph

        filled = self._filled(definition, swaps)
        with self._mutex:
            built = next((graph for graph in self._built if graph.definition == filled), None)
            if built is None:
                built = Graph(filled, self._settings)
                self._built = [*self._built, built][-_MOST_KEPT:]
        return built

    def _filled(self, definition: Definition, swaps: Sequence[Swap] | None = None) -> Definition:
        data = deepcopy(definition.data)
        for name, component in data["components"].items():
            for spec in typed_specs(component):
                parameters = spec["init_parameters"] = spec.get("init_parameters") or {}
                for key, value in from_settings(class_name(spec), self._settings).items():
                    if parameters.get(key) is None and value is not None:
                        parameters[key] = value
                if class_name(spec) == "StepGenerator" and parameters.get("chat_generator") is None:
                    parameters["chat_generator"] = self.definition("ask", swaps).components.get("model")
                if class_name(spec) == "SearchGraph" and parameters.get("pipeline") is None:
                    inner = self.definition(str(parameters.get("name") or "search"), swaps)
                    if any(class_name(other) == "SearchGraph" for other in inner.components.values()):
                        raise definition.error(name, "it must name a graph that does the searching itself.")
                    search = self._build(inner, swaps)
                    search.check_role("search")
                    parameters["pipeline"] = search.definition.data
        return replace(definition, data=data)

    def _check_together(self, swaps: Sequence[Swap]) -> None:
        graphs = {name: self._build(self.definition(name, swaps), swaps) for name in self._files()}
        for name, graph in graphs.items():
            if name in ROLES:
                graph.check_role(name)
            check_window(graph.definition)
        known = {component for graph in graphs.values() for component in graph.definition.components}
        for swap in swaps:
            if problem := unknown_name("component", swap.components, known):
                raise GraphError(f"{swap.file}: {problem}")
        check_agreement(graphs["index"].definition, graphs["search"].definition)

    def _files(self, subfolder: str = "") -> dict[str, Path]:
        folders = (_SHIPPED / subfolder, self.folder / subfolder)
        return dict(sorted({file.stem: file for folder in folders for file in folder.glob("*.yaml")}.items()))

    def _named(self, name: str) -> Path:
        files = {**self._files("swaps"), **self._files()}
        if problem := unknown_name("graph or swap", [name], files):
            raise NotFoundError(f"{problem[0].upper()}{problem[1:]}")
        return files[name]

    def _is_users(self, file: Path) -> bool:
        return file.is_relative_to(self.folder)

    def _swap(self, name: str) -> Swap:
        file = self._files("swaps").get(name) or Path(name).expanduser().resolve()
        if not file.is_file():
            raise NotFoundError(f"No such file, and {unknown_name('swap', [name], self._files('swaps'))}")
        return Swap.read(file)

    def _swaps_in_use(self) -> Sequence[Swap]:
        files = self._files("swaps")
        for name in self.active_swaps():
            if name not in files:
                raise GraphError(f"The swap '{name}' is on but its file is gone. Run: brain pipelines use --off {name}")
        return self._joined([], [*self._implied_swaps(), *self.active_swaps(), *self._on_trial])

    def _implied_swaps(self) -> Sequence[str]:
        return ["qdrant"] if self._settings.get("QDRANT_URL") else []

    def _joined(self, swaps: Sequence[Swap], names: Sequence[str]) -> Sequence[Swap]:
        """The swaps with the named ones added. Of two that conflict, the later stays."""
        for swap in map(self._swap, names):
            swaps = [*(other for other in swaps if other.name != swap.name and not other.conflicts_with(swap)), swap]
        return swaps

    def active_swaps(self) -> Sequence[str]:
        """The names of the swaps that are on."""
        file = self.folder / "active.json"
        try:
            return [str(name) for name in json.loads(file.read_bytes())["swaps"]]
        except FileNotFoundError:
            return []
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise GraphError(f"{file} cannot be read. Delete it, then turn your swaps on again.") from error

    def _set_active(self, names: Sequence[str]) -> None:
        self._make_folder(self.folder)
        draft = self.folder / "active.json.new"
        draft.write_text(json.dumps({"format": _ACTIVE_FORMAT, "swaps": names}), encoding="utf-8")
        draft.replace(self.folder / "active.json")

    def _make_folder(self, folder: Path) -> None:
        self._settings.create_home()
        folder.mkdir(parents=True, exist_ok=True)


def _description(file: Path) -> str:
    try:
        if file.parent.name == "swaps":
            return Swap.read(file).description
        metadata = read_graph(file).data.get("metadata")
        return str(metadata.get("description", "")) if isinstance(metadata, dict) else ""
    except GraphError:
        return "Broken: run `brain pipelines check`."
