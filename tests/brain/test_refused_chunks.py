"""An embedder that refuses some texts, or all."""

import json
from http.server import BaseHTTPRequestHandler

import pytest

from brain_components.embedders.onnx import OnnxDocumentEmbedder
from tests.scripted_server import ScriptedServer

FILES = {f"n{n}.md": f"# Note {n}\n\nLeeks simmer {n}.\n\n## Odd\n\nThe poison{n} word.\n" for n in range(4)}
FILES["van.md"] = "Four tyres cost 640 euros."


class _Embedding(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        script = self.server.script
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        texts = [texts] if isinstance(texts, str) else texts
        script.requests += 1
        is_refused = any(script.refusing in text for text in texts)
        body = {"error": "the input is too long"} if is_refused else {"embeddings": [[1, len(t)] for t in texts]}
        self.send_response(400 if is_refused else 200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer(_Embedding) as scripted:
        scripted.refusing, scripted.requests = "poison", 0
        monkeypatch.setenv("OLLAMA_HOST", scripted.url)
        yield scripted


@pytest.mark.parametrize("fault", ["raises", "no number"])
def test_a_refused_chunk_alone_is_reported(brain, notes, monkeypatch, fault):
    embed = OnnxDocumentEmbedder._embed

    def refusing(self, texts):
        if fault == "raises" and any("poison" in text for text in texts):
            raise ValueError("no such token")
        return [[float("nan")] if "poison" in t else one for t, one in zip(texts, embed(self, texts), strict=True)]

    with monkeypatch.context() as patch:
        patch.setattr(OnnxDocumentEmbedder, "_embed", refusing)
        failed = sorted(brain.index(notes(FILES)).failed, key=str)
        assert [one.source for one in failed] == [str(notes() / f"n{n}.md") for n in range(4)]
        assert "lines 5-7 of 'Note 0 > Odd'" in failed[0].reason
        assert len(brain.search("soup", mode="semantic")) == 5 and "poison2" in brain.search("poison2")[0].text
        assert sorted(brain.status().failed, key=str) == failed and brain.status().without_vectors == 0
    report = brain.index()
    assert (report.chunks_embedded, report.failed, brain.status().failed) == (4, [], [])


def test_ollama_refuses_one_input(server, brain, notes):
    brain.pipelines.use("ollama-embeddings")
    report = brain.index(notes(FILES))
    assert (report.chunks_embedded, len(report.failed)) == (5, 4) and "too long" in report.failed[0].reason
    (notes() / "n0.md").unlink()
    assert len(brain.index().failed) == len(brain.status().failed) == 3


def test_an_embedder_that_refuses_everything_is_one_failure(server, brain, notes):
    server.refusing = ""
    brain.pipelines.use("ollama-embeddings")
    (failure,) = brain.index(notes(FILES)).failed
    assert "refuses every text" in failure.reason and server.requests == 2
    assert brain.search("tyres")[0].title == "van"
