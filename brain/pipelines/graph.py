"""A graph that is ready to run."""

import importlib
import inspect
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from brain.pipelines import quick_start  # noqa: F401

# isort: split
from haystack import Pipeline
from haystack.core.errors import PipelineError, PipelineRuntimeError
from haystack.core.serialization import (
    DeserializationCallbacks,
    allow_deserialization_module,
    component_from_dict,
    import_class_by_name,
)
from haystack.utils.auth import EnvVarSecret

from brain.errors import BrainError, GraphError, MissingExtraError
from brain.pipelines.definition import Definition, class_name, typed_specs, unknown_name
from brain.pipelines.roles import ROLES
from brain.pipelines.tracing import follow
from brain.settings import Settings
from brain.stopwatch import lap
from brain_components.inference.model_files import cached_folder

allow_deserialization_module("brain_components")

# The extra that a type needs, by a part of its path.
_EXTRAS = {"sentence_transformers": "rerank", "qdrant": "qdrant", "pgvector": "pgvector", "docling": "layout"}
_WHOLE_MODEL = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class Outputs:
    """What a run produced, by component and socket."""

    by_component: dict[str, dict[str, Any]]

    def first(self, socket: str) -> Any:
        return next((outputs[socket] for outputs in self.by_component.values() if socket in outputs), None)

    def gather(self, socket: str) -> list[Any]:
        """The members of every list that left through a socket of this name."""
        return [member for outputs in self.by_component.values() for member in outputs.get(socket) or ()]


class Graph:
    """A Haystack pipeline built from a definition. Every fault is reported with its file and component."""

    def __init__(self, definition: Definition, settings: Settings) -> None:
        self.definition = definition
        self._settings = settings
        with lap("loading graphs"):
            self.pipeline = _build(definition, settings)
        self._inputs = self.pipeline.inputs()

    def fits(self, role: str) -> bool:
        output = ROLES[role].output
        return self.takes(ROLES[role].input) and (
            output is None or any(output in sockets for sockets in self.pipeline.outputs().values())
        )

    def takes(self, socket: str) -> bool:
        return any(socket in sockets for sockets in self._inputs.values())

    def check_role(self, role: str) -> None:
        """Raise unless the commands can run this graph as `role`."""
        contract = ROLES[role]
        for name, sockets in self._inputs.items():
            for socket, details in sockets.items():
                if details["is_mandatory"] and socket not in (contract.input, *contract.options):
                    raise self.definition.error(
                        name, f"nothing is connected to its input '{socket}'. Add a connection."
                    )
        takers = [name for name, sockets in self._inputs.items() if "documents" in sockets]
        if role == "index" and len(takers) > 1:
            raise self.definition.error(takers[-1], "nothing is connected to its input 'documents'. Add a connection.")
        if not self.fits(role):
            output = f" and an unconnected output '{contract.output}'" if contract.output else ""
            raise GraphError(
                f"{self.definition.file}: as the {role} graph it needs an unconnected input '{contract.input}'{output}."
            )

    def run(self, inputs: dict[str, Any], *, include_outputs_from: Iterable[str] = ()) -> Outputs:
        """Give each input to every component that has an open socket of that name."""
        data = {
            name: given
            for name, sockets in self._inputs.items()
            if (given := {socket: value for socket, value in inputs.items() if socket in sockets})
        }
        follow(self._settings)
        with lap("starting components"):
            self._warm_up()
        try:
            with _snapshots_unremarked():
                return Outputs(self.pipeline.run(data, set(include_outputs_from)))
        except PipelineRuntimeError as error:
            cause = _root(error)
            if isinstance(cause, BrainError | BrokenPipeError):
                raise cause from cause.__cause__
            raise self.definition.error(error.component_name or "?", f"it failed: {_brief(cause)}") from error
        except PipelineError as error:
            raise GraphError(f"{self.definition.file}: {_brief(error)}") from error

    def store(self) -> Any:
        """The document store that the graph reads or writes."""
        for _, instance in self.pipeline.walk():
            if (store := getattr(instance, "document_store", None)) is not None:
                return store
        raise GraphError(f"{self.definition.file}: no component has a document_store. Add a writer or a retriever.")

    def close(self) -> None:
        self.pipeline.close()

    def _warm_up(self) -> None:
        # Pipeline.run does this too, but does not say which component failed.
        for name, instance in self.pipeline.walk():
            try:
                getattr(instance, "warm_up", lambda: None)()
            except BrainError:
                raise
            except Exception as error:
                raise self.definition.error(name, f"it could not start: {_brief(error)}") from error


