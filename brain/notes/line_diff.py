"""A unified diff. The one in difflib takes most of a minute when every other line of 10,000 has changed."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from rapidfuzz.distance import Levenshtein


class _Matcher(SequenceMatcher[str]):
    """Lends difflib's grouping into hunks to rapidfuzz's edits."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._edits = Levenshtein.opcodes(old, new).as_list()

    def get_opcodes(self) -> list[Any]:
        return list(self._edits)


def unified_diff(old: Sequence[str], new: Sequence[str], old_name: str, new_name: str) -> Iterator[str]:
    for number, hunk in enumerate(_Matcher(old, new).get_grouped_opcodes()):
        if not number:
            yield from (f"--- {old_name}", f"+++ {new_name}")
        yield f"@@ -{_span(hunk[0][1], hunk[-1][2])} +{_span(hunk[0][3], hunk[-1][4])} @@"
        for kind, old_start, old_end, new_start, new_end in hunk:
            yield from (f"{' ' if kind == 'equal' else '-'}{line}" for line in old[old_start:old_end])
            if kind != "equal":
                yield from (f"+{line}" for line in new[new_start:new_end])


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"
