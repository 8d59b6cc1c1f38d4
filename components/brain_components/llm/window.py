"""Fits a prompt to a model's context window, because a server refuses or cuts one that is too long."""

import json
from collections.abc import Iterable, Sequence

from haystack.dataclasses import ChatMessage, ChatRole
from haystack.tools.tool import Tool

from brain_components.errors import GeneratorError
from brain_components.text.tokens import cut_to_tokens, estimate_tokens

# What a chat template adds to each message, and to the whole prompt.
_MESSAGE_TOKENS = 8
_TEMPLATE_TOKENS = 32
_SMALLEST_CUT = 100


def message_tokens(messages: Iterable[ChatMessage]) -> int:
    texts = (" ".join([_text(one), *(f"{c.tool_name} {c.arguments}" for c in one.tool_calls)]) for one in messages)
    return sum(estimate_tokens(text) + _MESSAGE_TOKENS for text in texts)


def prompt_budget(context_window: int, answer_tokens: int, tools: Iterable[Tool] = ()) -> int:
    """How many tokens the messages may take."""
    # JSON's marks merge into few tokens.
    schemas = sum(len(json.dumps(tool.tool_spec)) // 3 for tool in tools)
    return context_window - answer_tokens - _TEMPLATE_TOKENS - schemas


def fit_messages(messages: Sequence[ChatMessage], budget: int) -> list[ChatMessage]:
    """The oldest turns go first, unless they are `pinned`. Then the longest message or tool result is shortened."""
    kept = list(messages)
    sizes = [message_tokens([message]) for message in kept]
    while (excess := sum(sizes) - budget) > 0:
        asked = [n for n, one in enumerate(kept) if one.is_from(ChatRole.USER) and not one.meta.get("pinned")]
        if len(asked) > 1:
            del kept[asked[0] : asked[1]], sizes[asked[0] : asked[1]]
            continue
        cuttable = [n for n, one in enumerate(kept) if one.is_from(ChatRole.USER) or one.is_from(ChatRole.TOOL)]
        n = max(cuttable, key=sizes.__getitem__, default=0)
        if not cuttable or sizes[n] < _SMALLEST_CUT:
            raise GeneratorError("The model's window is too small for a chat. Raise num_ctx and context_window.")
        keep = max(sizes[n] // 2, sizes[n] - excess - 4 * _MESSAGE_TOKENS)
        text = f"{cut_to_tokens(_text(kept[n]), keep)} [shortened]"
        result = kept[n].tool_call_result
        kept[n] = ChatMessage.from_tool(text, result.origin) if result else ChatMessage.from_user(text, kept[n].meta)
        sizes[n] = message_tokens([kept[n]])
    return kept


def _text(message: ChatMessage) -> str:
    return str(message.tool_call_result.result) if message.tool_call_result else message.text or ""
