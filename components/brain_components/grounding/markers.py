"""Citation markers such as `[1]`, in the forms in which models write them."""

import re
from collections.abc import Callable, Sequence

_LABEL = r"(?i:sources?|passages?|notes?|documents?|docs?|refs?)[ :#]{0,2}"
_NUMBERS = rf"\d{{1,3}}(?: ?(?:,|;|-|–|and|&) ?(?:{_LABEL})?\d{{1,3}}){{0,20}}"
MARKER = rf"(?:\[ ?\^?(?:{_LABEL})?{_NUMBERS} ?\]|【{_NUMBERS}(?:†[^】]{{0,40}})?】|\({_LABEL}{_NUMBERS}\))"

_CODE = r"(?P<code>^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|`[^`\n]+`)"
_CODE_OR_MARKER = re.compile(rf"{_CODE}|(?P<before>[ \t]?)(?P<marker>{MARKER})(?:\(\S{{0,300}}\))?", re.MULTILINE)
_INDEXED = re.compile(r"\b([A-Za-z_][A-Za-z0-9_]*+)(?:\[[^][]*+\])*+\Z")
_ENDS_IN_BLOCK = re.compile(r"(?:```|~~~|\|)\Z")


def replace_markers(text: str, replacement: Callable[[re.Match[str]], str]) -> str:
    """Replace each marker outside code. The match has the groups `before`, a space or nothing, and `marker`."""
    return _CODE_OR_MARKER.sub(lambda found: found[0] if found["code"] else replacement(found), text)


def marker_numbers(marker: str) -> list[int]:
    ranges = re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", marker.partition("†")[0])
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def subscripted(found: re.Match[str]) -> str:
    """The word that a marker is written onto, as in `items[0]` or `grid[0][2]`. Empty if there is none."""
    word = None if found["before"] else _INDEXED.search(found.string[max(0, found.start() - 60) : found.start()])
    return word[1] if word else ""


def is_subscript(found: re.Match[str]) -> bool:
    return bool(subscripted(found))


def is_citation(found: re.Match[str]) -> bool:
    """Whether a marker could be taken for one of an answer's own. `[2, 9]` and `[0]` cannot: each gives one source."""
    return not is_subscript(found) and not re.fullmatch(r"\[(?: ?\d+ ?[,;–-][^\]]*|0)\]", found["marker"])


def disarm(text: str) -> str:
    """Rewrite a note's own footnote marks, so that neither a reader nor a model takes them for citations."""

    def rewritten(found: re.Match[str]) -> str:
        return f"{found['before']}({found['marker'][1:-1].strip('^ ')})" if is_citation(found) else found[0]

    return replace_markers(text, rewritten)


def without_citations(text: str) -> str:
    return replace_markers(text, lambda found: "" if is_citation(found) else found[0])


def with_markers(text: str, numbers: Sequence[int]) -> str:
    return tagged(text, "".join(f"[{n}]" for n in numbers))


def tagged(text: str, tag: str) -> str:
    """`text` followed by `tag`, which gets its own line after a code block or a table."""
    return text + ("\n" if _ENDS_IN_BLOCK.search(text) else " ") + tag
