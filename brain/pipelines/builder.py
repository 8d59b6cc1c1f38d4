"""Builds a Haystack pipeline one part at a time, so that an error can name the part and the remedy."""

import importlib
import inspect
import pkgutil
import sys
from copy import deepcopy
from dataclasses import replace
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from haystack import Pipeline
from haystack.core.errors import PipelineError
from haystack.core.serialization import (
    DeserializationCallbacks,
    allow_deserialization_module,
    component_from_dict,
    import_class_by_name,
)
from haystack.utils.auth import EnvVarSecret

from brain.errors import BrainError, GraphError, MissingExtraError
from brain.pipelines.definition import Definition, class_name, typed_specs
from brain.pipelines.hints import suggestion, unknown_name
from brain.settings import Settings
from brain_components.inference.model_files import cached_folder

allow_deserialization_module("brain_components")
allow_deserialization_module("brain.components")

# The extra that a type needs, by a part of its path.
_EXTRAS = {"sentence_transformers": "rerank", "qdrant": "qdrant", "pgvector": "pgvector", "docling": "layout"}
_MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_PIPELINE_OPTIONS = ("metadata", "max_runs_per_component", "connection_type_validation")
_SCALARS = {float: "a number", int: "a whole number", bool: "true or false"}


def build_pipeline(definition: Definition, settings: Settings) -> Pipeline:
    trust_modules(settings)
    definition = replace(definition, data=deepcopy(definition.data))
    _prepare(definition)
    return _assemble(definition, _secrets_from(settings))


def one_line(error: BaseException) -> str:
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 300 else f"{text[:300]}…"


def _prepare(definition: Definition) -> None:
    """Check every type and parameter, and point models at their downloaded copies."""
    for name, component in definition.components.items():
        for spec in typed_specs(component):
            try:
                _check_parameters(spec, import_type(spec["type"]))
            except (GraphError, MissingExtraError) as error:
                raise definition.error(name, str(error)) from error
            _use_cached_model(spec)
    for inner in definition.nested().values():
        _prepare(inner)


def _assemble(definition: Definition, callbacks: DeserializationCallbacks) -> Pipeline:
    pipeline = Pipeline(**{key: definition.data[key] for key in _PIPELINE_OPTIONS if key in definition.data})
    for name, spec in definition.components.items():
        try:
            instance = component_from_dict(import_class_by_name(spec["type"]), deepcopy(spec), name, callbacks)
            pipeline.add_component(name, instance)
        except Exception as error:
            # Haystack's message about a nested graph prints the parameters, where a secret may have been pasted.
            if inner := definition.nested().get(name):
                _assemble(inner, callbacks)
            raise definition.error(name, _constructor_problem(spec, error)) from error
    inputs = pipeline.inputs(include_components_with_connected_inputs=True)
    outputs = pipeline.outputs(include_components_with_connected_outputs=True)
    for connection in definition.connections:
        sender, receiver = connection["sender"], connection["receiver"]
        if problem := _unknown_socket("output", sender, outputs) or _unknown_socket("input", receiver, inputs):
            raise definition.error(connection, problem)
        try:
            pipeline.connect(sender, receiver)
        except (PipelineError, ValueError) as error:
            raise definition.error(connection, _connection_problem(error)) from error
    for key, sockets in (("inputs", pipeline.inputs()), ("outputs", outputs)):
        known = [f"{name}.{socket}" for name in sockets for socket in sockets[name]]
        paths = [path for paths in definition.declared(key).values() for path in paths]
        if problem := unknown_name("unconnected input" if key == "inputs" else "output", paths, known):
            raise GraphError(f"{definition.file}: '{definition.prefix}{key}': {problem}")
    return pipeline


def _unknown_socket(side: str, path: str, sockets: dict[str, dict[str, Any]]) -> str | None:
    name, _, socket = path.partition(".")
    if socket and socket not in sockets.get(name, ()):
        return f"'{name}' has no {side} '{socket}'. {suggestion(socket, sockets.get(name, ()))}"
    return None


def _connection_problem(error: Exception) -> str:
    """Haystack's message has a first line, and then the sockets of both ends with their types."""
    summary, _, sockets = str(error).partition("\n")
    if "more than one connection is possible" in summary:
        summary = "it is ambiguous. Name both sockets, as component.socket, or with 'input' and 'output' in an insert."
    elif sockets:
        summary = "the types do not match. Connect two sockets of the same type."
    return " ".join(f"{summary} {sockets}".split())


def _secrets_from(settings: Settings) -> DeserializationCallbacks:
    """Haystack calls the hook for every component that it makes, also for those of a nested graph."""

    class SettingSecret(EnvVarSecret):
        """Also looks in `.env`, and is still dumped as no more than the variable's name."""

        def resolve_value(self) -> Any:
            return next(filter(None, map(settings.get, self._env_vars)), None) or super().resolve_value()

    def use_settings(_name: str, _class: type, parameters: dict[str, Any]) -> None:
        # A store is no component, so its secrets are reached through the component that holds it.
        for values in (parameters, getattr(parameters.get("document_store"), "__dict__", {})):
            for key, value in values.items():
                if isinstance(value, EnvVarSecret):
                    values[key] = SettingSecret(_env_vars=value._env_vars, _strict=value._strict)

    return DeserializationCallbacks(use_settings)


