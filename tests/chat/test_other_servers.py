import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from haystack.dataclasses import ChatMessage

from brain.pipelines.outbound import outbound_notices
from brain_components.answering.openai_compatible import CompatibleGenerator
from brain_components.errors import GeneratorError
from tests.scripted_openai import ScriptedOpenAI

KEY = "sk-only-for-this-test"
TYRES = "What do tyres cost?"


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


@pytest.fixture
def server(stocked, monkeypatch):
    with ScriptedOpenAI() as scripted:
        monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
        monkeypatch.setenv("OPENAI_MODEL", "m")
        stocked.pipelines.try_out("openai-compatible")
        yield scripted


def generate(server, **parameters):
    generator = CompatibleGenerator(server.url, "m", generation_kwargs={"max_tokens": 20}, **parameters)
    return generator.run([ChatMessage.from_user("Hello")])["replies"][0]


def tool_call(name, arguments, **fields):
    return {"tool_calls": [{"type": "function", "function": {"name": name, "arguments": arguments}, **fields}]}


def test_one_swap_serves_ask_and_chat_and_the_key_stays_secret(stocked, send, home, refusing_server, monkeypatch):
    url, keys = refusing_server
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"):
        monkeypatch.delenv(name, raising=False)
    (home / ".env").write_text(f"OPENAI_BASE_URL={url}\nOPENAI_MODEL=m\nOPENAI_API_KEY={KEY}\n", "utf-8")
    stocked.pipelines.try_out("openai-compatible")
    answers = [stocked.ask("What do tyres cost?"), send("What do tyres cost?")]
    assert set(keys) == {f"Bearer {KEY}"}
    assert all("640" in answer.answer and "could not run m" in str(answer.notices) for answer in answers)
    assert KEY not in f"{answers} {stocked.pipelines.show('chat')}"


def test_a_server_elsewhere_is_named_in_a_notice(brain, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.invalid/v1")
    brain.pipelines.try_out("openai-compatible")
    for graph in ("ask", "chat"):
        (notice,) = outbound_notices(brain.pipelines.graph(graph).definition)
        assert "models.invalid" in notice


@pytest.mark.parametrize("streamed", [False, True])
def test_a_tool_turn_gives_each_thought_signature_back(send, server, streamed):
    signature = {"google": {"thought_signature": "c2lnbmVk"}}
    first = tool_call("search_notes", '{"query": "tyres"}', id="a", extra_content=signature)
    server.replies = [[first, tool_call("search_notes", '{"query": "boiler"}', id="b")], ["Four tyres cost 640 euros."]]
    turn = send("What about rubber?", on_text=[].append if streamed else None)
    assert (turn.answer.split("\n")[-1], turn.model) == ("Four tyres cost 640 euros. [1]", "m")
    (calls,) = [message["tool_calls"] for message in server.requests[-1]["messages"] if "tool_calls" in message]
    assert [(call["id"], call.get("extra_content")) for call in calls] == [("a", signature), ("b", None)]


@pytest.mark.parametrize(
    "pieces",
    [
        [tool_call("a", '{"x": 1}'), tool_call("b", "{}")],
        [tool_call("a", '{"x": 1}', index=0, id=""), tool_call("b", "", index=0, id="")],
        [tool_call("a", '{"x"', id="1"), tool_call(None, ": 1}"), tool_call("b", "{}", id="2")],
        [
            tool_call("a", "", index=0, id="1"),
            tool_call("b", "{}", index=1, id="2"),
            tool_call(None, '{"x": 1}', index=0),
        ],
    ],
)
def test_streamed_calls_are_told_apart_with_or_without_an_index(server, pieces):
    server.replies = [pieces]
    assert [(call.tool_name, call.arguments) for call in generate(server).tool_calls] == [("a", {"x": 1}), ("b", {})]


def test_a_call_that_is_cut_short_is_reported(server):
    server.replies = [[tool_call("add_note", '{"body": "Buy mi')]]
    with pytest.raises(GeneratorError, match="could not be read"):
        generate(server)


def test_unseen_thinking_has_room_and_is_explained_when_that_runs_out(stocked, send, server):
    server.replies, server.thinking_tokens = [["Four tyres cost 640 euros."]], 1500
    answer = stocked.ask(TYRES)
    assert (answer.model, answer.usage) == ("m", {"prompt_tokens": 100, "completion_tokens": 1})
    server.thinking_tokens = 9000
    for answer in (stocked.ask(TYRES), send(TYRES)):
        assert "640" in answer.answer and "still thinking" in str(answer.notices)


def test_the_room_for_thinking_does_not_lengthen_the_answer(server):
    server.replies = [[{"reasoning_content": "hmm " * 100}, *["word "] * 100]]
    reply = generate(server)
    assert reply.meta["finish_reason"] == "length" and 20 <= len(reply.text.split()) <= 21


def test_a_server_with_no_room_for_thinking_is_asked_without_it(server):
    server.replies = [(400, "too many tokens"), ["Hello."]]
    assert generate(server).text == "Hello."
    assert server.requests[-1]["max_tokens"] == 20


def test_reasoning_without_an_opening_tag_is_held_back_on_request(server):
    server.replies = [[*["hmm "] * 100, "</think>", "Hello."]]
    assert generate(server, thinks=True).text == "Hello."
    server.replies, server.finish_reason = [["hmm "] * 100], "length"
    with pytest.raises(GeneratorError, match="still thinking"):
        generate(server, thinks=True)


@pytest.mark.parametrize(("status", "remedy"), [(400, "Check OPENAI_MODEL"), (429, "Try again later")])
def test_an_error_in_a_list_is_given_in_the_server_s_words(server, status, remedy):
    server.replies = [(status, "Not today.")]
    with pytest.raises(GeneratorError, match=rf"could not run m: Not today\. {remedy}"):
        generate(server)


def test_a_refused_second_step_is_not_taken_for_a_model_without_tools(send, server):
    server.replies = [
        [tool_call("search_notes", '{"query": "tyres"}')],
        (400, "A signature is needed for tools to work"),
    ]
    assert "A signature is needed" in str(send(TYRES).notices)
    assert all(request.get("tools") for request in server.requests)
