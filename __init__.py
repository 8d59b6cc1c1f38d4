"""Not part of the package. It matters only when this clone is named `brain` and Python starts in the folder above it.

Python then takes the clone for the package. Without this file it would be an empty namespace package, which hides an
editable install. This file imports the installed package in its own place.
"""

import sys
from importlib.util import module_from_spec
from pathlib import Path


def _import_installed_package() -> None:
    clone = Path(__file__).parent
    elsewhere = [entry for entry in sys.path if Path(entry, "brain").resolve() != clone.resolve()]
    for finder in sys.meta_path:
        spec = finder.find_spec("brain", elsewhere)
        if spec and spec.loader:
            sys.modules["brain"] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules["brain"])
            return
    raise ModuleNotFoundError(
        f'{clone} is a clone of the project, and the package is not installed. Run: pip install -e "{clone}"',
        name="brain",
    )


if __name__ == "brain":
    _import_installed_package()
