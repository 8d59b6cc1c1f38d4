"""The chat's agent."""

import inspect
from dataclasses import replace
from functools import partial
from typing import Any

from haystack import component, default_from_dict, default_to_dict
from haystack.components.agents import Agent
from haystack.core.serialization import generate_qualified_class_name
from haystack.dataclasses import ChatMessage, StreamingCallbackT, StreamingChunk
from haystack.tools.tool import Tool

from brain.chat.tool_executor import WRITING, ToolExecutor
from brain.chat.turn_state import TurnState
from brain.components.access import open_brain
from brain.components.evidence import EvidenceFinder
from brain.components.nested import NotionPageReader
from brain.errors import GeneratorError
from brain.pipelines.hints import unknown_name
from brain_components.chat.consent import guarded_tools
from brain_components.chat.executor import EXECUTOR
from brain_components.chat.schemas import SCHEMAS
from brain_components.errors import NoToolsError

_OWN = ("brain", "search", "notion")
_AGENTS = tuple(inspect.signature(Agent.__init__).parameters)[1:]


@component
class GuardedAgent:
    """A Haystack `Agent` that works on a brain, and whose tools ask before they change anything but a new note.

    It takes every parameter of `Agent`. `search` is behind the search tool, and `notion` behind `fetch_notion_page`.
    If the model is missing or fails, the turn comes out with a notice and there are no `messages`.

    ```python
    GuardedAgent(brain={"home": home}, search=evidence, chat_generator=generator, tools=[BrainTools()])
    ```
    """

    def __init__(
        self,
        brain: dict[str, str | None] | None = None,
        search: EvidenceFinder | None = None,
        notion: NotionPageReader | None = None,
        **parameters: Any,
    ) -> None:
        self.brain = brain
        self.search = search or EvidenceFinder(brain=brain)
        self.notion = notion or NotionPageReader("ingest_notion", brain=brain)
        self.agent = Agent(**parameters)

    def to_dict(self) -> dict[str, Any]:
        own = {"brain": self.brain, "search": self.search, "notion": self.notion}
        return default_to_dict(self, **own, **self.agent.to_dict()["init_parameters"])

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "GuardedAgent":
        given = dict(data.get("init_parameters") or {})
        if problem := unknown_name("parameter", given, (*_OWN, *_AGENTS)):
            raise ValueError(problem)
        own = {name: given.pop(name, None) for name in _OWN}
        agent = Agent.from_dict({"type": generate_qualified_class_name(Agent), "init_parameters": given})
        parameters = own | {name: getattr(agent, name) for name in given}
        return default_from_dict(cls, data | {"init_parameters": parameters})

    def close(self) -> None:
        for part in (self.agent, self.search, self.notion):
            part.close()

    @component.output_types(messages=list[ChatMessage], last_message=ChatMessage, turn=TurnState)
    def run(
        self, messages: list[ChatMessage], turn: TurnState, streaming_callback: StreamingCallbackT | None = None
    ) -> dict[str, Any]:
        def stream(chunk: StreamingChunk) -> None:
            # What a model says of a change is dropped in favour of the record, so none of it may be shown early.
            if streaming_callback and not turn.intent.is_change:
                streaming_callback(replace(chunk, meta={**chunk.meta, "evidence": turn}))

        with open_brain(self.brain) as (settings, catalog):
            # What a model's own search finds is judged by the person's question, and not by the words searched for.
            asked = turn.message if turn.intent.is_question and not turn.focus else ""
            reading = self.search.tools(turn, catalog, follow_up=asked)
            readers: dict[str, Any] = {
                "search_notes": reading.search_for_model,
                "read_note": reading.read,
                "list_notes": reading.count,
                "fetch_notion_page": lambda id="": reading.fetch(id, self.notion.read),
            }
            context = {EXECUTOR: ToolExecutor(turn, settings, catalog, readers)}
            run = partial(self._run, messages, streaming_callback=streaming_callback and stream, hook_context=context)
            try:
                try:
                    result, turn.had_tools = run(self._tools(turn)), True
                except NoToolsError:
                    result = run([])
            except GeneratorError as error:
                turn.notice(str(error))
                return {"turn": turn}
        return {"messages": result["messages"], "last_message": result["last_message"], "turn": turn}

    def _tools(self, turn: TurnState) -> list[Tool]:
        # Offered tools, a small model calls one after another and never answers from the passages that it has.
        if turn.intent.is_question and getattr(self.agent.chat_generator, "is_small", lambda: False)():
            return []
        tools = guarded_tools(self.agent)
        return [tool for tool in tools if tool.name in SCHEMAS.keys() - WRITING] if turn.read_only else tools

    def _run(self, messages: list[ChatMessage], tools: list[Tool], **options: Any) -> dict[str, Any]:
        if not tools:
            messages = [
                ChatMessage.from_system(one.meta["without_tools"]) if "without_tools" in one.meta else one
                for one in messages
            ]
        return self.agent.run(messages, tools=tools, **options)
