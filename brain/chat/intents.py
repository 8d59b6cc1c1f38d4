"""Reads what a message asks for from its wording. It knows English; other languages are left to the model."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from brain_components.text.keywords import content_words

_POLITE = r"\s*(?:(?:ok(?:ay)?|and|also|now|actually|oh|hey|yes|please|kindly|(?:can|could|would|will) you)[,\s]+)*"
_NOTE = r"(?P<id>[^:\n]{0,80}?\b(?:note|one)\b(?: (?:about|on|called|titled|named|for) [^:,\n]{1,80}?)?|it|that)"
_END = r"(?:,? please)?[\s.!?]*"
_RULES = [
    ("undo", rf"(?:undo|revert)(?: (?:that|it|this|(?:the|my|that)(?: last)? \w+))?{_END}"),
    ("remember", r"(?:remember(?: that\b|:|,|(?= (?:I|my|we|our)\b))|from now on,?)\s*(?P<fact>.*[^?\s])\s*"),
    ("delete_note", rf"(?:delete|remove|erase|discard|trash|forget(?= .*note)|get rid of|throw away) {_NOTE}{_END}"),
    ("forget", rf"forget (?!(?:about )?(?:it|that)\W*$)(?:that |about |what I said about )?(?P<fact>.+?){_END}"),
    (
        "add_note",
        r"(?:note(?: down)?(?: that\b|:)|(?:(?:make|take|add|create|save|write)(?: me)? an? (?:new |quick )?|new )note"
        r"(?: (?:called|titled|named) (?P<title>[^:\n]{1,80}?))?(?: that says\b| saying\b| that\b|:|,| to\b)"
        r"|(?:jot|write|note) (?:this |that |it )?down(?: that\b|:)?|save this(?: as a note)?:|remember to\b)"
        r"\s*(?P<body>.+)",
    ),
    ("update_note", rf"(?:add|append)\b[^:\n]{{0,60}}? ?to {_NOTE}(?::| that\b| saying\b)\s*(?P<append>.+)"),
    ("update_note", rf"(?:add|append) (?P<append>.{{1,2000}}) to {_NOTE}{_END}"),
    ("update_note", rf"in {_NOTE},? (?:change|replace) (?P<old>.{{1,200}}?) (?:to|with) (?P<new>.+?){_END}"),
    ("update_note", rf"(?:change|replace) (?P<old>.{{1,200}}?) (?:to|with) (?P<new>.{{1,500}}) in {_NOTE}{_END}"),
    ("update_note", rf"rename {_NOTE} (?:to|as) (?P<title>.+?){_END}"),
    ("delete_note", rf"delete (?P<id>(?:(?! from ).){{1,200}}?){_END}"),
]
_PATTERNS = [(tool, re.compile(_POLITE + rule, re.IGNORECASE | re.DOTALL)) for tool, rule in _RULES]
_CHANGING = re.compile(
    rf"{_POLITE}(?:I (?:want|need|would like) (?:you )?to )?(?:add|append|save|note|jot|write down|put|record|log|"
    r"store|create|make a|take a|new note|update|change|edit|correct|fix|rename|replace|tag|delete|remove|erase|"
    r"get rid|remind)\b",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"[?？]|^\W*(?:what|who|whose|when|where|why|how|which|is|are|do|does|did|tell|show|find|search|look)\b",
    re.IGNORECASE,
)
_CHATTING = re.compile(
    r"\W*(?:(?:hi|hello|hey|thanks?|thank you|cheers|ok(?:ay)?|great|good \w+|bye|goodbye|how are you|who are you|"
    r"there|never mind|forget it|what can you do|again|a lot|very much)\b\W*)+"
    r"|\W*(?:(?:hi|hello)\W+)?(?:I|I['’]\w+|my|we)\b[^?？]*",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"\W*(?:(?:and|what about|how about|what of|also|same for|but)\b\W*)+", re.IGNORECASE)
_PRONOUN = re.compile(
    r"(?i)\b(?:it|its|they|them|their|those|these|he|she|him|her|his)\b|\b(?:that|this|there|one)\W*$"
)
_TASK = re.compile(
    r"(?i)\b(?:compare|contrast|summari[sz]e|contradict\w*|disagree\w*|inconsisten\w+|point out|"
    r"(?:search|look in|look through)(?= (?:my|the) notes)|(?:my|the) notes(?: say)?)\b"
)
_LOOKING_BACK = re.compile(
    r"(?i)\b(?:I|you|we) (?:just )?(?:ask|say|said|talk|tell|told|discuss)"
    r"|\b(?:first|last|previous) (?:question|answer)"
)
_MORE = re.compile(
    r"(?i)\b(?:then|also|another|each|both|(?:\d+|two|three|four|five|separate|these)(?: \w+)? notes)\b"
    r"|(?:\band|[.;!?]) (?:add|save|note|make|find|search|tell|show|list|delete|remove|update|remember|wh[a-z]+|how)\b"
)
_TARGET = re.compile(
    rf"{_POLITE}(?:(?:update|edit|change|fix|correct) (?:my|the) (?P<object>[\w' -]{{1,60}}? (?:note|list))\b"
    r"|(?:add|append|put|replace|change)\b.*? (?:to|on|in) (?:my|the) (?P<place>[\w' -]{1,60}? (?:note|list))\b)",
    re.IGNORECASE,
)
_VAGUE = content_words("much long many often more else tell explain why shorter longer again detail details elaborate")
_PICTURE = re.compile(r"\.(?:png|jpe?g|webp|gif|bmp|tiff?)\b", re.IGNORECASE)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()  # noqa: SIM905


@dataclass(frozen=True)
class Action:
    tool: str
    arguments: dict[str, str] = field(default_factory=dict)


def plain_action(message: str) -> Action | None:
    """The change that a message spells out, as in "note that…", "delete the one about…" or "undo"."""
    for tool, pattern in _PATTERNS:
        if found := pattern.fullmatch(message):
            return Action(tool, {name: _unquoted(text) for name, text in found.groupdict().items() if text})
    return None


def named_note(message: str) -> str:
    """The existing note that a request to add to or change one names, as in "add eggs to my shopping list"."""
    found = _TARGET.match(message[:500])
    name = found and (found["object"] or found["place"])
    return name if name and content_words(name) - content_words("new note notes brain") else ""


def asks_for_change(message: str) -> bool:
    is_request = not message.endswith("?") or re.search(r"(?i)\b(?:you|please)\b", message)
    return bool((is_request and _CHANGING.match(message)) or plain_action(message))


def asks_for_one_change(message: str) -> bool:
    return asks_for_change(message) and not _MORE.search(message)


def is_about_the_conversation(message: str) -> bool:
    return _LOOKING_BACK.search(message) is not None


def is_question(message: str) -> bool:
    return _ASKING.search(message) is not None


def is_small_talk(message: str) -> bool:
    """A greeting, or the person telling of themselves."""
    looking = re.search(r"(?i)\b(?:know|find|looking|wonder\w*|forg[eo]t|need|want)\b", message)
    return not looking and _CHATTING.fullmatch(message[:500]) is not None


def is_elliptical(message: str) -> bool:
    """Whether it swaps one part of the question before, as "and a service?" does."""
    return bool(_ELLIPSIS.match(message)) and len(content_words(message)) <= 3


def leans_on_earlier(message: str) -> bool:
    words = content_words(message) - _VAGUE
    # The "it" of "what does it cost to …" stands for nothing earlier.
    points_back = _PRONOUN.search(re.sub(r"(?i)\bit \w+ to\b", "", message))
    return is_elliptical(message) or not words or (len(words) <= 3 and bool(points_back))


def new_part(message: str) -> str:
    return _ELLIPSIS.sub("", message, count=1) if _ELLIPSIS.match(message) else message


def summarised(message: str) -> list[dict[str, str]]:
    """The filters that a request for a summary may mean, the likeliest first."""
    if not re.search(r"(?i)\b(?:summar\w+|overview|recap)\b", message[:300]):
        return []
    patterns = (r"#([\w/-]+)", r"\btag(?:ged)?(?: with| as)? [\"']?([\w/-]+)", r"([\w/-]+)[\"']? (?:tag|notes)\b")
    return [{"tag": tag} for pattern in patterns for tag in re.findall(pattern, message[:300], re.IGNORECASE)]


def without_task(message: str) -> str:
    """A message without the words that say what to do with notes, which no note need hold."""
    rest = _TASK.sub("", message)
    return " ".join(rest.split()) if rest != message and content_words(rest) else message


def chosen_number(message: str) -> int | None:
    """Which of a numbered list a message picks, from 1."""
    found = re.fullmatch(rf"(?i)\W*(?:the |number |no\.? )?(?:([1-9])|({'|'.join(_ORDINALS)}))(?: one)?\W*", message)
    return None if not found else int(found[1]) if found[1] else _ORDINALS.index(found[2].lower()) + 1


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
