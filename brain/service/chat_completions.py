"""OpenAI's protocol for chat, so that any chat app can talk to the notes. Nothing that arrives here is stored."""

import json
import os
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any, Literal

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from brain import Brain, Citation, Turn
from brain.errors import NotFoundError, UsageError
from brain.service.replies import described, json_reply, read
from brain.service.workers import Send, Workers

#: Whether each may use a language model.
MODELS = {"brain": True, "brain-quotes": False}

_FOOTER = "\n\n---\n\n"
# A chat app would fetch a picture or a frame that a quoted note names, and so tell its server.
_FETCHED = re.compile(
    r"(^```.*?(?:^```|\Z)|`[^`\n]+`)|(!(?=\[)|<(?=img|iframe|video|audio|source|object|embed|link|style|script|svg))",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[_Part] | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "\n".join(part.text for part in content if part.text)


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class _Request(BaseModel):
    """Other fields, such as `temperature` and `tools`, are passed over: the chat graph decides those."""

    model: str
    messages: list[_Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    n: Literal[1] | None = None


def chat_routes(brain: Brain, workers: Workers) -> list[Route]:
    started = int(time.time())

    def card(name: str) -> dict[str, Any]:
        if name not in MODELS:
            raise NotFoundError(f"There is no model {name[:100]!r}. Use {' or '.join(MODELS)}.")
        return {"id": name, "object": "model", "created": started, "owned_by": "brain"}

    async def models(request: Request) -> Response:
        return json_reply({"object": "list", "data": [*map(card, MODELS)]})

    async def model(request: Request) -> Response:
        return json_reply(card(request.path_params["name"]))

    async def complete(request: Request) -> Response:
        body = await read(request, _Request)
        use_model = MODELS[card(body.model)["id"]]
        question, earlier = _conversation(body.messages)

        def work(send: Send) -> Turn:
            on_text = send if body.stream else None
            return brain.conversations.reply(
                question, earlier, use_model=use_model, on_text=on_text, on_notice=lambda _: None
            )

        head = {"id": f"chatcmpl-{os.urandom(12).hex()}", "created": int(time.time()), "model": body.model}
        events = workers.answer(request, work, use_model=use_model)
        # A fault before the first word still gets its status.
        first = await anext(events)
        if body.stream:
            with_usage = bool(body.stream_options and body.stream_options.include_usage)
            chunks = _chunks(head, first, events, request.url.path, with_usage)
            return StreamingResponse(chunks, media_type="text/event-stream", headers={"Cache-Control": "no-cache"})
        await events.aclose()
        message = {"role": "assistant", "content": _inert(first.answer) + _footer(first), "refusal": None}
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": _ending(first)}
        extras = {"usage": _usage(first), "brain": _details(first)}
        return json_reply({**head, "object": "chat.completion", "choices": [choice], **extras})

    return [
        Route("/v1/models", models),
        Route("/v1/models/{name:path}", model),
        Route("/v1/chat/completions", complete, methods=["POST"]),
    ]


def _conversation(messages: list[_Message]) -> tuple[str, list[tuple[str, str]]]:
    """The last message, and each earlier one with its answer. An app's system prompt is no part of it."""
    said = [message for message in messages if message.role in ("user", "assistant")]
    if not said or said[-1].role != "user":
        raise UsageError("messages: the last one must be the user's.")
    if isinstance(parts := said[-1].content, list) and (others := [one.type for one in parts if one.type != "text"]):
        raise UsageError(f"messages: only text is read, and not {others[0][:40]}. To add a file, use `brain index`.")
    earlier: list[tuple[str, str]] = []
    for message in said[:-1]:
        if message.role == "user" and message.text.strip():
            earlier.append((message.text, ""))
        elif message.role == "assistant" and earlier:
            answer, _, rest = message.text.rpartition(_FOOTER)
            earlier[-1] = earlier[-1][0], answer or rest
    return said[-1].text, earlier


async def _chunks(
    head: dict[str, Any], event: Any, events: AsyncGenerator[Any, None], path: str, with_usage: bool
) -> AsyncIterator[str]:
    def chunk(delta: dict[str, str] | None, ending: str | None = None, **extras: Any) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "logprobs": None, "finish_reason": ending}]
        return f"data: {json.dumps({**head, 'object': 'chat.completion.chunk', 'choices': choices, **extras})}\n\n"

    async with aclosing(events):
        try:
            yield chunk({"role": "assistant", "content": ""})
            while isinstance(event, str):
                if event:
                    yield chunk({"content": _inert(event)})
                event = await anext(events)
        except Exception as error:
            yield f"data: {json.dumps(described(path, error)[0])}\n\n"
            return
    if footer := _footer(event):
        yield chunk({"content": footer})
    yield chunk({}, _ending(event), brain=_details(event))
    if with_usage:
        yield chunk(None, usage=_usage(event))
    yield "data: [DONE]\n\n"


def _footer(turn: Turn) -> str:
    """A chat app shows only the text, so the sources, the confidence and the notices go into that."""
    paragraphs = [*map(_source, turn.citations), *[f"Confidence: {turn.confidence}"] * turn.found]
    paragraphs += [f"Note: {_inert(notice)}" for notice in turn.notices]
    return _FOOTER + "\n\n".join(paragraphs) if paragraphs else ""


def _source(citation: Citation) -> str:
    caption = re.sub(r"[\\`*_\[\]<~|]", r"\\\g<0>", " ".join(citation.caption.split()))
    page = f", {citation.page_unit} {citation.page}" if citation.page else ""
    place = citation.url or citation.path or citation.id
    if not citation.url and citation.path and citation.quote_lines:
        place += f":{citation.quote_lines[0]}"
    is_link = re.fullmatch(r"https?://[^\s<>]+", place)
    shown = f"<{place}>" if is_link else "`" + re.sub(r"[`\r\n]", "'", place) + "`"
    return f"[{citation.n}] {caption}{page}: {shown}"


def _inert(text: str) -> str:
    return _FETCHED.sub(lambda found: found[1] or ("!\\" if found[2] == "!" else "&lt;"), text)


def _ending(turn: Turn) -> str:
    return "length" if turn.cut else "stop"


def _usage(turn: Turn) -> dict[str, int]:
    counts = {name: (turn.usage or {}).get(name) or 0 for name in ("prompt_tokens", "completion_tokens")}
    return counts | {"total_tokens": sum(counts.values())}


def _details(turn: Turn) -> dict[str, Any]:
    """For a script: the fields of `brain ask --json`."""
    own = ("conversation", "question", "created", "tools", "changes")
    return {name: value for name, value in turn.to_dict().items() if name not in own}
