"""Every test gets an empty home, and an OLLAMA_HOST at which nothing listens."""

import gc
import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from hypothesis import settings

from brain import Brain
from tests.scripted_ollama import ScriptedOllama

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Haystack and its kin make so many objects that the collector would take a good part of the time.
gc.set_threshold(100_000, 20, 20)

ROOT = Path(__file__).parent.parent
_SETTINGS = ("BRAIN_PROFILE", "OLLAMA_MODEL", "NOTION_TOKEN", "NOTION_BASE_URL", "EDITOR", "VISUAL", "NO_COLOR")
_SETTINGS += ("QDRANT_URL", "QDRANT_API_KEY", "PG_CONN_STR", "JUDGE_MODEL", "BRAIN_TRACE_URL", "BRAIN_TRACE_TEXT")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def dead_address():
    """A loopback port that is ours and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        if sys.platform == "darwin":
            # There a port that is bound lets a connection time out.
            held.close()
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session", autouse=True)
def _downloaded_models():
    """Otherwise the first test that asks would get notices of their download."""
    from brain_components.inference.pair_model import PUBLISHED_FILE, fetch_pair_model

    nodes = yaml.safe_load((ROOT / "pipelines_yaml" / "ask.yaml").read_text(encoding="utf-8"))["components"]
    given = [nodes[name]["init_parameters"] for name in ("relevance", "extractor")]
    for parameters in [*given, nodes["checker"]["init_parameters"]["entailment"]]:
        fetch_pair_model(parameters["model"], PUBLISHED_FILE, "model")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, dead_address):
    path = tmp_path_factory.mktemp("home")
    for name in _SETTINGS:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("BRAIN_HOME", str(path))
    monkeypatch.setenv("OLLAMA_HOST", dead_address)
    monkeypatch.setenv("BRAIN_AUTO_SERVE", "off")
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def brain(home, notices):
    with Brain(home, on_notice=notices.append) as opened:
        yield opened


@pytest.fixture
def cli(home):
    """Runs the real command in a new process. `code` is the exit status expected; None accepts any."""

    def run(*arguments, code=0, env=None, input="", cwd=None):
        done = subprocess.run(
            [sys.executable, "-m", "brain", *map(str, arguments)],
            env={**os.environ, **(env or {})},
            input=input,
            cwd=cwd or home,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert code is None or done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return Run(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def notes(tmp_path):
    """A folder of notes: `notes({"a/todo.md": "text"})` writes files into it and returns it."""
    folder = tmp_path / "notes"
    folder.mkdir()

    def write(files=None):
        for name, content in (files or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture(scope="session")
def sample_folder():
    return ROOT / "data" / "sample"


@pytest.fixture(scope="session")
def cases():
    """The sample's questions that one note answers, and those that none does."""
    everything = yaml.safe_load((ROOT / "data" / "cases.yaml").read_text(encoding="utf-8"))["cases"]
    return [case for case in everything if case.get("kind") in (None, "refusal")]


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory, sample_folder):
    path = tmp_path_factory.mktemp("sample-home")
    with Brain(path, profile="default") as indexing:
        assert not indexing.index(sample_folder).failed
    return path


@pytest.fixture
def sample(sample_home, notices, monkeypatch):
    """The sample workspace, indexed once for all tests, which must not change it. `cli` uses it too."""
    monkeypatch.setenv("BRAIN_HOME", str(sample_home))
    with Brain(sample_home, on_notice=notices.append) as opened:
        yield opened


@pytest.fixture
def ollama(monkeypatch):
    """A scripted Ollama, for model behaviour that a real one cannot be made to show."""
    with ScriptedOllama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


@pytest.fixture(scope="session")
def test_data():
    """The folder of public test data."""
    if not os.environ.get("BRAIN_TEST_DATA"):
        pytest.skip("BRAIN_TEST_DATA is not set")
    return Path(os.environ["BRAIN_TEST_DATA"]).resolve()
