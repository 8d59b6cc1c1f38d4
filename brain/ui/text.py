"""How values are written out. Templates escape all that they are given; `escaped` is for HTML that is built in code."""

import html
import re
from datetime import datetime
from typing import Any

from markupsafe import Markup

from brain import Note

# Control characters, and the marks that reverse the direction of text and so could disguise a change.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WRAPPED_WIDTH = 55
_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?")


def printable(given: object) -> object:
    """What a template prints for a value."""
    if given is None:
        return ""
    return given if isinstance(given, Markup) or not isinstance(given, str) else spelt_out(given)


def escaped(text: object) -> str:
    return html.escape(spelt_out(str(text)))


def shortened(text: str, most: int) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= most else f"{flat[: most - 1].rstrip()}…"


def is_wrapped(line: str) -> bool:
    """A long line that ends no sentence was wrapped by an editor. Any other break is meant."""
    return len(line := line.rstrip()) >= _WRAPPED_WIDTH and line[-1] not in ".!?:]|" and "::" not in line


def value(given: Any) -> str:
    """A property or a cell as a person would write it."""
    if isinstance(given, list):
        return ", ".join(map(value, given))
    if isinstance(given, dict):
        return "; ".join(f"{name}: {value(member)}" for name, member in given.items())
    if isinstance(given, bool):
        return "Yes" if given else "No"
    if isinstance(given, float):
        return f"{given:.12g}"
    return "" if given is None else _ISO_TIME.sub(r"\1 \2", str(given))


def moment(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


def place(note: Note) -> str:
    """Where a document is, in a few words."""
    if "notion." in (note.url or "") or not note.path:
        return " > ".join(["Notion"] * ("notion." in (note.url or "")) + note.parents)
    *_, above, folder, name = ["", "", *re.split(r"[/\\]", note.path)]
    return name if above == "uploads" else f"{folder}/{name}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def spelt_out(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)
