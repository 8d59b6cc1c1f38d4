"""Fails if a wheel lacks a source file, as it would if a package were left out of pyproject.toml."""

import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

if __name__ == "__main__":
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["package-dir"]
    wanted = {
        f"{package.replace('.', '/')}/{file.relative_to(ROOT / folder).as_posix()}"
        for package, folder in folders.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        if missing := sorted(wanted - set(wheel.namelist())):
            sys.exit(f"The wheel lacks {', '.join(missing)}. Add the package or its data to pyproject.toml.")
