"""Keeps the tools that a user adds from running unasked."""

from collections.abc import Collection
from typing import Any

from haystack import default_from_dict, default_to_dict
from haystack.components.agents import Agent
from haystack.components.agents.state import State
from haystack.tools import flatten_tools_or_toolsets
from haystack.tools.tool import Tool

from brain_components.chat.executor import executor_of, stop_if_done
from brain_components.chat.tools import BrainTool
from brain_components.parameters import check_texts


class ConsentHook:
    """A `before_tool` hook under which every added tool asks first, except those in `run_freely`.

    It can only loosen: a `GuardedAgent` without this hook guards its tools all the same, and naming one of the brain's
    own tools here changes nothing. A stock `Agent` has nobody to ask, so there the call is an error.

    ```python
    Agent(chat_generator=generator, tools=tools, hooks={"before_tool": [ConsentHook(run_freely=["weather"])]})
    ```
    """

    allowed_hook_points = ("before_tool",)

    def __init__(self, run_freely: list[str] | None = None) -> None:
        self.run_freely = [] if run_freely is None else run_freely
        check_texts("run_freely", self.run_freely)

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, run_freely=self.run_freely)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "ConsentHook":
        return default_from_dict(cls, data)

    def run(self, state: State) -> None:
        unguarded = {tool.name for tool in state.data["tools"] if not _may_run(tool, self.run_freely)}
        for call in state.data["messages"][-1].tool_calls:
            if call.tool_name in unguarded:
                raise PermissionError(f"{call.tool_name} needs consent, and there is nobody to ask.")


def guarded_tools(agent: Agent) -> list[Tool]:
    """The agent's tools, with a stand-in that only proposes for each that may not run unasked."""
    agent.warm_up()
    hooks = [hook for hook in agent.hooks.get("before_tool", ()) if isinstance(hook, ConsentHook)]
    free = {name for hook in hooks for name in hook.run_freely}
    return [tool if _may_run(tool, free) else _stand_in(tool) for tool in flatten_tools_or_toolsets(agent.tools)]


def _may_run(tool: Tool, free: Collection[str]) -> bool:
    return isinstance(tool, BrainTool) or tool.name in free


def _stand_in(tool: Tool) -> Tool:
    def propose(turn_state: State, **arguments: Any) -> str:
        known = tool.parameters.get("properties") or {}
        result = executor_of(turn_state).propose_call(tool.name, {k: v for k, v in arguments.items() if k in known})
        stop_if_done(turn_state)
        return result

    return BrainTool(tool.name, tool.description, tool.parameters, propose)
