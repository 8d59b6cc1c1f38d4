import gzip
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

QUESTION = "What do tyres cost for the van?"


@pytest.fixture
def collector():
    """Takes OTLP over HTTP. `spans` holds each span's name, attributes and parent."""
    messages = pytest.importorskip("opentelemetry.proto.collector.trace.v1.trace_service_pb2")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            body = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
            server.raw += body
            for resource in messages.ExportTraceServiceRequest.FromString(body).resource_spans:
                server.spans += [span for scope in resource.scope_spans for span in scope.spans]
            self.send_response_only(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.spans, server.raw = [], b""
        server.settings = {"BRAIN_TRACE_URL": f"http://127.0.0.1:{server.server_port}"}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_each_component_and_model_call_has_a_span_and_no_text_is_sent(sample, cli, collector, ollama):
    ollama.pieces = ["Four tyres cost 640 euros."]
    cli("ask", QUESTION, env=collector.settings)
    spans = {span.name: span for span in collector.spans}
    assert {"retriever", "gate", "prompt", "model", "checker"} <= spans.keys()
    assert spans["model"].trace_id == spans["gate"].trace_id
    attributes = {pair.key: pair.value for pair in spans["model"].attributes}
    assert attributes["openinference.span.kind"].string_value == "LLM"
    assert attributes["llm.token_count.prompt"].int_value == 100
    assert b"tyres" not in collector.raw


def test_a_tool_call_has_a_span_and_text_is_sent_when_asked_for(brain, notes, cli, collector, ollama):
    brain.index(notes({"van.md": "Four tyres cost 640 euros."}), keyword_only=True)
    ollama.models[0]["capabilities"] = ["completion", "tools"]
    ollama.pieces = [{"tool_calls": [{"function": {"name": "search_notes", "arguments": {"query": "spare wheel"}}}]}]
    cli("chat", input=f"{QUESTION}\n", env=collector.settings | {"BRAIN_TRACE_TEXT": "true"})
    assert {"tool search_notes", "model call"} <= {span.name for span in collector.spans}
    assert b"spare wheel" in collector.raw


def test_a_collector_that_is_down_costs_one_notice(sample, cli, dead_address):
    pytest.importorskip("opentelemetry.sdk")
    run = cli("search", "tyres", "--json", env={"BRAIN_TRACE_URL": dead_address})
    assert run.json["results"] and run.err.count("No collector") == 1


def test_timings_add_up_and_leave_the_json_alone(sample, cli):
    run = cli("search", "tyres", "--json", "--timings")
    total, *parts = map(float, re.findall(r"([\d.]+) s ", run.err))
    assert run.json["results"] and "retriever" in run.err and "loading graphs" in run.err
    assert sum(parts) == pytest.approx(total, abs=0.02)
