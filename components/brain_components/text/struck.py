"""Finds struck-out text, which a note shows and no longer means."""

import re
from bisect import bisect_left

_STRUCK = re.compile(
    r"`[^`\n]{1,1000}`|(?<![~\\])(~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?![ \t]*\n)){1,5000}+(?<=\S)~~)(?!~)"
)


def without_struck(text: str) -> str:
    return _STRUCK.sub(lambda found: "" if found[1] else found[0], text) if "~~" in text else text


def outside_struck(text: str, cuts: list[int]) -> list[int]:
    """Those of these offsets at which a cut leaves each struck-out stretch with both of its marks."""
    if "~~" not in text:
        return cuts
    ranges = [found.span() for found in _STRUCK.finditer(text) if found[1]]
    starts = [start for start, _ in ranges]
    return [cut for cut in cuts if not (place := bisect_left(starts, cut)) or cut >= ranges[place - 1][1]]
