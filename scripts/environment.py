"""Makes the checkout's own virtual environment, `.venv`, with nothing but the standard library."""

import hashlib
import os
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
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"This is Python {sys.version.split()[0]}. Install 3.11 or newer from python.org and use that.")
    target = f".[{','.join(extras)}]" if extras else "."
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + target.encode()).hexdigest()[:16]
    stamp = FOLDER / f"installed-{wanted}"
    if stamp.exists():
        return
    print(f"Installing into {FOLDER}. This happens once and takes a few minutes.", file=sys.stderr, flush=True)
    if not any(PYTHON.parent.glob("pip*")):
        try:
            venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Cannot create {FOLDER}: {error}\nOn Debian or Ubuntu, run: sudo apt install python3-venv")
    if run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target):
        sys.exit("The installation failed; pip says why above. Check the connection and run this again.")
    stamp.touch()


def run(*arguments: str) -> int:
    """Run the environment's Python in the checkout, and return its exit status."""
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode
