"""Whether a stream shows colours."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

_VIRTUAL_TERMINAL = 4


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and _takes_escape_codes(stream.fileno())


def _takes_escape_codes(descriptor: int) -> bool:
    """A Windows console does only once it is told to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        is_console = ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(is_console and ctypes.windll.kernel32.SetConsoleMode(handle, mode.value | _VIRTUAL_TERMINAL))
    return True
