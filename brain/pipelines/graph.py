"""A graph that is ready to run."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from haystack.core.errors import PipelineError, PipelineRuntimeError

from brain.errors import BrainError, GraphError
from brain.pipelines.builder import build_pipeline, one_line
from brain.pipelines.definition import Definition
from brain.pipelines.revisions import cached_revision, embedding_models
from brain.pipelines.roles import ROLES
from brain.pipelines.tracing import follow
from brain.settings import Settings
from brain.stopwatch import lap
from brain_components.cancelling import check_cancelled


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
            self.pipeline = build_pipeline(definition, settings)
        self._revisions = {model: cached_revision(model) for model in embedding_models(definition)}
        self._inputs = self.pipeline.inputs()
        aliases = {path: name for name, paths in definition.declared("inputs").items() for path in paths}
        #: The run input that feeds each open socket: the one that `inputs` declares, or else its namesake.
        self._fed_by = {
            (name, socket): aliases.get(f"{name}.{socket}", socket)
            for name, sockets in self._inputs.items()
            for socket in sockets
        }

    def fits(self, role: str) -> bool:
        output = ROLES[role].output
        return self.takes(ROLES[role].input) and (
            output is None or any(output in sockets for sockets in self.pipeline.outputs().values())
        )

    def takes(self, socket: str) -> bool:
        return any(socket in (target[1], alias) for target, alias in self._fed_by.items())

    def interface(self) -> dict[str, dict[str, Any]]:
        """Hayhooks' `inputs` and `outputs`. Hayhooks requires every input that is listed, so options are left out."""
        role = next((ROLES[role] for role in ROLES if self.fits(role)), None)
        required = {*self.definition.declared("inputs")}
        required |= {alias for (name, socket), alias in self._fed_by.items() if self._is_mandatory(name, socket)}
        inputs: dict[str, list[str]] = {}
        for (name, socket), alias in self._fed_by.items():
            if alias in required or (role and alias == role.input):
                inputs.setdefault(alias, []).append(f"{name}.{socket}")
        ends = [(name, socket) for name, sockets in self.pipeline.outputs().items() for socket in sockets]
        ends = [end for end in ends if role and end[1] == role.output] or ends
        outputs = {socket if len(ends) == 1 else f"{name}_{socket}": f"{name}.{socket}" for name, socket in ends}
        return {"inputs": inputs, "outputs": self.definition.data.get("outputs") or outputs}

    def check_role(self, role: str) -> None:
        """Raise unless the commands can run this graph as `role`."""
        contract = ROLES[role]
        for (name, socket), alias in self._fed_by.items():
            if self._is_mandatory(name, socket) and not {socket, alias} & {contract.input, *contract.options}:
                raise self.definition.error(name, f"nothing is connected to its input '{socket}'. Add a connection.")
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
        data: dict[str, dict[str, Any]] = {}
        for (name, socket), alias in self._fed_by.items():
            if (key := alias if alias in inputs else socket) in inputs:
                data.setdefault(name, {})[socket] = inputs[key]
        check_cancelled()
        follow(self._settings)
        with lap("starting components"):
            self._warm_up()
        try:
            with _without_snapshot_warnings():
                return Outputs(self.pipeline.run(data, set(include_outputs_from)))
        except PipelineRuntimeError as error:
            path: list[str] = []
            cause: BaseException = error
            while isinstance(cause, PipelineRuntimeError) and cause.__cause__:
                path.append(cause.component_name or "?")
                cause = cause.__cause__
            if isinstance(cause, BrainError | BrokenPipeError):
                raise cause from cause.__cause__
            name = "/".join(path) or error.component_name or "?"
            problem = f"it failed: {type(cause).__name__}: {one_line(cause).rstrip('.')}. --debug shows where."
            raise self.definition.error(name, problem) from error
        except PipelineError as error:
            raise GraphError(f"{self.definition.file}: {one_line(error)}") from error

    def model_revisions(self) -> dict[str, str]:
        """The revision of each embedding model that it runs, if that is downloaded."""
        found = {model: revision or cached_revision(model) for model, revision in self._revisions.items()}
        return {model: revision for model, revision in found.items() if revision}

    def is_current(self) -> bool:
        """False once another revision of an embedding model is downloaded, as its components may hold the old one."""
        return all(cached_revision(model) in (revision, None) for model, revision in self._revisions.items())

    def store(self) -> Any:
        """The document store that the graph reads or writes."""
        for _, instance in self.pipeline.walk():
            if (store := getattr(instance, "document_store", None)) is not None:
                return store
        raise GraphError(f"{self.definition.file}: no component has a document_store. Add a writer or a retriever.")

    def close(self) -> None:
        self.pipeline.close()

    def _is_mandatory(self, name: str, socket: str) -> bool:
        return bool(self._inputs[name][socket]["is_mandatory"])

    def _warm_up(self) -> None:
        # Pipeline.run does this too, but does not say which component failed.
        for name, instance in self.pipeline.walk():
            try:
                getattr(instance, "warm_up", lambda: None)()
            except BrainError:
                raise
            except Exception as error:
                raise self.definition.error(name, f"it could not start: {one_line(error)}") from error


@contextmanager
def _without_snapshot_warnings() -> Iterator[None]:
    """When a component fails, Haystack tries to serialize the run's inputs, and warns of each that is not data."""

    def keep(record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith("Failed to serialize")

    logger = logging.getLogger("haystack.utils.base_serialization")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)
