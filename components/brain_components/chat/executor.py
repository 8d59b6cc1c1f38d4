"""How a tool reaches the brain that it works on."""

from typing import Any, Protocol

from haystack.components.agents.state import State

#: The executor's key in the agent's `hook_context`.
EXECUTOR = "desk"


class Executor(Protocol):
    """Carries out the tools during one run of an agent."""

    @property
    def is_done(self) -> bool:
        """Whether the model has no more to do: the person must answer first, or has got all that they asked for."""

    def use(self, name: str, arguments: dict[str, Any]) -> str:
        """Run one of the brain's tools. One that would change or delete something only proposes to."""

    def propose_call(self, name: str, arguments: dict[str, Any]) -> str:
        """Ask the person whether some other tool may run."""


def executor_of(state: State) -> Executor:
    executor: Executor | None = (state.data.get("hook_context") or {}).get(EXECUTOR)
    if executor is None:
        raise ValueError("This tool works only in a brain.components.agent.GuardedAgent.")
    return executor


def stop_if_done(state: State) -> None:
    if executor_of(state).is_done:
        state.set("stop_run", "done")
