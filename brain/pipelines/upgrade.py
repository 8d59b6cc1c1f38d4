"""Brings a graph that was written for an earlier release up to date, in memory. The file is left as it is.

With version 1, the commands did the filtering, counting and chat themselves. The upgrade adds the nodes that do so now,
as the shipped graphs have them. It finds its places by class and socket, since users rename nodes.
"""

import inspect
import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from brain.errors import GraphError, MissingExtraError
from brain.pipelines.definition import GRAPH_VERSION, Definition, class_name, read_graph
from brain.settings import Settings

_ANSWERING = ("SearchGraph", "RelevanceGate", "ExtractiveAnswerer", "PromptFitter", "CitationChecker")
_FIRST_ROUTES = {"markdown", "csv", "html", "pdf", "image", "word", "office"}


def upgraded(definition: Definition, settings: Settings) -> Definition:
    definition = replace(definition, data=deepcopy(definition.data))
    for graph in list(definition.walk()):
        if graph.version >= GRAPH_VERSION:
            continue
        editor = _Editor(graph, settings)
        # Someone who drops the metadata of a current graph has not made it an old one.
        if not editor.of_class("SearchScope", "QuestionRouter", "GuardedAgent"):
            _add_nodes(editor)
        graph.data["metadata"] = (graph.data.get("metadata") or {}) | {"version": GRAPH_VERSION}
    return definition


def fit_swapped(definition: Definition, settings: Settings) -> None:
    """Change a graph in place, so that it takes the components that a swap for version 1 has put in it."""
    editor = _Editor(definition, settings)
    for connection in list(definition.connections):
        name, _, socket = connection["receiver"].partition(".")
        if socket == "turn" and class_name(definition.components[name]) == "Agent":
            editor.guard(name)
        is_swapped = definition.label(name) in definition.swapped
        if is_swapped and socket in ("computed", "embed", "terms", "sections") and socket not in editor.inputs(name):
            definition.connections.remove(connection)
        sender, _, output = connection["sender"].partition(".")
        is_other_search = definition.label(sender) in definition.swapped and sender not in editor.of_class(
            "SearchGraph"
        )
        if output in ("unknown_words", "corrected") and is_other_search:
            definition.connections.remove(connection)
    for scope in editor.of_class("SearchScope"):
        # A retriever that cannot keep to an embedded section would answer from all of its note.
        if editor.parameters(scope).get("embed_depth") and not editor.leaving(scope, "sections"):
            editor.parameters(scope)["embed_depth"] = 0


def _add_nodes(graph: "_Editor") -> None:
    if graph.of_class("Agent") and graph.of_class("ChatPrompt", "TurnChecker", "TurnStream"):
        _upgrade_chat(graph)
        return
    for finder in graph.of_class("FileFinder"):
        _add_readers(graph, finder)
    is_ask = bool(graph.of_class(*_ANSWERING))
    if is_ask:
        _add_routes(graph)
    if graph.reads_index():
        _add_scope(graph)
        if not is_ask:
            _add_freshness(graph)


def _add_readers(graph: "_Editor", finder: str) -> None:
    """Someone who has taken routes out has chosen what is read, and gets no new ones."""
    own = graph.parameters(finder)
    if not isinstance(routes := own.get("routes"), dict) or not routes.keys() >= _FIRST_ROUTES:
        return
    shipped = graph.shipped("ingest_files")
    given = shipped.components["finder"]["init_parameters"]
    for connection in shipped.connections:
        (sender, route), reader = connection["sender"].split("."), connection["receiver"].partition(".")[0]
        if sender == "finder" and route not in routes:
            routes[route] = given["routes"][route]
            graph.connect(f"{finder}.{route}", f"{graph.add('ingest_files', reader)}.sources")
            if route in given["any_size"]:
                own.setdefault("any_size", []).append(route)


def _add_scope(graph: "_Editor") -> None:
    for reader in graph.of_class("QueryReader"):
        graph.parameters(reader).setdefault("notes", None)
    open_sockets = {socket: graph.open(socket) for socket in ("filters", "embed")}
    open_sockets["filters"] = [name for name in open_sockets["filters"] if name not in graph.added]
    if open_sockets["filters"]:
        scope = graph.add("search", "scope")
        for socket, names in open_sockets.items():
            for name in names:
                graph.connect(f"{scope}.{socket}", f"{name}.{socket}", instead=f"{scope}.{socket}")
        for retriever in graph.of_class("HybridRetriever"):
            graph.connect(f"{scope}.sections", f"{retriever}.sections")


