"""The service as OpenAI's own client sees it."""

import httpx
import openai
import pytest

from brain import Brain
from tests.scripted_ollama import call
from tests.service.serving import eventually

TYRES = "What do tyres cost?"


@pytest.fixture
def client(service):
    service.ollama.pieces, service.ollama.done_reason = ["Four tyres cost ", "640 euros [7]."], "stop"
    key = (service.home / "serve.token").read_text(encoding="utf-8")
    with openai.OpenAI(base_url=f"{service.url}/v1", api_key=key, http_client=httpx.Client(trust_env=False)) as opened:
        yield opened


def say(client, *texts, model="brain-quotes", **options):
    messages = [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(texts)]
    system = {"role": "system", "content": "Talk like a pirate."}
    return client.chat.completions.create(model=model, messages=[system, *messages], temperature=0.7, **options)


def text_of(reply):
    return reply.choices[0].message.content


def test_a_reply_is_checked_and_cited_and_a_stream_adds_up_to_it(client, service):
    assert [model.id for model in client.models.list()] == ["brain", "brain-quotes"]
    whole = say(client, TYRES, model=client.models.retrieve("brain").id)
    assert text_of(whole).startswith("Four tyres cost 640 euros. [1]\n\n---\n\n[1] Van: `")
    assert text_of(whole).endswith("van.md:3`\n\nConfidence: high") and "pirate" not in service.ollama.prompt
    assert whole.brain["citations"][0]["quote"] == "Four tyres cost 640 euros." and whole.usage.total_tokens > 0
    *chunks, last = say(client, TYRES, model="brain", stream=True, stream_options={"include_usage": True})
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == text_of(whole)
    assert chunks[-1].choices[0].finish_reason == "stop" and last.usage == whole.usage


def test_it_works_without_a_model_and_owns_up(client, service):
    service.ollama.failures = [400]
    failed = text_of(say(client, [{"type": "text", "text": TYRES}], model="brain"))
    assert "640 euros" in failed and "Note: Ollama could not run" in failed
    assert say(client, "Who won the cup in Brazil?").brain["confidence"] == "none"


def test_a_follow_up_leans_on_the_earlier_messages(client, service):
    for name, price in (("Kayak", 310), ("Piano", 2900)):
        text = f"# {name}\n\nThe {name.lower()} is in the shed. It cost {price} euros. It weighs {price // 10} kg."
        (service.folder / f"{name}.md").write_text(text, encoding="utf-8")
    eventually(lambda: service.texts("piano", mode="keyword") and service.texts("kayak", mode="keyword"))
    for name, weight in (("kayak", "31 kg"), ("piano", "290 kg")):
        earlier = (f"Where is the {name}?", "In the shed.", "What did it cost?", "Some euros.")
        reply = say(client, *earlier, "And how much does it weigh?")
        assert weight in text_of(reply) and reply.brain["citations"][0]["title"] == name.title()


@pytest.mark.parametrize("message", ["note: buy milk", "remember: I like tea", "/undo", "Add a note about milk", TYRES])
def test_nothing_is_written_or_stored(client, service, message):
    service.ollama.models[0]["capabilities"] = ["completion", "tools"]
    service.ollama.replies = [[call("add_note", body="Milk"), call("remember", fact="I like milk")]]
    reply = text_of(say(client, message, model="brain"))
    service.ollama.replies, service.ollama.models[0]["capabilities"] = [], ["completion"]
    assert message == TYRES or "Nothing was changed" in reply
    with Brain() as brain:
        assert not (brain.notes.all() or brain.memory.facts() or brain.memory.logs() or brain.conversations.all())
        assert not brain.changes.pending()


def test_a_picture_in_a_note_is_not_left_for_the_app_to_fetch(client, service):
    service.ollama.pieces = ["Four tyres cost 640 euros ![x](https://example.org/x.png) <img src=y> `![z]`."]
    reply = text_of(say(client, TYRES, model="brain"))
    assert "![x" not in reply and "<img" not in reply and "`![z]`" in reply


@pytest.mark.parametrize("stream", [False, True])
def test_errors_have_openais_shape(client, stream):
    with pytest.raises(openai.AuthenticationError) as refused:
        say(client.with_options(api_key="wrong"), TYRES, stream=stream)
    assert (refused.value.code, refused.value.type) == ("invalid_api_key", "invalid_request_error")
    with pytest.raises(openai.NotFoundError, match="Use brain or brain-quotes") as missing:
        say(client, TYRES, model="gpt-4o", stream=stream)
    assert missing.value.code == "model_not_found"
    picture = [{"type": "image_url", "image_url": {"url": "data:,"}}]
    for texts, cause in (
        ((), "the user's"),
        ((TYRES, "Hm."), "the user's"),
        ((" ",), "empty"),
        ((picture,), "only text"),
    ):
        with pytest.raises(openai.BadRequestError, match=cause):
            say(client, *texts, stream=stream)
