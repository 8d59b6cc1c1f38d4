"""Runs against a real Ollama: BRAIN_TEST_OLLAMA is its address and BRAIN_TEST_MODEL a model in it."""

import os
import re

import httpx
import pytest
from haystack.dataclasses import ChatMessage

from brain_components.answering.ollama_generator import OllamaGenerator
from brain_components.errors import GeneratorError
from brain_components.llm.ollama_server import OllamaServer
from brain_components.privacy import outbound_notice

URL = os.environ.get("BRAIN_TEST_OLLAMA")
MODEL = os.environ.get("BRAIN_TEST_MODEL", "smollm2-135m")
TYRES = "What do tyres cost for the van?"

pytestmark = pytest.mark.skipif(not URL, reason="BRAIN_TEST_OLLAMA is not set")


# Like qwen3:4b's, it opens the reasoning itself, whatever `think` says.
THINKING_TEMPLATE = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}"
    "{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n<think>\n"
)


@pytest.fixture
def derive():
    """Makes a model from the test model, for one test."""
    name = f"derived-{os.getpid()}"
    with httpx.Client(base_url=URL, timeout=120, trust_env=False) as client:

        def create(**fields):
            client.post(
                "/api/create", json={"model": name, "from": MODEL, "stream": False, **fields}
            ).raise_for_status()
            return name

        yield create
        client.request("DELETE", "/api/delete", json={"model": name})


def test_ask_gets_a_written_answer_whose_citations_all_resolve(sample, cli):
    answer = cli("ask", TYRES, "--json", env={"OLLAMA_HOST": URL, "OLLAMA_MODEL": MODEL}).json
    assert answer["model"] == MODEL
    assert 50 < answer["usage"]["prompt_tokens"] < 800
    assert {int(n) for n in re.findall(r"\[(\d+)\]", answer["answer"])} == {one["n"] for one in answer["citations"]}
    assert all(one["quote"] in sample.show(one["id"]).text for one in answer["citations"])
    assert "runs wholly on" in cli("doctor", env={"OLLAMA_HOST": URL, "OLLAMA_MODEL": MODEL}).out


def test_a_reply_streams_and_its_length_limit_is_noticed():
    pieces = []
    generator = OllamaGenerator(MODEL, URL, {"num_predict": 5, "temperature": 0})
    (reply,) = generator.run([ChatMessage.from_user("Tell a long story.")], pieces.append)["replies"]
    assert len(pieces) > 1 and "".join(piece.content for piece in pieces) == reply.text
    assert reply.meta["finish_reason"] == "length"


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut():
    generator = OllamaGenerator(MODEL, URL, {"num_ctx": 256, "num_predict": 1})
    with pytest.raises(GeneratorError, match=r"does not fit.*Raise num_ctx"):
        generator.run([ChatMessage.from_user("word " * 900)])


@pytest.mark.parametrize("think", [False, True])
def test_reasoning_that_is_cut_is_no_reply(derive, monkeypatch, think):
    monkeypatch.setattr("brain_components.answering.ollama_generator.THINKING_TOKENS", 2)
    thinker, pieces = derive(template=THINKING_TEMPLATE), []
    generator = OllamaGenerator(thinker, URL, {"num_predict": 2, "temperature": 0}, think=think)
    with pytest.raises(GeneratorError, match="still thinking"):
        generator.run([ChatMessage.from_user("Tell a long story.")], pieces.append)
    assert not any(piece.content for piece in pieces)
    assert not OllamaServer(URL).choose_model(None).startswith(thinker)


def test_a_forwarded_model_gets_a_notice_under_any_name(derive, dead_address):
    forwarded = derive(remote_host=dead_address)
    assert "is sent there" in outbound_notice("It", URL, forwarded)
    assert "is sent there" in outbound_notice("It", f"{URL}/v1", forwarded, is_ollama=False)
    assert outbound_notice("It", URL, MODEL) is None


def test_a_model_that_is_not_installed_gives_quotes_and_the_remedy(sample, cli):
    run = cli("ask", TYRES, env={"OLLAMA_HOST": URL, "OLLAMA_MODEL": "absent"})
    assert "640 euros" in run.out and "ollama pull absent" in run.err
