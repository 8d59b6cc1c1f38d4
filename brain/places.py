"""Where a brain lives unless BRAIN_HOME says otherwise."""

import os
import sys

CATALOG = "catalog.sqlite3"
_USUAL = {"linux": "~/.local/share/brain", "darwin": "~/Library/Application Support/brain"}


def default_root() -> str:
    if sys.platform in _USUAL and not os.environ.get("XDG_DATA_HOME"):
        # As platformdirs has it, whose import would add a fifth to a served search.
        return os.path.expanduser(_USUAL[sys.platform])
    from platformdirs import user_data_dir

    usual, safe = user_data_dir("brain", appauthor=False), os.path.expanduser(os.path.join("~", ".brain"))
    is_moved_out = sys.platform == "win32" and os.path.exists(os.path.join(safe, CATALOG))
    return safe if is_moved_out or (is_store_python() and not os.path.exists(usual)) else usual


def is_store_python() -> bool:
    """The Microsoft Store's Python redirects what it writes in AppData to a folder that its uninstall deletes."""
    return "PythonSoftwareFoundation.Python" in sys.base_prefix
