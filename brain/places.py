"""Where a brain lives unless BRAIN_HOME says otherwise."""

import os
import sys

CATALOG = "catalog.sqlite3"


def default_root() -> str:
    from platformdirs import user_data_dir

    usual, safe = user_data_dir("brain", appauthor=False), os.path.expanduser(os.path.join("~", ".brain"))
    is_moved_out = sys.platform == "win32" and os.path.exists(os.path.join(safe, CATALOG))
    return safe if is_moved_out or (is_store_python() and not os.path.exists(usual)) else usual


def is_store_python() -> bool:
    """The Microsoft Store's Python redirects what it writes in AppData to a folder that its uninstall deletes."""
    return "PythonSoftwareFoundation.Python" in sys.base_prefix
