"""Builds the messages with which a turn begins."""

from datetime import date

from haystack import Document, component
from haystack.dataclasses import ChatMessage, ChatRole

from brain_components.answering.prompt_fitter import inert
from brain_components.grounding.prompt_injection import without_orders
from brain_components.grounding.uncited_evidence import memory_block
from brain_components.llm.window import message_tokens
from brain_components.parameters import check_count
from brain_components.text.tokens import cut_to_tokens

_INSTRUCTIONS = "Answer from the user's notes, briefly. End each sentence with the number of its note, like [1]."
# Dropping old turns makes the model read all that is left anew, so it is done seldom, several at a time.
_TURNS_DROPPED_TOGETHER = 4


@component
class ChatPrompt:
    """Puts first what changes least, so that a server reads it once: instructions, memory, earlier turns, the message.

    Nothing is treated as a template.

    ```python
    ChatPrompt().run(query="and a service?", history=earlier, found="[1] Van\\nA service costs 385 euros.")["messages"]
    ```
    """

    def __init__(
        self, instructions: str = _INSTRUCTIONS, tool_instructions: str = "", history_tokens: int = 1000
    ) -> None:
        """`tool_instructions` follow the others for a model that can use tools."""
        check_count("history_tokens", history_tokens, minimum=0)
        self.instructions = instructions
        self.tool_instructions = tool_instructions
        self.history_tokens = history_tokens

    @component.output_types(messages=list[ChatMessage])
    def run(
        self,
        query: str,
        history: list[ChatMessage],
        memory: list[Document] | None = None,
        found: str = "",
        has_tools: bool = True,
        today: date | None = None,
    ) -> dict[str, list[ChatMessage]]:
        """`found` is what a search for the message turned up. It displaces the `history` that is marked `optional`.

        The system message's meta has its text `without_tools`, for an agent that finds that its model can use none.
        """
        today = today or date.today()
        day = f"Today is {today:%A}, {today.isoformat()}."
        plain = f"{self.instructions.strip()}\n{day}"
        system = f"{self.instructions}\n{self.tool_instructions}".strip() + f"\n{day}" if has_tools else plain
        messages = [ChatMessage.from_system(system, {"without_tools": plain})]
        if found:
            history = [message for message in history if not message.meta.get("optional")]
        # Ollama puts every system message ahead of the tools, which would then be read again when memory changes.
        if block := memory_block(memory or []):
            messages += [ChatMessage.from_user(inert(block), {"pinned": True}), ChatMessage.from_assistant("OK.")]
        last = f"Notes:\n{found}\n\nQuestion: {query}" if found else query
        return {"messages": [*messages, *self._latest(history), ChatMessage.from_user(inert(last))]}

    def _latest(self, history: list[ChatMessage]) -> list[ChatMessage]:
        turns: list[list[ChatMessage]] = []
        for message in history:
            text = cut_to_tokens(inert(message.text or ""), self.history_tokens // 4)
            if message.is_from(ChatRole.USER):
                turns.append([ChatMessage.from_user(text)])
            elif turns:
                # An earlier answer can quote a note.
                turns[-1].append(ChatMessage.from_assistant(without_orders(text)) if message.text else message)
        sizes = [*map(message_tokens, turns)]
        first, total = 0, sum(sizes)
        while total > self.history_tokens and first < len(turns):
            step = min(_TURNS_DROPPED_TOGETHER, max(1, len(turns) - first - 2))
            total -= sum(sizes[first : first + step])
            first += step
        return [message for turn in turns[first:] for message in turn]
