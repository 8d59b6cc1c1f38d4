"""Keeps Haystack from importing libraries that most commands never use.

With PyTorch installed, importing Haystack otherwise takes over twice the time and three times the memory. This changes
`sys.modules`, so only our own processes do it: the library runs inside other people's programs.
"""

import sys
from copy import deepcopy
from dataclasses import is_dataclass
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_IMMUTABLE = frozenset({str, int, float, bool, type(None)})
# Those whose dataclasses a search or an index run passes from node to node.
_DATA_MODULES = (
    *("brain_components.chunk", "brain_components.text.", "brain_components.retrievers.parsed_query"),
    *("haystack.dataclasses.sparse_embedding", "haystack.dataclasses.byte_stream"),
)


def speed_up_imports() -> None:
    # Haystack imports its telemetry client even when that is off. An empty one is quicker, and can send nothing.
    sys.modules.setdefault("posthog", ModuleType("posthog"))
    # httpx imports its own command line, and with it rich, unless that fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    sys.meta_path.insert(0, _HaystackFinder())


class _LazyModule(ModuleType):
    """Stands in for a library, and imports it on first use."""

    def __getattr__(self, name: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


class _HaystackFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "haystack" else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = _HaystackLoader(name, spec.loader.path)
        return spec


class _HaystackLoader(SourceFileLoader):
    """The stand-ins are in place only while Haystack is imported, so every other importer gets the real library."""

    def exec_module(self, module: ModuleType) -> None:
        stand_ins = {
            name: _LazyModule(name) for name in ("torch", "httpx") if name not in sys.modules and find_spec(name)
        }
        sys.modules.update(stand_ins)
        if "httpx" in stand_ins:
            # All that it needs of httpx until it draws a graph is this name, for an annotation.
            vars(stand_ins["httpx"])["Response"] = object
        try:
            super().exec_module(module)
        finally:
            for name, stand_in in stand_ins.items():
                vars(stand_in).pop("Response", None)
                if sys.modules.get(name) is stand_in:
                    del sys.modules[name]
        _copy_data_directly()


def _copy_data_directly() -> None:
    """Haystack copies each input of each node, and first asks of every value whether it is a tool or a component.

    Importing its tools for that is a tenth of a search, and asking is a tenth of a served one.
    """
    usual = import_module("haystack.core.pipeline.utils")._deepcopy_with_exceptions

    def copied(value: Any) -> Any:
        kind = type(value)
        if kind in _IMMUTABLE:
            return value
        if kind is list:
            return [one if type(one) in _IMMUTABLE else copied(one) for one in value]
        if kind is dict:
            return {key: copied(one) for key, one in value.items()}
        return deepcopy(value) if kind.__module__.startswith(_DATA_MODULES) and _is_data(value) else usual(value)

    for name in ("base", "pipeline"):
        vars(import_module(f"haystack.core.pipeline.{name}"))["_deepcopy_with_exceptions"] = copied


def _is_data(value: object) -> bool:
    return is_dataclass(value) and not hasattr(value, "run")
