"""Packs units into chunks so that an edit moves only the cuts near it.

Filling each chunk in turn would let one added sentence shift every later cut, and every later chunk would be embedded
again. Here a run that is too long is cut where the following text has the lowest hash, among the best seams that leave
no scrap. That choice does not depend on what lies far before or after it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from zlib import crc32

from brain_components.splitters.units import Seam, Unit

_SMALLEST_SHARE = 0.35
# Most edits leave the first words of a paragraph alone.
_HASHED_CHARACTERS = 24


def pack(text: str, units: Sequence[Unit], budget: int, fits: Callable[[Unit, Unit], bool]) -> Iterator[Sequence[Unit]]:
    """Runs of units, in order. Each fits from its first unit to its last, or else is a single unit."""
    before = [0, *accumulate(unit.size for unit in units)]
    texts = (text[unit.start : unit.end].encode(errors="replace") for unit in units)
    ranks = [
        (unit.seam, crc32(data[:_HASHED_CHARACTERS]), crc32(data)) for unit, data in zip(units, texts, strict=True)
    ]
    pending = [(0, len(units))] if units else []
    while pending:
        first, stop = pending.pop()
        if stop - first == 1 or (before[stop] - before[first] <= budget and fits(units[first], units[stop - 1])):
            yield units[first:stop]
            continue
        smaller = {n: min(before[n] - before[first], before[stop] - before[n]) for n in range(first + 1, stop)}
        even = [n for n, size in smaller.items() if size >= budget * _SMALLEST_SHARE and units[n].seam < Seam.GLUED]
        if even:
            cut = min((ranks[n], -smaller[n], n) for n in even)[2]
        else:
            cut = min((units[n].seam is Seam.GLUED, -size, n) for n, size in smaller.items())[2]
        pending += [(cut, stop), (first, cut)]
