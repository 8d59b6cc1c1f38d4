"""What importing the package does, each time in a new process."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
_WHERE = "import brain, brain.errors; from brain import Brain; print(brain.__file__)"
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def above_a_clone(tmp_path):
    clone = tmp_path / "projects" / "brain"
    shutil.copytree(ROOT / "brain", clone / "brain", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "__init__.py", clone)
    return clone.parent


def test_above_a_clone_the_install_of_this_environment_is_imported(above_a_clone, tmp_path):
    """The project's own set-up installs it as editable."""
    done = python("-c", _WHERE, cwd=above_a_clone)
    assert done.returncode == 0 and done.stdout == python("-c", _WHERE, cwd=tmp_path).stdout, done.stderr
    assert "brain, version" in python("-m", "brain", "--version", cwd=above_a_clone).stdout


def test_above_a_clone_an_ordinary_install_is_imported(above_a_clone, tmp_path):
    installed = tmp_path / "site-packages" / "brain"
    shutil.copytree(above_a_clone / "brain" / "brain", installed)
    done = python("-c", f"import sys; sys.path.append({str(installed.parent)!r}); {_WHERE}", cwd=above_a_clone)
    assert Path(done.stdout.strip()).parent.samefile(installed), done.stderr


def test_above_a_clone_that_is_not_installed_the_error_says_what_to_run(above_a_clone):
    done = python("-S", "-E", "-c", "import brain", cwd=above_a_clone)
    assert done.returncode and "not installed. Run: pip install -e" in done.stderr


@needs_torch
def test_the_library_gives_haystack_the_real_torch(tmp_path):
    script = "import brain.pipelines.graph, torch, haystack.utils.device as device; assert device.torch is torch"
    assert python("-c", script, cwd=tmp_path).returncode == 0


@needs_torch
def test_the_command_imports_torch_only_when_haystack_uses_it(tmp_path):
    script = """
import sys
from brain.quick_start import speed_up_imports
speed_up_imports()
assert "haystack" not in sys.modules
from haystack.utils import ComponentDevice
assert "torch" not in sys.modules
assert ComponentDevice.from_str("cpu").to_torch() == sys.modules["torch"].device("cpu")
"""
    done = python("-c", script, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
