"""Stands between an agent and its model."""

from dataclasses import replace
from typing import Any
from uuid import uuid4

from haystack import component, default_to_dict
from haystack.core.serialization import component_to_dict
from haystack.dataclasses import ChatMessage, StreamingCallbackT
from haystack.tools import ToolsType, flatten_tools_or_toolsets

from brain_components.errors import GeneratorError
from brain_components.llm.reply_stream import visible
from brain_components.llm.tool_calls import resolve_tool_name, written_calls
from brain_components.llm.window import fit_messages, prompt_budget
from brain_components.parameters import check_count, check_weight
from brain_components.text.tokens import cut_to_tokens

_MOST_CALLS = 10
_TRY_AGAIN = "That tool call was not valid JSON. Write it again."


@component
class StepGenerator:
    """Makes each step of an agent safe for a small model.

    - The messages are fitted to the window: the oldest turns go first, then tool results are shortened.
    - Thinking is taken out, a call that was written as text becomes a call, and a near miss of a name is corrected.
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
        options = {"streaming_callback": streaming_callback, **({"tools": offered} if offered else {})}
        sent = fit_messages(messages, prompt_budget(self._window(), self.answer_tokens, offered))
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
