"""Uses the chat graph's agent outside a turn: for a call that was approved, and for a single prompt."""

from typing import Any

from haystack.components.agents import Agent
from haystack.dataclasses import ChatMessage
from haystack.tools import flatten_tools_or_toolsets
from haystack.tools.errors import ToolInvocationError

from brain.errors import GeneratorError, GraphError
from brain.events import OnNotice
from brain.pipelines.graph import Graph
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain_components.llm.reply_stream import visible

_RESULT_CHARACTERS = 4000


def agent_of(graph: Graph) -> Agent:
    for _, instance in graph.pipeline.walk():
        if isinstance(agent := getattr(instance, "agent", None), Agent):
            return agent
    raise GraphError(f"{graph.definition.file}: it has no GuardedAgent. Put `agent` back.")


def run_approved(graphs: GraphLibrary, call: dict[str, Any]) -> str:
    """Run an added tool whose call the person has approved."""
    graph = graphs.choose(call["graph"], "chat")[1]
    agent = agent_of(graph)
    agent.warm_up()
    tool = next((tool for tool in flatten_tools_or_toolsets(agent.tools) if tool.name == call["name"]), None)
    if tool is None:
        raise GraphError(f"{graph.definition.file} no longer has that tool.")
    try:
        return str(tool.invoke(**call["arguments"]))[:_RESULT_CHARACTERS]
    except ToolInvocationError as error:
        raise GraphError(" ".join(str(error.__cause__ or error).split())[:300]) from error


def complete(graphs: GraphLibrary, prompt: str, notice: OnNotice) -> str | None:
    """The chat model's reply to one prompt, with no tools; None if there is no model."""
    graph = graphs.graph("chat")
    for text in outbound_notices(graph.definition):
        notice(text)
    agent = agent_of(graph)
    agent.warm_up()
    try:
        replies = agent.chat_generator.run(messages=[ChatMessage.from_user(prompt)])["replies"]
    except GeneratorError as error:
        notice(str(error))
        return None
    return visible(replies[0].text or "", complete=True) if replies else None
