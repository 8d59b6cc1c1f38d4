"""The phrases that a graph's YAML lists, as regular expressions.

Case and spacing do not count, and a word matches only a whole word.

| written | matches |
| --- | --- |
| `(a|b)` | a or b |
| `[a]` | a, or nothing |
| `...` | a few words, or none |
| `{name}` | any text, which is kept under that name |
| `{name: a}` | the same, if the text begins with a |
| `^` | the beginning of the message |
"""

import re
from collections.abc import Iterable, Mapping

from brain_components.parameters import check_texts

_TOKEN = re.compile(r"\{(?P<slot>\w+):?|\.\.\.|\w+|\S")
_MARKS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "^": r"\A\W*?", "...": r"[^:\n]{0,80}?"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Only the last slot is unlimited, so that a long message cannot make the matching slow.
_SLOT_CHARACTERS = 2000
# Thai, Lao, Khmer, Chinese and Japanese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1780-\u17ff\u2e80-\u9fff]")


def expression(phrase: str, slots: Mapping[str, str] | None = None) -> str:
    """`slots` gives the expression of each slot that does not take just any text."""
    parts: list[str] = []
    opened: list[tuple[str, str | None]] = []
    tokens = list(_TOKEN.finditer(phrase))
    for token in tokens:
        text = token[0]
        if text[0] in _CLOSERS:
            opened.append((_CLOSERS[text[0]], token["slot"]))
            parts.append(rf"\s*+(?P<{token['slot']}>" if token["slot"] else _MARKS.get(text, ""))
        elif text in _CLOSERS.values():
            closer, slot = opened.pop() if opened else ("", None)
            if closer != text or (text == "}" and not slot):
                raise ValueError(f"the brackets of the phrase {phrase!r} do not pair up.")
            any_text = ".+?" if token is tokens[-1] else f".{{1,{_SLOT_CHARACTERS}}}?"
            parts.append(rf"(?:{(slots or {}).get(slot, any_text)})(?<=\S))" if slot else _MARKS[text])
        else:
            parts.append(_MARKS.get(text) or _literal(text))
    if opened or not tokens:
        raise ValueError(f"the phrase {phrase!r} is empty, or its brackets do not pair up.")
    return f"(?:{''.join(parts)})"


def any_of(name: str, phrases: Iterable[str]) -> str:
    """An expression for a list of phrases, which is the parameter `name`. An empty list matches nothing."""
    check_texts(name, phrases)
    return f"(?:{'|'.join(map(expression, phrases)) or '(?!)'})"


def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE | re.DOTALL)
    except re.error as error:
        raise ValueError(f"a phrase cannot be used: {error.msg}. Give each of its slots another name.") from error


def _literal(text: str) -> str:
    before = r"(?<!\w)" if _is_spaced(text[0]) else ""
    after = r"(?!\w)" if _is_spaced(text[-1]) else ""
    # Not starting inside a run of spaces keeps a search through one linear.
    return rf"(?:(?<!\s)\s++)?{before}{re.escape(text)}{after}"


def _is_spaced(character: str) -> bool:
    return character.isalnum() and not _UNSPACED.match(character)
