"""What the chat graph is given for one turn."""

from typing import Any, Protocol

from haystack import Document, GeneratedAnswer
from haystack.components.agents.state import State


class Desk(Protocol):
    """Carries out the tools, and keeps what they have shown the model. It arrives as `hook_context["desk"]`."""

    #: The message as a question that stands alone.
    query: str
    #: The passages of notes that the model has seen, in the order of their numbers.
    passages: list[Document]
    #: What else it has seen, each with a `mark` in its meta.
    asides: list[Document]
    #: The answer that the latest search or listing gives without a model.
    quotes: GeneratedAnswer | None

    @property
    def is_done(self) -> bool:
        """Whether the model has no more to do: the person must answer first, or has got all that they asked for."""

    def use(self, name: str, arguments: dict[str, Any]) -> str:
        """Run one of the brain's tools. One that would change or delete something only proposes to."""

    def propose_call(self, name: str, arguments: dict[str, Any]) -> str:
        """Ask the person whether some other tool may run."""


def desk_of(state: State) -> Desk:
    desk: Desk | None = (state.data.get("hook_context") or {}).get("desk")
    if desk is None:
        raise ValueError("This tool works only in a conversation. Run the graph with Brain().conversations.send.")
    return desk


def stop_if_done(state: State) -> None:
    if desk_of(state).is_done:
        state.set("stop_run", "done")