def _add_freshness(graph: "_Editor") -> None:
    """It goes before the last node where it can, so that results still come out under that node's name."""
    for last in [name for name in graph.components if not graph.leaving(name)]:
        incoming = [one for one in graph.connections if one["receiver"] in (last, f"{last}.documents")]
        is_joining = class_name(graph.components[last]).endswith(("Retriever", "Joiner"))
        if len(incoming) != 1 and not is_joining:
            continue
        fresh = graph.add("search", "fresh")
        if top_k := graph.parameters(last).get("top_k"):
            graph.parameters(fresh)["top_k"] = top_k
        if is_joining:
            graph.connect(f"{last}.documents", f"{fresh}.documents")
        else:
            incoming[0]["receiver"] = f"{fresh}.documents"
            graph.connect(f"{fresh}.documents", f"{last}.documents")


def _add_routes(graph: "_Editor") -> None:
    searches = graph.of_class("SearchGraph")
    firsts = [name for name in graph.open("query") if name in searches or not graph.arriving(name)]
    if not (firsts := [name for name in firsts if name not in graph.of_class("MemoryInjector")]):
        return
    names = {node: graph.add("ask", node) for node in ("route", "summary", "to_table", "table", "tasks", "question")}
    for name in firsts:
        graph.connect(f"{names['question']}.value", f"{name}.query", instead=f"{names['route']}.query")
    for search in searches[:1]:
        names |= graph.insert_after(search, "ask", ("dated", "bridge"))
        for node in names.keys() & {"dated", "bridge"}:
            graph.parameters(names[node])["pipeline"] = deepcopy(graph.parameters(search).get("pipeline"))
            graph.parameters(names[node])["name"] = graph.parameters(search).get("name") or "search"
        last = (graph.of_class("SentenceRanker") or graph.of_class("RelevanceGate") or [names.get("bridge", search)])[0]
        names |= graph.insert_after(last, "ask", ("conflicts", "partial", "timeline"))
    for checker in graph.of_class("CitationChecker")[:1]:
        names |= {"computed": graph.add("ask", "computed"), "checker": checker}
    for connection in graph.shipped("ask").connections:
        (sender, output), (receiver, socket) = (connection[end].split(".") for end in ("sender", "receiver"))
        if sender in names and receiver in names and socket != "documents":
            graph.connect(f"{names[sender]}.{output}", f"{names[receiver]}.{socket}")


def _upgrade_chat(graph: "_Editor") -> None:
    agent = graph.of_class("Agent")[0]
    graph.guard(agent)
    later = graph.downstream(agent)
    sockets = ("history", "said", "found", "expects_facts", "desk", "query")
    open_sockets = [(name, socket) for socket in sockets for name in graph.open(socket) if name != agent]
    last = (graph.of_class("TurnChecker") or [name for name in later if not graph.leaving(name)] or [agent])[0]
    while onward := graph.leaving(last, "answer"):
        last = onward[0]
    history, route, rewrite, evidence, actions, reply = (
        graph.add("chat", name) for name in ("history", "turn_route", "rewrite", "evidence", "actions", "reply")
    )
    senders = {"history": history, "said": history, "found": evidence, "expects_facts": route}
    for name, socket in open_sockets:
        if socket == "desk":
            graph.connect(f"{agent if name in later else evidence}.turn", f"{name}.desk")
        elif socket == "query":
            graph.connect(f"{evidence}.message", f"{name}.query", instead=f"{history}.query")
        else:
            graph.connect(f"{senders[socket]}.{socket}", f"{name}.{socket}")
    for sender, receiver in (
        *((f"{history}.turn", route), (f"{route}.turn", rewrite), (f"{rewrite}.turn", evidence)),
        *((f"{evidence}.turn", agent), (f"{route}.command", actions), (f"{evidence}.settled", actions)),
        *((f"{agent}.turn", actions), (f"{actions}.turn", reply)),
    ):
        graph.connect(sender, f"{receiver}.turn")
    graph.connect(f"{actions}.acted", f"{reply}.acted")
    graph.connect(f"{last}.answer", f"{reply}.written")
    for checker in graph.of_class("TurnChecker")[:1]:
        graph.connect(f"{checker}.transcript", f"{reply}.transcript")
        graph.connect(f"{checker}.notices", f"{reply}.remarks")