@contextmanager
def _snapshots_unremarked() -> Iterator[None]:
    """When a component fails, Haystack tries to serialize the run's inputs, and warns of each that is not data."""

    def keep(record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith("Failed to serialize")

    logger = logging.getLogger("haystack.utils.base_serialization")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)


def _build(definition: Definition, settings: Settings) -> Pipeline:
    class SettingSecret(EnvVarSecret):
        """Also looks in `.env`, and is still dumped as no more than the variable's name."""

        def resolve_value(self) -> Any:
            return next(filter(None, map(settings.get, self._env_vars)), None) or super().resolve_value()

    def use_settings(_name: str, _class: type, parameters: dict[str, Any]) -> None:
        for key, value in parameters.items():
            if isinstance(value, EnvVarSecret):
                parameters[key] = SettingSecret(_env_vars=value._env_vars, _strict=value._strict)

    _trust_modules(settings)
    options = {key: value for key, value in definition.data.items() if key not in ("components", "connections")}
    pipeline = Pipeline(**options)
    for name, spec in definition.components.items():
        try:
            classes = [_checked_class(nested) for nested in typed_specs(spec)]
            callbacks = DeserializationCallbacks(use_settings)
            pipeline.add_component(name, component_from_dict(classes[0], _with_local_models(spec), name, callbacks))
        except Exception as error:
            raise definition.error(name, _brief(error)) from error
    for connection in definition.connections:
        try:
            pipeline.connect(connection["sender"], connection["receiver"])
        except (PipelineError, ValueError) as error:
            ends = f"{connection['sender']} -> {connection['receiver']}"
            raise GraphError(f"{definition.file}: connection {ends}: {_brief(error)}") from error
    return pipeline


def _trust_modules(settings: Settings) -> None:
    """Loading a graph runs the code that it names, so other packages than Haystack's and ours need the user's word."""
    if names := (settings.get("BRAIN_TRUSTED_MODULES") or "").replace(",", " ").split():
        for name in names:
            allow_deserialization_module(name)
        if (folder := str(settings.graphs_folder.with_name("components"))) not in sys.path:
            sys.path.append(folder)
        importlib.invalidate_caches()


def _checked_class(spec: dict[str, Any]) -> type:
    path = spec["type"]
    try:
        found = import_class_by_name(path)
    except Exception as error:
        if "allowlist" in str(error):
            module = path.partition(".")[0]
            remedy = f"Check the spelling; if the module is yours, set BRAIN_TRUSTED_MODULES={module}."
            raise GraphError(f"unknown or untrusted type '{path}'. {remedy}") from error
        for part, extra in _EXTRAS.items():
            if part in path and _lacks_package(error):
                raise MissingExtraError.of(path.rpartition(".")[2], extra) from error
        raise GraphError(f"unknown type '{path}'. Check the spelling, and that its package is installed.") from error
    if (defined_as := f"{found.__module__}.{found.__name__}") != path:
        raise GraphError(f"a type must name the module that defines it. Write '{defined_as}'.")
    parameters = inspect.signature(found.__init__).parameters
    problem = unknown_name("key", spec, ("type", "init_parameters"))
    if not problem and all(parameter.kind is not parameter.VAR_KEYWORD for parameter in parameters.values()):
        problem = unknown_name("parameter", spec.get("init_parameters") or {}, parameters.keys() - {"self"})
    if problem:
        raise GraphError(f"{class_name(spec)}: {problem}")
    return found


def _lacks_package(error: BaseException | None) -> bool:
    while error and not isinstance(error, ModuleNotFoundError):
        error = error.__cause__
    return error is not None


def _with_local_models(spec: dict[str, Any]) -> dict[str, Any]:
    """sentence-transformers asks huggingface.co about a model at every start, unless it is given a folder."""
    spec = deepcopy(spec)
    inner = (spec["init_parameters"].get("pipeline") or {}).get("components", {}) if "Graph" in class_name(spec) else {}
    for nested in (nested for one in (spec, *inner.values()) for nested in typed_specs(one)):
        parameters = nested.get("init_parameters") or {}
        is_named = class_name(nested).startswith("SentenceTransformers") and isinstance(parameters.get("model"), str)
        if is_named and not parameters.get("revision") and (folder := cached_folder(parameters["model"], _WHOLE_MODEL)):
            parameters["model"] = str(folder)
    return spec


def _root(error: BaseException) -> BaseException:
    while isinstance(error, PipelineRuntimeError) and error.__cause__:
        error = error.__cause__
    return error


def _brief(error: BaseException) -> str:
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 300 else f"{text[:300]}…"
