"""Turns the pieces of a model's reply into whole sentences, without its thinking."""

import re
from collections.abc import Iterator

from brain_components.grounding.markers import MARKER
from brain_components.text.sentences import END_MARK, ends_sentence

_OPENING = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_CLOSING = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_THOUGHT = re.compile(rf"{_OPENING.pattern}.*?(?:{_CLOSING.pattern}|\Z)", re.IGNORECASE | re.DOTALL)
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
# A sentence is over only when the next has begun, because its markers may follow its full stop.
_END = re.compile(
    rf"(?:{END_MARK}(?(stop)(?=[\s\[【]))|(?=\n))(?:\s*+{MARKER}[,.]?)*+"
    r"(?P<gap>\s*+)(?=[^\s\[【(])"
)


def visible(reply: str, *, complete: bool) -> str:
    """The reply without `<think>` blocks. A closing tag alone ends thinking that the chat template opened."""
    text = _CLOSING.split(_THOUGHT.sub("", reply))[-1].lstrip()
    tag = text[text.rfind("<") :].lower() if "<" in text else ""
    if tag and not complete and ("<thinking>".startswith(tag) or "</thinking>".startswith(tag)):
        return text[: -len(tag)]
    return text


def has_finished_thinking(reply: str) -> bool:
    return _CLOSING.search(reply) is not None


def split_thinking(reply: str) -> tuple[str, str] | None:
    """What comes before and after the first closing tag, if there is one."""
    if closing := _CLOSING.search(reply):
        return _OPENING.sub("", reply[: closing.start()]), reply[closing.end() :]
    return None


def sentences(text: str, start: int, *, complete: bool) -> Iterator[tuple[str, str]]:
    """Each finished sentence, line, table row or code block from `start` on, with the white space after it."""
    for end in _END.finditer(text, start):
        sentence = text[start : end.start("gap")]
        unfenced = _FENCE.sub("", sentence)
        in_code = len(_FENCE.findall(sentence)) % 2 or (unfenced == sentence and sentence.count("`") % 2)
        new_line = "\n" in end["gap"]
        if in_code and (unfenced != sentence or not new_line):
            continue
        is_in_row = sentence.startswith("|") and not new_line
        if not (end["gap"] or end["wide"]) or not sentence or is_in_row:
            continue
        if end["stop"] and not new_line and not ends_sentence(text[start:], end.start() - start, text[end.end()]):
            continue
        yield sentence, end["gap"]
        start = end.end()
    if complete and text[start:].strip():
        yield text[start:].rstrip(), ""