class _Editor:
    """Looks at a graph's data and changes it in place."""

    def __init__(self, graph: Definition, settings: Settings) -> None:
        self._graph = graph
        self._settings = settings
        self._shipped: dict[str, Definition] = {}
        self.components = graph.components
        self.connections = graph.data["connections"] = graph.connections
        self.added: list[str] = []

    def of_class(self, *classes: str) -> list[str]:
        return [name for name, spec in self.components.items() if class_name(spec) in classes]

    def parameters(self, name: str) -> dict[str, Any]:
        parameters: dict[str, Any] = self.components[name]["init_parameters"]
        return parameters

    def reads_index(self) -> bool:
        return any(
            class_name(spec).endswith("Retriever") and "brain_components.stores." in str(spec["init_parameters"])
            for spec in self.components.values()
        )

    def arriving(self, name: str) -> bool:
        return any(one["receiver"].partition(".")[0] == name for one in self.connections)

    def leaving(self, name: str, socket: str = "") -> list[str]:
        """The components that this one sends to, from one socket or from any."""
        ends = ((one["sender"].partition("."), one["receiver"].partition(".")[0]) for one in self.connections)
        return [receiver for (sender, _, own), receiver in ends if sender == name and socket in ("", own)]

    def downstream(self, name: str) -> list[str]:
        found = [name]
        for one in found:
            found += [receiver for receiver in dict.fromkeys(self.leaving(one)) if receiver not in found]
        return found[1:]

    def inputs(self, name: str) -> set[str]:
        """The arguments of its `run`, and its template's variables. A wrong type is reported later, by the build."""
        from brain.pipelines.builder import import_type, trust_modules

        trust_modules(self._settings)
        try:
            arguments = inspect.signature(import_type(self.components[name]["type"]).run).parameters  # type: ignore[attr-defined]
        except (GraphError, MissingExtraError, AttributeError):
            return set()
        if all(argument.kind is not argument.VAR_KEYWORD for argument in arguments.values()):
            return set(arguments)
        return {
            *arguments,
            *re.findall(r"(?:\{\{|\{% (?:if|for \w+ in))\s*(\w+)", json.dumps(self.parameters(name), default=str)),
        }

    def open(self, socket: str) -> list[str]:
        """The components that have this input and nothing connected to it."""
        connected = {one["receiver"] for one in self.connections}
        return [name for name in self.components if f"{name}.{socket}" not in connected and socket in self.inputs(name)]

    def add(self, graph: str, node: str) -> str:
        """Add a node of a shipped graph, under another name if the user has taken its own."""
        name = node
        while name in self.components:
            name += "_"
        self.components[name] = self._shipped_node(graph, node)
        self.added.append(name)
        return name

    def insert_after(self, sender: str, graph: str, nodes: Sequence[str]) -> dict[str, str]:
        """Put nodes of a shipped graph, in a row, behind a component's `documents`. Returns their names."""
        names = {}
        if leaving := [one for one in self.connections if one["sender"] in (sender, f"{sender}.documents")]:
            for node in nodes:
                names[node] = self.add(graph, node)
                self.connect(f"{sender}.documents", f"{names[node]}.documents")
                sender = names[node]
            for connection in leaving:
                connection["sender"] = f"{sender}.documents"
        return names

    def guard(self, name: str) -> None:
        """Make a stock Agent a GuardedAgent with the same parameters."""
        shipped = self._shipped_node("chat", "agent")
        own = {key: shipped["init_parameters"][key] for key in ("brain", "search", "notion")}
        self.components[name] = {"type": shipped["type"], "init_parameters": own | self.parameters(name)}

    def connect(self, sender: str, receiver: str, instead: str = "") -> None:
        """`instead` is the socket that takes the receiver's place under Hayhooks' `inputs` key."""
        self.connections.append({"sender": sender, "receiver": receiver})
        for key, paths in self._graph.declared("inputs").items():
            if instead and receiver in paths:
                self._graph.data["inputs"][key] = [*dict.fromkeys(instead if one == receiver else one for one in paths)]

    def shipped(self, graph: str) -> Definition:
        if graph not in self._shipped:
            self._shipped[graph] = read_graph(Path(str(files("brain.pipelines_yaml") / f"{graph}.yaml")))
        return self._shipped[graph]

    def _shipped_node(self, graph: str, node: str) -> dict[str, Any]:
        return deepcopy(self.shipped(graph).components[node])
