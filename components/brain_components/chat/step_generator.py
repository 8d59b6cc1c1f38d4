"""Stands between an agent and its model."""

import json
from dataclasses import replace
from typing import Any
from uuid import uuid4

from haystack import component, default_to_dict
from haystack.core.serialization import component_to_dict
from haystack.dataclasses import ChatMessage, ChatRole, StreamingCallbackT
from haystack.tools import ToolsType, flatten_tools_or_toolsets

from brain_components.errors import GeneratorError
from brain_components.llm.reply_stream import visible
from brain_components.llm.tool_calls import resolve_tool_name, written_calls
from brain_components.parameters import check_count, check_weight
from brain_components.text.tokens import cut_to_tokens, estimate_tokens

_MESSAGE_TOKENS = 8
_MOST_CALLS = 10
_TRY_AGAIN = "That tool call was not valid JSON. Write it again."


@component
class StepGenerator:
    """Makes each step of an agent safe for a small model.

    - The messages are fitted to the window: the oldest turns go first, then tool results are shortened.
    - Thinking is taken out, a call that was written as text becomes a call, and a near miss of a name is mended.
    - An unreadable call is asked for once more. After that, or for an empty reply, it raises `GeneratorError`.

    In YAML, leave `chat_generator` null and `brain` puts in the `model` of the ask graph, with its swaps.

    ```python
    Agent(chat_generator=StepGenerator(OllamaGenerator(model="llama3.2")), tools=[BrainTools()])
    ```
    """

    def __init__(
        self, chat_generator: Any = None, context_window: int = 4096, answer_tokens: int = 400, small_model: float = 2.5
    ) -> None:
        """A model of fewer than `small_model` billion parameters is better given no tools for a question."""
        check_weight("small_model", small_model)
        self.small_model = small_model
        check_count("answer_tokens", answer_tokens)
        check_count("context_window", context_window, answer_tokens + 256)
        self.chat_generator = chat_generator
        self.context_window = context_window
        self.answer_tokens = answer_tokens

    def to_dict(self) -> dict[str, Any]:
        inner = component_to_dict(self.chat_generator, "chat_generator") if self.chat_generator else None
        return default_to_dict(
            self,
            chat_generator=inner,
            context_window=self.context_window,
            answer_tokens=self.answer_tokens,
            small_model=self.small_model,
        )

    def is_small(self) -> bool:
        size = getattr(self.chat_generator, "billions_of_parameters", lambda: None)()
        return size is not None and size < self.small_model

    def warm_up(self) -> None:
        getattr(self.chat_generator, "warm_up", lambda: None)()

    def close(self) -> None:
        getattr(self.chat_generator, "close", lambda: None)()

    @component.output_types(replies=list[ChatMessage])
    def run(
        self,
        messages: list[ChatMessage],
        streaming_callback: StreamingCallbackT | None = None,
        tools: ToolsType | None = None,
    ) -> dict[str, Any]:
        if self.chat_generator is None:
            raise ValueError("No chat_generator was given. Load this graph with Brain().pipelines.load.")
        offered = flatten_tools_or_toolsets(tools)
        # JSON's marks merge into few tokens.
        room = self._window() - self.answer_tokens - sum(len(json.dumps(tool.tool_spec)) // 3 for tool in offered)
        options = {"streaming_callback": streaming_callback, **({"tools": offered} if offered else {})}
        sent = _fitted(messages, room - 64)
        for _ in range(2):
            result = self.chat_generator.run(messages=sent, **options)
            if not result["replies"]:
                raise GeneratorError(" ".join(result.get("notices") or ["The model gave no reply."]))
            reply = result["replies"][0]
            text, calls = visible(reply.text or "", complete=True), reply.tool_calls
            if not calls and offered and (written := written_calls(text)) is not None:
                if not written:
                    sent = [
                        *sent,
                        ChatMessage.from_assistant(cut_to_tokens(text, 40)),
                        ChatMessage.from_user(_TRY_AGAIN),
                    ]
                    continue
                text, calls = "", written
            if not text and not calls:
                raise GeneratorError("The model wrote no answer.")
            names = [tool.name for tool in offered]
            calls = [
                replace(c, tool_name=resolve_tool_name(c.tool_name, names), id=c.id or uuid4().hex[:9]) for c in calls
            ]
            return {"replies": [ChatMessage.from_assistant(text or None, reply.meta, tool_calls=calls[:_MOST_CALLS])]}
        raise GeneratorError(
            "The model's tool call could not be read, twice. Put it another way, or try another model."
        )

    def _window(self) -> int:
        given = (getattr(self.chat_generator, "generation_kwargs", None) or {}).get("num_ctx")
        return min(self.context_window, given or self.context_window)


def _fitted(messages: list[ChatMessage], room: int) -> list[ChatMessage]:
    kept = list(messages)
    sizes = [_size(message) for message in kept]
    while sum(sizes) > room:
        asked = [
            n for n, message in enumerate(kept) if message.is_from(ChatRole.USER) and not message.meta.get("pinned")
        ]
        if len(asked) > 1:
            del kept[asked[0] : asked[1]], sizes[asked[0] : asked[1]]
            continue
        cuttable = [n for n, one in enumerate(kept) if one.is_from(ChatRole.USER) or one.is_from(ChatRole.TOOL)]
        n = max(cuttable, key=sizes.__getitem__, default=0)
        if not cuttable or sizes[n] < 100:
            raise GeneratorError("The model's window is too small for a chat. Raise num_ctx and context_window.")
        keep = max(sizes[n] // 2, sizes[n] - (sum(sizes) - room) - 4 * _MESSAGE_TOKENS)
        text = f"{cut_to_tokens(_text(kept[n]), keep)} [shortened]"
        result = kept[n].tool_call_result
        kept[n] = ChatMessage.from_tool(text, result.origin) if result else ChatMessage.from_user(text, kept[n].meta)
        sizes[n] = _size(kept[n])
    return kept


def _text(message: ChatMessage) -> str:
    return str(message.tool_call_result.result) if message.tool_call_result else message.text or ""


def _size(message: ChatMessage) -> int:
    calls = " ".join(f"{call.tool_name} {call.arguments}" for call in message.tool_calls)
    return estimate_tokens(f"{_text(message)} {calls}") + _MESSAGE_TOKENS
