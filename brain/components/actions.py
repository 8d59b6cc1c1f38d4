"""Carries out what a chat message spelt out."""

from haystack import component
from haystack.core.component.types import Variadic

from brain.chat.tool_executor import ToolExecutor
from brain.chat.turn_state import TurnState
from brain.components.access import open_brain


@component
class ActionRunner:
    """Runs the action that the router found, unless the model has already acted. A picture is transcribed.

    Only an exact command writes here. Anything else is stored as a change that waits for `Brain.changes.approve`. Every
    path of the chat graph ends in `turn`, and one of them arrives.

    ```python
    ActionRunner(brain={"home": home}).run(turn=[turn])["turn"].changes
    ```
    """

    def __init__(self, brain: dict[str, str | None] | None = None) -> None:
        self.brain = brain

    @component.output_types(turn=TurnState, acted=bool)
    def run(self, turn: Variadic[TurnState]) -> dict[str, TurnState | bool]:
        state = next(iter(turn))
        action = None if state.changes or state.unclear else state.intent.action
        if state.image or action:
            with open_brain(self.brain) as (settings, catalog):
                executor = ToolExecutor(state, settings, catalog)
                if state.image:
                    executor.transcribe(state.image)
                elif action:
                    executor.use(action.tool, action.arguments, by_model=False)
        return {"turn": state, "acted": bool(state.image or action)}
