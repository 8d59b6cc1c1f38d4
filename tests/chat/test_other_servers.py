import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from brain.pipelines.outbound import outbound_notices

KEY = "sk-only-for-this-test"


@pytest.fixture
def refusing_server():
    """Answers every request with an error that repeats the key, and keeps the keys that it was sent."""
    keys = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            keys.append(self.headers["Authorization"])
            self.send_response(400)
            self.end_headers()
            self.wfile.write(json.dumps({"error": {"message": f"bad key {keys[-1]}"}}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", keys
        server.shutdown()


def test_one_swap_serves_ask_and_chat_and_the_key_stays_secret(stocked, send, home, refusing_server, monkeypatch):
    url, keys = refusing_server
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"):
        monkeypatch.delenv(name, raising=False)
    (home / ".env").write_text(f"OPENAI_BASE_URL={url}\nOPENAI_MODEL=m\nOPENAI_API_KEY={KEY}\n", "utf-8")
    stocked.pipelines.try_out("openai-compatible")
    answers = [stocked.ask("What do tyres cost?"), send("What do tyres cost?")]
    assert keys == [f"Bearer {KEY}"] * 2
    assert all("640" in answer.answer and "could not run m" in str(answer.notices) for answer in answers)
    assert KEY not in f"{answers} {stocked.pipelines.show('chat')}"


def test_a_server_elsewhere_is_named_in_a_notice(brain, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.invalid/v1")
    brain.pipelines.try_out("openai-compatible")
    for graph in ("ask", "chat"):
        (notice,) = outbound_notices(brain.pipelines.graph(graph).definition)
        assert "models.invalid" in notice
