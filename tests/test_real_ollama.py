"""Runs against a real Ollama: BRAIN_TEST_OLLAMA is its address and BRAIN_TEST_MODEL a model in it."""

import os
import re

import pytest
from haystack.dataclasses import ChatMessage

from brain_components.answering.ollama_generator import OllamaGenerator

URL = os.environ.get("BRAIN_TEST_OLLAMA")
MODEL = os.environ.get("BRAIN_TEST_MODEL", "smollm2-135m")
TYRES = "What do tyres cost for the van?"

pytestmark = pytest.mark.skipif(not URL, reason="BRAIN_TEST_OLLAMA is not set")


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


def test_a_model_that_is_not_installed_gives_quotes_and_the_remedy(sample, cli):
    run = cli("ask", TYRES, env={"OLLAMA_HOST": URL, "OLLAMA_MODEL": "absent"})
    assert "640 euros" in run.out and "ollama pull absent" in run.err
