import threading

import pytest
from haystack.dataclasses import ChatMessage

from brain_components.answering.ollama_generator import OllamaGenerator
from brain_components.errors import GeneratorError

HELLO = [ChatMessage.from_user("Hello")]


def reply(ollama, **parameters):
    return OllamaGenerator(url=ollama.url, **parameters).run(HELLO)["replies"][0]


def test_the_window_is_set_and_the_model_is_kept_loaded(ollama):
    assert reply(ollama).text == "Hello."
    assert ollama.chats[0]["options"]["num_ctx"] == 4096
    assert ollama.chats[0]["keep_alive"] == "15m"


def test_a_reply_that_hit_the_length_limit_says_so(ollama):
    ollama.done_reason = "length"
    assert reply(ollama).meta["finish_reason"] == "length"


def test_a_prompt_that_filled_the_window_is_reported(ollama):
    ollama.prompt_tokens = 4096
    assert "num_ctx" in OllamaGenerator(url=ollama.url).run(HELLO)["notices"][0]


def test_a_chunk_may_hold_thinking_text_and_several_calls(ollama):
    calls = [{"function": {"name": "a", "arguments": {"x": 1}}}, {"function": {"name": "b", "arguments": {}}}]
    ollama.pieces = [{"thinking": "Hmm.", "content": "Hi."}, {"tool_calls": calls}]
    message = reply(ollama)
    assert (message.text, message.reasoning.reasoning_text) == ("Hi.", "Hmm.")
    assert [(call.tool_name, call.arguments) for call in message.tool_calls] == [("a", {"x": 1}), ("b", {})]


def test_a_passing_fault_is_retried_and_a_lasting_one_explained(ollama):
    ollama.failures = [503]
    assert reply(ollama).text == "Hello."
    ollama.failures = [500, 500]
    with pytest.raises(GeneratorError, match="the runner crashed"):
        reply(ollama)


def test_a_stream_that_breaks_off_is_not_a_reply(ollama):
    ollama.done_reason = None
    with pytest.raises(GeneratorError, match="broke off"):
        reply(ollama)


def test_a_silent_model_times_out(ollama):
    over = threading.Event()
    ollama.pieces = [lambda: over.wait(60)]
    with pytest.raises(GeneratorError, match="silent for 1 seconds"):
        reply(ollama, timeout=1)
    over.set()


def test_a_missing_server_or_model_says_what_to_do(ollama, dead_address):
    with pytest.raises(GeneratorError, match="not answering"):
        OllamaGenerator(url=dead_address).run(HELLO)
    with pytest.raises(GeneratorError, match="ollama pull absent"):
        reply(ollama, model="absent")
    ollama.models = []
    with pytest.raises(GeneratorError, match="no chat model"):
        reply(ollama)


def test_the_chosen_model_is_local_made_for_chat_and_suits_a_laptop(ollama):
    sizes = {"big:70b": 40, "nomic-embed-text:v1": 5, "oss:120b-cloud": 5, "a-coder:7b": 5, "good:3b": 2, "tiny:1b": 1}
    ollama.models = [{"name": name, "size": size * 10**9} for name, size in sizes.items()]
    ollama.models.append({"name": "vectors:1", "size": 3 * 10**9, "capabilities": ["embedding"]})
    assert reply(ollama).meta["model"] == "good:3b"


def test_a_model_that_does_not_think_is_chosen_unless_it_suits_less(ollama):
    thinker = {"name": "deep:4b", "size": 3 * 10**9, "capabilities": ["completion", "thinking"]}
    ollama.models = [thinker, {"name": "plain:3b", "size": 2 * 10**9}]
    assert reply(ollama).meta["model"] == "plain:3b"
    ollama.models = [thinker, {"name": "a-coder:3b", "size": 2 * 10**9}, {"name": "big:70b", "size": 40 * 10**9}]
    assert reply(ollama).meta["model"] == "deep:4b"


@pytest.mark.parametrize(
    ("capabilities", "limit", "sent"),
    [([], 400, (4096, 400)), (["thinking"], 400, (8192, 4496)), (["thinking"], -1, (8192, -1))],
)
def test_only_a_model_that_thinks_gets_more_room(ollama, capabilities, limit, sent):
    ollama.models[0]["capabilities"] = ["completion", *capabilities]
    reply(ollama, generation_kwargs={"num_predict": limit})
    assert (ollama.chats[0]["options"]["num_ctx"], ollama.chats[0]["options"]["num_predict"]) == sent


@pytest.mark.parametrize("thought", [["Soup?", " No.</th", "ink>\n", "\n"], [{"thinking": "Soup? No."}]])
def test_an_answer_streams_as_soon_as_the_thinking_is_over_and_may_then_be_cut(ollama, thought):
    ollama.models[0]["capabilities"] = ["completion", "thinking"]
    ollama.pieces, ollama.done_reason, chunks = [*thought, "Hello", " there"], "length", []
    (message,) = OllamaGenerator(url=ollama.url).run(HELLO, chunks.append)["replies"]
    assert [chunk.content for chunk in chunks if chunk.content] == ["Hello", " there"]
    assert (message.text, message.reasoning.reasoning_text) == ("Hello there", "Soup? No.")


def test_a_proxy_is_not_sent_what_is_meant_for_this_machine(ollama, dead_address, monkeypatch):
    for name in ("HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, dead_address)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert reply(ollama).text == "Hello."


def test_a_misspelt_option_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'temperature'"):
        OllamaGenerator(generation_kwargs={"temprature": 0})
