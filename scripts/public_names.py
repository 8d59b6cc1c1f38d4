"""Lists the names that a program can rely on: the library's, the components', the commands' and the routes'."""

import dataclasses
import importlib
import inspect
import pkgutil
import re
import tempfile
from pathlib import Path

import click
import yaml
from haystack import component

import brain
import brain.errors
from brain.cli.main import cli

_PACKAGES = ("brain", "brain_components", "brain_evals")
_PARTS = ("pipelines", "conversations", "notes", "memory", "changes", "uploads", "settings")
_MISSING = inspect.Parameter.empty


def public_names() -> dict[str, object]:
    """A parameter is written `name`, with `*` before it if it is keyword-only and `=` after it if it is optional."""
    found = (pkgutil.walk_packages(importlib.import_module(top).__path__, f"{top}.") for top in _PACKAGES)
    modules = [module.name for walk in found for module in walk if not module.name.endswith("__main__")]
    for name in modules:
        if name.startswith(("brain_components.", "brain.components.")):
            importlib.import_module(name)
    with tempfile.TemporaryDirectory() as home, brain.Brain(home) as opened:
        parts = {f"Brain.{part}": type(getattr(opened, part)) for part in _PARTS}
        graphs = [info for info in opened.pipelines.list() if info.kind == "graph"]
        nodes = {info.name: [*yaml.safe_load(info.file.read_bytes())["components"]] for info in graphs}
    exported = {name: getattr(module, name) for module in (brain, brain.errors) for name in module.__all__}
    routes = (Path(brain.__file__).parent / "service" / "routes.py").read_text(encoding="utf-8")
    return {
        "modules": modules,
        "library": {name: _members(value) for name, value in (exported | parts).items()},
        "components": {path: _sockets(cls) for path, cls in component.registry.items() if path.startswith("brain")},
        "nodes": nodes,
        "commands": dict(_commands(cli, "brain")),
        "routes": re.findall(r'Route\("([^"]+)"', routes),
    }


def _parameters(function: object) -> str:
    parameters = inspect.signature(function).parameters.values()
    return " ".join(
        f"{'*' if one.kind is one.KEYWORD_ONLY else ''}{one.name}{'' if _is_required(one) else '='}"
        for one in parameters
        if one.name != "self"
    )


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is _MISSING and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)


def _members(value: object) -> dict[str, str]:
    if not inspect.isclass(value):
        return {"__call__": _parameters(value)}
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    members = {field.name: "" for field in fields}
    for name, member in inspect.getmembers(value):
        is_ours = not hasattr(Exception, name) and not name.startswith("_")
        if is_ours or (name == "__init__" and (fields or value is brain.Brain)):
            members[name] = _parameters(member) if inspect.isroutine(member) and callable(member) else ""
    return members


def _sockets(cls: type) -> dict[str, str]:
    outputs = " ".join(f"*{name}=" for name in getattr(cls.run, "_output_types_cache", ()))
    return {"__init__": _parameters(cls.__init__), "run": _parameters(cls.run), "outputs": outputs}


def _commands(command: click.Command, path: str):
    yield path, [name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)]
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(command.get_command(context, name), f"{path} {name}")
