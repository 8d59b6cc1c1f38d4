import pytest

from brain import Brain
from tests.scripted_ollama import ScriptedOllama
from tests.service.serving import VAN, serving


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home, folder = tmp_path_factory.mktemp("served-home"), tmp_path_factory.mktemp("served-notes")
    (folder / "van.md").write_text(VAN, encoding="utf-8")
    with Brain(home, "default") as brain:
        brain.index(folder)
    with ScriptedOllama() as ollama, serving(home, folder, OLLAMA_HOST=ollama.url) as service:
        service.ollama = ollama
        yield service


@pytest.fixture
def service(running, monkeypatch):
    monkeypatch.setenv("BRAIN_HOME", str(running.home))
    monkeypatch.setenv("OLLAMA_HOST", running.ollama.url)
    return running
