"""Reads what a message asks for, by the phrases that the chat graph lists."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from brain_components.parameters import check_choice, check_texts
from brain_components.text.keywords import content_words
from brain_components.text.templates import any_of, compiled, expression

#: The slots that the phrases of each action may have.
_SLOTS = {
    "undo": (),
    "redo": (),
    "remember": ("fact",),
    "forget": ("fact",),
    "add_note": ("title", "body"),
    "update_note": ("note", "id", "append", "old", "new", "title"),
    "delete_note": ("note", "id"),
}
#: The lists that `Wording` takes as `signs`. chat.yaml explains each.
SIGNS = ("polite", "note", "named_note", "change", "several", "question", "greeting", "about_self", "looking")
# At the end of a message, these slots keep its closing punctuation.
_DICTATED = ("body", "append", "fact")
_PICTURE = re.compile(r"\.(?:png|jpe?g|webp|gif|bmp|tiff?)\b", re.IGNORECASE)
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()  # noqa: SIM905
_MOST_READ = 500


@dataclass(frozen=True)
class Action:
    tool: str
    arguments: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Intent:
    #: The change that the message spells out.
    action: Action | None = None
    #: Whether that is an exact command. Anything else waits for a yes.
    is_exact: bool = False
    is_change: bool = False
    is_one_change: bool = False
    is_question: bool = False
    #: A greeting, or the person telling of themselves.
    is_small_talk: bool = False
    is_greeting: bool = False
    #: The existing note that a request names, as in "add eggs to my shopping list".
    named_note: str = ""
    #: The question in a message such as "Remember that trip, where did we stay".
    reminder: str = ""


class Wording:
    """The phrases of the chat graph's `turn_route` node, compiled."""

    def __init__(
        self,
        commands: Mapping[str, Sequence[str]],
        guesses: Mapping[str, Sequence[str]],
        signs: Mapping[str, Sequence[str]],
    ) -> None:
        for name in signs:
            check_choice("a list in signs", name, SIGNS)
        listed = {name: any_of(name, signs.get(name, ())) for name in SIGNS if name != "named_note"}
        polite = rf"(?:{listed['polite']}[,\s]*+){{0,6}}"
        self._signs = {name: compiled(pattern) for name, pattern in listed.items()}
        self._change = compiled(polite + listed["change"])
        self._greetings = compiled(rf"\W*+(?:{listed['greeting']}\W*+)++")
        self._about_self = compiled(rf"\W*+(?:{listed['greeting']}\W*+)?{listed['about_self']}")
        check_texts("named_note", signs.get("named_note", ()))
        self._named_note = [compiled(polite + expression(phrase)) for phrase in signs.get("named_note", ())]
        self._actions: list[tuple[str, bool, re.Pattern[str]]] = []
        for is_exact, actions in ((True, commands), (False, guesses)):
            for tool, phrases in actions.items():
                check_choice("an action", tool, _SLOTS)
                check_texts(tool, phrases)
                for phrase in phrases:
                    body = expression(phrase, {"note": listed["note"]})
                    pattern = compiled(rf"{polite}{body}(?:[,\s]++{listed['polite']})?[\s.!?]*+")
                    for slot in pattern.groupindex:
                        check_choice(f"a slot of {tool}", slot, _SLOTS[tool])
                    self._actions.append((tool, is_exact, pattern))

    def read(self, message: str) -> Intent:
        opening = message[:_MOST_READ]
        if self._greetings.fullmatch(opening):
            return Intent(is_small_talk=True, is_greeting=True)
        asks = self._has("question", message)
        action, is_exact = self._action(message, asks)
        if action and action.tool == "remember" and asks and not is_exact:
            return Intent(is_question=True, reminder=action.arguments.get("fact", message))
        # "Change a tyre?" is a question, and "Could you change it?" a request.
        is_request = not message.endswith("?") or self._has("polite", opening[:20])
        is_change = bool(action or (is_request and self._change.match(opening)))
        is_small_talk = not (is_change or asks or self._has("looking", message)) and self._about_self.match(opening)
        named = next(filter(None, (pattern.match(opening) for pattern in self._named_note)), None)
        # The name runs to the end of the phrase, as "shopping list" does.
        name = named.string[named.start("id") : named.end()] if named and "id" in named.groupdict() else ""
        return Intent(
            action,
            is_exact,
            is_change,
            is_one_change=is_change and not self._has("several", message),
            is_question=asks and not is_change,
            is_small_talk=bool(is_small_talk),
            named_note=name if content_words(name) - content_words("new note notes brain") else "",
        )

    def _has(self, sign: str, message: str) -> bool:
        return self._signs[sign].search(message) is not None

    def _action(self, message: str, asks: bool) -> tuple[Action | None, bool]:
        for tool, is_exact, pattern in self._actions:
            if found := pattern.fullmatch(message):
                slots = {name: text for name, text in found.groupdict().items() if text}
                last = max(slots, key=found.end, default="")
                if last in _DICTATED and tool != "forget":
                    slots[last] = message[found.start(last) :]
                # After a colon, a question is part of what is dictated.
                is_dictated = bool(last) and message[: found.start(last)].rstrip().endswith(":")
                arguments = {"id" if name == "note" else name: _unquoted(text) for name, text in slots.items()}
                return Action(tool, arguments), is_exact and (is_dictated or not asks)
        return None, False


def chosen_number(message: str) -> int | None:
    """Which of a numbered list a message picks, from 1."""
    found = re.fullmatch(rf"(?i)\W*(?:the |number |no\.? )?(?:([1-9])|({'|'.join(ORDINALS)}))(?: one)?\W*", message)
    return None if not found else int(found[1]) if found[1] else ORDINALS.index(found[2].lower()) + 1


def picture_in(message: str) -> Path | None:
    """A picture's file that the message names, also quoted or escaped as a terminal does for a dropped file."""
    if not (ending := _PICTURE.search(message[:2000])):
        return None
    text = message[: ending.end()]
    names = [text[start.end() :] for start in re.finditer(r"^|[\s\"']", text)]
    with suppress(ValueError):
        names += shlex.split(message[:2000])
    for name in filter(_PICTURE.search, names):
        with suppress(OSError, ValueError, RuntimeError):
            path = Path(unquote(name[len("file://") :]) if name.startswith("file://") else name).expanduser()
            if path.is_file():
                return path
    return None


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 2 and text[0] in "\"'“‘" and text[-1] in "\"'”’" else text
