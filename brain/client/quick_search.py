"""Has the service run a whole `brain search`, before the command line's own code is even imported."""

import os
import sys

from brain.client.wire import BUILD, announced, exchange, is_genuine
from brain.colours import has_colour
from brain.places import default_root

_SILENCE_SECONDS = 150
_INTERRUPTED = 130


def forward(arguments: list[str]) -> bool:
    """Whether the results were printed. If not, nothing was, and the command must run as usual."""
    root = os.path.realpath(os.path.expanduser(os.environ.get("BRAIN_HOME") or default_root()))
    profile = os.environ.get("BRAIN_PROFILE") or "default"
    found = announced(root if profile == "default" else os.path.join(root, "profiles", profile))
    if not found or found[0].get("version") != BUILD or not sys.stdout or not sys.stderr:
        return False
    port, token = found[0]["port"], found[1]
    try:
        if not is_genuine(port, token, "search"):
            return False
        colours = [has_colour(sys.stdout), has_colour(sys.stderr)]
        request = {"arguments": arguments, "folder": os.getcwd(), "colours": colours}
        (reply,) = exchange(port, "POST /v1/commands/search", _SILENCE_SECONDS, token, request)
        printed = [(sys.stderr, reply["stderr"]), (sys.stdout, reply["stdout"])]
    except (OSError, ValueError, OverflowError, KeyError, TypeError):
        return False
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    try:
        for stream, text in printed:
            stream.buffer.write(text.replace("\n", os.linesep).encode(errors="replace"))
            stream.buffer.flush()
    except BrokenPipeError:
        os._exit(1)
    return True
