"""One streamed exchange with a server that speaks OpenAI's protocol, or nearly."""

import json
from dataclasses import dataclass, field
from typing import Any

import openai
from haystack.components.generators.chat.openai import OpenAIChatGenerator
from haystack.dataclasses import ChatMessage, SyncStreamingCallbackT, ToolCall
from haystack.tools import ToolsType

from brain_components.errors import GeneratorError
from brain_components.llm.thinking import THINKING_TOKENS, ReplyBuilder
from brain_components.stoppable import stoppable, stoppable_items
from brain_components.text.tokens import estimate_tokens

_LIMITS = ("max_tokens", "max_completion_tokens")
# Where Gemini puts a call's thought signature. It refuses the next step unless that comes back unchanged.
_EXTRA = "extra_content"


class StreamingOpenAIChat(OpenAIChatGenerator):
    """The stock generator needs an `index` on each tool call, and drops reasoning and thought signatures."""

    def reply(
        self, messages: list[ChatMessage], tools: ToolsType | None, callback: SyncStreamingCallbackT, *, thinks: bool
    ) -> ChatMessage:
        request = self._prepare_api_call(messages=messages, streaming_callback=callback, tools=tools)
        del request["openai_endpoint"]
        for message, sent in zip(messages, request["messages"], strict=True):
            for call, sent_call in zip(message.tool_calls, sent.get("tool_calls") or (), strict=True):
                if call.extra and _EXTRA in call.extra:
                    sent_call[_EXTRA] = call.extra[_EXTRA]
        limit_name = next((name for name in _LIMITS if (request.get(name) or 0) > 0), None)
        builder, calls = ReplyBuilder(callback, thinks=thinks), _ToolCalls()
        meta: dict[str, Any] = {"model": self.model, "finish_reason": None, "usage": None}
        with stoppable(lambda: self._open(request, limit_name)) as stream:
            for chunk in stoppable_items(stream):
                if chunk.usage:
                    meta["usage"] = {
                        name: getattr(chunk.usage, name) for name in ("prompt_tokens", "completion_tokens")
                    }
                for choice in chunk.choices or ():
                    meta["finish_reason"] = choice.finish_reason or meta["finish_reason"]
                    if choice.delta:
                        _read_delta(choice.delta, builder, calls)
                # The server was given room for thinking, so the answer's own limit is kept here.
                if limit_name and not meta["finish_reason"] and estimate_tokens(builder.answer) > request[limit_name]:
                    meta["finish_reason"] = "length"
                    break
        return builder.finish(meta, calls.parsed(self.model), limit_name or _LIMITS[0])

    def _open(self, request: dict[str, Any], limit_name: str | None) -> Any:
        """The protocol does not tell whether a model thinks, so each gets room for it unless the server refuses."""
        self.warm_up()
        assert self.client is not None
        extended = {"stream_options": {"include_usage": True}, **request}
        if limit_name:
            extended[limit_name] += THINKING_TOKENS
        try:
            return self.client.chat.completions.create(**extended)
        except (openai.BadRequestError, openai.UnprocessableEntityError):
            return self.client.chat.completions.create(**request)


def error_message(error: Exception) -> str:
    """The server's own words, out of an object or of the list in which Gemini wraps it."""
    body = getattr(error, "body", None)
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    if isinstance(body, dict):
        body = body.get("message")
    return body if isinstance(body, str) and body else str(error)


@dataclass
class _PartialCall:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""
    extra: dict[str, Any] = field(default_factory=dict)


class _ToolCalls:
    """Joins the pieces of streamed tool calls."""

    def __init__(self) -> None:
        self._calls: list[_PartialCall] = []

    def add(self, delta: Any) -> None:
        name, arguments = (getattr(delta.function, key, None) or "" for key in ("name", "arguments"))
        call = self._continued_by(delta, name)
        if call is None:
            call = _PartialCall(delta.index, delta.id)
            self._calls.append(call)
        call.id = call.id or delta.id
        call.name += name
        call.arguments += arguments
        if extra := getattr(delta, _EXTRA, None):
            call.extra[_EXTRA] = extra

    def parsed(self, model: str) -> list[ToolCall]:
        try:
            return [
                ToolCall(call.name, dict(json.loads(call.arguments or "{}")), call.id or None, call.extra or None)
                for call in self._calls
            ]
        except (ValueError, TypeError) as error:
            raise GeneratorError(
                f"A tool call of {model} could not be read. Put it another way, or try another model."
            ) from error

    def _continued_by(self, delta: Any, name: str) -> _PartialCall | None:
        """Gemini gives its calls no index, or all the same one. There a name begins the next call."""
        calls = [call for call in reversed(self._calls) if delta.index in (None, call.index)]
        if same := next((call for call in calls if delta.id and call.id == delta.id), None):
            return same
        if not calls or (name and calls[0].name and (delta.id or calls[0].arguments or delta.index is None)):
            return None
        return calls[0]


def _read_delta(delta: Any, builder: ReplyBuilder, calls: _ToolCalls) -> None:
    reasoning = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
    if reasoning and isinstance(reasoning, str):
        builder.add_reasoning(reasoning)
    if delta.content:
        builder.add_text(delta.content)
    for call in delta.tool_calls or ():
        calls.add(call)
