"""The brain's own tools."""

from typing import Any

from haystack.components.agents.state import State
from haystack.core.serialization import generate_qualified_class_name
from haystack.tools import Toolset
from haystack.tools.tool import Tool

from brain_components.chat.executor import executor_of, stop_if_done
from brain_components.chat.schemas import SCHEMAS
from brain_components.parameters import check_choice, check_texts


class BrainTool(Tool):
    """Hands its call to the executor, and can do nothing by itself."""


class BrainTools(Toolset):
    """Searching, reading, counting and the note actions, or those of them in `names`.

    ```python
    Agent(chat_generator=generator, tools=[BrainTools(["search_notes", "read_note"])])
    ```
    """

    def __init__(self, names: list[str] | None = None) -> None:
        self.names = list(SCHEMAS) if names is None else names
        check_texts("names", self.names)
        for name in self.names:
            check_choice("a tool's name", name, SCHEMAS)
        super().__init__([_tool(name) for name in self.names])

    def to_dict(self) -> dict[str, Any]:
        return {"type": generate_qualified_class_name(type(self)), "data": {"names": list(self.names)}}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "BrainTools":
        return cls(**(data.get("data") or {}))


def _tool(name: str) -> Tool:
    def use(turn_state: State, **arguments: Any) -> str:
        result = executor_of(turn_state).use(name, arguments)
        stop_if_done(turn_state)
        return result

    return BrainTool(name, SCHEMAS[name].description, SCHEMAS[name].to_json(), use)
