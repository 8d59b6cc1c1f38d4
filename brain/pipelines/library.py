"""Turns a brain's graph files into graphs that run, with swaps applied and settings filled in."""

import hashlib
import json
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import GraphError, NotFoundError
from brain.pipelines.automatic import EARLIER_DEFAULT, AutomaticSwaps, with_query_embedder
from brain.pipelines.defaults import NAMES, fill, with_nested
from brain.pipelines.definition import Definition, fingerprint, read_graph
from brain.pipelines.diff import Difference, differences
from brain.pipelines.files import GraphInfo, PipelineFiles
from brain.pipelines.hints import suggestion, unknown_name
from brain.pipelines.roles import INDEXING_ROLES, ROLES
from brain.pipelines.swaps import Swap, apply_swaps
from brain.pipelines.upgrade import upgraded
from brain.pipelines.validation import check_agreement, check_window
from brain.settings import Settings

if TYPE_CHECKING:
    from haystack import Pipeline

    from brain.pipelines.graph import Graph

_CACHE_SIZE = 16


class GraphLibrary:
    """`Brain.pipelines`. A `name` is a graph's, or the path of a YAML file, which runs without swaps."""

    def __init__(self, settings: Settings, is_older: Callable[[], bool] = lambda: False) -> None:
        """`is_older` tells whether an earlier release began the index, which then keeps its embedder."""
        self._settings = settings
        #: Where the user's own graphs and swaps are.
        self.folder = settings.graphs_folder
        self._files = PipelineFiles(settings)
        self._automatic = AutomaticSwaps(settings, self._files, is_older)
        self._built: list[Graph] = []
        self._chosen: dict[tuple[object, ...], tuple[str, Graph]] = {}
        self._lock = threading.RLock()
        self._temporary_swaps: Sequence[str] = ()

    def list(self) -> Sequence[GraphInfo]:
        """Every graph, then every swap."""
        active = [*self._implied_swaps(), *self.active_swaps()]
        with suppress(GraphError):
            active += [EARLIER_DEFAULT] if self.keeps_earlier_embedder() else []
        return self._files.describe(active)

    def keeps_earlier_embedder(self) -> bool:
        """Whether the `minilm` swap is in force because the index or the user's files come from an earlier release."""
        return self._automatic.keeps_earlier_default(self._swaps_in_use())

    def show(self, name: str) -> str:
        """The YAML that would run, with swaps applied and settings filled in. For a swap, its file."""
        if name not in self._files.graphs() and name in self._files.swaps():
            swap = self._files.swap(name)
            return Definition(swap.file, swap.data).to_yaml()
        graph = self._build(self.definition(name))
        return replace(graph.definition, data=graph.definition.data | graph.interface()).to_yaml()

    def diff(self, name: str | None = None) -> Sequence[Difference]:
        """How the user's copy of one graph or swap, or of each, differs from the shipped one. Swaps are not applied."""
        found: list[Difference] = []
        for one in [name] if name else self._files.shipped_names():
            shipped, current = self._files.shipped_and_current(one)
            if current != shipped:
                read = self._read if one in self._files.graphs() else Swap.read
                found += differences(one, read(shipped).data, read(current).data)
        return found

    def draw(self, name: str) -> str:
        """The graph as Mermaid text."""
        return self.definition(name).to_mermaid()

    def load(self, name: str) -> "Pipeline":
        """A new Haystack pipeline of the graph as it would run, to inspect or change."""
        from brain.pipelines.graph import Graph

        return Graph(self._filled(self.definition(name)), self._settings).pipeline

    def edit(self, name: str) -> Path:
        """The user's own copy of a graph or swap, made from the shipped one if there is none yet."""
        return self._files.own_copy(name)

    def reset(self, name: str) -> Path | None:
        """Go back to the shipped graph or swap. Returns the backup of the edited copy, if there was one."""
        backup = self._files.back_up(name)
        if backup and name not in self._files.swaps():
            self.turn_off(name, missing_ok=True)
        return backup

    def reset_all(self) -> Sequence[Path]:
        """Turn every swap off and reset all that was shipped. Graphs and swaps of the user's own making stay."""
        self._files.set_active([])
        self._automatic.file.unlink(missing_ok=True)
        return [backup for name in self._files.shipped_names() if (backup := self.reset(name))]

    def active_swaps(self) -> Sequence[str]:
        """The names of the swaps that are on, with those that `brain index` has chosen."""
        own = self._files.active()
        return [*self._automatic.names([*own, *self._temporary_swaps]), *own]

    def may_choose(self, name: str) -> bool:
        """Whether this swap of the embedder is off, and turning it on would override no choice of the user's."""
        return self._automatic.is_open(name, [*self.active_swaps(), *self._temporary_swaps])

    def choose_automatically(self, name: str) -> None:
        """Turn on a swap of the embedder, until the user turns it off or chooses another embedder."""
        self._automatic.add(name)

    def use(self, *names: str) -> Sequence[str]:
        """Turn on swaps, named or given as files. Returns those that were turned off because they conflict."""
        before, own = self.active_swaps(), self._files.active()
        chosen = self._with_swaps([self._files.swap(name) for name in own if name in self._files.swaps()], names)
        self._check_all(chosen)
        for swap in chosen:
            self._files.install(swap)
        self._files.set_active([swap.name for swap in chosen], self._files.declined())
        return [name for name in before if name not in self.active_swaps()]

    def try_out(self, *names: str) -> None:
        """Turn on swaps for this object alone, in place of those tried before. Nothing is saved."""
        self._temporary_swaps = [str(self._files.swap(name).file) for name in names]

    def is_swap(self, name: str) -> bool:
        """Whether a name or a file is a swap, and not a graph."""
        if name in self._files.graphs() or name in self._files.swaps():
            return name not in self._files.graphs()
        try:
            return bool(self._files.swap(name))
        except (NotFoundError, GraphError):
            return False

    def turn_off(self, *names: str, missing_ok: bool = False) -> None:
        active = self._files.active()
        known = {*active, *self._files.swaps()}
        for name in names:
            if name not in known and not missing_ok:
                raise NotFoundError(f"Unknown swap '{name}'. {suggestion(name, known)}")
        self._files.set_active([name for name in active if name not in names], [*self._files.declined(), *names])

    def check(self, name: str | None = None) -> None:
        """Raise `GraphError` for the first fault in one graph or swap, or in all the graphs as they would run."""
        if name is None:
            self._check_all(self._swaps_in_use())
        elif name not in self._files.graphs() and name in self._files.swaps():
            self._check_all([self._files.swap(name)])
        else:
            self._check_nested(self.definition(name))
            role, graph = self.choose(name, *([name] if name in ROLES else ROLES))
            if name == role and role in ("index", "search"):
                check_agreement(self.graph("index").definition, self.graph("search").definition)
            check_window(graph.definition)

    def definition(self, name: str, swaps: Sequence[Swap] | None = None) -> Definition:
        """The graph with swaps applied and nothing filled in."""

        def search() -> Definition:
            return self.definition("search", swaps)

        if file := self._files.graphs().get(name):
            swaps = self._swaps_in_use() if swaps is None else swaps
            written = self._read(file)
            definition = apply_swaps(written, [*self._automatic.beneath(written, swaps), *swaps])
            return definition if name in ROLES else with_query_embedder(definition, search)
        if (file := Path(name).expanduser()).is_file():
            return with_query_embedder(self._read(file.resolve()), search)
        raise NotFoundError(f"No such file, and {unknown_name('graph', [name], self._files.graphs())}")

    def graph(self, role: str) -> "Graph":
        return self.choose(None, role)[1]

    def choose(self, pipeline: str | None, *roles: str, swaps: Sequence[str] = ()) -> tuple[str, "Graph"]:
        """The graph that `--pipeline` names and which of the roles it has; without a name, the first role's graph.

        `swaps` are on for this graph alone, even if it is a file.
        """
        key = (pipeline, roles, tuple(swaps), self.signature(*([Path(pipeline).expanduser()] if pipeline else [])))
        with self._lock:
            if key not in self._chosen or not self._chosen[key][1].is_current():
                in_use = self._with_swaps(self._swaps_in_use(), swaps)
                definition = self.definition(pipeline or roles[0], in_use)
                if pipeline and pipeline not in self._files.graphs():
                    definition = apply_swaps(definition, [*map(self._files.swap, swaps)])
                graph = self._build(definition, in_use)
                role = next((role for role in roles if pipeline and graph.fits(role)), roles[0])
                graph.check_role(role)
                self._chosen = dict([*self._chosen.items(), (key, (role, graph))][-_CACHE_SIZE:])
            return self._chosen[key]

    def signature(self, *others: Path) -> str:
        """Changes whenever a graph might run differently: with the user's files, the swaps and the settings."""
        given = [self._temporary_swaps, self._automatic.is_older(), *map(self._settings.get, NAMES)]
        digest = hashlib.sha256(json.dumps(given).encode())
        for file in (*self._files.own_files(), self._automatic.file, *map(Path, self._temporary_swaps), *others):
            with suppress(OSError, ValueError), file.open("rb") as opened:
                digest.update(os.fsencode(file) + opened.read(2_000_000))
        return digest.hexdigest()

    def indexing_hash(self) -> str | None:
        """Changes only with the graphs that fill the catalog and the index. None while one of them is broken."""
        try:
            return fingerprint([self.definition(role).data for role in INDEXING_ROLES])
        except GraphError:
            return None

    # Their names in earlier releases.
    stamp = signature
    indexing_stamp = indexing_hash

    def searching_with(self, ask: "Graph", search: "Graph") -> "Graph":
        """A graph with another one in place of the graph that is nested in it."""
        return self._build(with_nested(ask.definition, search.definition))

    def inner(self, outer: "Graph", component: str) -> "Graph":
        """The graph that a SearchGraph component runs."""
        parameters = outer.definition.components[component]["init_parameters"]
        file = self._files.graphs().get(parameters.get("name") or "search", outer.definition.file)
        built = (
            graph for graph in self._built if graph.definition.data == parameters["pipeline"] and graph.is_current()
        )
        return next(built, None) or self._build(Definition(file, parameters["pipeline"]))

    def close(self) -> None:
        with self._lock:
            for graph in self._built:
                graph.close()
            self._built.clear()
            self._chosen.clear()

    def _read(self, file: Path) -> Definition:
        return upgraded(read_graph(file), self._settings)

    def _build(self, definition: Definition, swaps: Sequence[Swap] | None = None) -> "Graph":
        from brain.pipelines.graph import Graph

        filled = self._filled(definition, swaps)
        with self._lock:
            built = next((graph for graph in self._built if graph.definition == filled and graph.is_current()), None)
            if built is None:
                built = Graph(filled, self._settings)
                self._built = [*self._built, built][-_CACHE_SIZE:]
        return built

    def _filled(self, definition: Definition, swaps: Sequence[Swap] | None = None) -> Definition:
        definition = replace(definition, data=deepcopy(definition.data))
        for _, _, inner in definition.held():
            inner.data.update(self._filled(inner, swaps).data)
        return fill(
            definition, self._settings, lambda name: self.definition(name, swaps), lambda one: self._build(one, swaps)
        )

    def _check_all(self, swaps: Sequence[Swap]) -> None:
        graphs = {name: self._build(self.definition(name, swaps), swaps) for name in self._files.graphs()}
        for name, graph in graphs.items():
            self._check_nested(self.definition(name, swaps), swaps)
            if name in ROLES:
                graph.check_role(name)
            check_window(graph.definition)
        known = {name for graph in graphs.values() for one in graph.definition.walk() for name in one.components}
        for swap in swaps:
            if not swap.data.get("skip_missing") and (problem := unknown_name("component", swap.components, known)):
                raise GraphError(f"{swap.file}: {problem} To add a new component, name it under 'insert'.")
        check_agreement(graphs["index"].definition, graphs["search"].definition)

    def _check_nested(self, definition: Definition, swaps: Sequence[Swap] | None = None) -> None:
        """Some components build a graph that is written out inside them only when they first run it."""
        for inner in [*definition.walk()][1:]:
            self._build(inner, swaps)

    def _swaps_in_use(self) -> Sequence[Swap]:
        files = self._files.swaps()
        for name in self.active_swaps():
            if name not in files:
                raise GraphError(f"The swap '{name}' is on but its file is gone. Run: brain pipelines use --off {name}")
        own = [*self._files.active(), *self._temporary_swaps]
        swaps = self._with_swaps([], [*self._implied_swaps(), *own])
        return [*(self._automatic.yielding(name, swaps) for name in self._automatic.names(own)), *swaps]

    def _implied_swaps(self) -> Sequence[str]:
        return ["qdrant"] if self._settings.get("QDRANT_URL") else []

    def _with_swaps(self, swaps: Sequence[Swap], names: Sequence[str]) -> Sequence[Swap]:
        """The swaps with the named ones added. Of two that conflict, the later stays."""
        for swap in map(self._files.swap, names):
            swaps = [*(other for other in swaps if other.name != swap.name and not other.conflicts_with(swap)), swap]
        return swaps
