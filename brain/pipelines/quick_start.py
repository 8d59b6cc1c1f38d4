"""Imports Haystack without the libraries that it loads for features that are seldom used.

With PyTorch installed, that import would otherwise take twice the time and memory of a whole search.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_DEFERRED = ("torch", "httpx")


class _Deferred(ModuleType):
    """What Haystack gets in place of a library, which is imported when it is first used."""

    def __getattr__(self, name: str) -> Any:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


def _import_haystack() -> None:
    stand_ins = {name: _Deferred(name) for name in _DEFERRED if name not in sys.modules and find_spec(name)}
    sys.modules.update(stand_ins)
    try:
        import_module("haystack")
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]


# Importing our components first switches telemetry off.
import_module("brain_components")
_import_haystack()
