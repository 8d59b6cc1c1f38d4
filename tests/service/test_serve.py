"""The real `brain serve`, started once for the module."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from brain import Brain, Filters
from brain.client.discovery import ServiceDiscovery
from brain.errors import UsageError
from tests.notion.live.stand_in import TOKEN, StandIn
from tests.service.serving import VAN, eventually, serving


def run_watching_imports(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "brain", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return done.stdout, any(f" {name}" in done.stderr for name in ("haystack", "onnxruntime", "numpy"))


def test_commands_use_the_service_and_get_what_they_would_alone(service):
    printed, loaded = run_watching_imports("search", "tyres", "--json")
    with Brain(use_service=False) as alone:
        assert json.loads(printed)["results"] == [hit.to_dict() for hit in alone.search("tyres")]
    service.ollama.pieces = ["Four tyres cost ", "640 euros [7]."]
    answer, loaded_to_ask = run_watching_imports("ask", "What do tyres cost?")
    assert answer.startswith("Four tyres cost 640 euros. [1]\n\n[1] Van")
    assert not loaded and not loaded_to_ask


@pytest.mark.parametrize("options", [(), ("-k", "1", "--explain", "--in", "."), ("--where", "colour=red"), ("-k", "0")])
def test_a_served_search_prints_the_same_and_needs_no_click(service, cli, options):
    served = cli("search", "tyers", *options, cwd=service.folder, code=None)
    alone = cli("search", "tyers", *options, "--pipeline", "search", cwd=service.folder, code=None)
    assert served == alone and (served.code or "No note has 'tyers'" in served.err)
    command = [sys.executable, "-X", "importtime", "-m", "brain", "search", "tyres", *options]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, cwd=service.folder).stderr
    assert (" click" in imported) == bool(served.code)


def test_a_search_sees_a_note_that_was_saved_a_moment_ago(service):
    for word in ("okapi", "tapir", "quokka"):
        (service.folder / "zoo.md").write_text(f"The {word} is fed at noon.", encoding="utf-8")
        found = service.post("/v1/search", {"query": word, "mode": "keyword"}).json()
        # On a machine that is too busy it must at least say so.
        assert found["results"] or "catching up" in found["notices"][0]
    (service.folder / "zoo.md").unlink()
    assert not service.texts("quokka", mode="keyword")


@pytest.mark.parametrize("stream", [False, True])
def test_a_question_whose_client_has_gone_is_cancelled_and_search_does_not_wait(service, stream):
    ollama, hung_up = service.ollama, []
    ollama.chats.clear()
    ollama.pieces = [lambda: hung_up.append(ollama.wait_for_hang_up())]
    token, address = (service.home / "serve.token").read_text(encoding="utf-8"), httpx.URL(service.url)
    body = json.dumps({"question": "What do tyres cost?", "stream": stream})
    head = f"Host: {address.netloc.decode()}\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}"
    with ExitStack() as clients:
        for _ in range(45):
            client = clients.enter_context(socket.create_connection((address.host, address.port)))
            client.sendall(f"POST /v1/ask HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        eventually(lambda: len(ollama.chats) == 4)
        assert service.texts("tyres") and not hung_up
        assert service.post("/v1/ask", {"question": "What do tyres cost?", "use_model": False}).json()["found"]
    eventually(lambda: len(hung_up) == len(ollama.chats))
    ollama.pieces = ["Four tyres cost 640 euros."]
    assert service.post("/v1/ask", {"question": "What do tyres cost?"}).json()["model"]
    assert all(hung_up) and len(ollama.chats) < 15


def test_errors_filters_and_settings_are_the_callers(service, monkeypatch, dead_address):
    monkeypatch.chdir(service.folder)
    with Brain() as brain:
        assert brain.search("tyres", filters=Filters(within="."))
        with pytest.raises(UsageError, match="No document has the property"):
            brain.search("tyres", filters=Filters(where="colour=red"))
        assert "pipelines" not in vars(brain)
        monkeypatch.setenv("OLLAMA_HOST", dead_address)
        assert brain.ask("What do tyres cost?").model is None


def test_saved_renamed_and_deleted_notes_follow(service):
    note, draft = service.folder / "new" / "soup.md", service.folder / "new" / ".soup.md.swp"
    note.parent.mkdir()
    note.write_text("Simmer the leeks.", encoding="utf-8")
    eventually(lambda: service.texts("leeks", mode="keyword"))
    draft.write_text("Roast the parsnips.", encoding="utf-8")
    draft.replace(note)
    eventually(lambda: service.texts("parsnips", mode="keyword"))
    eventually(lambda: service.texts("cooking vegetables", mode="semantic")[0] == "Roast the parsnips.")
    note.unlink()
    with Brain() as brain:
        eventually(lambda: "soup" not in [note.title for note in brain.documents()])


def test_a_source_that_is_added_meanwhile_is_watched(service, cli, tmp_path):
    file = tmp_path / "single.md"
    file.write_text("A heron.", encoding="utf-8")
    cli("index", file)
    assert service.texts("heron", mode="keyword")
    (tmp_path / "draft").write_text("A kingfisher.", encoding="utf-8")
    (tmp_path / "draft").replace(file)
    eventually(lambda: service.texts("kingfisher", mode="keyword"))
    cli("sources", "remove", file)
    assert not service.texts("kingfisher", mode="keyword")


def test_an_edited_graph_takes_effect_and_a_broken_one_is_reported(service):
    with Brain() as brain:
        file = brain.pipelines.edit("search")
        assert service.texts("wheels")
        file.write_text(file.read_text("utf-8").replace("mode: hybrid", "mode: keyword"), "utf-8")
        assert not service.texts("wheels")
        file.write_text("components: [", "utf-8")
        assert "invalid YAML" in service.post("/v1/search", {"query": "wheels"}).json()["error"]["message"]
        brain.pipelines.reset("search")
    assert service.texts("wheels")


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"query": "tyres"}, {"Authorization": ""}, 401),
        ({"query": "tyres"}, {"Authorization": "Bearer wrong"}, 401),
        ({"query": "tyres"}, {"Host": "notes.example"}, 403),
        ({"query": "tyres"}, {"Origin": "https://notes.example"}, 403),
        ({"query": "tyres"}, {"Origin": "null"}, 403),
        ({"qeury": "tyres"}, {}, 400),
        ({"query": "tyres", "k": 0}, {}, 400),
        (["tyres"], {}, 400),
        ({"query": "x" * 1_100_000}, {}, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_and_shown_no_notes(service, body, headers, status):
    response = service.post("/v1/search", body, **headers)
    assert response.status_code == status and response.json().keys() == {"error"}


def test_the_api_answers_whole_or_as_a_stream(service):
    service.ollama.pieces = ["Four tyres cost 640 euros."]
    whole = service.post("/v1/ask", {"question": "What do tyres cost?"}).json()
    lines = service.post("/v1/ask", {"question": "What do tyres cost?", "stream": True}).text.splitlines()
    *events, last = map(json.loads, lines)
    assert "".join(event.get("text", "") for event in events) == last["answer"] == whole["answer"]
    assert whole["citations"][0]["quote"] == "Four tyres cost 640 euros."


def test_a_summary_reports_its_progress_through_the_service(service):
    service.ollama.pieces = ["Four tyres cost 640 euros."]
    steps = []
    with Brain() as client:
        answer = client.ask("Summarise van.md", on_progress=steps.append)
        assert "pipelines" not in vars(client)
    assert answer.model and answer.documents_read == 1
    assert [(step.done, step.total) for step in steps] == [(0, 1), (1, 1)]


def test_there_is_one_service_and_its_token_is_private(service, cli):
    assert "already runs" in cli("serve", code=1).err
    assert os.name != "posix" or (service.home / "serve.token").stat().st_mode & 0o077 == 0


def test_commands_carry_on_alone_after_a_kill_and_a_stop_is_clean(brain, home, notes):
    brain.index(notes({"van.md": VAN}), keyword_only=True)
    with serving(home, notes()) as service:
        eventually(lambda: brain.status().without_vectors == 0)
        service.process.kill()
    assert (home / "serve.json").exists() and brain.search("wheels")
    with serving(home, notes()) as service:
        assert service.texts("wheels")
    assert os.name != "posix" or (service.process.returncode == 0 and not (home / "serve.json").exists())


def test_notion_is_synced_on_a_schedule(brain, home, monkeypatch):
    with closing(StandIn(None)) as notion:
        monkeypatch.setenv("NOTION_TOKEN", TOKEN)
        monkeypatch.setenv("NOTION_BASE_URL", notion.url)
        notion.page("Home", "The spare key is under the flowerpot.")
        brain.index(notion=True, keyword_only=True)
        with serving(home, None, "--notion-every", "0.01") as service:
            eventually(lambda: brain.status().without_vectors == 0)
            notion.page("Roof", "Replace the cracked slates.")
            eventually(lambda: service.texts("slates", mode="keyword"))


def test_a_saved_note_goes_ahead_of_a_notion_sync(brain, home, notes, monkeypatch):
    with closing(StandIn(None)) as notion:
        monkeypatch.setenv("NOTION_TOKEN", TOKEN)
        monkeypatch.setenv("NOTION_BASE_URL", notion.url)
        notion.page("Home", "The spare key is under the flowerpot.")
        brain.index(notes({"van.md": VAN}), notion=True)
        notion.log.clear()
        for number in range(300):
            notion.page(f"Page {number}", "Replace the cracked slates.")
        with serving(home, notes()) as service:
            eventually(notion.pages_read)
            notes({"soup.md": "Simmer the leeks."})
            eventually(lambda: service.texts("leeks", mode="keyword"))
            assert len(notion.pages_read()) < 300


@pytest.mark.parametrize("version", [None, "0.0.1"])
def test_another_program_on_the_port_or_another_version_learns_nothing(brain, home, notes, version):
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.requestline} {self.headers}")
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(b'{"proof": "trust me"}')

        do_POST = do_GET

    brain.index(notes({"van.md": VAN}), keyword_only=True)
    with HTTPServer(("127.0.0.1", 0), Stranger) as stranger:
        threading.Thread(target=stranger.serve_forever, args=(0.02,), daemon=True).start()
        token = ServiceDiscovery(home).token()
        ServiceDiscovery(home).announce(stranger.server_port)
        if version:
            (home / "serve.json").write_text(json.dumps({"port": stranger.server_port, "version": version}), "utf-8")
        assert brain.search("tyres")[0].title == "Van"
        stranger.shutdown()
    assert len(heard) == (0 if version else 1) and token not in str(heard) and "tyres" not in str(heard)
