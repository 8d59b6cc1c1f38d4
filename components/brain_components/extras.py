"""Tells which optional packages are there, without importing them, and how to install the others."""

import json
import sys
from contextlib import suppress
from importlib.util import find_spec

_PROJECT = "local-second-brain"


def installed(*modules: str) -> bool:
    return all(find_spec(module) for module in modules)


def install_command(extra: str) -> str:
    """For this very installation: the project is on no package index, and its Python may not be on the PATH."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if not installed("pip"):
        return f"uv pip install --python {python} {_requirement(extra)}"
    # PowerShell takes a quoted word at the start for a string.
    call = "& " * (sys.platform == "win32" and " " in python)
    return f"{call}{python} -m pip install {_requirement(extra)}"


def _requirement(extra: str) -> str:
    from importlib.metadata import distributions
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    # A checkout on the path shows up as a second distribution, without this record.
    records = (found.read_text("direct_url.json") for found in distributions(name=_PROJECT))
    with suppress(KeyError, ValueError):
        origin = json.loads(next(filter(None, records), "{}"))
        if vcs := origin.get("vcs_info"):
            return f'"{_PROJECT}[{extra}] @ {vcs["vcs"]}+{origin["url"]}@{vcs["commit_id"]}"'
        if "dir_info" in origin:
            editable = "-e " * bool(origin["dir_info"].get("editable"))
            return f'{editable}"{url2pathname(urlsplit(origin["url"]).path)}[{extra}]"'
    # A wheel's file may be gone. An installer finds the project itself installed, and adds only the extra.
    return f'"{_PROJECT}[{extra}]"'
