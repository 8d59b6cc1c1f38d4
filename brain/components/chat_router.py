"""Decides what a chat message asks for."""

import re
from typing import Any

from haystack import GeneratedAnswer, component

from brain.chat.intents import Action, Intent, Wording, chosen_number, picture_in
from brain.chat.tool_executor import READ_ONLY
from brain.chat.turn_state import TurnState
from brain.components.access import open_catalog
from brain_components.text.keywords import content_words

# A model has nothing to add to these.
_DIRECT = ("undo", "redo", "remember")


@component
class ChatRouter:
    """Reads a message by the phrases that it is given. One that needs no search and no model comes out as `command`.

    It changes nothing. It only marks the turn with the action that was spelt out, and whether that was exact.

    ```python
    ChatRouter(catalog=path, commands={"add_note": ["notiz: {body}"]}).run(turn=turn)["turn"].intent.action
    ```
    """

    def __init__(
        self,
        catalog: str | None = None,
        commands: dict[str, list[str]] | None = None,
        guesses: dict[str, list[str]] | None = None,
        signs: dict[str, list[str]] | None = None,
    ) -> None:
        """`commands` and `guesses` hold the phrases of each action. chat.yaml explains the lists in `signs`."""
        self.catalog = catalog
        self.commands = commands or {}
        self.guesses = guesses or {}
        self.signs = signs or {}
        for name in ("commands", "guesses", "signs"):
            if not isinstance(getattr(self, name), dict):
                raise ValueError(f"{name} must map names to lists of phrases.")
        self.wording = Wording(self.commands, self.guesses, self.signs)

    @component.output_types(command=TurnState, turn=TurnState, expects_facts=bool)
    def run(self, turn: TurnState) -> dict[str, Any]:
        turn.intent = self.wording.read(turn.message)
        action = turn.intent.action
        if turn.read_only:
            return _without_action(turn)
        if not turn.image and not action and (picture := picture_in(turn.message)):
            turn.image = str(picture)
        if turn.image:
            return {"command": turn}
        if chosen := self._choice(turn):
            turn.intent = Intent(chosen, is_change=True)
            return {"command": turn}
        if action and action.tool in _DIRECT:
            return {"command": turn}
        if re.fullmatch(r"(?i)\W*[yn]\W*", turn.message):
            turn.answer = GeneratedAnswer("Nothing is waiting for a yes or a no.", turn.message, [], {"found": False})
            return {"command": turn}
        if action and action.tool == "forget":
            # No model has that tool.
            turn.use_model = False
        if turn.intent.reminder:
            turn.notice('That was read as a question, so nothing was remembered. To keep it, begin with "remember:".')
        return {"turn": turn, "expects_facts": turn.intent.is_question}

    def _choice(self, turn: TurnState) -> Action | None:
        """The action that was left unclear, if this message says which note or fact was meant."""
        if not turn.previous.get("unclear") or "?" in turn.message:
            return None
        tool, arguments, choices = turn.previous["unclear"]
        if number := chosen_number(turn.message):
            picked = choices[number - 1 : number]
        else:
            with open_catalog(self.catalog) as catalog:
                entries = catalog.documents.get(choices, with_text=True)
            words = content_words(turn.message) - content_words("one note")
            texts = {one: f"{one} {entries[one].text if one in entries else ''}" for one in choices}
            picked = [one for one in choices if words and words <= content_words(texts[one])]
        if len(picked) != 1:
            return None
        return Action(tool, arguments | {"fact" if tool == "forget" else "id": picked[0]})


def _without_action(turn: TurnState) -> dict[str, Any]:
    """An exact command is refused. What only sounds like one, as "change a tyre" does, is searched for."""
    if turn.intent.action and turn.intent.is_exact:
        turn.intent = Intent()
        turn.answer = GeneratedAnswer(f"Nothing was changed. {READ_ONLY}", turn.message, [], {"found": False})
        return {"command": turn}
    if turn.intent.action or turn.intent.is_change:
        turn.intent = Intent(is_question=True)
        turn.notice(f"Nothing was changed. {READ_ONLY}")
    return {"turn": turn, "expects_facts": turn.intent.is_question}
