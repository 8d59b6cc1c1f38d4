"""What `brain pipelines show` prints runs outside `brain`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from brain import Brain

FILES = {"van.md": "# Van\n\nFour tyres cost 640 euros.", "soup.md": "# Soup\n\nSimmer the leeks for an hour."}
QUESTION, UNANSWERABLE = "What do tyres cost?", "Who fought in the Peloponnesian War?"
COUNTING = "How many notes do I have?"


@contextmanager
def hayhooks(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # Hayhooks imports Haystack before any of our code can turn its telemetry off, and exports traces if OTEL_* is set.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OTEL_", "HAYHOOKS_"))}
    environment["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    environment["HAYSTACK_DESERIALIZATION_ALLOWLIST"] = "brain_components,brain.components"
    command = [sys.executable, "-c", "from hayhooks.cli import hayhooks_cli; hayhooks_cli()", "run"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--pipelines-dir", str(folder)]
    log = folder.with_suffix(".log")
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):

        def run(name, query):
            response = client.post(f"/{name}/run", json={"query": query})
            assert response.is_success, f"{response.text}\n{log.read_text('utf-8', 'replace')}"
            return response.json()["result"]

        try:
            deadline = time.monotonic() + 180
            while True:
                with suppress(httpx.TransportError):
                    client.get("/status")
                    break
                assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8", "replace")
                time.sleep(0.2)
            yield run
        finally:
            server.kill()


def test_hayhooks_serves_search_and_ask_with_the_commands_answers(home, notes, cli, ollama, tmp_path):
    with Brain(home) as brain:
        brain.index(notes(FILES))
    folder = tmp_path / "served"
    folder.mkdir()
    for name in ("search", "ask"):
        (folder / f"{name}.yaml").write_text(cli("pipelines", "show", name).out, encoding="utf-8")
    ollama.pieces = ["Four tyres cost 640 euros [1]."]
    hits = cli("search", QUESTION, "--json").json["results"]
    answer = cli("ask", QUESTION, "--json").json
    refusal = cli("ask", UNANSWERABLE, "--json", code=None).json
    counted = cli("ask", COUNTING, "--json").json
    assert "2" in counted["answer"] and not counted["model"]
    assert hits and answer["model"] and not refusal["found"]

    with hayhooks(folder) as run:
        documents = run("search", QUESTION)["passages"]["documents"]
        assert [document["meta"]["title"] for document in documents] == [hit["title"] for hit in hits]
        assert [document["score"] for document in documents] == pytest.approx([hit["score"] for hit in hits], abs=1e-3)
        assert run("ask", QUESTION)["checker"]["answer"]["data"] == answer["answer"]
        assert run("ask", COUNTING)["checker"]["answer"]["data"] == counted["answer"]
        assert run("ask", UNANSWERABLE)["recall"]["answer"]["data"] == refusal["answer"]


def test_every_graph_that_is_shown_loads_in_a_plain_script(brain, tmp_path):
    names = [info.name for info in brain.pipelines.list() if info.kind == "graph"]
    for name in names:
        (tmp_path / f"{name}.yaml").write_text(brain.pipelines.show(name), encoding="utf-8")
    script = """
import pathlib, yaml
from haystack import Pipeline
for file in sorted(pathlib.Path().glob("*.yaml")):
    text = file.read_text(encoding="utf-8")
    Pipeline.loads(text, allowed_modules=["brain_components", "brain.components"])
    assert yaml.safe_load(text)["inputs"] and yaml.safe_load(text)["outputs"], file
    print(file.stem)
"""
    environment = {**os.environ, "HAYSTACK_TELEMETRY_ENABLED": "False"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert done.stdout.split() == names, done.stderr
