"""Runs the chat graph, with every tool guarded."""

from collections.abc import Callable
from typing import Any

from haystack.components.agents import Agent
from haystack.dataclasses import ChatMessage
from haystack.tools import flatten_tools_or_toolsets
from haystack.tools.errors import ToolInvocationError

from brain.chat.tool_executor import ToolExecutor
from brain.errors import GeneratorError, GraphError
from brain.events import OnNotice
from brain.pipelines.graph import Graph, Outputs
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain_components.chat.consent import guarded_tools
from brain_components.errors import NoToolsError
from brain_components.llm.reply_stream import visible

_RESULT_CHARACTERS = 4000


def agent_of(graph: Graph) -> Agent:
    """An agent that is nested, or is handed its tools by another component, could not be guarded."""
    agents = {name: instance for name, instance in graph.pipeline.walk() if isinstance(instance, Agent)}
    if len(agents) != 1 or not {"tools", "hook_context"} <= graph.pipeline.inputs().get(min(agents), {}).keys():
        raise GraphError(
            f"{graph.definition.file}: a chat graph needs one Agent, with 'tools' and 'hook_context' unconnected."
        )
    return agents[min(agents)]


def run_agent(
    graph: Graph, desk: ToolExecutor, inputs: dict[str, Any], on_text: Callable[[str], None] | None
) -> tuple[Outputs, bool]:
    """The outputs, and whether the model could use tools."""
    agent = agent_of(graph)
    tools = guarded_tools(agent)
    if inputs.get("expects_facts") and getattr(agent.chat_generator, "is_small", lambda: False)():
        # Offered tools, a small model calls one after another and never answers from the passages that it has.
        tools = []
    inputs = inputs | {"desk": desk, "hook_context": {"desk": desk}}
    if on_text:
        # Haystack would copy a bound method, and its object with it; a plain function passes as it is.
        inputs["on_text"] = lambda text: on_text(text)  # noqa: PLW0108
    try:
        return graph.run(inputs | {"tools": tools, "has_tools": bool(tools)}), True
    except NoToolsError:
        return graph.run(inputs | {"tools": [], "has_tools": False}), False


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
