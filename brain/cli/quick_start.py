"""Keeps Haystack from importing libraries that most commands never use.

With PyTorch installed, importing Haystack otherwise takes over twice the time and three times the memory. This changes
`sys.modules`, so only the command does it: the library runs inside other people's programs.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def speed_up_imports() -> None:
    # Haystack imports its telemetry client even when that is off. An empty one is quicker, and can send nothing.
    sys.modules.setdefault("posthog", ModuleType("posthog"))
    if "torch" not in sys.modules and find_spec("torch"):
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
    """The stand-in is in place only while Haystack is imported, so every other importer gets the real PyTorch."""

    def exec_module(self, module: ModuleType) -> None:
        stand_in = _LazyModule("torch")
        sys.modules.setdefault("torch", stand_in)
        try:
            super().exec_module(module)
        finally:
            if sys.modules.get("torch") is stand_in:
                del sys.modules["torch"]
