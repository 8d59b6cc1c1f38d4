"""Models that think, overflow or run elsewhere, in both `ask` and `chat`."""

import pytest

TYRES = "What do tyres cost?"
# The notes back these sentences, so no check of their words would hold them back.
REASONING = ["A full service costs 385 euros. ", "Four tyres cost 640 euros. ", "Zebras come next. ", "And"]


@pytest.fixture(params=["ask", "chat"])
def ask(request, stocked, send):
    return stocked.ask if request.param == "ask" else send


@pytest.fixture
def thinker(ollama):
    ollama.models[0]["capabilities"] = ["completion", "tools", "thinking"]
    return ollama


@pytest.mark.parametrize("pieces", [REASONING, ["<think>", *REASONING], [{"thinking": one} for one in REASONING]])
def test_cut_reasoning_gives_quotes_and_the_remedy(ask, thinker, pieces):
    thinker.pieces, thinker.done_reason, shown = pieces, "length", []
    answer = ask(TYRES, on_text=shown.append)
    assert answer.model is None and "640 euros" in answer.answer and "still thinking" in str(answer.notices)
    assert "Zebras" not in answer.answer and answer.answer.startswith("".join(shown))


@pytest.mark.parametrize("thought", [[*REASONING, "</think>\n\n"], []])
def test_only_the_answer_of_a_model_that_can_think_is_shown(ask, thinker, thought):
    thinker.pieces, shown = [*thought, "Four tyres cost 640 euros."], []
    answer = ask(TYRES, on_text=shown.append)
    assert answer.model and answer.answer == "Four tyres cost 640 euros. [1]"
    assert answer.answer.startswith("".join(shown))


def test_a_prompt_that_does_not_fit_gives_quotes_and_the_remedy(ask, ollama):
    ollama.failures, ollama.error = [400], "the input length exceeds the context length"
    answer = ask(TYRES)
    assert ollama.chats[0]["truncate"] is False
    assert answer.model is None and "640 euros" in answer.answer and "Raise num_ctx" in str(answer.notices)


@pytest.mark.parametrize("name", ["mine", "Mine:latest", "library/mine"])
def test_a_renamed_cloud_model_is_used_only_by_choice_and_after_a_notice(ask, ollama, notices, monkeypatch, name):
    ollama.models = [{"name": "mine:latest", "size": 300, "remote_host": "https://models.invalid:443"}]
    assert ask(TYRES).model is None and not ollama.chats
    monkeypatch.setenv("OLLAMA_MODEL", name)
    told = []
    ollama.pieces = [lambda: told.extend(notices), "Four tyres cost 640 euros."]
    assert ask(TYRES).model == name
    assert "runs at models.invalid" in str(told)
