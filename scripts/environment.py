"""Makes the checkout's own virtual environment, `.venv`, with nothing but the standard library."""

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: Sequence[str] = ()) -> None:
    """Install the project with these extras, unless that was done for this pyproject.toml."""
    # onnxruntime has no wheels for anything newer.
    newest = (3, 13) if (sys.platform, platform.machine()) == ("darwin", "x86_64") else (3, 14)
    if not (3, 11) <= sys.version_info[:2] <= newest:
        command = "py -3.13" if os.name == "nt" else "python3.13"
        sys.exit(
            f"This is Python {platform.python_version()}, and brain needs 3.11 to 3.{newest[1]} here. "
            f"Install 3.13 from python.org, and run this with `{command}`."
        )
    target = f".[{','.join(extras)}]" if extras else "."
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + target.encode()).hexdigest()[:16]
    stamp = FOLDER / f"installed-{wanted}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Installing into {FOLDER}. This happens once and takes a few minutes.", file=sys.stderr, flush=True)
    # One that has served keeps its Python. One whose installation failed may have failed because of it.
    is_unfit = PYTHON.exists() and not any(FOLDER.glob("installed-*")) and _version() != sys.version_info[:2]
    if is_unfit or not any(PYTHON.parent.glob("pip*")):
        try:
            venv.create(FOLDER, clear=is_unfit, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot create {FOLDER}: {error}\nOn Debian or Ubuntu, run: sudo apt install python3-venv")
    if run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target):
        sys.exit("The installation failed; pip says why above. Check the connection and run this again.")
    stamp.touch()


def _version() -> tuple[int, ...]:
    found = re.search(r"(?m)^version(?:_info)? *= *(\d+)\.(\d+)", (FOLDER / "pyvenv.cfg").read_text(encoding="utf-8"))
    return tuple(map(int, found.groups())) if found else ()


def run(*arguments: str) -> int:
    """Run the environment's Python in the checkout, and return its exit status."""
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode
