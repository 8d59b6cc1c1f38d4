"""Keeps the import paths of earlier releases working after a module has moved."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import ModuleType


class _Aliases:
    """An import finder and loader. Importing an old path gives the very module that is at the new one."""

    def __init__(self, modules: Mapping[str, str], names: Mapping[str, Mapping[str, str]]) -> None:
        self._modules = modules
        self._names = names

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._modules else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        module = sys.modules[placeholder.__name__] = import_module(self._modules[placeholder.__name__])
        for old, new in self._names.get(placeholder.__name__, {}).items():
            setattr(module, old, getattr(module, new))


def install_aliases(package: str, modules: Mapping[str, str], names: Mapping[str, Mapping[str, str]]) -> None:
    """`modules` maps old paths to new ones, and `names` the renamed members of an old path. Paths are in `package`."""
    moved = {f"{package}.{old}": f"{package}.{new}" for old, new in modules.items()}
    sys.meta_path.insert(0, _Aliases(moved, {f"{package}.{old}": renamed for old, renamed in names.items()}))
