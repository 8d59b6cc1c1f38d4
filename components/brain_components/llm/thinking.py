"""Keeps a model's reasoning apart from its answer while both stream in."""

from typing import Any

from haystack.dataclasses import ChatMessage, ReasoningContent, StreamingChunk, SyncStreamingCallbackT, ToolCall

from brain_components.errors import GeneratorError
from brain_components.llm.reply_stream import split_thinking, visible

#: What a model that thinks gets on top of the answer's limit, since servers count both against one limit.
THINKING_TOKENS = 4096


class ReplyBuilder:
    """Collects a streamed reply, and passes its pieces on to `callback`.

    A model that `thinks` may begin its text with reasoning that has no opening tag. So its text is held back until a
    closing tag comes, the server sends reasoning in a field of its own, or the reply ends by itself.
    """

    def __init__(self, callback: SyncStreamingCallbackT, *, thinks: bool) -> None:
        self._callback = callback
        self._is_holding = thinks
        self._reasoning = ""
        self._text = ""
        self._sent = 0

    @property
    def answer(self) -> str:
        """The text so far that counts as the answer."""
        return "" if self._is_holding else visible(self._text, complete=False)

    def add_reasoning(self, piece: str) -> None:
        self._is_holding = False
        self._reasoning += piece
        self._callback(StreamingChunk("", index=0, reasoning=ReasoningContent(piece)))

    def add_text(self, piece: str) -> None:
        self._text += piece
        if self._is_holding and (parts := split_thinking(self._text)):
            reasoning, self._text = parts
            self.add_reasoning(reasoning)
        if not self._is_holding:
            self._send()

    def finish(self, meta: dict[str, Any], calls: list[ToolCall], limit_name: str) -> ChatMessage:
        """Raises `GeneratorError` if the limit, which the user knows as `limit_name`, came before any answer."""
        if meta["finish_reason"] == "length" and not self.answer:
            if not calls:
                raise GeneratorError(
                    f"{meta['model']} reached its length limit while it was still thinking. Choose a model that does "
                    f"not think, or raise {limit_name} with `brain pipelines edit ask`."
                )
            self._text = ""
        self._send()
        return ChatMessage.from_assistant(self._text, meta, tool_calls=calls, reasoning=self._reasoning or None)

    def _send(self) -> None:
        if self._reasoning and not self._sent:
            self._text = self._text.lstrip()
        if piece := self._text[self._sent :]:
            self._callback(StreamingChunk(piece, index=0, start=not self._sent))
            self._sent = len(self._text)