def trust_modules(settings: Settings) -> None:
    """Loading a graph runs the code that it names, so the user must allow any package but Haystack's and ours."""
    if names := (settings.get("BRAIN_TRUSTED_MODULES") or "").replace(",", " ").split():
        for name in names:
            allow_deserialization_module(name)
        if (folder := str(settings.graphs_folder.with_name("components"))) not in sys.path:
            sys.path.append(folder)
        importlib.invalidate_caches()


def import_type(path: str) -> type:
    try:
        found = import_class_by_name(path)
    except Exception as error:
        raise _import_error(path, error) from error
    if (defined_as := f"{found.__module__}.{found.__name__}") != path:
        raise GraphError(f"a type must name the module that defines it. Write '{defined_as}'.")
    return found


def _import_error(path: str, error: BaseException) -> GraphError | MissingExtraError:
    if "." not in path:
        return GraphError(f"unknown type '{path}'. Write the class with its module, as module.{path}.")
    if "allowlist" in str(error):
        remedy = f"Check the spelling; if the module is yours, set BRAIN_TRUSTED_MODULES={path.partition('.')[0]}."
        return GraphError(f"unknown or untrusted type '{path}'. {remedy}")
    while error.__cause__:
        error = error.__cause__
    is_missing = isinstance(error, ModuleNotFoundError)
    for part, extra in _EXTRAS.items():
        if part in path and is_missing:
            return MissingExtraError.of(path.rpartition(".")[2], extra)
    module, _, name = path.rpartition(".")
    if module not in sys.modules and not (is_missing and path.startswith(f"{getattr(error, 'name', '')}.")):
        return GraphError(f"importing '{module}' failed. Fix this first: {type(error).__name__}: {one_line(error)}")
    while module and module not in sys.modules:
        module, _, name = module.rpartition(".")
    if not module:
        return GraphError(
            f"unknown type '{path}'. Install '{name}', or put {name}.py in your brain's components folder."
        )
    members = vars(sys.modules[module])
    known = [key for key, value in members.items() if isinstance(value, type) and value.__module__ == module]
    known += [found.name for found in pkgutil.iter_modules(members.get("__path__", []))]
    hint = suggestion(name, [one for one in known if not one.startswith("_")])
    return GraphError(f"unknown type '{path}': {module} has no '{name}'. {hint}")


def _parameters(cls: type) -> dict[str, inspect.Parameter]:
    return dict([*inspect.signature(cls.__init__).parameters.items()][1:])  # type: ignore[misc]


def _check_parameters(spec: dict[str, Any], cls: type) -> None:
    given, known = spec.get("init_parameters") or {}, _parameters(cls)
    problem = unknown_name("key", spec, ("type", "init_parameters"))
    if not problem and all(parameter.kind is not parameter.VAR_KEYWORD for parameter in known.values()):
        problem = unknown_name("parameter", given, known)
    if problem:
        raise GraphError(f"{class_name(spec)}: {problem}")
    # Stock components seldom check types, and would fail in the middle of a run with no word of the parameter.
    for key, value in given.items():
        hint = known[key].annotation if key in known else Any
        types = set(get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]) - {NoneType}
        if types <= _SCALARS.keys() and isinstance(value, str | list | dict):
            expected = next((text for kind, text in _SCALARS.items() if kind in types), "null")
            raise GraphError(f"{key} must be {expected}, not {value!r}.")


def _constructor_problem(component: dict[str, Any], error: Exception) -> str:
    """A missing parameter is looked for only after a failure, because a class's `from_dict` may supply it."""
    for spec in typed_specs(component):
        for key in _parameters(import_class_by_name(spec["type"])).keys() - (spec.get("init_parameters") or {}):
            if isinstance(error, TypeError | KeyError) and f"'{key}'" in str(error):
                return f"{class_name(spec)} needs the parameter '{key}'. Add it under 'init_parameters'."
    if isinstance(error, ValueError | BrainError) or not component.get("init_parameters"):
        return one_line(error)
    given = ", ".join(component["init_parameters"])
    return f"{type(error).__name__}: {one_line(error).rstrip('.')}. Check the values of its parameters: {given}."


def _use_cached_model(spec: dict[str, Any]) -> None:
    """sentence-transformers asks huggingface.co about a model at every start, unless it is given a folder."""
    parameters = spec.get("init_parameters") or {}
    is_named = class_name(spec).startswith("SentenceTransformers") and isinstance(parameters.get("model"), str)
    if is_named and not parameters.get("revision") and (folder := cached_folder(parameters["model"], _MODEL_FILES)):
        parameters["model"] = str(folder)
